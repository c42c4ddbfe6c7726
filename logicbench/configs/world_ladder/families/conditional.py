"""How many coins has someone? Earnings depend on lights, and lights on where people are."""

from collections.abc import Sequence
from itertools import chain, cycle

from logicbench.configs.world_ladder.family import CAST, LadderFamily, LadderWorld, Outline
from logicbench.configs.world_ladder.lanes import Cast, Town, town_outline
from logicbench.core.randomness import RandomStream, shuffled

_LANES = 5  # each is a purse, with a light and a walker for its conditions

# A lane opens and closes with steps that always change its count. A condition may do nothing, so
# without them a reader who skips either end of the history is right too often.
_OPENING = ("add", "add_if")
_CLOSING = ("copy",)

# These come between, in any order. The first makes two conditions differ, so it is wrong to take
# all as true, all as false, or the lights as unchanged.
_PHRASES = (
    ("toggle", "add_if"),
    ("follow", "toggle_if", "add_if"),
    ("copy",),
    ("oppose", "add_if"),
    ("swap", "toggle_if", "add_if"),
    ("add",),
    ("match", "add_if"),
    ("move", "follow", "toggle_if", "add_if"),
    ("copy",),
)


def outline(depth: int) -> Outline:
    ops = _lane_ops(depth, _phrases(depth))
    cast = _cast(ops)
    observations = {"set": cast.people, "turn": cast.lights}
    if cast.places:
        observations["move"] = cast.people
    return town_outline("count", observations, ops * _LANES, ops, depth)


def build(depth: int, random: RandomStream) -> LadderWorld:
    phrases = _phrases(depth)
    ops = _lane_ops(depth, phrases)
    cast = _cast(ops)
    town = Town(cast, random)
    purses = town.start_purses(_LANES)
    lights = town.start_lights(_LANES)
    walkers = town.start_walkers(_LANES) if cast.places else []

    def take_step(op: str, lane: int) -> None:
        match op:
            case "add_if":
                town.add_if(purses[lane], lights[lane])
            case "toggle_if":
                town.toggle_if(lights[lane], walkers[lane])
            case "add" | "copy":
                getattr(town, op)(purses[lane])
            case "toggle" | "match" | "oppose":
                getattr(town, op)(lights[lane])
            case _:
                getattr(town, op)(walkers[lane])

    plans = [_lane_ops(depth, shuffled(random, phrases)) for _ in purses]
    for round_ops in zip(*plans, strict=True):
        for lane, op in shuffled(random, enumerate(round_ops)):
            take_step(op, lane)
    return town.ask("count", purses, ops, depth)


def _phrases(depth: int) -> list[tuple[str, ...]]:
    """Phrases that fill a lane. They are taken in turn, but for any that is too long."""
    phrases, room = [], depth - len(_OPENING) - len(_CLOSING)
    choices = cycle(_PHRASES)
    while room > 0:
        phrase = next(choices)
        if len(phrase) <= room:
            phrases.append(phrase)
            room -= len(phrase)
    return phrases


def _lane_ops(depth: int, phrases: Sequence[tuple[str, ...]]) -> list[str]:
    """The `depth` steps of one lane."""
    if depth <= len(_OPENING):
        return list(_OPENING[-depth:])
    return [*_OPENING, *chain.from_iterable(phrases), *_CLOSING]


def _cast(ops: Sequence[str]) -> Cast:
    """Only those whom the operators need. With two places, a condition holds half the time."""
    return Cast(
        people=_LANES + (3 if "copy" in ops else 2),
        lights=_LANES + (3 if "toggle" in ops else 0),
        places=2 if "toggle_if" in ops else 0,
    )


FAMILY = LadderFamily(outline, build, CAST)

"""The `location`, `number` and `conditional` families: which events their lanes take.

A history runs in `depth` rounds of five events, and each lane takes one step in each round. So
every lane's slice has `depth` events, with four times as many beside it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle, islice

from logicbench.configs.world_ladder.lanes import Cast, Lane, Town
from logicbench.configs.world_ladder.world import Outline, World
from logicbench.core.randomness import RandomStream, shuffled

_EVENTS_PER_ROUND = 5

# In `location` and `number`, two of six lanes share the first event of these, which makes five.
_LANES = 6
_PEOPLE = 10
_LOCATION_ROUND = ("swap", "follow", "swap", "follow", "swap")
_NUMBER_ROUND = ("give", "copy", "add", "copy", "add")

# A lane of `conditional` opens and closes with steps that always change its count. A condition may
# do nothing, so without them a reader who skips either end of the history is right too often.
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


def location_outline(depth: int) -> Outline:
    return _outline("where", {"move": _PEOPLE}, _LOCATION_ROUND * depth, depth)


def build_location(depth: int, random: RandomStream) -> World:
    # Each lane has a place of its own, so every place is as likely an answer as any other.
    town = Town(Cast(_PEOPLE, lights=0, places=_LANES), random)
    lanes = town.start_walkers(_LANES)
    _play_rounds(lanes, depth, random, town.swap_lanes, town.follow, town.swap)
    return town.ask("where", lanes, _idle_ops(_LOCATION_ROUND, depth), _LOCATION_ROUND)


def number_outline(depth: int) -> Outline:
    return _outline("count", {"set": _PEOPLE}, _NUMBER_ROUND * depth, depth)


def build_number(depth: int, random: RandomStream) -> World:
    town = Town(Cast(_PEOPLE, lights=0, places=0), random)
    lanes = town.start_purses(_LANES)
    _play_rounds(lanes, depth, random, town.give, town.copy, town.add)
    # From depth 3 this is every lane.
    copied = [lane for lane in lanes if any(op == "copy" for _, op, _ in lane.proof)]
    return town.ask("count", copied, _idle_ops(_NUMBER_ROUND, depth), _NUMBER_ROUND)


def _play_rounds(
    lanes: list[Lane],
    depth: int,
    random: RandomStream,
    together: Callable[[Lane, Lane], None],
    *alone: Callable[[Lane], None],
) -> None:
    for shared, *others in islice(_pairs_by_round(lanes, random), depth):
        steps: list[tuple[Callable[..., None], Sequence[Lane]]] = [(together, shared)]
        for step, pair in zip(alone, others, strict=True):
            steps += [(step, [lane]) for lane in pair]
        for take, takers in shuffled(random, steps):
            take(*takers)


def _pairs_by_round(lanes: list[Lane], random: RandomStream) -> Iterator[list[list[Lane]]]:
    """Three pairs of lanes, one for each kind of step. In three rounds, each takes each kind."""
    while True:
        order = shuffled(random, lanes)
        pairs = [order[0:2], order[2:4], order[4:6]]
        for turn in shuffled(random, range(3)):
            yield pairs[turn:] + pairs[:turn]


def conditional_outline(depth: int) -> Outline:
    ops = _conditional_ops(depth, _phrases(depth))
    cast = _conditional_cast(ops)
    observations = {"set": cast.people, "turn": cast.lights}
    if cast.places:
        observations["move"] = cast.people
    return _outline("count", observations, ops * _EVENTS_PER_ROUND, depth)


def build_conditional(depth: int, random: RandomStream) -> World:
    phrases = _phrases(depth)
    ops = _conditional_ops(depth, phrases)
    cast = _conditional_cast(ops)
    town = Town(cast, random)
    purses = town.start_purses(_EVENTS_PER_ROUND)
    lights = town.start_lights(_EVENTS_PER_ROUND)
    walkers = town.start_walkers(_EVENTS_PER_ROUND) if cast.places else []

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

    plans = [_conditional_ops(depth, shuffled(random, phrases)) for _ in purses]
    for round_ops in zip(*plans, strict=True):
        for lane, op in shuffled(random, enumerate(round_ops)):
            take_step(op, lane)
    return town.ask("count", purses, _idle_ops(ops, depth), ops)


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


def _conditional_ops(depth: int, phrases: Sequence[tuple[str, ...]]) -> list[str]:
    """The `depth` steps of one lane."""
    if depth <= len(_OPENING):
        return list(_OPENING[-depth:])
    return [*_OPENING, *chain.from_iterable(phrases), *_CLOSING]


def _conditional_cast(ops: Sequence[str]) -> Cast:
    """Only those whom the operators need. With two places, a condition holds half the time."""
    return Cast(
        people=_EVENTS_PER_ROUND + (3 if "copy" in ops else 2),
        lights=_EVENTS_PER_ROUND + (3 if "toggle" in ops else 0),
        places=2 if "toggle_if" in ops else 0,
    )


def _idle_ops(ops: Sequence[str], depth: int) -> list[str]:
    """A few events beside the lanes, so that a short history is not mostly rules."""
    return list(islice(cycle(ops), min(3 * depth, 24)))


def _outline(query: str, observations: dict[str, int], ops: Sequence[str], depth: int) -> Outline:
    return Outline(query, Counter(observations), Counter(ops) + Counter(_idle_ops(ops, depth)))

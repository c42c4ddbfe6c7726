"""How many coins has someone? Counts change, and pass from purse to purse."""

from logicbench.configs.world_ladder.family import CAST, LadderFamily, LadderWorld, Outline
from logicbench.configs.world_ladder.lanes import Cast, Town, play_rounds, town_outline
from logicbench.core.randomness import RandomStream

_PEOPLE, _LANES = 10, 6
_ROUND = ("give", "copy", "add", "copy", "add")  # two lanes share the first


def outline(depth: int) -> Outline:
    return town_outline("count", {"set": _PEOPLE}, _ROUND * depth, _ROUND, depth)


def build(depth: int, random: RandomStream) -> LadderWorld:
    town = Town(Cast(_PEOPLE, lights=0, places=0), random)
    lanes = town.start_purses(_LANES)
    play_rounds(lanes, depth, random, town.give, town.copy, town.add)
    # From depth 3 this is every lane.
    copied = [lane for lane in lanes if any(op == "copy" for _, op, _ in lane.proof)]
    return town.ask("count", copied, _ROUND, depth)


FAMILY = LadderFamily(outline, build, CAST)

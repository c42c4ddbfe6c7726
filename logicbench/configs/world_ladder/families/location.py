"""Where is someone? Places pass from person to person, as people follow and trade places."""

from logicbench.configs.world_ladder.family import CAST, LadderFamily, LadderWorld, Outline
from logicbench.configs.world_ladder.lanes import Cast, Town, play_rounds, town_outline
from logicbench.core.randomness import RandomStream

_PEOPLE, _LANES = 10, 6
_ROUND = ("swap", "follow", "swap", "follow", "swap")  # two lanes share the first


def outline(depth: int) -> Outline:
    return town_outline("where", {"move": _PEOPLE}, _ROUND * depth, _ROUND, depth)


def build(depth: int, random: RandomStream) -> LadderWorld:
    # Each lane has a place of its own, so every place is as likely an answer as any other.
    town = Town(Cast(_PEOPLE, lights=0, places=_LANES), random)
    lanes = town.start_walkers(_LANES)
    play_rounds(lanes, depth, random, town.swap_lanes, town.follow, town.swap)
    return town.ask("where", lanes, _ROUND, depth)


FAMILY = LadderFamily(outline, build, CAST)

"""Which of four lights is below this one? The edges of the maze are records of height."""

from functools import partial

from logicbench.configs.world_ladder import mazes
from logicbench.configs.world_ladder.family import MAZE, LadderFamily
from logicbench.worlds.vocabulary import THING

_TERMS = mazes.MazeTerms("under", THING, downwards="above", upwards="below", withdrawal="unfix")

# A long context adds tens of thousands of names, so they are long at every depth.
FAMILY = LadderFamily(partial(mazes.outline, _TERMS), partial(mazes.build, _TERMS), MAZE)

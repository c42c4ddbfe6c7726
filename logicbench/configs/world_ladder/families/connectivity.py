"""Which of four places does a route join to this one? The edges of the maze are passages."""

from functools import partial

from logicbench.configs.world_ladder import mazes
from logicbench.configs.world_ladder.family import MAZE, LadderFamily
from logicbench.worlds.vocabulary import PLACE

_TERMS = mazes.MazeTerms("joined", PLACE, downwards="link", upwards="link", withdrawal="unlink")

# A long context adds tens of thousands of names, so they are long at every depth.
FAMILY = LadderFamily(partial(mazes.outline, _TERMS), partial(mazes.build, _TERMS), MAZE)

"""Which of four lights is below this one? The edges of the maze are records of height."""

from functools import partial

from logicbench.configs.world_ladder import mazes
from logicbench.configs.world_ladder.family import LadderFamily
from logicbench.configs.world_ladder.wording import LONG_NAMES
from logicbench.worlds.vocabulary import THING

_TERMS = mazes.MazeTerms("under", THING, downwards="above", upwards="below", withdrawal="unfix")

# A long context adds tens of thousands of names, so they are long at every depth.
FAMILY = LadderFamily(partial(mazes.outline, _TERMS), partial(mazes.build, _TERMS), LONG_NAMES)

"""The domains of each task. A new one is a file here, and a line at the end of its task's list."""

from logicbench.configs.constraint_ladder.domains import (
    graph_coloring,
    history,
    latin_square,
    scheduling,
    timetabling,
)
from logicbench.configs.constraint_ladder.puzzle import EXPLAIN, SOLVE

DOMAINS = {
    SOLVE: {
        "graph_coloring": graph_coloring.COLOURABLE,
        "latin_square": latin_square.DOMAIN,
        "history": history.DOMAIN,
    },
    EXPLAIN: {
        "graph_coloring": graph_coloring.UNCOLOURABLE,
        "timetabling": timetabling.DOMAIN,
        "scheduling": scheduling.DOMAIN,
    },
}

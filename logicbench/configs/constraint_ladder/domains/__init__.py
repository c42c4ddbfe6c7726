"""The domains. Each is a file here that defines a `LadderDomain`, and a line in `DOMAINS`."""

from logicbench.configs.constraint_ladder.domains import (
    graph_coloring,
    history,
    latin_square,
    parity,
    scheduling,
    timetabling,
)
from logicbench.configs.constraint_ladder.puzzle import EXPLAIN, SOLVE

# Rows are dealt to the chosen domains in this order, so a further one goes last.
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
        "parity": parity.DOMAIN,
    },
}

DEFAULT_DOMAINS = {
    SOLVE: ("graph_coloring", "latin_square", "history"),
    EXPLAIN: ("parity",),
}
"""The other domains of `explain` do not stop a strong model, so they are asked for by name."""

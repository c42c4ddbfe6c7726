"""The families. Each is a file here that defines a `LadderFamily`, and a line in `FAMILIES`."""

from logicbench.configs.world_ladder.families import (
    conditional,
    connectivity,
    location,
    number,
    order,
)

# Rows are dealt to the chosen families in this order, so a further one goes last.
FAMILIES = {
    "location": location.FAMILY,
    "number": number.FAMILY,
    "conditional": conditional.FAMILY,
    "connectivity": connectivity.FAMILY,
    "order": order.FAMILY,
}

DEFAULT_FAMILIES = ("location", "number", "conditional", "connectivity", "order")
"""What None and "all" stand for. Their rows are released, so any other is asked for by name."""

"""The script behind `evaluate.load("evaluate/world_ladder")`."""

import logicbench.hub.metrics


class WorldLadder(logicbench.hub.metrics.WorldLadder):
    """The share solved at each depth of world-ladder, and the horizon."""

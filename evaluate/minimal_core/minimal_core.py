"""The script behind `evaluate.load("evaluate/minimal_core")`."""

import logicbench.hub.metrics


class MinimalCore(logicbench.hub.metrics.MinimalCore):
    """Accuracy, constraint satisfaction and fabricated solutions on constraint problems."""

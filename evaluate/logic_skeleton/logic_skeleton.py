"""The script behind `evaluate.load("evaluate/logic_skeleton")`."""

import logicbench.hub.metrics


class LogicSkeleton(logicbench.hub.metrics.LogicSkeleton):
    """Label accuracy and proof accuracy on logic-skeleton worlds."""

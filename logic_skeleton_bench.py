"""The loading script for `logic-skeleton`. From datasets 4 on, call `logicbench.register()` before loading it."""

import logicbench.hub.builder


class LogicSkeletonBench(logicbench.hub.builder.Logicbench):
    DEFAULT_CONFIG_NAME = "logic-skeleton"

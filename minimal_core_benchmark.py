"""The loading script for `default`. From datasets 4 on, call `logicbench.register()` before loading it."""

import logicbench.hub.builder


class MinimalCoreBenchmark(logicbench.hub.builder.Logicbench):
    DEFAULT_CONFIG_NAME = "default"

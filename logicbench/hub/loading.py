"""The public ways to load a dataset or a metric. The heavy imports wait until one is called."""

import os
import re
from collections.abc import Sequence
from typing import Any

from logicbench.configs import CONFIGS, KINDS, config_named
from logicbench.core.checks import integer, one_of, shown
from logicbench.core.errors import InputError, require


def load_dataset(
    name: str = "default",
    *,
    split: str | None = None,
    streaming: bool = False,
    num_proc: int | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    **parameters: Any,
) -> Any:
    """Load a config as `datasets.load_dataset` would: a `Dataset` if `split` names one, else a `DatasetDict`.

    `default` has only `train`, and takes `problems`, a folder of problem files. The other configs have the
    splits `test`, `validation` and `train`, and take `seed`, `count` and these parameters:

    - `world-ladder`: `depth`, `context`, `families` and `style`
    - `constraint-ladder`: `task`, `size` and `domains`
    - `logic-skeleton`: `length`, `entity_count`, `simulation_steps`, `families` and `unknown_fraction`
    - `generated-constraints`: `size`, `domains` and `infeasible_fraction`
    """
    splits = _splits_in(split, config_named(name).splits)
    if num_proc is not None:
        num_proc = integer("num_proc", num_proc, 1)
        if streaming:
            raise InputError("num_proc does not apply to streaming; leave one of them out")
    require("datasets")
    from logicbench.hub.builder import Logicbench

    builder = Logicbench(
        config_name=name,
        cache_dir=cache_dir and os.fspath(cache_dir),
        only_splits=splits,
        **parameters,
    )
    if streaming:
        return builder.as_streaming_dataset(split=split)
    builder.download_and_prepare(num_proc=num_proc)
    return builder.as_dataset(split=split)


def _splits_in(split: object, accepted: Sequence[str]) -> list[str]:
    """Those that a request such as "test[:10]+validation" needs, or none if it may need all."""
    if not isinstance(split, str) or split.startswith("all"):
        return []
    named = [
        one_of("split", re.split(r"[\[(]", part)[0].strip(), accepted) for part in split.split("+")
    ]
    return [name for name in accepted if name in named]


def register(*names: str | os.PathLike[str]) -> None:
    """Let `datasets.load_dataset` load "logicbench", both loading scripts, and these Hub repo ids or folders."""
    for name in names:
        if not isinstance(name, str | os.PathLike) or not os.fspath(name):
            raise InputError(f"register takes Hub repo ids or paths of folders; got {shown(name)}")
    require("datasets")
    from logicbench.hub import hook

    hook.install(str(os.fspath(name)) for name in names)


def load_metric(name: str, **options: Any) -> Any:
    """The `evaluate` metric called `name`, or the one for the config of that name. `options` go to `evaluate`."""
    metrics = {kind.metric: kind.metric for kind in KINDS.values()}
    metrics |= {config.name: KINDS[config.kind_name].metric for config in CONFIGS.values()}
    metric = metrics[one_of("metric", name, metrics)]
    require("evaluate")
    from logicbench.hub.metrics import metric_class

    return metric_class(metric)(**options)

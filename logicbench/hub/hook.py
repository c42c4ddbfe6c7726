"""Teaches the stock `datasets.load_dataset` our names. This is the only use of that library's private API."""

import functools
import os
from collections.abc import Callable, Iterable
from typing import Any

import datasets
import datasets.inspect
import datasets.load

from logicbench.core.errors import InputError, LogicbenchError

_SCRIPTS = {"minimal_core_benchmark.py": "default", "logic_skeleton_bench.py": "logic-skeleton"}

_names = {"logicbench"}


def install(names: Iterable[str]) -> None:
    modules = (datasets.load, datasets.inspect)
    needed = [(module, "dataset_module_factory") for module in modules]
    needed += [(datasets.load, "DatasetModule"), (datasets.load, "BuilderConfigsParameters")]
    if not all(hasattr(module, name) for module, name in needed):
        raise LogicbenchError(
            f"register() does not work with datasets {datasets.__version__}; use logicbench.load_dataset(...) instead"
        )
    _names.update(map(_canonical, names))
    for module in modules:
        if not getattr(module.dataset_module_factory, "knows_logicbench", False):
            module.dataset_module_factory = _wrapped(module.dataset_module_factory)


def _canonical(name: str) -> str:
    folder = os.path.expanduser(name)
    return os.path.realpath(folder) if os.path.isdir(folder) else name


def _wrapped(stock: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(stock)
    def factory(path: Any, revision: object = None, *arguments: Any, **options: Any) -> Any:
        name = os.fspath(path)
        script = os.path.basename(name)
        if script not in _SCRIPTS and _names.isdisjoint([name, _canonical(name)]):
            return stock(path, revision, *arguments, **options)
        if revision is not None:
            raise InputError(
                f"{name} is registered, so its rows come from the installed logicbench, and revision={revision!r} "
                "cannot apply; install that revision, or load without register()"
            )
        return datasets.load.DatasetModule(
            "logicbench.hub.builder",
            "generated",
            {},
            datasets.load.BuilderConfigsParameters(
                default_config_name=_SCRIPTS.get(script, "default")
            ),
        )

    vars(factory)["knows_logicbench"] = True
    return factory

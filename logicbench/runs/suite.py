"""The suite: a model's whole result, from five ordinary runs in the subfolders of one folder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS
from logicbench.configs.ladder import Ladder
from logicbench.core.checks import one_of
from logicbench.core.files import read_versioned, write_whole
from logicbench.core.parameters import DEFAULT_SEED, TEST
from logicbench.models.base import Sampling
from logicbench.results.result import Result
from logicbench.runs.tasks import DEFAULT_PRECISION, Keys, Task, overridden
from logicbench.scoring.signature import format_settings

SUITE = "suite"
SUITE_VERSION = 1
"""Part of the signature. Raise it whenever the parts or their standard settings change."""

SUITE_FILE = "suite.json"
PARTS = (
    "world-ladder",
    "constraint-ladder",
    "constraint-ladder-explain",
    "logic-skeleton",
    "default",
)
SUITE_PARAMETERS = ("seed", "split", "context", "style")

_FOR_ALL_PARTS = ("system", "shots", "samples", "protocol", "price", "budget")
_ACCEPTED = (*SUITE_PARAMETERS, "precision", *_FOR_ALL_PARTS, *Sampling.model_fields)
_STANDARD = {"seed": DEFAULT_SEED, "split": TEST, "precision": DEFAULT_PRECISION, "samples": 1}


def is_suite(folder: Path) -> bool:
    return (folder / SUITE_FILE).is_file()


def read_suite(folder: Path) -> dict[str, Any]:
    """The `budget` that the parts share, if any, and the `settings` that are not the standard ones."""
    return read_versioned(folder / SUITE_FILE, SUITE_VERSION)


def write_suite(folder: Path, tasks: Mapping[str, Task], shares_budget: bool) -> None:
    world = tasks["world-ladder"].identity()
    budget = world["budget"] if shares_budget else None
    settings = {key: world[key] for key in _STANDARD if world[key] != _STANDARD[key]}
    for key in ("context", "style"):
        if values := world.get(key):
            settings[key] = ",".join(str(value or "none") for value in values)
    stored = {"format_version": SUITE_VERSION, "budget": budget}
    stored["settings"] = settings | ({"budget": budget} if budget else {})
    write_whole(folder / SUITE_FILE, [json.dumps(stored, indent=2), "\n"])


def part_keys(keywords: Keys, name: str, is_new: bool) -> dict[str, Any]:
    """The keys of one part's task. A part that `is_new` has no stored settings to fall back on."""
    for key in keywords:
        one_of("setting for suite:", key, _ACCEPTED, most=len(_ACCEPTED))
    config = CONFIGS[name]
    keys = {
        key: value
        for key, value in keywords.items()
        if key in config.accepted or key not in (*SUITE_PARAMETERS, "precision")
    }
    if "split" in keywords and len(config.splits) > 1:
        keys["split"] = keywords["split"]
    if issubclass(config, Ladder) and ("precision" in keywords or (is_new and "budget" in keys)):
        keys["precision"] = keywords.get("precision", DEFAULT_PRECISION)
    if "context" in keys:  # the standard horizon, and one at each of these lengths
        given = keys["context"]
        keys["context"] = [None, *given] if isinstance(given, list | tuple) else f"none,{given}"
    return overridden({"name": name}, keys)


def suite_summary(folder: Path, results: Sequence[Result]) -> dict[str, Any]:
    first = results[0]
    settings: dict[str, object] = {SUITE: SUITE_VERSION}
    settings |= {key: first.row_settings[key] for key in ("logicbench", "reader")}
    costs = [result.summary["cost_usd"] for result in results]
    return {
        "config": SUITE,
        "label": first.recorded["label"],
        "solver": first.recorded["solver"],
        "signature": format_settings(
            settings | read_suite(folder)["settings"] | first.request_settings
        ),
        "cost_usd": None if None in costs else sum(costs),
        "parts": {result.config: result.summary for result in results},
    }

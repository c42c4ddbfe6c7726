"""The functions that the lm-evaluation-harness tasks in this folder name."""

import math
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from logicbench.configs import CONFIGS, kind_of
from logicbench.core.checks import suggestion
from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.hub.loading import load_dataset
from logicbench.integrations.harnesses import every_rate, figure_of
from logicbench.results.grading import examples_for, samples_of, well_formed_solution

_PARAMETERS = {name for config in CONFIGS.values() for name in config.accepted}
_MAX_SHOTS = 16
_SLIP = 0.75  # "szie" is this like "size", and the model's "dtype" is less like "style"


def _load(name: str, /, **metadata: Any) -> dict[str, Any]:
    """lm-eval mixes the model's arguments into `--metadata`, so only a near miss of ours is taken for a slip."""
    config = CONFIGS[name]
    for key in metadata.keys() - _PARAMETERS:
        as_long = [known for known in config.accepted if abs(len(known) - len(key)) <= 1]
        if get_close_matches(key.casefold(), as_long, cutoff=_SLIP):
            raise InputError(f"unknown parameter {key!r} in --metadata{suggestion(key, as_long)}")
    given = {key: metadata[key] for key in config.accepted if key in metadata}
    rows = load_dataset(name, **{"split": config.splits[0], **given})
    # The task files name these two splits, whichever split the rows come from.
    return {"test": rows, "examples": _examples(rows)}


def _examples(rows: Any) -> list[dict[str, Any]]:
    """What `--num_fewshot` draws from: easy rows of each family or domain."""
    group = kind_of(rows[0]).groups[0]
    positions = {name: position for position, name in enumerate(rows[group])}
    count = math.ceil(_MAX_SHOTS / len(positions))
    return [each for position in positions.values() for each in examples_for(rows[position], count)]


load_default = partial(_load, "default")
load_logic_skeleton = partial(_load, "logic-skeleton")
load_generated_constraints = partial(_load, "generated-constraints")
load_world_ladder = partial(_load, "world-ladder")
load_constraint_ladder = partial(_load, "constraint-ladder")
load_constraint_ladder_explain = partial(_load, "constraint-ladder-explain")


def target(doc: Row) -> str:
    return kind_of(doc).target(doc)


def worked_reply(doc: Row) -> str:
    return well_formed_solution(doc)


def process_results(doc: Row, results: Sequence[str | None]) -> dict[str, Any]:
    """Every row gives every metric, as lm-eval fails if one of its ranks lacks one."""
    sample = samples_of(doc, results[0])[0]
    if kind_of(doc).rung:
        return {**every_rate(sample), "horizon": sample.abridged().to_json()}
    return every_rate(sample)


def horizon(items: Sequence[Mapping[str, Any]]) -> float:
    return figure_of("horizon", items)

"""The functions that the lm-evaluation-harness tasks in this folder name."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from logicbench.configs import CONFIGS
from logicbench.core.checks import suggestion
from logicbench.core.errors import InputError
from logicbench.core.rows import Row
from logicbench.hub.loading import load_dataset
from logicbench.scoring.grading import score
from logicbench.scoring.outcomes import outcome


def _load(name: str, /, **metadata: Any) -> Any:
    """lm-eval mixes the model's arguments into `--metadata`, so only a near miss of ours is taken for a slip."""
    accepted = CONFIGS[name].parameter_names
    for key in metadata.keys() - set(accepted):
        if hint := suggestion(
            key, [known for known in accepted if abs(len(known) - len(key)) <= 1]
        ):
            raise InputError(f"unknown parameter {key!r} in --metadata{hint}")
    return load_dataset(name, **{key: metadata[key] for key in accepted if key in metadata})


load_default = partial(_load, "default")
load_logic_skeleton = partial(_load, "logic-skeleton")
load_generated_constraints = partial(_load, "generated-constraints")


def process_results(doc: Row, results: Sequence[str | None]) -> dict[str, float]:
    """A row leaves out each rate that it does not count towards."""
    return dict(outcome(doc, score(doc, results[0])).values)

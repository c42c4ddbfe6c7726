"""Reasoning benchmarks with machine-checked labels. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from logicbench.core.version import __version__ as __version__

if TYPE_CHECKING:
    from logicbench.configs import generate_worlds
    from logicbench.constraints.cores import describe_core, minimal_core
    from logicbench.constraints.oracle import verify
    from logicbench.constraints.rows import to_spec
    from logicbench.constraints.truth import ground_truth
    from logicbench.hub.loading import load_dataset, load_metric, register
    from logicbench.integrations import register_reasoning_gym
    from logicbench.integrations.curriculum import Curriculum
    from logicbench.integrations.examples import chat_prompt
    from logicbench.integrations.rewards import make_reward, reward
    from logicbench.integrations.verl import compute_score
    from logicbench.models.endpoint import Endpoint
    from logicbench.results.grading import prompt, score, solution
    from logicbench.runs.api import run
    from logicbench.runs.comparing import compare, write_report
    from logicbench.scoring.scores import Score

__all__ = [
    "Curriculum",
    "Endpoint",
    "Score",
    "chat_prompt",
    "compare",
    "compute_score",
    "describe_core",
    "generate_worlds",
    "ground_truth",
    "load_dataset",
    "load_metric",
    "make_reward",
    "minimal_core",
    "prompt",
    "register",
    "register_reasoning_gym",
    "reward",
    "run",
    "score",
    "solution",
    "to_spec",
    "verify",
    "write_report",
]

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Curriculum": "integrations.curriculum",
    "Endpoint": "models.endpoint",
    "Score": "scoring.scores",
    "chat_prompt": "integrations.examples",
    "compare": "runs.comparing",
    "compute_score": "integrations.verl",
    "describe_core": "constraints.cores",
    "generate_worlds": "configs",
    "ground_truth": "constraints.truth",
    "load_dataset": "hub.loading",
    "load_metric": "hub.loading",
    "make_reward": "integrations.rewards",
    "minimal_core": "constraints.cores",
    "prompt": "results.grading",
    "register": "hub.loading",
    "register_reasoning_gym": "integrations",
    "reward": "integrations.rewards",
    "run": "runs.api",
    "score": "results.grading",
    "solution": "results.grading",
    "to_spec": "constraints.rows",
    "verify": "constraints.oracle",
    "write_report": "runs.comparing",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'logicbench' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"logicbench.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

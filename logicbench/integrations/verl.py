"""verl's reward function, and the layout of its data."""

import json
from typing import Any

from logicbench.configs import kind_of
from logicbench.configs.source import Source
from logicbench.core.checks import shown
from logicbench.core.columns import Row
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, parse_json
from logicbench.integrations.examples import chat_prompt, reward_columns
from logicbench.integrations.rewards import reward_terms, score_completion
from logicbench.scoring.kind import RewardTerms

TRUTH_VERSION = 1

COLUMNS = {
    "data_source": "string",
    "prompt": "messages",
    "ability": "string",
    "reward_model": {"style": "string", "ground_truth": "string"},
    "extra_info": {"id": "string", "split": "string", "index": "int64"},
}


def verl_example(source: Source, position: int, row: Row) -> dict[str, Any]:
    truth = {"format_version": TRUTH_VERSION, "row": reward_columns(row)}
    return {
        "data_source": f"logicbench/{source.name}",
        "prompt": chat_prompt(row),
        "ability": "logic",
        "reward_model": {"style": "rule", "ground_truth": json.dumps(truth)},
        "extra_info": {"id": row["id"], "split": source.split, "index": position},
    }


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: object = None,
    **options: Any,
) -> dict[str, float]:
    """verl's reward function, for rows from `generate --format verl`.

    `score` is the reward, and `acc` is 1 if the reply is solved. Of `options`, it reads those that
    `make_reward` takes; verl adds others of its own.
    """
    terms = reward_terms(**{name: options[name] for name in RewardTerms._fields if name in options})
    row = _row_in(ground_truth, data_source)
    verdict = score_completion(row, solution_str)
    return {"score": kind_of(row).reward(row, verdict, terms), "acc": float(verdict.solved)}


def _row_in(ground_truth: object, data_source: str) -> Row:
    where = (
        f"the ground_truth of {shown(data_source)}, which must come from `generate --format verl`"
    )
    with naming(where):
        truth = parse_json(ground_truth) if isinstance(ground_truth, str) else None
    if not isinstance(truth, dict) or not isinstance(truth.get("row"), dict):
        raise InputError(f"{where}: got {shown(ground_truth)}")
    check_version(where, truth, TRUTH_VERSION)
    return dict(truth["row"])

"""Results in the schema of Every Eval Ever, a shared store of evaluation results."""

import re
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from logicbench.core.version import __version__
from logicbench.results.result import Result
from logicbench.scoring.wording import describe_horizon, describe_rate

SCHEMA_VERSION = "0.3.0"

Record = dict[str, Any]


def eval_record(results: Sequence[Result], model: str, organization: str) -> tuple[Path, Record]:
    """The record of one model's results, and the path that it must have in that project's store."""
    developer, _, name = model.rpartition("/")
    model_id = f"{_path_part(developer)}/{_path_part(name)}"
    now = str(int(time.time()))
    figures = [each for result in results for track in result.tracks for each in _figures(track)]
    record = {
        "schema_version": SCHEMA_VERSION,
        "evaluation_id": f"logicbench/{model_id}/{now}",
        "retrieved_timestamp": now,
        "source_metadata": {
            "source_name": "logicbench",
            "source_type": "evaluation_run",
            "source_organization_name": organization,
            "evaluator_relationship": "other",
        },
        "eval_library": {"name": "logicbench", "version": __version__},
        "model_info": {
            "name": model,
            "id": model_id,
            "additional_details": {"deployment_type": "unknown", "model_availability": "unknown"},
        },
        "evaluation_results": figures,
    }
    return Path("data", "logicbench", model_id, f"{uuid.uuid4()}.json"), record


def _path_part(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip("-.")[:100] or "unknown"


def _figures(result: Result) -> Iterator[Record]:
    summary, kind = result.summary, result.kind
    if result.has_curve:
        for key in ("horizon", "horizon_answer"):
            yield from _horizon(result, key)
        return
    for rate in (kind.rates[0], *kind.further_headlines):
        if summary[rate.key] is not None:
            metric = {"metric_unit": "proportion", "max_score": 1}
            metric |= {"lower_is_better": not rate.higher_is_better}
            words = describe_rate(summary, rate.key)
            yield _figure(result, rate.key, summary[rate.key], rate.meaning, metric, words)


def _horizon(result: Result, key: str) -> Iterator[Record]:
    """A bound is a metric of its own, so that no table takes it for the horizon."""
    summary, rung = result.summary, result.kind.rung
    what = "fully right" if key == "horizon" else "answered correctly, with or without a proof"
    meaning = f"The {rung} at which half of the rows are {what}."
    metric = {"metric_unit": rung, "max_score": "Infinity", "lower_is_better": False}
    scores = {key: summary[key]}
    if summary[key] is None:
        scores = {
            f"{key}_lower_bound": summary[f"{key}_low"] or summary[f"{key}_above"],
            f"{key}_upper_bound": summary[f"{key}_high"] or summary[f"{key}_below"],
        }
    for name, score in scores.items():
        if score is not None:
            yield _figure(result, name, score, meaning, metric, describe_horizon(summary, key))


def _figure(
    result: Result, key: str, score: float, meaning: str, metric: Record, in_words: str
) -> Record:
    summary, settings = result.summary, result.request_settings
    uncertainty: Record = {"num_samples": summary["n"]}
    low, high = summary.get(f"{key}_low"), summary.get(f"{key}_high")
    if low is not None and high is not None:
        uncertainty["confidence_interval"] = {"lower": low, "upper": high, "confidence_level": 0.95}
    types = {"temperature": float, "max_tokens": int}
    arguments = {name: read(settings[name]) for name, read in types.items() if name in settings}
    return {
        "evaluation_result_id": f"{result.title}: {key}",
        "evaluation_name": result.title,
        "source_data": {"dataset_name": f"logicbench {result.config}", "source_type": "other"},
        "metric_config": {
            "metric_id": f"logicbench.{key}",
            "metric_name": key,
            "evaluation_description": meaning,
            "score_type": "continuous",
            "min_score": 0,
            **metric,
        },
        "score_details": {
            "score": score,
            "details": {"result": in_words, "signature": summary["signature"]},
            "uncertainty": uncertainty,
        },
        "generation_config": {"generation_args": arguments, "additional_details": settings},
    }

"""A result as other tools take it: a flat dict of metrics, and a DataFrame of samples."""

from collections.abc import Sequence
from typing import Any

from logicbench.core.status import Status
from logicbench.results.result import Result
from logicbench.scoring.sample import Sample

_COLUMN_TYPES = {
    **dict.fromkeys(("config", "family", "style", "failure_kind"), "category"),
    **dict.fromkeys(("id", "slip_id"), "string"),
    **dict.fromkeys(("solved", "correct"), "boolean"),
    **dict.fromkeys(("sample", "rung", "context", "input_tokens", "output_tokens"), "Int64"),
    **dict.fromkeys(("proof_length", "cited", "slip_step"), "Int64"),
    "cost_usd": "Float64",
}


def flat_metrics(result: Result) -> dict[str, float]:
    """The figures of a context or a style have keys such as "context_8000/horizon"."""
    metrics = {
        key: float(value)
        for key, value in result.summary.items()
        if isinstance(value, int | float) and not isinstance(value, bool)
    }
    for key in ("horizon", "horizon_answer"):
        stand_ins = (metrics.get(key + end) for end in ("", "_above", "_below", "_low", "_high"))
        if figure := next(filter(None, stand_ins), None):
            metrics[key] = figure
    for track in result.tracks if len(result.tracks) > 1 else ():
        prefix = "/".join(f"{group}_{value}" for group, value in track.track.items())
        own = flat_metrics(track).items()
        metrics |= {f"{prefix}/{key}": value for key, value in own if key not in result.recorded}
    return metrics


def sample_frame(results: Sequence[Result]) -> Any:
    import pandas

    lines = [_line(result, sample) for result in results for sample in result.samples]
    status = pandas.CategoricalDtype([each.value for each in Status])
    return pandas.DataFrame(lines).astype({**_COLUMN_TYPES, "status": status})


def _line(result: Result, sample: Sample) -> dict[str, Any]:
    kind, groups, score, usage = result.kind, sample.row.groups, sample.score, sample.reply.usage

    def number(group: str | None) -> int | None:
        value = groups.get(group or "", "")
        return int(value) if value.isdecimal() else None

    is_known = not sample.status.is_unknown
    return {
        "config": result.config,
        "id": sample.row.id,
        "sample": sample.number,
        "status": sample.status.value,
        "solved": score.solved if is_known else None,
        "correct": score.correct if is_known else None,
        "failure_kind": score.failure_kind,
        "family": groups[kind.groups[0]] if kind.groups else None,  # or the domain
        "rung": number(kind.rung),
        "context": number("context"),
        "style": None if groups.get("style") in ("all", "none") else groups.get("style"),
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "cost_usd": usage.cost,
        "proof_length": sample.row.proof_length,
        "cited": None if score.proof is None else len(set(score.proof)),
        "slip_id": score.slip_id,
        "slip_step": score.slip_step,
    }

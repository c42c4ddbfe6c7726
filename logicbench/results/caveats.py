"""What may have distorted a result. These sentences stand beside its headline."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.status import Status
from logicbench.replies.reply import NO_ROOM, TOO_LONG
from logicbench.scoring.kind import Kind
from logicbench.scoring.sample import Sample
from logicbench.scoring.wording import plural


def caveats(
    kind: Kind, summary: Mapping[str, Any], samples: Sequence[Sample], max_tokens: str | None
) -> Iterator[str]:
    def having(status: Status) -> list[Sample]:
        return [sample for sample in samples if sample.status == status]

    total = len(samples)
    yield from _failures(having(Status.FAILED), total)
    if missing := having(Status.MISSING):
        yield f"{len(missing):,} of {total:,} replies are missing, such as that to {missing[0].row.id}"
    if truncated := having(Status.TRUNCATED):
        limit = int(max_tokens or max(sample.reply.usage.output for sample in truncated))
        at_limit = f" at a limit of {limit:,} tokens" if limit else ""
        has_curve = bool(kind.rung) and len(summary[f"by_{kind.rung}"]) > 1
        effect = "the horizon may be too low" if has_curve else "they count as not solved"
        yield f"{len(truncated):,} of {total:,} replies were truncated{at_limit}, so {effect}"
    if refused := having(Status.REFUSED):
        yield f"the model refused {len(refused):,} of {total:,} prompts, which count as not solved"

    unreadable = having(Status.UNREADABLE)
    finished = len(unreadable) + len(having(Status.SOLVED)) + len(having(Status.WRONG))
    if 2 * len(unreadable) > finished:
        yield (
            f"no answer could be read in {len(unreadable):,} of {finished:,} finished replies, "
            f"such as {shown(unreadable[0].reply.text or '')}"
        )
    if short_rows := describe_short_rows(summary):
        yield short_rows


def _failures(failed: Sequence[Sample], total: int) -> Iterator[str]:
    causes = {
        TOO_LONG: "because the prompt was too long for the model's context",
        NO_ROOM: "because max_tokens left no room for the prompt (lower it, and run again)",
    }
    by_cause: dict[str | None, list[Sample]] = {}
    for sample in failed:
        by_cause.setdefault(causes.get(str(sample.reply.finish_reason)), []).append(sample)
    for cause, some in by_cause.items():
        words = " ".join(filter(None, [f"{len(some):,} of {total:,} requests failed", cause]))
        yield f"{words}; the first: {some[0].reply.error}" if some[0].reply.error else words


def describe_short_rows(summary: Mapping[str, Any]) -> str | None:
    if not summary.get("n_short"):
        return None
    return (
        f"{plural(summary['n_short'], 'row has', 'rows have')} fewer than {summary['usual_samples']:,} "
        "samples; where a pass@k needs more than a row has, the others count as not solved"
    )

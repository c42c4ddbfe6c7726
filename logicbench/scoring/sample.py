"""`Sample`, the one record of a graded reply, and the ways in which samples are grouped."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from statistics import fmean
from typing import Any, Self

from logicbench.core.status import Status
from logicbench.replies.reply import Reply, Usage
from logicbench.scoring.kind import Explanation
from logicbench.scoring.rates import Rate
from logicbench.scoring.scores import Score

_EXCERPT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class RowInfo:
    """What results keep of a row. The row itself can be megabytes long."""

    kind: str
    id: str
    groups: Mapping[str, str]  # its family, rung and so on
    settings: Mapping[str, str]  # what made and graded it, for the signature
    question: str  # shared by the rows that ask one question in several contexts or styles
    truth_hash: str  # of all that a reply is graded against
    text_hash: str  # of its wording
    proof_length: int | None = None  # of its gold proof, if it has one

    @property
    def key(self) -> tuple[str, str]:
        """Equal for the same row in two results, even if a model has retold it in other words."""
        return self.id, self.truth_hash


@dataclass(frozen=True, slots=True)
class Sample:
    """One reply to one row, with its score. It is a line of `results.jsonl`."""

    row: RowInfo
    number: int  # among the samples of its row, from 0
    reply: Reply
    score: Score
    values: Mapping[str, float]  # what it adds to each rate that it counts towards
    extras: Mapping[str, Any] = field(default_factory=dict)  # what a run's mode records
    expected: str | None = None  # this and the details are for people, in results and reports
    details: Explanation | None = None

    @property
    def status(self) -> Status:
        return self.score.status

    def abridged(self) -> Self:
        """A copy without the long texts, so that a whole run's samples fit in memory."""
        text = None if self.reply.text is None else str(self.reply.text)[:_EXCERPT_LENGTH]
        return replace(self, reply=replace(self.reply, text=text, reasoning=None), details=None)

    def to_json(self) -> dict[str, Any]:
        """A flat object, which `score` can read again as a reply."""
        row, reply, text = self.row, self.reply, self.reply.text
        if not isinstance(text, str | None):  # an answer that came as a dict or a list
            text = json.dumps(text, default=str)
        return {
            "id": row.id,
            "sample": self.number,
            **row.groups,
            "status": self.status.value,
            "expected": self.expected,
            **vars(self.score),
            "reply": text,
            "reasoning": None if self.score.solved else reply.reasoning,
            "finish_reason": reply.finish_reason,
            "error": reply.error,
            "input_tokens": reply.usage.input,
            "output_tokens": reply.usage.output,
            "reasoning_tokens": reply.usage.reasoning,
            "cost_usd": reply.usage.cost,
            "extras": self.extras,
            "details": self.details,
            "values": self.values,
            "row": {**asdict(row), "groups": list(row.groups)},
        }

    @classmethod
    def from_json(cls, line: Mapping[str, Any]) -> Self:
        groups = {name: line[name] for name in line["row"]["groups"]}
        score = Score(**{each.name: line[each.name] for each in fields(Score)})
        tokens = (line[f"{part}_tokens"] for part in ("input", "output", "reasoning"))
        reply = Reply(
            line["reply"],
            error=line["error"],
            finish_reason=line["finish_reason"],
            reasoning=line["reasoning"],
            usage=Usage(*tokens, cost=line["cost_usd"]),  # type: ignore[misc]
        )
        row = RowInfo(**line["row"] | {"id": line["id"], "groups": groups})
        kept = {name: line[name] for name in ("values", "extras", "expected", "details")}
        return cls(row, line["sample"], reply, score, **kept)


RowSamples = Sequence[Sample]
"""The one or more samples of one row."""


def by_row(samples: Iterable[Sample]) -> list[RowSamples]:
    """Groups the samples. A later one replaces an earlier one of its number that had no reply."""
    rows: dict[tuple[str, ...], list[Sample]] = defaultdict(list)
    for sample in samples:
        earlier = rows[*sample.row.key, sample.row.text_hash]
        for position, other in enumerate(earlier):
            if other.number == sample.number and other.status.is_unknown:
                earlier[position] = sample
                break
        else:
            earlier.append(sample)
    return list(rows.values())


def by_group(rows: Iterable[RowSamples], group: str) -> dict[str, list[RowSamples]]:
    """The rows for each value of `group`: "none" first, then numbers by size, and then words."""

    def order(name: str) -> tuple[bool, bool, int, str]:
        return name != "none", not name.isdecimal(), len(name) if name.isdecimal() else 0, name

    members = defaultdict(list)
    for row in rows:
        members[row[0].row.groups[group]].append(row)
    return {name: members[name] for name in sorted(members, key=order)}


def count_statuses(rows: Iterable[RowSamples]) -> Counter[Status]:
    return Counter(sample.status for row in rows for sample in row)


def has_reply(rows: Iterable[RowSamples]) -> bool:
    return any(not sample.status.is_unknown for row in rows for sample in row)


def row_value(row: RowSamples, rate: Rate, *, best_case: bool = False) -> float | None:
    """What a row adds to a rate, or None if it does not count towards that rate.

    A sample with no reply has the worst possible value, or with `best_case` the best.
    """
    values = [
        1 - rate.worst if best_case and sample.status.is_unknown else sample.values[rate.key]
        for sample in row
        if rate.key in sample.values
    ]
    return fmean(values) if values else None

"""What the page holds of each failure, within a limit on its size."""

import heapq
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from logicbench.replies import UNSAT
from logicbench.report.proofs import proof_columns
from logicbench.results.folder import RESULTS_VERSION, Result
from logicbench.scoring.outcomes import Outcome

ROOM_FOR_WHOLE_TEXT = 20_000_000
"""The characters that a page spends, beyond its excerpts, on showing failures whole."""

EXCERPT = 2000
"""A longer text first shows this many characters, half from each end."""

Content = dict[str, Any]
"""A failure as `failure.js` reads it."""


@dataclass(slots=True)
class Failure:
    outcome: Outcome
    sample: int
    kind: str
    line_number: int  # in results.jsonl
    content: Content | None = None  # None if it is only counted


class _Whole(NamedTuple):
    saving: int  # negative, so that a heap gives the largest first
    arrival: int  # settles ties
    failure: Failure
    excerpt: Content


class Excerpts:
    """Gives failures their whole content. Once the room is used up, the largest get an excerpt."""

    def __init__(self) -> None:
        self._whole: list[_Whole] = []
        self._used = self._arrivals = 0

    def add(self, failure: Failure, line: Result) -> None:
        failure.content, excerpt = _content(line, whole=True), _content(line, whole=False)
        if failure.content == excerpt:
            return
        cost = len(json.dumps(failure.content)) - len(json.dumps(excerpt))
        self._used += cost
        self._arrivals += 1
        heapq.heappush(self._whole, _Whole(-cost, -self._arrivals, failure, excerpt))
        while self._used > ROOM_FOR_WHOLE_TEXT:
            largest = heapq.heappop(self._whole)
            largest.failure.content = largest.excerpt
            self._used += largest.saving


def _content(line: Result, whole: bool) -> Content:
    details = line.get("details") or {}

    def text(value: object) -> str | dict[str, Any] | None:
        """A string, or its two ends with the length of what is left out between them."""
        if value is None:
            return None
        full, half = str(value), EXCERPT // 2
        if whole or len(full) <= 2 * EXCERPT:
            return full
        return {"start": full[:half], "omitted": len(full) - 2 * half, "end": full[-half:]}

    sections = list(details.get("sections") or [])
    if details.get("core"):
        sections.append(("Why there is no solution", details["core"]))
    if details.get("witness"):
        sections.append(("A right answer", _in_words(details["witness"])))
    content = {
        "question": text(details.get("question")),
        "answered": text(details.get("answered") or _in_words(line["answer"])),
        "expected": text(line["expected"]),
        "reason": text(line["reason"] or line["failure_kind"]),
        **proof_columns(line, whole),
        "violations": details.get("violations"),
        "more": details.get("more"),
        "sections": [(heading, text(body)) for heading, body in sections],
        "reasoning": text(line.get("reasoning")),  # a run has it, if the server sent it apart
        "reply": text(line.get("reply")),
        "outdated": line["format_version"] < RESULTS_VERSION and "gold" in details,
    }
    return {key: value for key, value in content.items() if value}


def _in_words(answer: object) -> str | None:
    if answer is None:
        return None
    if isinstance(answer, dict):
        return ", ".join(f"{name} = {value}" for name, value in answer.items()) or "nothing"
    if isinstance(answer, list):
        return ", ".join(map(str, answer)) or "nothing"
    return "unsatisfiable" if answer == UNSAT else str(answer)

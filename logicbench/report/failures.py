"""What the page holds of each failure, within a limit on its size."""

import hashlib
import heapq
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from logicbench.replies import UNSAT
from logicbench.report.proofs import proof_columns
from logicbench.results.folder import RESULTS_VERSION, Result, Results
from logicbench.results.scored import Scored
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.scores import SKIPPED

MOST_FAILURES = 5000
"""The failures listed for each run. The rest are counted."""


ROOM_FOR_WHOLE_TEXT = 20_000_000
"""The characters that a page spends, beyond its excerpts, on showing failures whole."""

ROOM_FOR_PROMPTS = 10_000_000
"""The characters that it spends on prompts. Each is held once, however many models failed on it."""

EXCERPT = 2000
"""A longer text first shows this many characters, half from each end."""

_LEAST_OF_A_SORT = 3  # listed even past MOST_FAILURES, so that every filter has examples
_FIRST_VIOLATIONS = 40  # in an excerpt

Content = dict[str, Any]
"""A failure as `failure.js` reads it."""


@dataclass(slots=True)
class Failure:
    outcome: Outcome
    sample: int
    kind: str
    line_number: int  # in results.jsonl
    content: Content | None = None  # None if it is only counted
    prompt: str | None = None  # its hash


class _Whole(NamedTuple):
    saving: int  # negative, so that a heap gives the largest first
    arrival: int  # settles ties
    failure: Failure
    excerpt: Content


class Failures:
    """Reads the failures of some runs. Once the room is used up, the largest lose their whole text."""

    def __init__(self, runs: Sequence[Scored]) -> None:
        self.prompts: dict[str, str] = {}  # by hash
        self._longest_prompts: list[tuple[int, str]] = []
        self._whole: list[_Whole] = []
        self._used = self._used_by_prompts = self._arrivals = 0
        self.by_run = {run: self._read(run) for run in runs}

    def kinds(self, run: Scored) -> list[tuple[str, int]]:
        return Counter(failure.kind for failure in self.by_run[run]).most_common()

    def _read(self, run: Scored) -> list[Failure]:
        failures = list[Failure]()
        sorts = Counter[tuple[str, ...]]()
        for number, (line, outcome) in enumerate(Results(run.path, run.stored).lines(), 1):
            if outcome.solved or outcome.status == SKIPPED:
                continue
            failure = Failure(outcome, line["sample"], line["failure_kind"], number)
            sort = (failure.kind, *outcome.groups.values())
            sorts[sort] += 1
            if len(failures) < MOST_FAILURES or sorts[sort] <= _LEAST_OF_A_SORT:
                self._keep_content(failure, line)
                if prompt := (line.get("details") or {}).get("prompt"):
                    failure.prompt = self._keep_prompt(prompt)
            failures.append(failure)
        return failures

    def _keep_prompt(self, prompt: str) -> str:
        key = hashlib.sha256(prompt.encode(errors="replace")).hexdigest()[:16]
        if key not in self.prompts:
            self.prompts[key] = prompt
            self._used_by_prompts += len(prompt)
            heapq.heappush(self._longest_prompts, (-len(prompt), key))
        while self._used_by_prompts > ROOM_FOR_PROMPTS:
            _, longest = heapq.heappop(self._longest_prompts)
            self._used_by_prompts -= len(self.prompts.pop(longest))
        return key

    def _keep_content(self, failure: Failure, line: Result) -> None:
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

    violations = details.get("violations") or []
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
        "grid": details.get("grid") if whole else None,
        "violations": violations if whole else violations[:_FIRST_VIOLATIONS],
        "violations_omitted": 0 if whole else len(violations[_FIRST_VIOLATIONS:]),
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

"""What the page holds of each failure, within a limit on its size."""

import heapq
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from logicbench.configs.ladder import row_with_id
from logicbench.core.errors import InputError
from logicbench.replies import UNSAT
from logicbench.report.proofs import proof_columns
from logicbench.results.leaderboard import Entry, Leaderboard
from logicbench.results.result import Result
from logicbench.scoring.sample import RowInfo, Sample

MAX_FAILURES = 5000
"""The failures listed for each run. The rest are counted."""

ROOM_FOR_WHOLE_TEXT = 20_000_000
"""The characters that a page spends, beyond its excerpts, on showing failures whole."""

ROOM_FOR_PROMPTS = 3_000_000
"""The characters that it spends on prompts. Each is held once, however many models failed on it."""

EXCERPT = 2000
"""A longer text first shows this many characters, half from each end."""

_MIN_OF_A_SORT = 3  # listed even past MAX_FAILURES, so that every filter has examples
_FIRST_VIOLATIONS = 40  # in an excerpt

Content = dict[str, Any]
"""A failure as `failure.js` reads it."""


@dataclass(slots=True)
class Failure:
    row: RowInfo
    sample: int
    kind: str
    line_number: int  # in results.jsonl
    content: Content | None = None  # None if it is only counted


class _Whole(NamedTuple):
    saving: int  # negative, so that a heap gives the largest first
    arrival: int  # settles ties
    failure: Failure
    excerpt: Content


class Failures:
    """Reads the failures of some runs. Once the room is used up, the largest lose their whole text."""

    def __init__(self, board: Leaderboard) -> None:
        self.prompts: dict[str, str] = {}  # by the hash of the row's text
        self._longest_prompts: list[tuple[int, str]] = []
        self._whole: list[_Whole] = []
        self._used = self._used_by_prompts = self._arrivals = 0
        by_result = {result: self._read(result) for result in board.results}
        self.by_entry = {
            entry: [
                each for each in by_result[entry.source] if each.row.key in entry.result.row_keys
            ]
            for entry in board.entries
        }
        self._rebuild_prompts()

    def kinds(self, entry: Entry) -> list[tuple[str, int]]:
        return Counter(failure.kind for failure in self.by_entry[entry]).most_common()

    def _read(self, result: Result) -> list[Failure]:
        failures = list[Failure]()
        sorts = Counter[tuple[str, ...]]()
        for number, sample in enumerate(result.whole_samples(), 1):
            if sample.score.solved:
                continue
            failure = Failure(sample.row, sample.number, str(sample.score.failure_kind), number)
            sort = (failure.kind, *sample.row.groups.values())
            sorts[sort] += 1
            if len(failures) < MAX_FAILURES or sorts[sort] <= _MIN_OF_A_SORT:
                self._keep_content(failure, sample)
                if prompt := (sample.details or {}).get("prompt"):
                    self._keep_prompt(sample.row, prompt)
            failures.append(failure)
        return failures

    def _rebuild_prompts(self) -> None:
        """A ladder's results store no prompts. They are made again from their ids, shortest first."""
        wanted = [
            (_length_order(entry.result, failure.row), failure.row, entry.result)
            for entry, failures in self.by_entry.items()
            for failure in failures
            if entry.result.kind.rung and failure.content
        ]
        for _, info, result in sorted(wanted, key=lambda each: each[0]):
            if info.text_hash in self.prompts:
                continue
            with suppress(InputError):  # the file of a user's style may be absent
                if row := row_with_id(info.id, result.source_folder):
                    if self._used_by_prompts + len(row["prompt"]) > ROOM_FOR_PROMPTS:
                        return
                    self._keep_prompt(info, row["prompt"])

    def _keep_prompt(self, row: RowInfo, prompt: str) -> None:
        if row.text_hash not in self.prompts:
            self.prompts[row.text_hash] = prompt
            self._used_by_prompts += len(prompt)
            heapq.heappush(self._longest_prompts, (-len(prompt), row.text_hash))
        while self._used_by_prompts > ROOM_FOR_PROMPTS:
            _, longest = heapq.heappop(self._longest_prompts)
            self._used_by_prompts -= len(self.prompts.pop(longest))

    def _keep_content(self, failure: Failure, sample: Sample) -> None:
        failure.content, excerpt = _content(sample, whole=True), _content(sample, whole=False)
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


def _length_order(result: Result, row: RowInfo) -> tuple[int, int]:
    context = row.groups.get("context", "")
    return int(context) if context.isdecimal() else 0, int(row.groups[str(result.kind.rung)])


def _content(sample: Sample, whole: bool) -> Content:
    details, score = sample.details or {}, sample.score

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
    if core := details.get("core"):
        sections.append(("Why there is no solution", core))
    if details.get("witness"):
        sections.append(("A right answer", str(_in_words(details["witness"]))))
    content = {
        "question": text(details.get("question")),
        "answered": text(details.get("answered") or _in_words(score.answer)),
        "expected": text(sample.expected),
        "reason": text(score.reason or score.failure_kind),
        **proof_columns(sample, whole),
        "grid": details.get("grid") if whole else None,
        "violations": violations if whole else violations[:_FIRST_VIOLATIONS],
        "violations_omitted": 0 if whole else len(violations[_FIRST_VIOLATIONS:]),
        "more": details.get("more"),
        "sections": [(heading, text(body)) for heading, body in sections],
        "reasoning": text(sample.reply.reasoning),  # a run has it, if the server sent it apart
        "reply": text(sample.reply.text),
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

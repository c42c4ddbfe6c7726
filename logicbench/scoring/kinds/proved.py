"""What both kinds of world share: a short answer, proved by citing statements."""

import json
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from logicbench.core.checks import shown
from logicbench.core.collector import collector_paused
from logicbench.core.errors import InputError
from logicbench.core.rows import Row, describe, need_columns
from logicbench.scoring.explanations import prompt_lines
from logicbench.scoring.kinds.base import Explanation, Kind, Terms
from logicbench.scoring.kinds.proof_details import explain_proof
from logicbench.scoring.rates import Rate
from logicbench.scoring.replies import Reading
from logicbench.scoring.scores import Score
from logicbench.worlds.credit import closeness
from logicbench.worlds.grading import Fault, review
from logicbench.worlds.queries import UNKNOWN, Query
from logicbench.worlds.reading import Record, read_names
from logicbench.worlds.solutions import worked_solution

PROOF_ACCURACY = Rate(
    "proof_accuracy",
    "proof accuracy",
    "The answer is right, and the cited statements prove it. "
    "Over the rows whose answer is not unknown.",
)

# How much of its proof's closeness a reply earns, unless it is solved. A solved reply's closeness
# is at least a half, so it earns more than any other. A wrong answer still earns something, or a
# slip in the last sum would undo a long proof, but so little that guessing does not pay.
_UNSOLVED_SHARE, _WRONG_SHARE = 1 / 2, 1 / 4


class Key(NamedTuple):
    """What a row asks, and its answer."""

    query: Query
    answer: str  # as a reply gives it
    label: str  # as `prove` gives it, so with a symbol in place of a name
    choices: Sequence[str] = ()  # the names that a reply may give, where a name is asked for


class ProvedKind(Kind):
    answer_noun: ClassVar[str] = "answer"

    @abstractmethod
    def key(self, row: Row) -> Key: ...

    @abstractmethod
    def read(self, key: Key, reply: object) -> Reading: ...

    @abstractmethod
    def record(self, row: Row) -> Record: ...

    def record_to_review(self, row: Row, key: Key, cited: Sequence[str]) -> Record:
        """At least the statements that it takes to judge `cited`."""
        return self.record(row)

    @collector_paused()
    def grade(self, row: Row, reply: object) -> Score:
        key = self.key(row)
        reading = self.read(key, reply)
        # It is read for an unreadable reply too, so that a malformed row is always an error.
        record = self.record_to_review(row, key, reading.proof or [])
        needs_proof = key.label != UNKNOWN
        if reading.answer is None:
            return Score(
                None,
                reading.well_formed,
                correct=False,
                reason=f"the reply is unreadable: {reading.fault}",
                proof=reading.proof,
                proof_valid=False if needs_proof else None,
            )

        # The proof of a wrong answer is reviewed too, as it shows where the chain broke.
        found = review(record, key.label, reading.proof or [])
        correct = reading.answer == key.answer
        if correct:
            fault = found.fault if needs_proof else None
        else:
            noun = self.answer_noun
            fault = Fault(f"wrong {noun}", f"the {noun} is {key.answer}, not {reading.answer}")
        return Score(
            reading.answer,
            reading.well_formed,
            correct=correct,
            reason=fault.reason if fault else None,
            proof=reading.proof,
            proof_valid=fault is None if needs_proof else None,
            failure_kind=fault.kind if fault else None,
            missing_ids=found.missing,
            withdrawn_ids=found.withdrawn,
            first_missed_step=found.first_missed_step,
        )

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        return {PROOF_ACCURACY.key: score.proof_valid}

    def truth(self, row: Row) -> str:
        columns = (row["query"], row["statements"])
        texts = (column if isinstance(column, str) else json.dumps(column) for column in columns)
        return "".join([self.target(row), *texts])

    @collector_paused()
    def explain(self, row: Row, score: Score) -> Explanation:
        explanation: Explanation = {"question": row.get("question")}
        if score.answer is not None:
            explanation["answered"] = _answered(score)
        return explanation | explain_proof(row, self.record(row), score.proof or [])

    @collector_paused()
    def solution(self, row: Row) -> str:
        need_columns(row, ("prompt", "names"))
        key, record = self.key(row), self.record(row)
        names, lines = read_names(row), prompt_lines(row)
        if record.gold.label != key.label:
            raise InputError(
                f"{describe(row)}: its statements do not give its answer, {key.answer}"
            )
        try:
            return worked_solution(record, names, lines, key.answer)
        except KeyError as error:
            raise InputError(
                f"{describe(row)}: its prompt and names must be as logicbench wrote them, "
                f"but they lack {shown(error.args[0])}"
            ) from None

    @collector_paused()
    def reward(self, row: Row, score: Score, terms: Terms) -> float:
        if score.correct and score.proof_valid is None:  # a right "unknown", which has no proof
            padding = len(set(score.proof or [])) if terms.partial else 0
            return terms.unknown / (1 + padding)
        for_the_answer = terms.label_only if score.correct else 0.0
        if not terms.partial:
            return 1.0 if score.solved else for_the_answer
        if score.answer is None or not score.proof:
            return for_the_answer

        earned = closeness(self.record(row), score.proof)
        if not score.solved:
            earned *= _UNSOLVED_SHARE if score.correct else _WRONG_SHARE
        if earned == 1:
            return 1.0  # the sum below can be off in its last digit
        return for_the_answer + (1 - terms.label_only) * earned


def _answered(score: Score) -> str:
    cited = len(set(score.proof or []))
    if cited == 0:
        return f"{score.answer}, citing nothing"
    return f"{score.answer}, citing {cited:,} {'id' if cited == 1 else 'ids'}"

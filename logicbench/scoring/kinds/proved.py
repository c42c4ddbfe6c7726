"""What both kinds of world share: a short answer, proved by citing statements."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from logicbench.core.rows import Row
from logicbench.scoring.kinds.base import Kind, Terms
from logicbench.scoring.rates import Rate
from logicbench.scoring.replies import Reading
from logicbench.scoring.scores import Score
from logicbench.worlds.grading import Fault, review
from logicbench.worlds.queries import UNKNOWN
from logicbench.worlds.reading import Record

PROOF_ACCURACY = Rate(
    "proof_accuracy",
    "proof accuracy",
    "The answer is right, and the cited statements prove it. "
    "Over the rows whose answer is not unknown.",
)


class Key(NamedTuple):
    """All that a reply is graded against."""

    record: Record
    answer: str  # as a reply gives it
    label: str  # as `prove` gives it, so with a symbol in place of a name
    choices: tuple[str, ...] = ()  # the names that a reply may give, where a name is asked for


class ProvedKind(Kind):
    answer_noun: ClassVar[str] = "answer"

    @abstractmethod
    def key(self, row: Row) -> Key: ...

    @abstractmethod
    def read(self, key: Key, reply: object) -> Reading: ...

    def grade(self, row: Row, reply: object) -> Score:
        key = self.key(row)
        reading = self.read(key, reply)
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
        found = review(key.record, key.label, reading.proof or [])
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

    def reward(self, row: Row, score: Score, terms: Terms) -> float:
        if not score.correct:
            return 0.0
        if score.answer == UNKNOWN:
            return terms.unknown
        return 1.0 if score.solved else terms.label_only

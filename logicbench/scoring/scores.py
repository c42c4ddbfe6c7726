"""The verdict on one reply."""

from dataclasses import dataclass
from typing import Any

from logicbench.replies.messages import FAILED, REFUSED, TRUNCATED

UNREADABLE = "unreadable"
MISSING, SKIPPED = "missing", "skipped"
"""Beside a response's own causes: a file has no reply for the row, or a run never asked it."""

NO_FAIR_REPLY = (TRUNCATED, REFUSED, FAILED, MISSING, SKIPPED)
"""The statuses that say more about the set-up than about the model."""


@dataclass(frozen=True)
class Score:
    """A field that does not apply to the row is None."""

    answer: str | dict[str, Any] | list[str] | None  # None if the reply is unreadable
    well_formed: bool
    correct: bool
    reason: str | None  # None if the reply is fully right
    proof: list[str] | None = None
    proof_valid: bool | None = None
    csr: float | None = None
    fabricated: bool | None = None
    optimality_gap: float | None = None
    solved: bool = False  # fully right; it always follows from `correct` and `reason`
    minimal: bool | None = None  # no rule can be dropped from a right conflict
    failure_kind: str | None = None  # a few fixed words, such as "wrong label"; None if solved
    missing_ids: list[str] | None = None  # what the cited proof lacks
    withdrawn_ids: list[str] | None = None  # cited, but no longer in force
    first_missed_step: int | None = None  # of the gold proof, from 1, in the order of the reasoning
    slip_id: str | None = None  # the gold statement at which the reply's chain leaves the gold one

    def __post_init__(self) -> None:
        object.__setattr__(self, "solved", self.correct and self.reason is None)
        if not self.solved and self.failure_kind is None:
            kind = UNREADABLE if self.answer is None else "wrong answer"
            object.__setattr__(self, "failure_kind", kind)

    @property
    def status(self) -> str:
        """Correct, wrong, or why there is no answer, such as unreadable, truncated or skipped."""
        if self.answer is None:
            return str(self.failure_kind)
        return "correct" if self.correct else "wrong"

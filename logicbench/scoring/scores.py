"""The verdict on one reply."""

from dataclasses import dataclass
from typing import Any

from logicbench.core.status import Status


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
    slip_step: int | None = None  # its place in the gold proof, from 1
    ending: str | None = None  # how the reply ends: with its "answer", "remarks" or "mid-sentence"

    def __post_init__(self) -> None:
        object.__setattr__(self, "solved", self.correct and self.reason is None)
        if not self.solved and self.failure_kind is None:
            kind = Status.UNREADABLE.value if self.answer is None else "wrong answer"
            object.__setattr__(self, "failure_kind", kind)

    @property
    def status(self) -> Status:
        if self.solved:
            return Status.SOLVED
        # A reply with no answer has its status as its `failure_kind`.
        is_status = self.answer is None and self.failure_kind in tuple(Status)
        return Status(str(self.failure_kind)) if is_status else Status.WRONG

"""One sample for one row, as it stands before it is graded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from logicbench.core.columns import Row
from logicbench.replies.messages import FAILED, Output
from logicbench.results.grading import grade
from logicbench.scoring.scores import Score


@dataclass(frozen=True)
class Attempt:
    output: Output  # the model's last reply
    output_tokens: int = 0  # of all its replies
    ending: str = FAILED  # why the request failed, if it did
    is_reasoned: bool = False  # it was asked to reason before the answer
    # In the asp mode:
    repairs: int = 0  # how often a program went back
    programs: tuple[str, ...] = ()  # the status of each that was run
    result: Mapping[str, Any] | None = None  # of the program in `output`, if that was run
    well_formed: bool = False  # `output` is a program and nothing else

    @property
    def failed(self) -> bool:
        return self.output.cause == FAILED

    def grade(self, row: Row) -> Score:
        if self.result is None:
            score = grade(row, self.output)
            if self.is_reasoned and score.answer is not None:
                return replace(score, well_formed=_ends_well(row, self.output.reply))
            return score
        if "error" in self.result:
            return replace(
                grade(row, Output(None)), reason=f"the program failed: {self.result['error']}"
            )
        answer = Output(self.result.get("assignment", "unsatisfiable"))
        return replace(grade(row, answer), well_formed=self.well_formed)


def _ends_well(row: Row, reply: object) -> bool:
    """Whether the reply's last JSON object, or else its last line, is a well formed answer."""
    text = str(reply).strip()
    start = text.rfind("{") if text.endswith("}") else text.rfind("\n") + 1
    return grade(row, Output(text[start:] if isinstance(reply, str) else reply)).well_formed


def request_name(step: str, sample: int, choice: int = 0) -> str:
    """Such as "answer" or "repair 1, sample 2". The first sample's name is the same in any run."""
    name = step
    if sample:
        name += f", sample {sample + 1}"
    if choice:
        name += f", choice {choice + 1}"
    return name

"""One sample for one row, as it stands before it is graded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from logicbench.core.columns import Row
from logicbench.replies.responses import FAILED, Output
from logicbench.results.grading import grade
from logicbench.scoring.scores import Score


@dataclass(frozen=True)
class Attempt:
    output: Output  # the model's last reply
    output_tokens: int = 0  # of all its replies
    too_long: bool = False  # why the request failed
    # In the asp mode:
    programs: tuple[str, ...] = ()  # the status of each that was run
    result: Mapping[str, Any] | None = None  # of the program in `output`, if that was run
    well_formed: bool = False  # `output` is a program and nothing else

    @property
    def failed(self) -> bool:
        return self.output.cause == FAILED

    def grade(self, row: Row) -> Score:
        if self.result is None:
            return grade(row, self.output)
        if "error" in self.result:
            return replace(
                grade(row, Output(None)), reason=f"the program failed: {self.result['error']}"
            )
        answer = Output(self.result.get("assignment", "unsatisfiable"))
        return replace(grade(row, answer), well_formed=self.well_formed)


def request_name(step: str, sample: int, choice: int = 0) -> str:
    """Such as "answer" or "repair 1, sample 2". The first sample's name is the same in any run."""
    name = step
    if sample:
        name += f", sample {sample + 1}"
    if choice:
        name += f", choice {choice + 1}"
    return name

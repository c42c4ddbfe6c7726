"""All that an audit keeps of a row. It is small, so that thousands of large rows can be audited."""

from collections.abc import Sequence
from dataclasses import dataclass

from logicbench.audit.attempts import Attempt
from logicbench.audit.clues import Clues
from logicbench.audit.findings import Group
from logicbench.audit.hunches import Hunches


@dataclass(frozen=True)
class Evidence:
    group: Group
    clues: Clues | None = None  # for guessers of a label
    hunches: Hunches | None = None  # for guessers of an open answer
    attempts: Sequence[Attempt] = ()
    # Whether the config promises that these rows resist open guesses. If not, none is a leak.
    resists_hunches: bool = False

    @property
    def needs_fitting(self) -> bool:
        return self.clues is not None or self.hunches is not None

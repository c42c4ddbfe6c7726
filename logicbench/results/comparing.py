"""Compares the results of several models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from logicbench.configs import kind_named
from logicbench.results.folder import AnyPath, Results
from logicbench.scoring.comparison import Comparison, compare_outcomes, different_settings
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome, chose_its_rungs
from logicbench.scoring.summary import Summary, summarize


@dataclass(frozen=True)
class Scored:
    """One model's results on one benchmark."""

    name: str
    outcomes: Sequence[Outcome]
    stored: Summary  # as its summary.json has it, if it has one

    @classmethod
    def open(cls, path: AnyPath) -> "Scored":
        results = Results.open(path)
        name = results.summary.get("label") or results.folder.resolve().name
        return cls(name, results.outcomes(), results.summary)

    @property
    def kind(self) -> Kind:
        return kind_named(self.outcomes[0].kind)

    @cached_property
    def summary(self) -> Summary:
        """Worked out again, so that an earlier release's folder has today's keys."""
        return summarize(self.kind, self.outcomes)

    @property
    def signature(self) -> str:
        """A run's stored one also says how the model was asked."""
        return str(self.stored.get("signature") or self.summary["signature"])


def compare(a: AnyPath, b: AnyPath) -> Comparison:
    """A paired test of two runs or results folders, as `logicbench compare --json` prints it."""
    return compare_pair(Scored.open(a), Scored.open(b))


def compare_pair(a: Scored, b: Scored) -> Comparison:
    result = compare_outcomes(a.kind, a.outcomes, b.outcomes)
    settings = different_settings(a.signature, b.signature)
    if chose_its_rungs(a.outcomes) or chose_its_rungs(b.outcomes):  # then the rows may differ
        for group in a.kind.groups:
            values: list[str | None] = [",".join(side.summary[f"by_{group}"]) for side in (a, b)]
            if group != a.kind.rung and values[0] != values[1]:
                settings[group] = values
    return result | {"different_settings": settings}

"""What an audit keeps of each row, and the findings that it draws from that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.audit.features import Features, label_findings
from logicbench.audit.findings import Finding, Group, LazyAttempt, attempt_findings
from logicbench.audit.heuristics import Heuristics, answer_findings


@dataclass(frozen=True)
class Evidence:
    """All that is kept of one row. It is small, so that thousands of large rows can be audited."""

    group: Group
    features: Features | None = None  # for guessers of a label
    heuristics: Heuristics | None = None  # for guessers of an open answer
    attempts: Sequence[LazyAttempt] = ()
    # Whether the config promises that these rows resist open guesses. If not, none is a leak.
    resists_heuristics: bool = False

    @property
    def needs_fitting(self) -> bool:
        return self.features is not None or self.heuristics is not None


class Sample(NamedTuple):
    fitting: Sequence[Evidence]
    scoring: Sequence[Evidence]
    audited: Sequence[Evidence]  # what the lazy methods are tried on


def audit(sample: Sample) -> Iterator[Finding]:
    """The findings for each group that has enough rows."""
    all_fitting, all_scoring, all_audited = map(_by_group, sample)
    for group, audited in all_audited.items():
        fitting, scoring = all_fitting[group], all_scoring[group]
        yield from label_findings(
            group,
            [evidence.features for evidence in fitting if evidence.features],
            [evidence.features for evidence in scoring if evidence.features],
        )
        yield from answer_findings(
            group,
            [evidence.heuristics for evidence in fitting if evidence.heuristics],
            [evidence.heuristics for evidence in scoring if evidence.heuristics],
            promised=audited[0].resists_heuristics,
        )
        yield from attempt_findings(
            group, [attempt for evidence in audited for attempt in evidence.attempts]
        )


def _by_group(side: Iterable[Evidence]) -> dict[Group, list[Evidence]]:
    groups = defaultdict(list)
    for evidence in side:
        groups[evidence.group].append(evidence)
    return groups

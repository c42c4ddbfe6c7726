"""Tries to earn points without reasoning.

A guesser is fitted on one set of rows and scored on another. A lazy method learns nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from logicbench.audit.attempts import attempt_findings
from logicbench.audit.choosers import answer_findings
from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Finding, Group
from logicbench.audit.labels import label_findings

__all__ = ["Finding", "Sample", "audit"]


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
            [evidence.clues for evidence in fitting if evidence.clues],
            [evidence.clues for evidence in scoring if evidence.clues],
        )
        yield from answer_findings(
            group,
            [evidence.hunches for evidence in fitting if evidence.hunches],
            [evidence.hunches for evidence in scoring if evidence.hunches],
            promised=audited[0].resists_hunches,
        )
        yield from attempt_findings(
            group, [attempt for evidence in audited for attempt in evidence.attempts]
        )


def _by_group(side: Iterable[Evidence]) -> dict[Group, list[Evidence]]:
    groups = defaultdict(list)
    for evidence in side:
        groups[evidence.group].append(evidence)
    return groups

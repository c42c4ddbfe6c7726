"""Reads results folders into what the page shows of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from logicbench.configs import kind_named
from logicbench.core.errors import InputError
from logicbench.replies.responses import FAILED, TRUNCATED
from logicbench.report.failures import Excerpts, Failure
from logicbench.results.folder import Results
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome, Samples, by_row, row_value
from logicbench.scoring.rates import Rate
from logicbench.scoring.scores import MISSING, SKIPPED
from logicbench.scoring.summary import Summary, rates_in, summarize

MOST_FAILURES = 5000
"""The failures listed for each folder. The rest are counted."""

_LEAST_OF_A_SORT = 3  # listed even past that limit, so that every filter has examples

_NOT_THE_MODELS_DOING = {
    TRUNCATED: "were cut off and count as wrong, so the token limit may be what sets these figures",
    FAILED: "are failed requests, which count as wrong",
    MISSING: "are missing, and count as wrong",
}


@dataclass(frozen=True)
class Folder:
    name: str
    stored: Summary  # as its summary.json has it
    kind: Kind
    outcomes: list[Outcome]
    failures: list[Failure]

    @cached_property
    def summary(self) -> Summary:
        """Worked out again, so that an earlier release's folder has today's keys."""
        return summarize(self.kind, self.outcomes)

    @cached_property
    def rows(self) -> list[Samples]:
        return by_row(self.outcomes)

    @cached_property
    def row_set(self) -> frozenset[tuple[str, str]]:
        """Equal for folders that can be paired. The wording may differ, as a model can retell a world."""
        return frozenset((outcome.id, outcome.truth_hash) for outcome in self.outcomes)

    @cached_property
    def solved_ids(self) -> frozenset[str]:
        """The rows on which every sample is solved."""
        return frozenset(row[0].id for row in self.rows if all(sample.solved for sample in row))

    @property
    def rates(self) -> list[Rate]:
        return [r for r in rates_in(self.kind, self.summary) if self.summary[r.key] is not None]

    @cached_property
    def groups(self) -> list[str]:
        """Those that tell something: the first, the rung, and any other with several values."""
        always = (*self.kind.groups[:1], self.kind.rung)
        return [g for g in self.kind.groups if g in always or len(self.summary[f"by_{g}"]) > 1]

    @property
    def failure_kinds(self) -> list[tuple[str, int]]:
        return Counter(failure.kind for failure in self.failures).most_common()

    @cached_property
    def statuses(self) -> Counter[str]:
        return Counter(outcome.status for outcome in self.outcomes)

    @property
    def n_skipped(self) -> int:
        return sum(row[0].status == SKIPPED for row in self.rows)

    @property
    def warnings(self) -> list[str]:
        """What may have lowered the figures in the model's place. A run knows more, and says so itself."""
        if "warnings" in self.stored:
            return [str(warning).removesuffix(".") for warning in self.stored["warnings"]]
        return [
            f"{self.statuses[status]:,} of {len(self.outcomes):,} replies {words}"
            for status, words in _NOT_THE_MODELS_DOING.items()
            if self.statuses[status]
        ]

    def denominator(self, rate: Rate, group: str | None = None, value: str | None = None) -> int:
        """The rows that `rate` is over: in all, or among those whose `group` is `value`."""
        rows = [row for row in self.rows if group is None or row[0].groups[group] == value]
        if rate not in self.kind.rates:  # a rate of a row's samples together
            return len(rows)
        return sum(row_value(row, rate) is not None for row in rows)


def table_rates(folders: Sequence[Folder]) -> list[Rate]:
    """The columns for folders of one kind. A rate that only repeats the headline is left out."""
    headline, *others = folders[0].kind.rates
    values = [outcome.values for folder in folders for outcome in folder.outcomes]

    def tells_more(rate: Rate) -> bool:
        applies = any(rate.key in each for each in values)
        return applies and any(each.get(rate.key) != each.get(headline.key) for each in values)

    return [headline, *(rate for rate in others if rate.by_group and tells_more(rate))]


def read_folders(given: Sequence[Results]) -> list[Folder]:
    """A folder goes by its label or its own name, or by its path if another has the same."""
    distinct = {results.folder.resolve(): results for results in given}
    names = {path: results.summary.get("label") or path.name for path, results in distinct.items()}
    uses = Counter(names.values())
    excerpts = Excerpts()
    return [
        _read(results, names[path] if uses[names[path]] == 1 else str(results.folder), excerpts)
        for path, results in distinct.items()
    ]


def _read(results: Results, name: str, excerpts: Excerpts) -> Folder:
    outcomes, failures = [], list[Failure]()
    sorts = Counter[tuple[str, ...]]()
    for number, (line, outcome) in enumerate(results.lines(), 1):
        outcomes.append(outcome)
        if outcome.solved or outcome.status == SKIPPED:
            continue
        failure = Failure(outcome, line["sample"], line["failure_kind"], number)
        sort = (failure.kind, *outcome.groups.values())
        sorts[sort] += 1
        if len(failures) < MOST_FAILURES or sorts[sort] <= _LEAST_OF_A_SORT:
            excerpts.add(failure, line)
        failures.append(failure)
    if not outcomes:
        raise InputError(f"{results.folder} holds no results")
    return Folder(name, results.summary, kind_named(outcomes[0].kind), outcomes, failures)

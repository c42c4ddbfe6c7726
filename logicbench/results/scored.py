"""One model's results on one benchmark, as comparisons and reports read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from logicbench.configs import kind_named
from logicbench.results.folder import AnyPath, Results
from logicbench.scoring.comparison import settings_in
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import Outcome, Samples, by_row, row_value, signature
from logicbench.scoring.rates import Rate
from logicbench.scoring.summary import Summary, rates_in, summarize

SPENT = {
    "mean_repairs": ("mean repairs", "{:.2f}"),
    "output_tokens_per_solved_step": ("output tokens for a solved step", "{:,.1f}"),
    "cost_usd": ("dollars for the run", "{:,.4g}"),
}
"""What only a run knows, by its key in the stored summary: a heading, and a format."""

UNNAMED = "function"  # the solver of every run of a function that has no label


@dataclass(frozen=True, eq=False)
class Scored:
    path: Path  # a results folder, or a file of replies
    outcomes: Sequence[Outcome]
    stored: Summary  # as its summary.json has it, if it has one
    # Its row and its column on a leaderboard, which adds what tells it from the others.
    model: str
    benchmark: str = ""

    @classmethod
    def open(cls, path: AnyPath) -> "Scored":
        results = Results.open(path)
        model = results.summary.get("label") or results.summary.get("solver")
        if model in (None, UNNAMED):
            model = results.folder.resolve().name
        return cls(results.folder, results.outcomes(), results.summary, str(model))

    @property
    def kind(self) -> Kind:
        return kind_named(self.outcomes[0].kind)

    @cached_property
    def summary(self) -> Summary:
        """Worked out again, so that an earlier release's folder has today's keys."""
        return summarize(self.kind, self.outcomes)

    @cached_property
    def rows(self) -> list[Samples]:
        return by_row(self.outcomes)

    @cached_property
    def row_set(self) -> frozenset[tuple[str, str]]:
        """Equal for runs that can be paired. The wording may differ, as a model can retell a world."""
        return frozenset((outcome.id, outcome.truth_hash) for outcome in self.outcomes)

    @property
    def signature(self) -> str:
        """A run's stored one also says how the model was asked."""
        return str(self.stored.get("signature") or self.summary["signature"])

    @cached_property
    def row_settings(self) -> dict[str, str]:
        """What made and read its rows."""
        return settings_in(signature(self.kind, self.outcomes))

    @property
    def request_settings(self) -> dict[str, str]:
        """How the model was asked. Only a run knows."""
        signed = settings_in(self.stored.get("signature", ""))
        settings = {name: signed[name] for name in signed if name not in self.row_settings}
        if "renderer" in self.stored:
            settings["renderer"] = str(self.stored["renderer"])
        return settings

    @property
    def horizon_or_bound(self) -> float | None:
        figures = (self.summary[key] for key in ("horizon", "horizon_above", "horizon_below"))
        return next(filter(None, figures), None)

    @property
    def spent(self) -> dict[str, str]:
        """By heading, those of SPENT that it knows."""
        known = {key: shown for key, shown in SPENT.items() if self.stored.get(key) is not None}
        return {heading: form.format(self.stored[key]) for key, (heading, form) in known.items()}

    @property
    def rates(self) -> list[Rate]:
        return [r for r in rates_in(self.kind, self.summary) if self.summary[r.key] is not None]

    @cached_property
    def groups(self) -> list[str]:
        """Those that tell something: the first, the rung, and any other with several values."""
        always = (*self.kind.groups[:1], self.kind.rung)
        return [g for g in self.kind.groups if g in always or len(self.summary[f"by_{g}"]) > 1]

    def denominator(self, rate: Rate, group: str | None = None, value: str | None = None) -> int:
        """The rows that `rate` is over: in all, or among those whose `group` is `value`."""
        rows = [row for row in self.rows if group is None or row[0].groups[group] == value]
        if rate not in self.kind.rates:  # a rate of a row's samples together
            return len(rows)
        return sum(row_value(row, rate) is not None for row in rows)


def table_rates(runs: Sequence[Scored]) -> list[Rate]:
    """The columns for runs of one kind. A rate that only repeats the headline is left out."""
    headline, *others = runs[0].kind.rates
    values = [outcome.values for run in runs for outcome in run.outcomes]

    def tells_more(rate: Rate) -> bool:
        applies = any(rate.key in each for each in values)
        return applies and any(each.get(rate.key) != each.get(headline.key) for each in values)

    return [headline, *(rate for rate in others if rate.by_group and tells_more(rate))]

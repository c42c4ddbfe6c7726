"""Several runs as one table, with a model in each row and a benchmark in each column."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from logicbench.core.errors import printable
from logicbench.core.terminal import table
from logicbench.results.scored import SPENT, Scored, table_rates
from logicbench.scoring.comparison import different_settings, horizon_p_value, rate_p_value
from logicbench.scoring.horizon import describe_horizon
from logicbench.scoring.kind import Kind
from logicbench.scoring.outcomes import chose_its_rungs, grouped
from logicbench.scoring.statistics import holm
from logicbench.scoring.tables import describe_counts, rate, unfair_in

_LEVEL = 0.05
_NOT_SET = ("all", "none")  # a group's value if its column is absent, or null

# What Markdown could take for emphasis, code, HTML, a link, an emoji, maths or a cell's end.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@]|:(?=\S)|(?<=www)\.")


class Cell(NamedTuple):
    figure: str  # such as "340 (280 to 410)"
    run: Scored | None = None  # only in a benchmark's first column
    is_best: bool = False
    unfair: str = ""  # such as "8 truncated"


class Column(NamedTuple):
    benchmark: str  # empty for a further column of the same one
    measure: str
    cells: dict[str, Cell]  # by model


@dataclass(frozen=True)
class Benchmark:
    """Runs that can be ranked: they have the same rows, or else the same ladder at any rungs."""

    runs: Sequence[Scored]

    @property
    def name(self) -> str:
        return self.runs[0].benchmark

    @property
    def kind(self) -> Kind:
        return self.runs[0].kind

    @cached_property
    def by_horizon(self) -> bool:
        return _has_climbed(self.runs[0])

    def figure(self, run: Scored) -> float | None:
        return run.horizon_or_bound if self.by_horizon else run.summary[self.kind.rates[0].key]

    @cached_property
    def ranked(self) -> list[Scored]:
        """The runs that have a figure, from the highest."""
        runs = [run for run in self.runs if self.figure(run) is not None]
        return sorted(runs, key=lambda run: -(self.figure(run) or 0))

    @cached_property
    def p_values(self) -> dict[Scored, float]:
        """For each ranked run, the strongest evidence that another is better.

        Which run leads is itself a result, so the correction is for every pair, and not for the leader's.
        """
        test = horizon_p_value if self.by_horizon else rate_p_value
        pairs = list(combinations(self.ranked, 2))
        corrected = holm([test(self.kind, behind.rows, ahead.rows) for ahead, behind in pairs])
        p_values = {run: 1.0 for pair in pairs for run in pair}
        for (_, behind), p_value in zip(pairs, corrected, strict=True):
            p_values[behind] = min(p_values[behind], p_value)
        return p_values

    def is_best(self, run: Scored) -> bool | None:
        """Whether it cannot be told from the best. None if it has no figure, or no rival."""
        return self.p_values[run] >= _LEVEL if run in self.p_values else None

    def column(self) -> Column:
        headline, cells = self.kind.rates[0], {}
        for run in self.runs:
            summary = run.summary
            figure = describe_horizon(summary) if self.by_horizon else rate(summary, headline.key)
            unfair = describe_counts(unfair_in(summary))
            cells[run.model] = Cell(figure, run, bool(self.is_best(run)), unfair)
        return Column(self.name, "horizon" if self.by_horizon else headline.label, cells)

    def further_columns(self) -> Iterator[Column]:
        """A ladder's rates are left out, as they depend on its rungs and on where a climb stopped."""
        for shown in [] if self.by_horizon else table_rates(self.runs)[1:]:
            cells = {run.model: Cell(rate(run.summary, shown.key)) for run in self.runs}
            yield Column("", shown.label, cells)
        for heading, _ in SPENT.values():
            cells = {
                run.model: Cell(run.spent[heading]) for run in self.runs if heading in run.spent
            }
            if cells:
                yield Column("", heading, cells)

    def notes(self) -> Iterator[str]:
        for group in self.kind.paired_groups:
            if (values := len(self.runs[0].summary[f"by_{group}"])) > 1:
                yield f"On {self.name}, each figure pools {values:,} {group}s."
        if len({run.row_set for run in self.runs if not chose_its_rungs(run.outcomes)}) > 1:
            yield f"On {self.name}, the runs hold different rows, so only their horizons compare."
        for name, settings in different_settings(*(run.signature for run in self.runs)).items():
            models = defaultdict(list)
            for run, value in zip(self.runs, settings, strict=True):
                models[value or "not set"].append(run.model)
            sides = "; ".join(f"{value} for {', '.join(models[value])}" for value in models)
            yield f"On {self.name}, the settings differ: {name} is {sides}."

    def as_dict(self) -> dict[str, Any]:
        runs = [
            {
                "model": run.model,
                "path": str(run.path),
                "best": self.is_best(run),
                "p_value": self.p_values.get(run),
                **{k: v for k, v in run.summary.items() if not isinstance(v, dict)},
                **{key: run.stored.get(key) for key in SPENT},
                "signature": run.signature,
            }
            for run in self.runs
        ]
        ranked_by = "horizon" if self.by_horizon else self.kind.rates[0].key
        return {"name": self.name, "ranked_by": ranked_by, "runs": runs}


class Leaderboard:
    """Each run has a cell of its own. A path that is given twice counts once."""

    def __init__(self, runs: Sequence[Scored]) -> None:
        self.runs = _placed(list({run.path.resolve(): run for run in runs}.values()))
        members = defaultdict(list)
        for run in self.runs:
            members[run.benchmark].append(run)
        fullest_first = sorted(members.values(), key=len, reverse=True)
        self.benchmarks = [Benchmark(some) for some in fullest_first]
        by_rank = [run for each in self.benchmarks for run in (*each.ranked, *each.runs)]
        self.models = list(dict.fromkeys(run.model for run in by_rank))

    def in_order(self, benchmark: Benchmark) -> list[Scored]:
        """Its runs, from the top row."""
        return sorted(benchmark.runs, key=lambda run: self.models.index(run.model))

    @cached_property
    def columns(self) -> list[Column]:
        columns = [benchmark.column() for benchmark in self.benchmarks]
        if len(self.benchmarks) == 1:
            columns += self.benchmarks[0].further_columns()
        return columns

    @property
    def legend(self) -> str:
        words = "Ranges are 95% intervals."
        if any(benchmark.p_values for benchmark in self.benchmarks):
            words += (
                " A * marks the models that cannot be told from the best: none beats them at"
                f" p < {_LEVEL}, with Holm's correction for all pairs in the column."
            )
        if any(run.summary.get("horizon_above") for run in self.runs):
            words += " A horizon above a run's rungs may be any higher, so none can beat it."
        if any(unfair_in(run.summary) for run in self.runs):
            words += " The counts are of samples with no fair reply, which may lower a figure."
        return words

    @property
    def notes(self) -> list[str]:
        """What may have decided a ranking in the models' place."""
        return [note for benchmark in self.benchmarks for note in benchmark.notes()]

    def as_dict(self) -> dict[str, Any]:
        benchmarks = [benchmark.as_dict() for benchmark in self.benchmarks]
        return {"models": self.models, "benchmarks": benchmarks, "notes": self.notes}

    def as_text(self) -> str:
        lines = [
            ["", *(f"  {column.benchmark}" for column in self.columns)],
            ["model", *(f"  {column.measure}" for column in self.columns)],
        ]
        for model, cells in self._rows():
            lines.append([model, *(f"{'*' if c.is_best else ' '} {c.figure}" for c in cells)])
            if any(cell.unfair for cell in cells):
                lines.append(["", *(f"  {cell.unfair}" for cell in cells)])
        aligned = table([list(map(_one_line, line)) for line in lines], left=len(lines[0]))
        return "\n".join([aligned, "", self.legend, *map(_one_line, self.notes)])

    def as_markdown(self) -> str:
        headings = [": ".join(filter(None, [c.benchmark, c.measure])) for c in self.columns]
        lines = [["model", *map(_as_text, headings)], ["---"] * (1 + len(headings))]
        lines += [[_as_text(model), *map(_markdown_cell, cells)] for model, cells in self._rows()]
        rows = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join([rows, *map(_as_text, [self.legend, *self.notes])])

    def _rows(self) -> Iterator[tuple[str, list[Cell]]]:
        for model in self.models:
            yield model, [column.cells.get(model, Cell("-")) for column in self.columns]


def _has_climbed(run: Scored) -> bool:
    """With a single rung there is no horizon, and a ladder's rows are like any others."""
    rung = run.kind.rung
    return rung is not None and (chose_its_rungs(run.outcomes) or len(grouped(run.rows, rung)) > 1)


def _placed(runs: Sequence[Scored]) -> list[Scored]:
    """The runs, with names for their models and benchmarks such that no two share both."""
    # The first run with some rows describes them for all, as another's may have lost a column.
    described: dict[Hashable, dict[str, str]] = {}
    rows = [described.setdefault(run.row_set, _describe_rows(run)) for run in runs]
    benchmarks = _told_apart([run.kind.title for run in runs], rows)

    names, settings = [run.model for run in runs], [run.request_settings for run in runs]
    places = list(zip(_told_apart(names, settings), benchmarks, strict=True))
    claims = Counter(places)
    for run, place, fields in zip(runs, places, settings, strict=True):
        if claims[place] > 1:
            fields["in"] = str(run.path)
    return [
        replace(run, model=model, benchmark=benchmark)
        for run, model, benchmark in zip(
            runs, _told_apart(names, settings), benchmarks, strict=True
        )
    ]


def _describe_rows(run: Scored) -> dict[str, str]:
    """Equal for the runs of one benchmark. The most telling fields come first."""
    kind = run.kind
    groups = {group: ", ".join(grouped(run.rows, group)) for group in kind.groups}
    groups = {group: values for group, values in groups.items() if values not in _NOT_SET}
    if _has_climbed(run):
        return {group: values for group, values in groups.items() if group != kind.rung}
    fields = {group: values for group, values in groups.items() if group == kind.rung}
    fields |= {name: value for name, value in run.row_settings.items() if name != "reader"}
    digest = hashlib.sha256(ascii(sorted(run.row_set)).encode()).hexdigest()[:8]
    return fields | {"rows": f"{len(run.rows):,}"} | groups | {"hash": digest}


def _told_apart(names: Sequence[str], fields: Sequence[Mapping[str, str]]) -> list[str]:
    """Each name, with the first of its fields that set it apart from its namesakes."""
    longer_names = []
    for name, own in zip(names, fields, strict=True):
        rivals = [theirs for other, theirs in zip(names, fields, strict=True) if other == name]
        words = []
        for key in dict.fromkeys(key for rival in rivals for key in rival):
            alike = [rival for rival in rivals if rival.get(key) == own.get(key)]
            if key in own and len(alike) < len(rivals):
                words.append(f"{key} {own[key]}")
            rivals = alike
        longer_names.append(f"{name} ({'; '.join(words)})" if words else name)
    return longer_names


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def _as_text(text: str) -> str:
    """For Markdown."""
    return _MARKUP.sub(r"\\\g<0>", _one_line(text))


def _markdown_cell(cell: Cell) -> str:
    figure = _as_text(cell.figure)
    if cell.is_best:
        figure = rf"\* **{figure}**"
    return f"{figure}; {cell.unfair}" if cell.unfair else figure

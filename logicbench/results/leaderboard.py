"""Several results as one table, with a model in each row and a benchmark in each column."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from logicbench.core.parameters import TRAIN
from logicbench.results.result import Result
from logicbench.scoring.comparison import Comparison, compare_rows
from logicbench.scoring.kind import Kind
from logicbench.scoring.sample import by_group
from logicbench.scoring.signature import digest
from logicbench.scoring.statistics import holm
from logicbench.scoring.wording import describe_dollars, describe_p_value

SIGNIFICANCE = 0.05

_NOT_SET = ("all", "none")  # a group's value if its column is absent, or null
_VERSIONS = ("logicbench", "metric", "reader", "grader")
# A difference of this many 95% half-widths is found four times in five: (1.96 + 0.84) / 1.96.
_HALF_WIDTHS_TO_DECIDE = 1.43
_FINEST_PRECISION = 0.04  # about what a search's 10,000 rows can reach


@dataclass(frozen=True, eq=False)
class Entry:
    """One cell of the leaderboard: a result, or one context or style of it."""

    model: str  # with what sets it apart from other runs of the same name
    result: Result
    source: Result  # the whole result


class Pair(NamedTuple):
    a: Entry
    b: Entry
    comparison: Comparison
    p_value: float  # of the ranked figure, with Holm's correction for all pairs of the benchmark
    winner: Entry | None  # None if they cannot be told apart

    @property
    def verdict(self) -> str:
        p_value = describe_p_value(self.p_value)
        if self.winner:
            loser = self.a if self.winner is self.b else self.b
            return f"{self.winner.model} beats {loser.model} by more than chance ({p_value})."
        return f"{self.a.model} and {self.b.model} cannot be told apart ({p_value}). {_advice(self)}".strip()


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Entries that can be ranked: they have the same rows, or the same ladder at any rungs."""

    name: str
    entries: Sequence[Entry]

    @property
    def kind(self) -> Kind:
        return self.entries[0].result.kind

    @property
    def ranked_by(self) -> str:
        return "horizon" if self.entries[0].result.has_curve else self.kind.rates[0].key

    @cached_property
    def ranked(self) -> list[Entry]:
        """The entries that have a figure, from the highest."""

        def figure(entry: Entry) -> float | None:
            result = entry.result
            if self.ranked_by == "horizon":
                return result.horizon.value_or_bound
            return result.summary[self.ranked_by]  # type: ignore[no-any-return]

        entries = [entry for entry in self.entries if figure(entry) is not None]
        return sorted(entries, key=lambda entry: -(figure(entry) or 0))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Which entry leads is itself a result, so every pair is tested and corrected for."""
        sides = list(combinations([entry for entry in self.entries if entry in self.ranked], 2))
        comparisons = [compare_rows(self.kind, a.result.rows, b.result.rows) for a, b in sides]
        tests = [comparison[self.ranked_by] for comparison in comparisons]
        corrected = holm([test["p_value"] for test in tests])
        pairs = []
        for (a, b), comparison, test, p in zip(sides, comparisons, tests, corrected, strict=True):
            leader = a if test["ahead"] == "a" else b
            pairs.append(Pair(a, b, comparison, p, leader if p < SIGNIFICANCE else None))
        return pairs

    def ranks(self, entry: Entry) -> tuple[int, int] | None:
        """The best and the worst rank that the tests allow. None if it has no figure, or no rival."""
        winners = [pair.winner for pair in self.pairs if entry in (pair.a, pair.b)]
        if not winners:
            return None
        wins = winners.count(entry)
        losses = len(winners) - wins - winners.count(None)
        return 1 + losses, len(self.ranked) - wins

    def close_calls(self) -> Iterator[Pair]:
        """The neighbours in the ranking that cannot be told apart."""
        for pair in self.pairs:
            if not pair.winner and abs(self.ranked.index(pair.a) - self.ranked.index(pair.b)) == 1:
                yield pair

    def notes(self) -> Iterator[str]:
        for name, settings in different_settings([entry.result for entry in self.entries]).items():
            models = defaultdict(list)
            for entry, value in zip(self.entries, settings, strict=True):
                models[value or "not set"].append(entry.model)
            sides = "; ".join(f"{value} for {', '.join(models[value])}" for value in models)
            yield f"On {self.name}, the settings differ: {name} is {sides}."

    def as_dict(self) -> dict[str, Any]:
        runs = []
        for entry in self.entries:
            summary, ranks = entry.result.summary, self.ranks(entry)
            runs.append(
                {key: value for key, value in summary.items() if not isinstance(value, dict)}
                | {
                    "model": entry.model,
                    "path": str(entry.result.path),
                    "ranks": ranks and list(ranks),
                }
                | {"best": ranks and ranks[0] == 1, "p_value": ranks and self._p_behind(entry)}
            )
        pairs = [
            {"a": pair.a.model, "b": pair.b.model, "p_value": pair.p_value, "verdict": pair.verdict}
            for pair in self.pairs
        ]
        return {"name": self.name, "ranked_by": self.ranked_by, "runs": runs, "pairs": pairs}

    def _p_behind(self, entry: Entry) -> float:
        """The strongest evidence that another entry is better."""
        p_values = [1.0]
        for pair in self.pairs:
            ahead = pair.comparison[self.ranked_by]["ahead"]
            if entry is {"a": pair.b, "b": pair.a}.get(ahead):
                p_values.append(pair.p_value)
        return min(p_values)


class Leaderboard:
    """Results are never pooled: each has a cell of its own, or one for each context and style."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = list(results)
        self.names = dict(zip(self.results, _model_names(self.results), strict=True))
        entries = [
            Entry(self.names[result], track, result)
            for result in self.results
            for track in result.tracks
        ]
        members = defaultdict(list)
        for entry, name in zip(entries, _benchmark_names(entries), strict=True):
            members[name].append(entry)
        fullest_first = sorted(members, key=lambda name: -len(members[name]))
        self.benchmarks = [Benchmark(name, members[name]) for name in fullest_first]
        by_rank = [entry for each in self.benchmarks for entry in (*each.ranked, *each.entries)]
        self.models = list(dict.fromkeys(entry.model for entry in by_rank))

    @property
    def entries(self) -> list[Entry]:
        return [entry for benchmark in self.benchmarks for entry in benchmark.entries]

    def benchmark_of(self, entry: Entry) -> Benchmark:
        return next(benchmark for benchmark in self.benchmarks if entry in benchmark.entries)

    @property
    def notes(self) -> list[str]:
        """What may have decided a ranking in the models' place."""
        return [note for benchmark in self.benchmarks for note in benchmark.notes()]

    def as_dict(self) -> dict[str, Any]:
        benchmarks = [benchmark.as_dict() for benchmark in self.benchmarks]
        return {"models": self.models, "benchmarks": benchmarks, "notes": self.notes}


def different_settings(results: Sequence[Result]) -> dict[str, list[str | None]]:
    """Each setting in which the results differ, with each one's value. None is for not set."""
    sides = [result.row_settings | result.request_settings for result in results]
    runs = [result.request_settings for result in results if result.request_settings]
    differences = {}
    for name in dict.fromkeys(name for side in sides for name in side):
        # Only a run knows how its model was asked, so other results cannot differ in that.
        knowing = runs if any(name in run for run in runs) else sides
        if name not in ("logicbench", "metric") and len({side.get(name) for side in knowing}) > 1:
            differences[name] = [side.get(name) for side in sides]
    return differences


def _advice(pair: Pair) -> str:
    """What would probably tell two entries apart, if their true difference is the observed one."""
    results = [pair.a.result, pair.b.result]
    if any(sample.status.is_unknown for result in results for sample in result.samples):
        return "Some rows have no reply; run again to ask for them."
    if not results[0].has_curve:
        test = pair.comparison[results[0].kind.rates[0].key]
        half_width = (test["difference_high"] - test["difference_low"]) / 2
        if not test["difference"]:
            return ""
        growth = max(2, (_HALF_WIDTHS_TO_DECIDE * half_width / test["difference"]) ** 2)
        more = _further_cost(results, [growth, growth])
        return f"About {_round_number(growth * test['n'])} rows would probably decide it{more}."

    horizons = [result.horizon for result in results]
    half_widths = [
        math.log(each.high / each.low) / 2 for each in horizons if each.low and each.high
    ]
    if not (ratio := pair.comparison["horizon"]["ratio"]) or len(half_widths) < 2:
        return ""
    needed = abs(math.log(ratio)) / _HALF_WIDTHS_TO_DECIDE / math.sqrt(2)
    needed = min(needed, max(half_widths) / math.sqrt(2))  # the present precision did not decide it
    if (precision := math.expm1(needed)) < _FINEST_PRECISION:
        return "They are closer than a search can resolve."
    more = _further_cost(results, [max(1, (width / needed) ** 2) for width in half_widths])
    return f"A precision of {precision:.0%} would probably decide it{more}."


def _further_cost(results: Sequence[Result], growths: Sequence[float]) -> str:
    usages = [(result.usage, growth - 1) for result, growth in zip(results, growths, strict=True)]
    if not all(usage.output for usage, _ in usages):
        return ""
    tokens = sum((usage.input + usage.output) * more for usage, more in usages)
    words = f", for about {_round_number(tokens)} more tokens in all"
    if all(usage.cost is not None for usage, _ in usages):
        words += f" ({describe_dollars(sum((usage.cost or 0) * more for usage, more in usages))})"
    return words


def _round_number(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def _model_names(results: Sequence[Result]) -> list[str]:
    """Names such that no two results of one benchmark share one."""
    settings = [result.request_settings for result in results]
    for result, fields in zip(results, settings, strict=True):
        if result.recorded.get("renderer", "template") != "template":
            fields["renderer"] = str(result.recorded["renderer"])
    names = _disambiguated([result.model for result in results], settings)
    cells = [
        [(name, *_describe_rows(track).items(), track.kind.name) for track in result.tracks]
        for name, result in zip(names, results, strict=True)
    ]
    claims = Counter(cell for some in cells for cell in some)
    for result, some, fields in zip(results, cells, settings, strict=True):
        if any(claims[cell] > 1 for cell in some):
            fields["in"] = str(result.path)
    return _disambiguated([result.model for result in results], settings)


def _benchmark_names(entries: Sequence[Entry]) -> list[str]:
    # The first result with some rows describes them for all, as another's may have lost a column.
    first: dict[Hashable, Result] = {}
    results = [first.setdefault(entry.result.row_keys, entry.result) for entry in entries]
    configs = [result.kind.config_name(result.row_settings) for result in results]
    return _disambiguated(configs, [_describe_rows(result) for result in results])


def _describe_rows(result: Result) -> dict[str, str]:
    """Equal for the results of one benchmark. The most telling fields come first."""
    kind = result.kind
    order = [*kind.paired_groups, *kind.groups]
    groups = {group: ", ".join(by_group(result.rows, group)) for group in order}
    groups = {group: values for group, values in groups.items() if values not in _NOT_SET}
    if result.has_curve:
        split = {"split": TRAIN} if result.row_settings.get("split") == TRAIN else {}
        return split | {group: values for group, values in groups.items() if group != kind.rung}
    fields = {group: values for group, values in groups.items() if group == kind.rung}
    fields |= {
        name: value
        for name, value in result.row_settings.items()
        if name not in (*_VERSIONS, "renderer")
    }
    rows_hash = digest(ascii(sorted(result.row_keys)), 8)
    return fields | {"rows": f"{len(result.rows):,}"} | groups | {"hash": rows_hash}


def _disambiguated(names: Sequence[str], fields: Sequence[Mapping[str, str]]) -> list[str]:
    """Each name, with the first of its fields that set it apart from others of that name."""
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

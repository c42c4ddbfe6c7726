"""Two results side by side, as `compare` gives them."""

from collections.abc import Iterator, Sequence

from logicbench.core.errors import InputError, printable
from logicbench.core.parameters import TRAIN
from logicbench.core.terminal import table
from logicbench.results.leaderboard import Benchmark, Entry, different_settings
from logicbench.results.result import Result
from logicbench.scoring.comparison import Comparison, compare_rows
from logicbench.scoring.wording import (
    describe_counts,
    describe_difference,
    describe_horizon,
    describe_rate,
    describe_ratio,
    set_up_counts,
)


def compare_pair(a: Result, b: Result) -> Comparison:
    _check_comparable(a, b)
    settings = different_settings([a, b])
    for group in a.kind.groups if a.row_keys != b.row_keys else ():
        values: list[str | None] = [",".join(side.summary[f"by_{group}"]) for side in (a, b)]
        if group != a.kind.rung and values[0] != values[1]:
            settings[group] = values
    return compare_rows(a.kind, a.rows, b.rows) | {
        "verdicts": [pair.verdict for each in _benchmarks(a, b) for pair in each.pairs],
        "different_settings": settings,
        "signature_a": a.summary["signature"],
        "signature_b": b.summary["signature"],
    }


def _check_comparable(a: Result, b: Result) -> None:
    is_train = {side.row_settings.get("split") == TRAIN for side in (a, b)}
    if len(is_train) > 1 and a.row_keys != b.row_keys:
        raise InputError(
            f"only one of {a.path} and {b.path} is on the train split, which a model may have "
            "seen; run both on the test split"
        )
    are_curves = a.kind is b.kind and a.has_curve and b.has_curve
    if not are_curves and (unpaired := {id_ for id_, _ in a.row_keys ^ b.row_keys}):
        raise InputError(
            f"a paired test needs the same rows on both sides, but {len(unpaired)} differ, "
            f"such as {min(unpaired)!r}"
        )


def _benchmarks(a: Result, b: Result) -> Iterator[Benchmark]:
    """One for each context and style that both have."""
    names = (a.model, b.model) if a.model != b.model else ("A", "B")
    are_whole = len(a.tracks) == len(b.tracks) == 1
    for ours in a.tracks:
        for theirs in b.tracks:
            groups = [side.samples[0].row.groups for side in (ours, theirs)]
            if are_whole or all(groups[0][g] == groups[1][g] for g in a.kind.paired_groups):
                entries = [Entry(names[0], ours, a), Entry(names[1], theirs, b)]
                yield Benchmark(max(ours.title, theirs.title, key=len), entries)


def describe_pair(pairs: Sequence[tuple[Result, Result]]) -> str:
    """Two models on one or more configs."""
    paragraphs, notes = list[str](), ["Brackets hold 95% intervals."]
    for a, b in pairs:
        where = f" on {a.config}" if len(pairs) > 1 else ""
        for name, side in zip("AB", (a, b), strict=True):
            if counts := set_up_counts(side.summary):
                notes.append(f"The samples of {name}{where} include {describe_counts(counts)}.")
        for name, values in compare_pair(a, b)["different_settings"].items():
            ours, theirs = (value or "not set" for value in values)
            notes.append(f"The settings differ: {name} is {ours} for A, and {theirs} for B.")
        paragraphs += map(_describe_benchmark, _benchmarks(a, b))
    for name, side in zip("AB", pairs[0], strict=True):
        notes.append(f"{name}: {side.path}  {side.summary['signature'] if len(pairs) == 1 else ''}")
    return printable("\n\n".join([*paragraphs, "\n".join(dict.fromkeys(map(str.strip, notes)))]))


def _describe_benchmark(benchmark: Benchmark) -> str:
    a, b = (entry.result for entry in benchmark.entries)
    comparison = compare_rows(a.kind, a.rows, b.rows)
    lines = [["", "A", "B", "B against A"]]
    if a.has_curve:
        horizons = [describe_horizon(side.summary) for side in (a, b)]
        lines.append(["horizon", *horizons, f"ratio {describe_ratio(comparison['horizon'])}"])
    for rate in a.kind.compared:
        if test := comparison.get(rate.key):
            rates = [describe_rate(side.summary, rate.key) for side in (a, b)]
            lines.append([rate.label, *rates, f"{describe_difference(test)} points"])
    verdicts = [pair.verdict for pair in benchmark.pairs] or ["One side has no figure to test."]
    return "\n".join([f"{benchmark.name}: {verdicts[0]}", table(lines, left=4)])

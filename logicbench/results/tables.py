"""Results and leaderboards as tables: plain text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.core.errors import printable
from logicbench.core.terminal import table
from logicbench.results.leaderboard import SIGNIFICANCE, Benchmark, Entry, Leaderboard
from logicbench.results.result import Result
from logicbench.scoring.rates import Rate
from logicbench.scoring.wording import (
    describe_counts,
    describe_dollars,
    describe_horizon,
    describe_rate,
    plural,
    set_up_counts,
)

Table = Sequence[Sequence[str]]
"""The first line holds the headings."""

# What Markdown could take for emphasis, code, HTML, a link, an emoji, maths or a cell's end.
_MARKDOWN_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@]|:(?=\S)|(?<=www)\.")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)
_CSV_COLUMNS = ("value", "low", "high", "best_rank", "worst_rank", "rows", "signature")


def headline_table(results: Sequence[Result]) -> Table:
    """A line for each headline figure. Unlike figures are never averaged."""
    lines = [["config", "measure", "result (95% interval)", "rows"]]
    for track in (track for result in results for track in result.tracks):
        summary, kind, title = track.summary, track.kind, track.title
        if domains := track.row_settings.get("domain"):
            title += f" ({domains.replace(',', ', ')})"
        figures = []
        if track.has_curve:
            figures.append((f"horizon ({kind.rung})", describe_horizon(summary)))
            if (answer := describe_horizon(summary, "horizon_answer")) != figures[0][1]:
                figures.append(("horizon, answer only", answer))
        else:
            rates = (kind.rates[0], *kind.further_headlines)
            figures += [(rate.label, describe_rate(summary, rate.key)) for rate in rates]
        lines.append([title, *figures[0], f"{summary['n']:,}"])
        lines += [["", *figure, ""] for figure in figures[1:] if figure[1] != "-"]
    return lines


def describe_results(results: Sequence[Result], notes: Sequence[str] = ()) -> str:
    """The headline figures, what may have distorted them, and then `notes`."""
    warnings = []
    for result in results:
        where = f"{result.config}: " if len(results) > 1 else ""
        warnings += [f"Warning: {where}{warning}." for warning in result.summary["warnings"]]
    paragraphs = [as_text(headline_table(results)), "\n".join(warnings), "\n".join(notes)]
    return printable("\n\n".join(filter(None, paragraphs)))


def describe_usage(who: str, used: Mapping[str, int]) -> str:
    words = f"{who} used {used['input']:,} input and {used['output']:,} output tokens"
    if used.get("reasoning"):
        words += f" ({used['reasoning']:,} of them reasoning)"
    words += f" in {plural(used['responses'], 'response')}"
    if used.get("estimated"):
        words += f"; {used['estimated']:,} reported no usage, so we estimated theirs"
    return f"{words}."


def table_rates(results: Sequence[Result]) -> list[Rate]:
    """The columns for results of one kind. A rate that only repeats the headline is left out."""
    headline, *others = results[0].kind.rates
    values = [sample.values for result in results for sample in result.samples]

    def tells_more(rate: Rate) -> bool:
        applies = any(rate.key in each for each in values)
        return applies and any(each.get(rate.key) != each.get(headline.key) for each in values)

    return [headline, *(rate for rate in others if rate.by_group and tells_more(rate))]


class Cell(NamedTuple):
    figure: str  # such as "340 (280 to 410)"
    entry: Entry | None = None  # set in the column by which a benchmark is ranked
    ranks: str = ""  # such as "rank 1 to 2"
    counts: str = ""  # such as "8 truncated"
    may_be_best: bool = False

    def __str__(self) -> str:
        return "; ".join(filter(None, [self.figure, self.ranks, self.counts]))


class Column(NamedTuple):
    benchmark: str  # empty for a further column of the same benchmark
    measure: str
    cells: dict[str, Cell]  # by model


def leaderboard_columns(board: Leaderboard) -> list[Column]:
    columns = []
    for benchmark in board.benchmarks:
        columns.append(_ranked_column(benchmark))
        rates = list(benchmark.kind.further_headlines)
        if len(board.benchmarks) == 1 and benchmark.ranked_by != "horizon":
            rates = table_rates([entry.result for entry in benchmark.entries])[1:]
        for rate in rates:
            cells = {
                entry.model: Cell(describe_rate(entry.result.summary, rate.key))
                for entry in benchmark.entries
            }
            columns.append(Column("", rate.label, cells))
        if len(board.benchmarks) == 1:
            columns += _columns_of(
                {entry.model: row_costs(entry.result) for entry in benchmark.entries}
            )
    by_model: dict[str, list[Result]] = {}
    for result, model in board.names.items():
        by_model.setdefault(model, []).append(result)
    return columns + _columns_of({model: run_costs(some) for model, some in by_model.items()})


def row_costs(result: Result) -> dict[str, str]:
    """What one row takes, by heading. On a ladder, that is a row at the horizon."""
    costs = {}
    if (repairs := result.recorded.get("mean_repairs")) is not None:
        costs["mean repairs"] = f"{repairs:.2f}"
    if usage := result.usage_at_horizon:
        costs["output tokens per row at the horizon"] = f"{usage.output:,}"
        if usage.cost is not None:
            costs["cost per row at the horizon"] = f"${usage.cost:,.3g}"
    return costs


def run_costs(results: Sequence[Result]) -> dict[str, str]:
    costs = [result.recorded.get("cost_usd") for result in results]
    if None in costs:
        return {}
    return {"total cost": describe_dollars(sum(cost or 0 for cost in costs))}


def _ranked_column(benchmark: Benchmark) -> Column:
    headline, cells = benchmark.kind.rates[0], {}
    by_horizon = benchmark.ranked_by == "horizon"
    for entry in benchmark.entries:
        summary = entry.result.summary
        figure = describe_horizon(summary) if by_horizon else describe_rate(summary, headline.key)
        ranks = benchmark.ranks(entry) or ()
        words = " to ".join(map(str, dict.fromkeys(ranks)))
        counts = describe_counts(set_up_counts(summary))
        cells[entry.model] = Cell(figure, entry, words and f"rank {words}", counts, 1 in ranks)
    return Column(benchmark.name, "horizon" if by_horizon else headline.label, cells)


def _columns_of(figures: Mapping[str, Mapping[str, str]]) -> list[Column]:
    """From each model's figures by heading."""
    columns: dict[str, dict[str, Cell]] = {}
    for model, own in figures.items():
        for heading, figure in own.items():
            columns.setdefault(heading, {})[model] = Cell(figure)
    return [Column("", heading, cells) for heading, cells in columns.items()]


def leaderboard_table(board: Leaderboard) -> Table:
    columns = leaderboard_columns(board)
    headings = [": ".join(filter(None, [each.benchmark, each.measure])) for each in columns]
    lines = [[model, *(str(c.cells.get(model, "-")) for c in columns)] for model in board.models]
    return [["model", *headings], *lines]


def leaderboard_legend(board: Leaderboard) -> str:
    words = "The range beside a figure is its 95% interval."
    if any(benchmark.pairs for benchmark in board.benchmarks):
        words += (
            f" A model's range of ranks holds every place that the pairwise tests allow, at"
            f" p < {SIGNIFICANCE} with Holm's correction for all pairs in the column."
        )
    return words


def leaderboard_notes(board: Leaderboard) -> Iterator[str]:
    yield leaderboard_legend(board)
    for benchmark in board.benchmarks:
        yield from (f"On {benchmark.name}, {pair.verdict}" for pair in benchmark.close_calls())
    yield from board.notes


def as_text(lines: Table) -> str:
    return table([list(map(one_line, line)) for line in lines], left=len(lines[0]))


def as_markdown(lines: Table) -> str:
    heading, *body = ([markdown_text(cell) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in [heading, ["---"] * len(heading), *body])


def as_latex(lines: Table) -> str:
    """A `tabular`, which needs the booktabs package."""
    heading, *body = (
        " & ".join(one_line(cell).translate(_LATEX_ESCAPES) for cell in line) + r" \\"
        for line in lines
    )
    opening = rf"\begin{{tabular}}{{{'l' * len(lines[0])}}}"
    return "\n".join(
        [opening, r"\toprule", heading, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    )


def as_csv(board: Leaderboard) -> str:
    """A line of numbers for each model and benchmark. A bound stands in `low` or `high`."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["model", "benchmark", "measure", *_CSV_COLUMNS])
    for benchmark in board.benchmarks:
        for entry in sorted(benchmark.entries, key=lambda each: board.models.index(each.model)):
            summary, horizon = entry.result.summary, entry.result.horizon
            for key in [benchmark.ranked_by, *(r.key for r in benchmark.kind.further_headlines)]:
                figures: list[Any] = [summary[key + end] for end in ("", "_low", "_high")]
                if key == "horizon":
                    figures = [horizon.value, horizon.at_least, horizon.at_most]
                ranks = (key == benchmark.ranked_by and benchmark.ranks(entry)) or (None, None)
                names = map(_spreadsheet_text, [entry.model, benchmark.name, key])
                writer.writerow([*names, *figures, *ranks, summary["n"], summary["signature"]])
    return stream.getvalue().removesuffix("\n")


def one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", one_line(text))


def _spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = one_line(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

"""Writes the README's table of real results, and its picture, from the stored runs alone."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.reference import RUNS
from logicbench.core.status import Status
from logicbench.report.charts import charts_of
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.result import Result
from logicbench.runs.stored import open_each
from logicbench.scoring.wording import describe_horizon, describe_rate, unknown_share

ROOT = Path(__file__).resolve().parents[2]
_TABLE = re.compile(r"(?s)(?<=<!-- results: written by make reference -->\n).*?(?=<!-- end of)")
_FINISHED = (Status.SOLVED, Status.WRONG, Status.UNREADABLE)
_HEADINGS = (
    "Model",
    "Rows",
    "Token limit",
    "Result",
    "If only the answer must be right",
    "Truncated",
)


def shown_results() -> list[Result]:
    """A run that is under way gives bounds. It is left out until most of its rows have a reply."""
    results = open_each(sorted(RUNS.iterdir()))
    return [result for result in results if unknown_share(result.summary) < 0.5]


def table(results: Sequence[Result]) -> str:
    lines = [_HEADINGS, ["---"] * len(_HEADINGS), *map(list, map(_cells, results))]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(result: Result) -> Iterator[str]:
    summary, kind, settings = result.summary, result.kind, result.request_settings
    yield result.model
    rows = f"{summary['n']} of `{result.config}`"
    if kind.rung:
        rows += f" at {kind.rung} {', '.join(summary[f'by_{kind.rung}'])}"
    yield rows if settings["mode"] == "direct" else f"{rows}, {settings['mode']}"
    yield f"{int(settings['max_tokens']):,}"

    figures = [
        f"{rate.label} {describe_rate(summary, rate.key)}"
        for rate in (kind.rates[0], *kind.further_headlines)
    ]
    answer_only = []
    if "proof_accuracy" in summary:
        answer_only.append(f"right {describe_rate(summary, 'accuracy')}")
    if result.has_curve:
        figures.insert(0, f"horizon {describe_horizon(summary)}")
        answer_only.insert(0, f"horizon {describe_horizon(summary, 'horizon_answer')}")
    yield "; ".join(figures)
    yield "; ".join(answer_only)
    yield str(summary["n_truncated"])


def describe_reading(results: Sequence[Result]) -> str:
    """How often our grading, and not the model's reasoning, decided a score."""
    samples = [sample for result in results for sample in result.samples]
    right = [each for each in samples if each.score.correct and each.score.proof_valid is not None]
    finished = [each for each in samples if each.status in _FINISHED]
    proved = sum(each.score.solved for each in right)
    unreadable = sum(each.status == Status.UNREADABLE for each in finished)
    return (
        f"{proved} of {len(right)} right answers have a valid proof, "
        f"and {unreadable} of {len(finished)} finished replies are unreadable."
    )


def main() -> None:
    results, readme = shown_results(), ROOT / "README.md"
    readme.write_text(_TABLE.sub(lambda _: table(results), readme.read_text("utf-8")), "utf-8")
    for chart in charts_of(Leaderboard(results)):
        if chart.kind == "curve" and chart.title.startswith("world-ladder"):
            (ROOT / "docs/reference.svg").write_text(chart.svg, "utf-8")
    print(table(results))
    for result in results:
        print(f"{result.path.name}: {describe_reading([result])}")
    print(f"In all, {describe_reading(results)}")


if __name__ == "__main__":
    main()

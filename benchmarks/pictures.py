"""Redraws docs/curve.svg and docs/report.png from a real report: `python -m benchmarks.pictures`.

The replies come from simulated reasoners. It needs Chromium on the PATH.
"""

import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import sync_playwright

from logicbench.configs import kind_of, open_config
from logicbench.core.columns import Row
from logicbench.core.files import json_line, write_whole
from logicbench.report import write_report
from logicbench.results.folder import RESULTS, result_line, write_summary
from logicbench.results.grading import outcome, score
from logicbench.scoring.summary import summarize

DOCS = Path(__file__).resolve().parent.parent / "docs"
STEPS_TO_A_SLIP = (20, 250)
PICTURED_FAILURES = "#group=number&by_depth=32"


def simulated_reply(row: Row, steps_to_a_slip: int, rng: random.Random) -> str:
    """Knows the answer, but leaves out each step of its proof with a constant chance."""
    proof = [id_ for id_ in row["proof"] if rng.random() >= 1 / steps_to_a_slip]
    return json.dumps({"answer": row["answer"], "proof": proof})


def write_results(folder: Path, rows: Sequence[Row], steps_to_a_slip: int) -> None:
    rng = random.Random(steps_to_a_slip)
    lines, outcomes = [], []
    for row in rows:
        reply = simulated_reply(row, steps_to_a_slip, rng)
        verdict = score(row, reply)
        outcomes.append(outcome(row, verdict))
        lines.append(json_line(result_line(row, reply, verdict, outcomes[-1])))
    write_whole(folder / RESULTS, lines)
    write_summary(folder, folder.name, summarize(kind_of(rows[0]), outcomes))


def take_pictures(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 1100, "height": 760})
        page.goto(report.as_uri())
        with page.expect_download() as download:
            page.click("figure a[download]")
        download.value.save_as(DOCS / "curve.svg")

        page.goto(report.as_uri() + PICTURED_FAILURES)
        page.locator("summary").first.click()
        page.locator("#failures").evaluate("section => section.scrollIntoView()")
        page.screenshot(path=DOCS / "report.png")


def main() -> None:
    rows = list(open_config("world-ladder", {}).rows())
    with tempfile.TemporaryDirectory() as scratch:
        folders = [
            Path(scratch, f"simulated, 1 slip in {steps} steps") for steps in STEPS_TO_A_SLIP
        ]
        for folder, steps in zip(folders, STEPS_TO_A_SLIP, strict=True):
            write_results(folder, rows, steps)
        report = Path(scratch, "report.html")
        write_report(folders, report)
        take_pictures(report)


if __name__ == "__main__":
    main()

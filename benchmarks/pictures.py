"""Redraws the docs' pictures from real reports: `python -m benchmarks.pictures`.

The curve is of the replies in `trained/`, which `make train` got. The failures come from simulated
reasoners. It needs Chromium on the PATH.
"""

import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import logicbench
from logicbench.configs import open_config
from logicbench.core.columns import Row
from logicbench.report.charts import charts_of
from logicbench.results.leaderboard import Leaderboard
from logicbench.runs.stored import open_each

DOCS = Path(__file__).resolve().parent.parent / "docs"
TRAINED = Path(__file__).resolve().parent / "trained"
STEPS_TO_A_SLIP = (20, 250)
PICTURED_FAILURES = "#group=number&by_depth=32"


def simulated_run(rows: Sequence[Row], steps_to_a_slip: int, scratch: str) -> Path:
    by_prompt = {row["prompt"]: row for row in rows}

    def reasoner(messages: list[dict[str, str]]) -> str:
        """Knows the answer, but leaves out each step of its proof with a constant chance."""
        row = by_prompt[messages[-1]["content"]]
        rng = random.Random(f"{steps_to_a_slip} {row['id']}")
        proof = [id_ for id_ in row["proof"] if rng.random() >= 1 / steps_to_a_slip]
        return json.dumps({"answer": row["answer"], "proof": proof})

    out = Path(scratch, f"simulated, 1 slip in {steps_to_a_slip} steps")
    return Path(logicbench.run(reasoner, "world-ladder", count=len(rows), out=out))


def save_curve() -> None:
    [curve] = [
        chart
        for chart in charts_of(Leaderboard(open_each(sorted(TRAINED.iterdir()))))
        if chart.kind == "curve"
    ]
    (DOCS / "curve.svg").write_text(curve.svg, "utf-8")


def save_failures(page: Page, scratch: str) -> None:
    rows = list(open_config("world-ladder", {}).rows())
    runs = [simulated_run(rows, steps, scratch) for steps in STEPS_TO_A_SLIP]
    report = logicbench.write_report(runs, Path(scratch, "simulated.html"))
    page.goto(report.as_uri() + PICTURED_FAILURES)
    page.locator("#list summary").first.click()
    page.locator("#failures").evaluate("section => section.scrollIntoView()")
    page.screenshot(path=DOCS / "report.png")


def main() -> None:
    save_curve()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 1100, "height": 760})
        save_failures(page, scratch)


if __name__ == "__main__":
    main()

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
from logicbench.runs.rescoring import rescore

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
    return Path(logicbench.run(reasoner, "world-ladder", all_rungs=True, out=out))


def save_curve(page: Page, scratch: str) -> None:
    runs = []
    for stored in sorted(TRAINED.iterdir()):
        runs.append(Path(scratch, stored.name))
        rescore(stored, runs[-1])
    page.goto(logicbench.write_report(runs, Path(scratch, "trained.html")).as_uri())
    with page.expect_download() as download:
        page.click("figure a[download]")
    download.value.save_as(DOCS / "curve.svg")


def save_failures(page: Page, scratch: str) -> None:
    rows = list(open_config("world-ladder", {}).rows())
    runs = [simulated_run(rows, steps, scratch) for steps in STEPS_TO_A_SLIP]
    report = logicbench.write_report(runs, Path(scratch, "simulated.html"))
    page.goto(report.as_uri() + PICTURED_FAILURES)
    page.locator("#list summary").first.click()
    page.locator("#failures").evaluate("section => section.scrollIntoView()")
    page.screenshot(path=DOCS / "report.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 1100, "height": 760})
        save_curve(page, scratch)
        save_failures(page, scratch)


if __name__ == "__main__":
    main()

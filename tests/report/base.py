"""A browser, and a toy ladder whose rows cost nothing to make or grade."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import Case, write_lines

from playwright.sync_api import sync_playwright

from logicbench.configs import KINDS
from logicbench.scoring.kind import Kind
from logicbench.scoring.rates import SOLVED
from logicbench.scoring.scores import Score

BROWSER = os.environ.get("LOGICBENCH_BROWSER") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
PHONE = {"width": 380, "height": 700}
TRUNCATED = {"choices": [{"message": {"content": "Let me see"}, "finish_reason": "length"}]}


class Stairs(Kind):
    name = "stairs"
    marks = {"benchmark": "toy-stairs"}
    graded_columns = ("family", "depth")
    groups = ("family", "depth", "context")
    rung = "depth"
    rates = (SOLVED, *Kind.rates)
    compared = (SOLVED,)

    def target(self, row):
        return "right"

    def grade(self, row, reply):
        if reply is None:
            return Score(None, False, False, "there is none")
        right = reply == "right"
        return Score(reply, True, right, None if right else "it slipped")


def stairs(count, depths=(1,), contexts=(None,)):
    """Row n is s<n>. Families alternate, then come the depths in turn, and then the contexts."""
    return [
        {
            "id": f"s{n}",
            "benchmark": "toy-stairs",
            "generator_version": 1,
            "prompt": f"Climb stair number {n}.",
            "family": ("even", "odd")[n % 2],
            "depth": depths[n // 2 % len(depths)],
            "context": contexts[n // 2 // len(depths) % len(contexts)],
        }
        for n in range(count)
    ]


class ReportCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.here = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.enterClassContext(mock.patch.dict(KINDS, stairs=Stairs()))

    @classmethod
    def score(cls, name, rows, replies):
        lines = [
            {"id": row["id"], "reply": reply} for row, reply in zip(rows, replies, strict=True)
        ]
        predictions = write_lines(cls.here / "replies.jsonl", lines)
        stored = write_lines(cls.here / "rows.jsonl", rows)
        Case().command("score", predictions, "--rows", stored, "--out", cls.here / name)

    @classmethod
    def amend(cls, name, **stored):
        """Adds to a folder's summary what only a run would know."""
        path = cls.here / name / "summary.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | stored))

    @classmethod
    def report(cls, *names):
        """Returns the page's path, which is new each time."""
        out = Path(tempfile.mkdtemp(dir=cls.here)) / "report.html"
        Case().command("report", *(cls.here / name for name in names), "--out", out)
        return out


@unittest.skipUnless(BROWSER, "no Chromium on the PATH; install it, or set LOGICBENCH_BROWSER")
class BrowserCase(ReportCase):
    """A test fails if its page logs or throws anything, or fetches anything but itself."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        chromium = cls.enterClassContext(sync_playwright()).chromium
        browser = chromium.launch(executable_path=BROWSER, args=QUIET)
        cls.addClassCleanup(browser.close)
        cls.page = browser.new_page(offline=True)
        cls.desktop = cls.page.viewport_size
        cls.events = []
        cls.page.on("request", lambda request: cls.events.append(request.url))
        cls.page.on("console", lambda message: cls.events.append(message.text))
        cls.page.on("pageerror", lambda error: cls.events.append(str(error)))

    def setUp(self):
        self.page.set_viewport_size(self.desktop)
        self.events.clear()
        self.visited = {"about:blank"}

    def tearDown(self):
        self.assertLessEqual({event.partition("#")[0] for event in self.events}, self.visited)

    def visit(self, path, fragment=""):
        """Loads the page afresh, as a link from elsewhere would."""
        self.visited.add(path.as_uri())
        self.page.goto("about:blank")
        self.page.goto(path.as_uri() + fragment)

    def opened(self, n=0):
        failure = self.page.locator("#list details").nth(n)
        failure.locator("summary").click()
        return failure

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def cells(self, selector):
        """The text of a table, row by row."""
        read = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
        rows = self.page.locator(f"{selector} tr").evaluate_all(read)
        return [[" ".join(cell.split()) for cell in row] for row in rows]

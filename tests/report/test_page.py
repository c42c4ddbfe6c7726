import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from support import TINY, Case, gold, problems, write_lines

from playwright.sync_api import sync_playwright

import logicbench

BROWSER = os.environ.get("LOGICBENCH_BROWSER") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
HOSTILE = '</pre></script><script>window.ran = 1</script><img src=x onerror="window.ran = 1"> {{ 7*7 }} \ud800'
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@unittest.skipUnless(BROWSER, "no Chromium on the PATH; install it, or set LOGICBENCH_BROWSER")
class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.here, case = Path(cls.enterClassContext(tempfile.TemporaryDirectory())), Case()
        some = list(logicbench.generate_worlds(count=50, **TINY))
        cls.worlds = [some[n % 50] | {"id": f"w{n}"} for n in range(1000)]
        replies = [
            HOSTILE,
            *(
                json.dumps({"answer": r["answer"], "proof": [*r["proof"][1:], "E9999"]})
                for r in cls.worlds[1:]
            ),
        ]
        guesses = [
            dict.fromkeys(row["variables"], "amber") if not row["feasible"] else gold(row)
            for row in problems()
        ]
        for name, rows, given in [
            ("worlds <b>", cls.worlds, replies),
            ("problems", problems(), guesses),
        ]:
            predictions = write_lines(
                cls.here / "p.jsonl",
                [{"id": r["id"], "reply": g} for r, g in zip(rows, given, strict=True)],
            )
            case.command(
                "score",
                predictions,
                "--rows",
                write_lines(cls.here / "r.jsonl", rows),
                "--out",
                cls.here / name,
            )
        case.command(
            "report",
            cls.here / "worlds <b>",
            cls.here / "problems",
            "--out",
            cls.here / "report.html",
        )
        cls.browser = cls.enterClassContext(sync_playwright()).chromium.launch(
            executable_path=BROWSER, args=QUIET
        )
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.page, self.events = self.browser.new_page(offline=True), []
        self.addCleanup(self.page.close)
        self.page.on("request", lambda request: self.events.append(request.url))
        self.page.on("console", lambda message: self.events.append(message.text))
        self.page.on("pageerror", self.events.append)
        self.page.goto((self.here / "report.html").as_uri())

    def opened(self, n=0):
        failure = self.page.locator("details:visible").nth(n)
        failure.locator("summary").click()
        return failure

    def test_a_reply_with_a_script_is_text_and_nothing_is_fetched(self):
        self.assertEqual(self.opened().locator(".reply").inner_text(), HOSTILE)
        self.assertIsNone(self.page.evaluate("window.ran"))
        self.assertEqual(self.events, [(self.here / "report.html").as_uri()])
        self.assertIn("worlds <b>", self.page.locator("#overview").inner_text())

    def test_a_thousand_failures_come_a_page_at_a_time_and_can_be_filtered(self):
        count = self.page.locator("#count")
        self.assertEqual(
            (count.inner_text(), self.page.locator("details:visible").count()),
            ("showing 50 of 1,014", 50),
        )
        self.page.click("#more")
        self.assertEqual(count.inner_text(), "showing 250 of 1,014")
        self.page.select_option("[name=group]", "order")
        self.assertEqual(
            count.inner_text(),
            f"showing 50 of {sum(row['family'] == 'order' for row in self.worlds)}",
        )
        self.page.select_option("[name=group]", "")
        self.page.fill("[name=text]", "W999")
        self.assertEqual(count.inner_text(), "showing 1 of 1")

    def test_a_failed_proof_stands_beside_the_gold_one(self):
        failure, row = self.opened(1), self.worlds[1]
        self.assertIn(row["question"], failure.inner_text())
        self.assertIn(
            f"[{row['proof'][0]}] {failure.locator('li.missed .sentence').inner_text()}\n",
            row["prompt"],
        )
        self.assertIn("no such statement", failure.locator("li.extra").inner_text())

    def test_a_fabricated_solution_shows_its_violations_and_the_core(self):
        self.page.select_option("[name=kind]", "fabricated")
        self.assertRegex(
            self.opened().inner_text(), "(?s)must differ, but both are amber.*cannot all be kept"
        )
        self.assertRegex(
            self.page.locator("#run2").inner_text(), r"(?s)Fabricated\s+100.0%.*latin_square.*tight"
        )

    def test_it_fits_a_phone(self):
        self.page.set_viewport_size({"width": 380, "height": 700})
        self.opened(1)
        self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), 380)


class Folders(Case):
    def test_a_folder_that_is_not_results_or_is_newer(self):
        folder = self.folder()
        self.assertIn("score --out", self.command("report", folder, status=2))
        (folder / "results.jsonl").touch()
        (folder / "summary.json").write_text('{"format_version": 3}')
        self.assertIn("upgrade", self.command("report", folder, status=2))

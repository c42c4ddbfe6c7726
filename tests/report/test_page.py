import json
from pathlib import Path
from xml.etree import ElementTree

from support import gold, ladder

from playwright.sync_api import expect

from report.base import PHONE, TRUNCATED, BrowserCase, ReportCase, stairs
from servers import Said, endpoint

DEPTHS = (1, 2, 4, 8, 16, 32, 64)
HOSTILE = '</pre></script><script>window.ran = 1</script><img src=x onerror="window.ran = 1"> {{ 7*7 }} \ud800'
SVG = "{http://www.w3.org/2000/svg}"


def right_if(truths):
    return ["right" if truth else "wrong" for truth in truths]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def costing(reply, tokens, dollars):
    return {
        "text": reply,
        "usage": {"prompt_tokens": 9, "completion_tokens": tokens, "cost": dollars},
    }


class Figures(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rows = stairs(112, DEPTHS)
        cls.score("weak", cls.rows, right_if(row["depth"] <= 2 for row in cls.rows))
        cls.score("<i>strong", cls.rows, right_if(row["depth"] <= 8 for row in cls.rows))
        cls.both = cls.report("weak", "<i>strong")

    def test_the_fit_falls_through_the_horizon_and_is_drawn_only_near_it(self):
        self.visit(self.report("weak"))
        curve = self.page.locator(".curve")
        x = {tick: centre(curve.get_by_text(tick, exact=True))[0] for tick in ("2", "5", "50")}
        fit = curve.locator("[id=fit] path").bounding_box()
        self.assertTrue(fit["x"] <= x["2"] + 3 and x["5"] - 30 < fit["x"] + fit["width"] < x["50"])

    def test_a_saved_picture_has_its_own_name_and_says_what_it_shows(self):
        self.visit(self.both)
        with self.page.expect_download() as download:
            self.page.click("figure a[download]")
        self.assertEqual(download.value.suggested_filename, "stairs-rows-solved-by-depth.svg")
        picture = ElementTree.fromstring(Path(download.value.path()).read_bytes())
        texts = {"".join(text.itertext()).strip() for text in picture.iter(f"{SVG}text")}
        expected = {"weak: horizon 2.8 (2 to 4)", "<i>strong: horizon 11 (8 to 16)", "depth"}
        self.assertLessEqual(expected | {"stairs: rows solved by depth"}, texts)

    def test_no_fit_is_drawn_without_a_horizon_and_no_curve_for_one_rung(self):
        self.score("perfect", self.rows, ["right"] * 112)
        self.visit(self.report("perfect"))
        self.assertIn("horizon above 64", self.page.locator(".curve").text_content())
        expect(self.page.locator("[id=fit]")).to_have_count(0)
        self.assertEqual(self.text("#count"), "none")
        self.score("one rung", stairs(4), right_if([True, False] * 2))
        self.visit(self.report("one rung"))
        expect(self.page.locator(".curve")).to_have_count(0)

    def test_a_runs_report_shows_the_reasoning_of_a_failure(self):
        server = endpoint(self, lambda request: Said("I am lost", reasoning="Where was I?"))
        flags = ("--model", "m", "--base-url", f"{server.url}/v1", "--out", self.here / "run")
        self.command("run", "world-ladder", "--depth", 1, "--count", 2, *flags)
        self.visit(self.here / "run/report.html")
        failure = self.opened()
        self.assertEqual(failure.locator(".reasoning").inner_text(), "Where was I?")
        failure.get_by_text("Show all").click()
        self.assertEqual(self.text(".prompt"), ladder("world-ladder", depth=1)[0]["prompt"])

    def test_the_grid_of_depth_and_context(self):
        rows = stairs(24, (1, 2, 4), (2000, 8000))
        rows = [row for row in rows if (row["depth"], row["context"]) != (4, 2000)]
        replies = right_if(row["depth"] == 1 or row["family"] == "odd" for row in rows)
        replies[-1] = TRUNCATED
        self.score("grid", rows, replies)
        self.visit(self.report("grid"))
        self.assertEqual(
            self.cells(".by-context"),
            [
                ["Depth →", "1", "2", "4"],
                ["2,000", "100% of 4", "50% of 4", "no rows"],
                ["8,000", "100% of 4", "50% of 4", "25% of 4 1 truncated"],
            ],
        )
        self.assertIn("1 of 20 replies were truncated", self.text("#run1 ul.warning"))
        self.assertEqual(self.text(".by-context .unmeasured").split()[0], "25%")

    def test_two_pairs_with_the_same_rates_are_told_apart(self):
        rows = stairs(300)
        self.score("base", rows, right_if(n < 210 for n in range(300)))
        self.score("steady", rows, right_if(n < 228 for n in range(300)))
        self.score("erratic", rows, right_if(n >= 72 for n in range(300)))
        self.visit(self.report("base", "steady"))
        self.assertEqual(
            self.text(".verdicts"), "steady beats base by more than chance (p = 0.000008)."
        )
        self.assertEqual(
            self.cells(".comparison")[1][1:], ["70.0%", "76.0%", "+6.0 +3.2 to +8.7 points"]
        )
        self.visit(self.report("base", "erratic"))
        self.assertIn("cannot be told apart (p = 0.18)", self.text(".verdicts"))
        expect(self.page.locator("#notes")).to_have_count(0)

    def test_the_leaderboard_the_comparison_and_the_command_give_one_verdict(self):
        """The lead is clear for two models, and not once it is corrected for four."""
        self.score("behind", stairs(20), right_if(n >= 7 for n in range(20)))
        for name in "abc":
            self.score(name, stairs(20), ["right"] * 20)
        for names, ranks, is_clear in [("a", "rank 2", True), ("abc", "rank 1 to 4", False)]:
            self.visit(self.report("behind", *names))
            verdicts = self.page.locator(".verdicts").all_text_contents()
            folders = [self.here / name for name in ("behind", *names)]
            compared = json.loads(self.command("compare", *folders, "--json"))
            pairs = compared["benchmarks"][0]["pairs"] if len(names) > 1 else []
            self.assertEqual(
                verdicts, compared.get("verdicts") or [each["verdict"] for each in pairs]
            )
            self.assertEqual("beats behind" in verdicts[0], is_clear)
            self.assertTrue(self.cells("#leaderboard")[-1][1].endswith(ranks))

    def test_horizons_on_different_rows_get_a_verdict_and_a_ratio(self):
        self.score("fewer", self.rows[:100], right_if(row["depth"] <= 8 for row in self.rows[:100]))
        self.visit(self.report("weak", "fewer"))
        self.assertIn("fewer beats weak by more than chance", self.text(".verdicts"))
        [_, horizons] = self.cells(".comparison")
        self.assertRegex(horizons[-1], r"^ratio 4.00 \d")

    def test_each_context_has_its_own_horizon_and_a_chart_joins_them(self):
        rows = ladder(
            "world-ladder", depth=(1, 2, 4), context=(2000, 4000), families="order", count=48
        )
        reach = {2000: 2, 4000: 1}
        self.score(
            "wide", rows, [gold(r) if r["depth"] <= reach[r["context"]] else "?" for r in rows]
        )
        self.visit(self.report("wide"))
        headlines = {row[0]: row[2] for row in self.cells("#headline")[1:]}
        self.assertRegex(headlines["world-ladder, context 2,000"], "^2.8 ")
        self.assertRegex(headlines["world-ladder, context 4,000"], "^1.4 ")
        self.assertIn("horizon by context length", self.page.locator(".context").text_content())
        self.assertIn("on the same 24 rows", self.text(".paired"))
        self.assertRegex(self.text("#definitions"), "(?s)Depth.The events.*Context.The tokens")

    def test_a_reply_or_a_name_with_markup_is_text(self):
        self.score("<b>\"'", stairs(2), [HOSTILE, "right"])
        self.visit(self.report("<b>\"'", "weak"))
        self.assertEqual(self.opened().locator(".reply").inner_text(), HOSTILE)
        self.assertIsNone(self.page.evaluate("window.ran"))
        self.assertEqual(self.cells("#leaderboard")[1][0], "<b>\"'")

    def test_a_phone_keeps_row_labels_in_view(self):
        self.page.set_viewport_size(PHONE)
        self.visit(self.both)
        self.opened()
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])
        table = self.page.locator("[aria-label='weak by depth and family']")
        label = table.locator("th[scope=row]").first
        expect(table).to_have_class("wide scrolls")
        before = label.bounding_box()["x"]
        self.assertGreater(
            table.evaluate("table => (table.scrollLeft = 999, table.scrollLeft)"), 50
        )
        self.assertEqual(label.bounding_box()["x"], before)


class Leaderboard(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        steps, flat = stairs(112, DEPTHS), stairs(40, depths=(3,))
        cls.names = []
        for model, reach, right in (("s", 2, 10), ("m", 16, 38), ("l", 16, 40)):
            cls.score(f"{model}-steps", steps, right_if(row["depth"] <= reach for row in steps))
            cls.score(f"{model}-flat", flat, ["right"] * right + [TRUNCATED] * (40 - right))
            cls.amend(f"{model}-steps", label=model)
            cls.amend(f"{model}-flat", solver=model)
            cls.names += [f"{model}-steps", f"{model}-flat"]
        cls.all = cls.report(*cls.names)

    def test_the_table_has_each_model_on_each_benchmark_with_its_ranks(self):
        self.visit(self.all)
        self.assertEqual(
            self.cells("#leaderboard"),
            [
                ["Model", "stairs horizon", "stairs (depth 3) solved"],
                ["m", "23 16 to 32 rank 1 to 2", "95.0% 83.5 to 98.6 rank 1 to 2 2 truncated"],
                ["l", "23 16 to 32 rank 1 to 2", "100.0% 91.2 to 100.0 rank 1 to 2"],
                ["s", "2.8 2 to 4 rank 3", "25.0% 14.2 to 40.2 rank 3 30 truncated"],
            ],
        )
        expect(self.page.locator(".best")).to_have_count(4)

    def test_details_are_folded_until_a_figure_leads_to_them_and_a_reload_keeps_them_open(self):
        self.visit(self.all)
        expect(self.page.locator(".cards:visible, .comparison:visible")).to_have_count(0)
        self.page.click("#leaderboard >> text=25.0%")
        cards = self.page.locator(".cards:visible")
        expect(cards).to_be_in_viewport()
        self.page.reload()
        expect(cards).to_contain_text("25.0%")
        self.page.click("text=30 failures")
        self.assertEqual(self.text("#count"), "showing 30 of 30")

    def test_cost_is_that_of_one_row_at_the_horizon_whichever_rungs_were_asked(self):
        """Every model writes 100 tokens a step, and its horizon is 2.8."""
        for number in range(7):
            rows, price = stairs(16 * (3 + number % 5), DEPTHS[: 3 + number % 5]), number / 1000
            replies = right_if(row["depth"] <= 2 for row in rows)
            depths = [row["depth"] for row in rows]
            priced = [costing(r, 100 * d, price * d) for r, d in zip(replies, depths, strict=True)]
            self.score(f"m{number}", rows, priced)
        self.visit(self.report(*(f"m{number}" for number in range(7))))
        tokens, dollars = (chart.text_content() for chart in self.page.locator(".cost").all())
        for number in range(7):
            self.assertIn(f"m{number}: 283 output tokens", tokens)
        self.assertRegex(dollars, r"(?s)m0: 0 dollars.*m6: 0.017 dollars")
        self.assertEqual(self.cells("#leaderboard")[2][2:4], ["283", "$0.00283"])


class Folders(ReportCase):
    def test_a_folder_that_is_not_results_or_is_newer(self):
        folder = self.folder()
        self.assertIn("score --out", self.command("report", folder, status=2))
        (folder / "results.jsonl").touch()
        (folder / "summary.json").write_text('{"format_version": 4}')
        self.assertIn("upgrade", self.command("report", folder, status=2))

    def test_folders_of_one_name_go_by_their_paths_and_a_repeat_counts_once(self):
        for name in ("x/run", "y/run"):
            self.score(name, stairs(2), ["right", "wrong"])
        page = self.report("x/run", "y/run", "x/../x/run").read_text()
        self.assertEqual(page.count('<details id="run'), 2)
        self.assertIn("y/run)</th>", page)

    def test_a_runs_own_warnings_are_shown(self):
        self.score("run", stairs(2), ["right", "wrong"])
        self.amend("run", warnings=["the server said <no>"])
        self.assertIn("<li>The server said &lt;no&gt;.", self.report("run").read_text())

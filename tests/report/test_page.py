import contextlib
import io
from pathlib import Path
from xml.etree import ElementTree

from support import gold, ladder, write_lines

from playwright.sync_api import expect

import logicbench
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


class Figures(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rows = stairs(112, DEPTHS, contexts=(2000, 8000))
        cls.score("weak", cls.rows, right_if(row["depth"] <= 2 for row in cls.rows))
        cls.score("<i>strong", cls.rows, right_if(row["depth"] <= 8 for row in cls.rows))
        cls.both = cls.report("weak", "<i>strong")

    def saved(self, selector):
        with self.page.expect_download() as download:
            self.page.click(selector)
        return ElementTree.fromstring(Path(download.value.path()).read_bytes())

    def test_the_curve_puts_dots_intervals_and_the_horizon_where_its_axes_say(self):
        self.visit(self.report("weak"))
        curve = self.page.locator(".curve:visible")

        def label(text):
            return centre(curve.get_by_text(text, exact=True))

        top, bottom = label("100%")[1], label("0%")[1]
        for at, depth in enumerate(DEPTHS):
            x, y = centre(curve.locator(".dot").nth(at))
            self.assertAlmostEqual(x, label(str(depth))[0], delta=2)
            self.assertAlmostEqual(y, top if depth <= 2 else bottom, delta=3)
        # Wilson's interval for 16 of 16 runs down to 80.6%.
        _, middle = centre(curve.locator(".interval").first)
        self.assertAlmostEqual((bottom - middle) / (bottom - top), 0.903, delta=0.01)
        between = (label("2")[0] + label("4")[0]) / 2
        for mark in (".horizon", ".span"):
            self.assertAlmostEqual(centre(curve.locator(mark))[0], between, delta=2)
        fit = [pair.split(",") for pair in curve.locator(".fit").get_attribute("points").split()]
        heights = [float(y) for _, y in fit]
        self.assertEqual(heights, sorted(heights))
        self.assertLess(heights[19], (heights[0] + heights[-1]) / 2)  # the step is a quarter along
        self.assertGreater(heights[21], (heights[0] + heights[-1]) / 2)

    def test_the_curve_can_be_saved_as_a_file_of_its_own(self):
        self.visit(self.both)
        picture = self.saved("figure a[download]")
        texts = ["|".join(text.itertext()) for text in picture.iter(f"{SVG}text")]
        self.assertIn("weak|horizon 2.8 (2 to 4)", texts)
        self.assertIn("<i>strong|horizon 11 (8 to 16)", texts)
        self.assertLessEqual({"rows solved", "depth (log scale)", "weak: 112 rows"}, set(texts))
        self.assertEqual(picture.find(f"{SVG}rect").get("fill"), "#fff")

    def test_no_fit_is_drawn_without_a_horizon_and_no_curve_for_one_rung(self):
        self.score("perfect", self.rows, ["right"] * 112)
        self.visit(self.report("perfect"))
        self.assertIn("horizon above 64", self.page.locator(".curve:visible").text_content())
        expect(self.page.locator(".fit, .horizon")).to_have_count(0)
        self.assertEqual(self.text("#count"), "none")
        self.score("one rung", stairs(4), right_if([True, False] * 2))
        self.visit(self.report("one rung"))
        expect(self.page.locator(".curve")).to_have_count(0)
        self.assertIn("Horizon\nnone\none rung", self.text(".cards"))

    def test_a_run_that_stopped_early_shows_where_and_why(self):
        rows = ladder("world-ladder", depth=(1, 2, 4, 8, 16), families="order", count=10)
        known = {row["prompt"]: gold(row) for row in rows if row["depth"] == 1}
        lost = Said("I am lost", reasoning="Where was I?")
        server = endpoint(self, lambda request: known.get(request.messages[0], lost))
        stored = write_lines(self.here / "ladder.jsonl", rows)
        flags = ("--model", "m", "--base-url", f"{server.url}/v1", "--out", self.here / "run")
        self.python("-m", "logicbench", "run", "--rows", stored, *flags)
        self.visit(self.here / "run/report.html")
        self.assertIn("No fair reply: 4 skipped", self.text("#run1 .warning"))
        self.assertIn("stopped at depth 4, as nothing was solved", self.text(".stops"))
        expect(self.page.locator(".curve:visible .dot.paper")).to_have_count(2)
        self.assertEqual(self.text("#count"), "showing 4 of 4")
        self.assertEqual(self.opened().locator(".reasoning").inner_text(), "Where was I?")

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
        self.assertIn("No fair reply: 1 truncated", self.text("#run1 ul.warning"))
        self.assertEqual(self.text(".by-context .unmeasured").split()[0], "25%")
        expect(self.page.locator(".curve:visible .dot.paper")).to_have_count(1)
        self.assertIn(
            "grid: 20 rows, 1 truncated", self.page.locator(".curve:visible").text_content()
        )
        tiles = self.saved("[download='depth-by-context.svg']").iter(f"{SVG}g")
        shares = [tile.find(f"{SVG}text").text for tile in tiles]
        self.assertEqual(shares, ["100%", "50%", "no rows", "100%", "50%", "25%"])

    def test_two_pairs_with_the_same_rates_are_told_apart(self):
        rows = stairs(300)
        self.score("base", rows, right_if(n < 210 for n in range(300)))
        self.score("steady", rows, right_if(n < 228 for n in range(300)))
        self.score("erratic", rows, right_if(n >= 72 for n in range(300)))
        self.visit(self.report("base", "steady"))
        self.assertIn("steady is higher by more than chance", self.text(".verdicts"))
        _, overall, even, _ = self.cells("[aria-label='Paired differences']")
        self.assertEqual(
            overall,
            ["all rows", "+6.0 +3.2 to +8.7", "p = 0.000008", "0", "18", "300"],
        )
        self.assertEqual([even[0], *even[2:]], ["even", "p = 0.0039", "0", "9", "150"])
        self.visit(self.report("base", "erratic"))
        self.assertIn(
            "70.0% and 76.0%; the difference could be chance (p = 0.18)", self.text(".verdicts")
        )
        expect(self.page.locator("#notes")).to_have_count(0)

    def test_the_ratio_of_horizons_overall_and_by_family(self):
        self.visit(self.both)
        self.assertIn("B's horizon ÷ A's: 4.00 (", self.text(".verdicts"))
        name, ratio, *horizons = self.cells(".horizons")[-1]
        self.assertEqual([name, ratio[:4], *horizons], ["odd", "4.00", "2.8 2 to 4", "11 8 to 16"])

    def test_climbs_on_different_rows_get_a_note_and_only_a_ratio(self):
        self.score("fewer", self.rows[:100], right_if(row["depth"] <= 8 for row in self.rows[:100]))
        self.visit(self.report("weak", "fewer"))
        self.assertIn("different rows", self.text("#notes"))
        self.assertRegex(self.text(".verdicts"), r"^B's horizon ÷ A's: 4.00 \(.*\).$")

    def test_unfair_replies_stand_beside_the_verdict(self):
        rows = stairs(40)
        self.score("roomy", rows, ["right"] * 40)
        self.score("cramped", rows, ["right"] * 20 + [TRUNCATED] * 20)
        self.visit(self.report("roomy", "cramped"))
        self.assertRegex(
            self.text(".verdicts"),
            "(?s)100.0% and 50.0%; roomy is higher.*"
            "On the 20 rows with a fair reply from both, the difference could be chance.*"
            "B had no fair reply in some samples: 20 truncated",
        )

    def test_contexts_are_compared_on_the_questions_that_both_have(self):
        rows = ladder(
            "world-ladder", depth=(1, 2), context=(2000, 4000), families="order", count=16
        )
        self.score("wide", rows, [gold(row) if row["context"] == 2000 else "" for row in rows])
        self.visit(self.report("wide"))
        self.assertIn("pool 2 contexts", self.text("#run1 ul.warning"))
        self.assertIn("Solved: context 2,000 is higher", self.text(".paired .verdicts"))
        _, difference, *test = self.cells(".paired")[1]
        self.assertEqual([difference[1:6], *test], ["100.0", "p = 0.0078", "8", "0", "8"])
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
        expect(self.page.locator("[aria-label=Leaderboard]")).to_have_class("wide")
        before = label.bounding_box()["x"]
        self.assertGreater(
            table.evaluate("table => (table.scrollLeft = 999, table.scrollLeft)"), 50
        )
        self.assertEqual(label.bounding_box()["x"], before)


class Leaderboard(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        climb, flat = stairs(112, DEPTHS), stairs(40, depths=(3,))
        cls.names = []
        for model, depth, right, tokens in (
            ("s", 2, 10, 10),
            ("m", 16, 38, 100),
            ("l", 16, 40, 1000),
        ):
            cls.score(f"{model}-climb", climb, right_if(row["depth"] <= depth for row in climb))
            cls.score(f"{model}-flat", flat, ["right"] * right + [TRUNCATED] * (40 - right))
            cls.amend(f"{model}-climb", label=model, output_tokens_per_solved_step=tokens)
            cls.amend(f"{model}-flat", solver=model)
            cls.names += [f"{model}-climb", f"{model}-flat"]
        for model in "sl":
            cls.amend(f"{model}-climb", cost_usd=2.032)
        cls.all = cls.report(*cls.names)

    def test_the_table_has_each_model_on_each_benchmark_and_marks_the_best(self):
        self.visit(self.all)
        self.assertEqual(
            self.cells("#leaderboard"),
            [
                ["Model", "toy-stairs horizon", "toy-stairs (depth 3) solved"],
                ["m", "23 * 16 to 32", "95.0% * 83.5 to 98.6 2 truncated"],
                ["l", "23 * 16 to 32", "100.0% * 91.2 to 100.0"],
                ["s", "2.8 2 to 4", "25.0% 14.2 to 40.2 30 truncated"],
            ],
        )
        expect(self.page.locator(".best")).to_have_count(4)

    def test_details_are_folded_until_a_figure_leads_to_them(self):
        self.visit(self.all)
        expect(self.page.locator(".cards:visible, .comparison:visible")).to_have_count(0)
        self.page.click("#leaderboard >> text=25.0%")
        cards = self.page.locator(".cards:visible")
        expect(cards).to_be_in_viewport()
        expect(cards).to_contain_text("25.0%")
        self.page.click("text=30 failures")
        self.assertEqual(self.text("#count"), "showing 30 of 30")

    def test_the_horizon_is_drawn_against_tokens_and_against_dollars(self):
        self.visit(self.all)
        tokens, dollars = self.page.locator(".cost").all()
        small = tokens.locator(".series", has_text="s: horizon").locator(".dot")
        across = tokens.get_by_text("10", exact=True).first
        self.assertAlmostEqual(centre(small)[0], centre(across)[0], delta=2)
        self.assertGreater(centre(small)[1], centre(tokens.locator(".dot").first)[1])
        # 16 rows at each of the depths are 2,032 steps.
        self.assertEqual(
            dollars.locator("title").all_text_contents(),
            [
                "l: horizon 23 (16 to 32), 1 dollars for 1,000 steps asked",
                "s: horizon 2.8 (2 to 4), 1 dollars for 1,000 steps asked",
            ],
        )

    def test_runs_that_chose_their_rungs_are_compared_by_their_horizons_alone(self):
        rows = ladder("world-ladder", depth=tuple(range(1, 9)), families="order", count=320)
        by_prompt = {row["prompt"]: row for row in rows}

        def run(limit, **settings):
            def model(messages):
                row = by_prompt[messages[0]["content"]]
                if row["depth"] == 8:
                    return {"error": {"message": "overloaded"}}
                return gold(row) if row["depth"] <= limit else ""

            out = self.here / f"to {limit}"
            logicbench.run(model, "world-ladder", families="order", out=out, **settings)
            return out.name

        with contextlib.redirect_stderr(io.StringIO()):
            names = run(1, depth=[1, 2, 4, 6], count=16), run(3, depth=[1, 8], precision=0.5)
        self.visit(self.report(*names))
        self.assertEqual([row[0] for row in self.cells("#leaderboard")], ["Model", "to 3", "to 1"])
        expect(self.page.locator("#notes, [aria-label='Paired differences']")).to_have_count(0)
        self.assertRegex(self.text(".verdicts"), r"B's horizon ÷ A's: \d")
        self.assertRegex(self.text(".verdicts"), r"B had no fair reply.*failed")
        self.assertIn("ended by", self.text("#run2 summary"))


class Folders(ReportCase):
    def test_a_folder_that_is_not_results_or_is_newer(self):
        folder = self.folder()
        self.assertIn("score --out", self.command("report", folder, status=2))
        (folder / "results.jsonl").touch()
        (folder / "summary.json").write_text('{"format_version": 3}')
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

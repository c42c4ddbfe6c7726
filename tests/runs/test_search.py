"""A search for the horizon, which is what a run on a ladder does by default."""

import json
import math
from collections import Counter

from support import gold, luck, read_lines

import logicbench
from runs.simulation import Simulation, hopeless, perfect, reasoner, too_long_above

NUMBER = {"families": "number"}  # the family with the shortest rows


def tokens_of(summary):
    used = summary["tokens"]["solver"]
    return used["input"] + used["output"]


class Precision(Simulation):
    def assert_holds(self, summary, truth):
        self.assertLess(summary["horizon_low"], truth)
        self.assertGreater(summary["horizon_high"], truth)

    def test_the_default_is_a_search_to_20_percent_within_5_million_tokens(self):
        summary = self.go(reasoner(8), **NUMBER).summary
        task = self.manifest()["task"]
        self.assertEqual((task["precision"], task["budget"]), (0.2, "5000000"))
        self.assertEqual(summary["ended_by"], "precision")
        self.assertLessEqual(summary["horizon_high"] / summary["horizon_low"], 1.2**2)
        self.assertLessEqual(summary["searches"][0]["rounds"], 8)
        self.assert_holds(summary, 8)

    def test_a_tighter_precision_goes_on_from_the_rows_that_are_paid_for(self):
        first = self.go(reasoner(6), precision="60%").summary
        paid = self.asked_ids()
        self.assertEqual(len(set(Counter(row["family"] for row in self.asked).values())), 1)
        self.assertEqual(self.go(reasoner(6)).summary, first)
        self.assertEqual(self.asked, [])
        tighter = self.go(reasoner(6), precision=0.35).summary
        self.assertFalse(set(paid) & set(self.asked_ids()))
        self.assertEqual(tighter["n"], len(paid) + len(self.asked))
        self.assertLessEqual(tighter["horizon_high"] / tighter["horizon_low"], 1.35**2)

    def test_a_stopped_run_and_a_concurrent_one_choose_the_same_rows(self):
        def stops(row):
            if len(self.asked) == 25:
                raise KeyboardInterrupt
            return reasoner(5)(row)

        whole = self.go(reasoner(5), out="whole", precision=0.5, concurrency=7, **NUMBER).summary
        with self.assertRaises(KeyboardInterrupt):
            self.go(stops, precision=0.5, **NUMBER)
        self.assertEqual(self.go(reasoner(5)).summary["signature"], whole["signature"])
        self.assertEqual(len(self.asked), whole["n"] - 24)

    def test_a_grid_in_the_folder_of_a_search_is_refused(self):
        first = self.go(reasoner(4), precision=0.5, **NUMBER).summary
        for grid in ({"depth": [1, 2]}, {"count": 5}):
            with self.refused("holds a search"):
                self.go(reasoner(4), **grid)
        self.assertEqual(self.go(reasoner(4)).summary, first)

    def test_a_search_in_the_folder_of_a_grid_counts_the_grids_replies(self):
        self.go(reasoner(5), depth=[3, 50], count=6, **NUMBER)
        paid = set(self.asked_ids())
        self.go(reasoner(5), precision=0.6)
        self.assertLess(paid, {line["id"] for line in self.results()})
        self.assertFalse(paid & set(self.asked_ids()))

    def test_each_kind_of_model_ends_by_itself_and_says_why(self):
        def coin(row):
            return perfect(row) if luck(row["id"]) < 0.5 else hopeless(row)

        def step(row):
            return perfect(row) if row["depth"] < 3 else hopeless(row)

        for reply, ended_by, words, max_rows in [
            (perfect, "top", "above 32", 60),
            (hopeless, "bottom", "below 1", 60),
            (step, "no progress", "2.4 (2 to 3)", 700),
            (coin, "no progress", "none (no clear fall)", 700),
        ]:
            with self.subTest(words):
                result = self.go(reply, out=self.folder(), depth=[1, 32], precision=0.2, **NUMBER)
                self.assertEqual(result.summary["ended_by"], ended_by)
                self.assertIn(words, str(result))
                self.assertLess(len(self.asked), max_rows)

    def test_a_horizon_just_outside_the_range_ends_it_promptly_with_a_bound(self):
        for seed in range(4):
            settings = {"depth": [1, 7], "precision": 0.5, **NUMBER}
            summary = self.go(reasoner(7.5, seed), out=self.folder(), **settings).summary
            self.assertLess(summary["n"], 200)
            self.assertGreater(summary["horizon_low"] or summary["horizon_above"], 3)

    def test_each_context_has_its_own_top_rung_and_its_own_horizon(self):
        def reply(row):
            return reasoner({1000: 100, 4000: 12, 5000: 3}[row["context"]])(row)

        summary = self.go(reply, context="1k,4k,5k", precision=0.5, **NUMBER).summary
        self.assertEqual(summary["horizon_withheld"], "several contexts or styles")
        small, middle, large = summary["by_context"].values()
        self.assertLess(small["horizon_above"], 12)
        for part, truth in [(middle, 12), (large, 3)]:
            self.assert_holds(part, truth)
            self.assertLessEqual(part["horizon_high"] / part["horizon_low"], 1.5**2)
        endings = [search["ended_by"] for search in summary["searches"]]
        self.assertEqual(endings, ["context", "precision", "precision"])


class Failures(Simulation):
    def test_failed_rows_are_asked_again_before_the_next_round(self):
        def flaky(row):
            return None if luck(len(self.asked)) < 0.2 else reasoner(8)(row)

        steady = self.go(reasoner(8), out="steady", precision=0.4, **NUMBER).summary
        summary = self.go(flaky, precision=0.4, **NUMBER).summary
        self.assertLess(summary["n_failed"], 0.03 * summary["n"])
        self.assertAlmostEqual(summary["horizon"] / steady["horizon"], 1, delta=0.15)

    def test_a_rerun_retries_the_failures_and_every_paid_reply_counts(self):
        def fails_some(row):
            return None if luck("lost", row["id"]) < 0.03 else reasoner(8)(row)

        failed = self.go(fails_some, precision=0.4, **NUMBER).summary["n_failed"]
        lost = {line["id"] for line in self.results() if line["status"] == "failed"}
        self.assertEqual(len(lost), failed)
        summary = self.go(reasoner(8)).summary
        self.assertEqual(set(self.asked_ids()[:failed]), lost)
        saved = read_lines(self.here / "out/solver-outputs.jsonl")
        self.assertEqual(summary["n"], sum("replies" in entry for entry in saved))

    def test_a_model_whose_wrong_replies_time_out_gets_no_figure_and_does_not_beat_itself(self):
        def rambles(row):
            reply = reasoner(8)(row)
            is_lost = not logicbench.score(row, reply).solved and luck("lost", row["id"]) < 0.6
            return None if is_lost else reply

        settings = {"precision": 0.3, "depth": [1, 128], **NUMBER}
        lossy, whole = self.go(rambles, **settings), self.go(reasoner(8), out="whole", **settings)
        self.assertEqual((lossy.summary["horizon"], lossy.summary["ended_by"]), (None, "no reply"))
        self.assertLess(lossy.summary["horizon_low"], 8)
        self.assertIn("cannot be told apart", logicbench.compare(lossy, whole)["verdicts"][0])

    def test_an_outage_at_high_rungs_gives_a_bound_until_the_next_run(self):
        settings = {"precision": 0.5, **NUMBER}
        result = self.go(lambda row: perfect(row) if row["depth"] < 8 else None, **settings)
        self.assertEqual(result.summary["ended_by"], "no reply")
        self.assertRegex(str(result), r"at least 6 \(\d+ rows have no reply\)")
        self.assertEqual(self.go(reasoner(20)).summary["ended_by"], "precision")

    def test_it_stays_below_prompts_that_are_too_long(self):
        result = self.go(too_long_above(3000, perfect))
        self.assertEqual(result.summary["ended_by"], "context")
        self.assertGreater(result.summary["horizon_low"], 5)
        self.assertLess(len(self.asked), 150)
        self.assertTrue(result.is_complete)

    def test_with_no_reply_at_all_there_is_no_result(self):
        result = self.go(too_long_above(10, perfect))
        self.assertIn("no result (no replies)", str(result))
        self.assertEqual((result.summary["horizon_below"], result.summary["solved"]), (None, None))
        self.assertFalse(result.is_complete)


class Budgets(Simulation):
    def test_it_ends_within_its_budget_and_a_larger_one_goes_on(self):
        for samples in (1, 3):
            out, rows = self.folder(), 0
            for budget in (100_000, 200_000):
                summary = self.go(reasoner(8), out=out, budget=budget, samples=samples).summary
                self.assertEqual((summary["ended_by"], summary["n_missing"]), ("budget", 0))
                self.assertLessEqual(tokens_of(summary), budget)
                self.assertGreater(tokens_of(summary), budget - 40_000)
                self.assertGreater(summary["n"], rows)
                self.assertIn("agree", self.command("rescore", out))
                rows = summary["n"]
            self.go(reasoner(8), out=out)
            self.assertEqual(self.asked, [])

    def test_searches_share_it_and_what_one_leaves_goes_to_the_other(self):
        def reply(row):
            return hopeless(row) if row["style"] == "plain" else reasoner(8)(row)

        summary = self.go(reply, style="plain,depot", budget="300k", **NUMBER).summary
        self.assertEqual([each["ended_by"] for each in summary["searches"]], ["budget", "bottom"])
        self.assertGreater(tokens_of(summary), 260_000)
        self.assertLessEqual(tokens_of(summary), 300_000)

    def test_one_that_covers_no_request_is_refused_before_any_is_sent(self):
        with self.refused("the budget is too small", "one request may take 33,"):
            self.go(perfect, budget="20k")
        self.assertEqual(self.asked, [])

    def test_a_mistake_says_what_is_accepted(self):
        for settings, words in [
            ({"budget": "lots"}, '"2m"'),
            ({"budget": "5usd"}, "needs a price"),
            ({"budget": "5usd", "price": "1"}, '"0.15,0.60"'),
            ({"precision": 20}, '"20%"'),
            ({"precision": 0.2, "count": 5}, "leave out count"),
            ({"precision": 0.2, "depth": 4}, "give its two ends"),
            ({"precision": 0.2, "config": "default"}, "needs a ladder"),
        ]:
            with self.subTest(settings), self.refused(words):
                self.go(perfect, **settings)


class DryRun(Simulation):
    def estimates(self, **settings):
        return self.go(perfect, dry_run=True, **settings).summary["estimates"]

    def test_it_foretells_a_search_and_leaves_out_what_is_saved(self):
        settings = {"precision": 0.3, "price": "1,2", **NUMBER}
        fresh = self.estimates(**settings)
        self.assertEqual([each["horizon"] for each in fresh], [4, 16, 64, 256])
        self.assertEqual((self.asked, list(self.here.iterdir())), ([], []))
        summary = self.go(reasoner(16), **settings).summary
        self.assertLess(abs(math.log2(summary["n"] / fresh[1]["requests"])), 1)
        self.assertAlmostEqual(summary["searches"][0]["rounds"], fresh[1]["rounds"], delta=2)
        sent = summary["tokens"]["solver"]["input"] / summary["n"]
        self.assertAlmostEqual(sent * fresh[1]["requests"] / fresh[1]["input"], 1, delta=0.3)
        [tighter] = self.estimates(precision=0.1)
        self.assertEqual(tighter["requests"], 1369 - summary["n"])

    def test_a_budget_limits_the_precision(self):
        shallow, *_, deep = self.estimates(**NUMBER)
        self.assertAlmostEqual(shallow["precision"], 0.2, places=2)
        self.assertGreater(deep["precision"], 0.3)
        self.assertLessEqual(deep["input"] + deep["output"], 5_000_000)

    def test_for_a_grid_it_counts_the_requests_that_are_left(self):
        self.go(perfect, depth=1, count=5)
        [estimate] = self.estimates(depth=[1, 2], samples=2)
        self.assertEqual(estimate["requests"], 15)


class Cost(Simulation):
    def test_thinking_is_counted_wherever_a_provider_reports_it(self):
        in_the_total = {"completion_tokens": 200, "total_tokens": 10_700}  # Gemini's compatible API
        details = {"completion_tokens_details": {"reasoning_tokens": 10_000}}
        for usage in (in_the_total, {"completion_tokens": 10_200, **details}):

            def reply(row, usage=usage):
                choice = {"message": {"content": gold(row)}}
                return {"choices": [choice], "usage": {"prompt_tokens": 500, **usage}}

            summary = self.go(reply, out=self.folder(), depth=2, count=1, price="2,10").summary
            expected = {"responses": 1, "input": 500, "output": 10_200, "reasoning": 10_000}
            self.assertEqual(summary["tokens"]["solver"], expected)
            self.assertEqual(summary["output_tokens_per_solved_step"], 5100)
            self.assertAlmostEqual(summary["cost_usd"], 0.103)

    def test_a_ladders_folder_does_not_store_its_rows(self):
        self.go(hopeless, depth=4, context="32k", count=3)
        stored = [path for path in (self.here / "out").iterdir() if path.suffix != ".html"]
        self.assertLess(sum(path.stat().st_size for path in stored), len(self.asked[0]["prompt"]))
        self.assertEqual(json.loads((self.here / "out/summary.json").read_text())["n"], 3)

"""Runs to a precision, or within a budget."""

import json
import random
from collections import Counter
from unittest import mock

from support import gold

import logicbench
from logicbench.configs.constraint_ladder.config import ConstraintLadderSource
from logicbench.configs.world_ladder.config import WorldLadderSource
from runs.test_functions import Notebook
from servers import Said, error


def erring(horizon):
    return lambda rung: 0.5 ** (rung / horizon)


class Searches(Notebook):
    def setUp(self):
        super().setUp()
        self.rows, self.asked = {}, []
        for ladder in (WorldLadderSource, ConstraintLadderSource):

            def noted(source, cell, index, make=ladder.row_in):
                row = make(source, cell, index)
                self.rows[row["prompt"]] = row
                return row

            self.enterContext(mock.patch.object(ladder, "row_in", noted))

    def model(self, chance):
        """Its luck on a row is fixed, and its reply takes 100 tokens and 20 for each step."""

        def reply(messages):
            row = self.rows[messages[-1]["content"]]
            rung = row.get("depth") or row["size"]
            text = gold(row) if random.Random(row["id"]).random() < chance(rung) else "Hmm."
            self.asked.append(row["id"])
            usage = {"prompt_tokens": len(row["prompt"]) // 3, "completion_tokens": 100 + 20 * rung}
            return {"choices": [{"message": {"content": text}}], "usage": usage}

        return reply

    def search(self, chance, config="world-ladder", **keywords):
        return logicbench.run(self.model(chance), config, **{"out": self.out} | keywords)

    def spent(self):
        tokens = self.summary()["tokens"]["solver"]
        return tokens["input"] + tokens["output"]


class Precision(Searches):
    def test_it_stops_at_the_precision_and_goes_on_from_there_to_a_tighter_one(self):
        widths = []
        for precision in ("50%", 0.3):
            result = self.search(erring(6), precision=precision)
            summary = result.summary
            self.assertEqual(summary["ended_by"], "precision")
            self.assertTrue(
                summary["horizon_low"] < 6 < summary["horizon_high"], summary["horizon"]
            )
            self.assertEqual(len(set(self.asked)), summary["n"])
            self.assertEqual(len({part["n"] for part in summary["by_family"].values()}), 1)
            widths.append(summary["horizon_high"] / summary["horizon_low"])
        self.assertTrue(widths[1] <= 1.3**2 < widths[0] <= 1.5**2, widths)
        self.assertEqual(len(self.asked), len(set(self.asked)))
        self.assertTrue(str(result).startswith("Horizon"))
        self.assertIn("agree", self.command("rescore", self.out))

    def test_a_killed_run_and_a_concurrent_one_choose_the_same_rows(self):
        whole = self.search(erring(5), precision=0.5, out="whole", concurrency=4).summary
        ids, model = set(self.asked), self.model(erring(5))
        self.asked.clear()

        def dying(messages):
            if len(self.asked) == 33:
                raise KeyboardInterrupt
            return model(messages)

        with self.assertRaises(KeyboardInterrupt):
            logicbench.run(dying, "world-ladder", precision=0.5, out=self.out)
        resumed = self.search(erring(5), precision=0.5).summary
        self.assertCountEqual(self.asked, ids)
        self.assertEqual(resumed | {"name": "whole"}, whole)

    def test_each_kind_of_model_ends_by_itself_and_says_why(self):
        for chance, ended_by, words in [
            (lambda rung: 1, "top", "above 40"),
            (lambda rung: 0, "bottom", "below 1"),
            (lambda rung: rung < 2, "no progress", "1.4 ("),
            (lambda rung: 0.5, "no progress", ""),
        ]:
            result = self.search(chance, precision=0.2, depth=[1, 40], out=None)
            self.assertEqual(result.summary["ended_by"], ended_by)
            self.assertIn(f"half are solved: {words}", str(result))
            self.assertLess(result.summary["n"], 600)

    def test_a_context_limit_ends_it_and_failed_requests_are_no_evidence(self):
        def solve(request):
            row = self.rows[request.messages[0]]
            if row["tokens"] > 2000:
                return error(400, "This model's maximum context length is 2000 tokens.")
            return Said(gold(row))

        self.solve = solve
        printed = self.run_with("world-ladder", "--precision", "20%")
        summary = self.summary()
        self.assertEqual((summary["ended_by"], summary["solved"]), ("context", 1))
        self.assertGreater(summary["counts"]["failed"], 0)
        self.assertIsNotNone(summary["horizon_above"])
        self.assertRegex(printed, r"After 10 rows and [\d,]+ tokens, the horizon is above 2")

    def test_an_outage_ends_it_until_the_next_run(self):
        self.solve = lambda request: error(503, "down")
        self.assertIn("5 failed", self.run_with("world-ladder", "--precision", 0.5, status=1))
        self.assertEqual(
            (self.summary()["ended_by"], self.summary()["solved"]), ("no progress", None)
        )

    def test_it_stays_where_every_family_fits_every_context(self):
        summary = self.search(lambda rung: 1, precision=0.2, context="2k,3k").summary
        self.assertEqual(summary["ended_by"], "context")
        self.assertEqual(len({part["n"] for part in summary["by_family"].values()}), 1)

    def test_two_runs_are_compared_by_their_horizons_alone(self):
        a, b = (
            self.search(erring(horizon), "constraint-ladder", precision=0.5, out=None)
            for horizon in (15, 45)
        )
        result = logicbench.compare(a, b)
        self.assertNotIn("solved", result)
        self.assertTrue(1 < result["horizon"]["ratio_low"] < 3 < result["horizon"]["ratio_high"])
        self.assertIn("B's horizon over A's: ", self.command("compare", a.folder, b.folder))


class Budget(Searches):
    def test_it_is_never_passed_and_a_larger_one_goes_on(self):
        for budget, tokens in [("30k", 30_000), (30_000, 30_000), ("0.1m", 100_000)]:
            summary = self.search(erring(6), budget=budget).summary
            self.assertEqual((summary["ended_by"], summary["n"]), ("budget", len(self.asked)))
            self.assertTrue(0.5 * tokens < self.spent() <= tokens, self.spent())
        self.assertEqual(len(self.asked), len(set(self.asked)))

    def test_dollars(self):
        summary = self.search(erring(6), budget="0.1usd", price="1,4").summary
        tokens = summary["tokens"]["solver"]
        self.assertAlmostEqual(summary["cost_usd"], (tokens["input"] + 4 * tokens["output"]) / 1e6)
        self.assertTrue(0.06 < summary["cost_usd"] <= 0.1)

    def test_our_own_estimate_counts_where_there_is_no_usage(self):
        logicbench.run(
            lambda chat: gold(self.rows[chat[0]["content"]]),
            "world-ladder",
            budget="40k",
            out=self.out,
        )
        tokens = self.summary()["tokens"]["solver"]
        self.assertEqual(tokens["estimated"], tokens["responses"])
        self.assertTrue(15_000 < self.spent() <= 40_000, self.spent())

    def test_a_row_that_failed_does_not_cost_a_spent_run_its_later_rows(self):
        model = self.model(erring(6))

        def flaky(messages):
            reply = model(messages)
            return None if len(self.asked) == 7 else reply

        first, again = (
            logicbench.run(flaky, "world-ladder", budget=budget, out=self.out).summary
            for budget in ("60k", "1k")
        )
        self.assertEqual((again["n"], again["horizon"]), (first["n"], first["horizon"]))
        self.assertEqual(len(self.asked), first["n"])

    def test_a_slip_says_what_is_accepted(self):
        for config, keywords, words in [
            ("world-ladder", {"precision": 0}, '0.2 or "20%"'),
            ("world-ladder", {"precision": 20}, '0.2 or "20%"'),
            ("world-ladder", {"precision": "nan"}, '0.2 or "20%"'),
            ("world-ladder", {"budget": "lots"}, '"2m", or of dollars'),
            ("world-ladder", {"budget": -5}, '"2m", or of dollars'),
            ("world-ladder", {"budget": "5usd"}, "needs a price"),
            ("world-ladder", {"budget": "$5", "price": "0.15"}, '"0.15,0.60"'),
            ("world-ladder", {"budget": 100}, "too small"),
            ("world-ladder", {"budget": "1m", "count": 9}, "leave out count"),
            ("world-ladder", {"budget": "1m", "depth": 9}, "its two ends"),
            ("default", {"precision": 0.2}, "accepted: world-ladder, constraint-ladder"),
            ("world-ladder", {"count": 10**12}, "from 1 to 1,000,000"),
        ]:
            with self.refused(words):
                self.search(erring(6), config, **keywords)
        self.assertEqual(self.asked, [])


class DryRun(Searches):
    def figures(self, *flags):
        printed = self.run_with("world-ladder", "--depth", "1,40", "--dry-run", *flags)
        lines = [line.replace(",", "").split() for line in printed.splitlines()]
        return {int(line[0]): int(line[1]) for line in lines if line and line[0].isdecimal()}

    def test_it_says_what_a_precision_takes_and_leaves_out_what_is_saved(self):
        fresh = self.figures("--precision", "40%")
        self.assertEqual((list(fresh), self.out.exists()), ([4, 16], False))
        model = self.model(erring(4))
        self.solve = lambda request: Said(
            model(request.body["messages"])["choices"][0]["message"]["content"]
        )
        self.run_with("world-ladder", "--depth", "1,40", "--precision", "40%")
        self.assertTrue(0.5 < len(self.asked) / fresh[4] < 2, (len(self.asked), fresh))
        self.assertEqual(list(self.figures("--precision", "40%").values()), [0])

    def test_a_plain_one_does_too(self):
        self.solve = lambda request: "Hmm."
        self.run_with("world-ladder", "--depth", "1", "--count", 5)
        self.assertEqual(self.figures("--count", 20), {1: 5, 40: 10})
        self.assertEqual(self.figures("--count", 20, "--model", "other"), {1: 10, 40: 10})


class Cost(Searches):
    def test_thinking_is_counted_wherever_a_provider_reports_it(self):
        for usage in [
            {"completion_tokens": 200, "total_tokens": 10_700},  # Gemini's compatible API
            {
                "completion_tokens": 10_200,
                "completion_tokens_details": {"reasoning_tokens": 10_000},
            },
        ]:

            def model(messages, usage=usage):
                choice = {"message": {"content": gold(self.rows[messages[0]["content"]])}}
                return {"choices": [choice], "usage": {"prompt_tokens": 500, **usage}}

            summary = logicbench.run(model, "world-ladder", depth=2, count=1).summary
            expected = {"responses": 1, "input": 500, "output": 10_200, "reasoning": 10_000}
            self.assertEqual(summary["tokens"]["solver"], expected)
            self.assertEqual(summary["output_tokens_per_solved_step"], 5100)

    def test_all_that_shapes_a_request_is_signed_and_compared(self):
        self.solve = lambda request: "Hmm."
        for effort in ("low", "high"):
            self.out = self.here / effort
            self.go(
                "--reasoning-effort",
                effort,
                name="world-ladder",
                depth=1,
                count=1,
                extra_body={"top_k": len(effort)},
            )
            self.assertEqual(self.solver.requests[-1].body["reasoning_effort"], effort)
        differences = json.loads(self.command("compare", "low", "high", "--json"))[
            "different_settings"
        ]
        self.assertEqual(Counter(differences.keys()), Counter(["reasoning_effort", "extra_body"]))
        self.assertIn(
            "reasoning_effort is low for A, and high for B", self.command("compare", "low", "high")
        )

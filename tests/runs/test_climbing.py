"""Runs on the ladders."""

import json
import re
import threading
from collections import Counter

from support import gold, ladder, write_lines

import logicbench
from logicbench.constraints.encoding import spec_to_asp
from runs.base import Runs
from servers import Said, error

DEPTHS = (1, 2, 4, 8, 16)
TWO_FAMILIES = ("location", "number")
SMALL = ("world-ladder", "--families", "location,number", "--depth", "1,2,4,8,16", "--count", 20)


def small_rows():
    return ladder("world-ladder", depth=DEPTHS, families=TWO_FAMILIES)


class Ladders(Runs):
    def model(self, rows, reply):
        """`reply` takes the row that a request is about."""
        self.rows = {row["prompt"]: row for row in rows}
        self.solve = lambda request: reply(self.rows[request.messages[0]])

    def fails_from(self, depth, rows=None):
        self.model(rows or small_rows(), lambda row: gold(row) if row["depth"] < depth else "Hmm.")

    def asked(self):
        return [self.rows[request.messages[0]] for request in self.solver.requests]

    def highest_asked(self):
        return {row["family"]: row["depth"] for row in self.asked()}  # a climb only goes up


class OneCommand(Ladders):
    def test_it_finds_the_horizon_cheaply_and_after_a_kill_asks_for_nothing_twice(self):
        rows, answered, stuck = ladder("world-ladder"), [], threading.Event()

        def reply(row):
            if len(answered) == 50 and not stuck.is_set():
                stuck.set()
                return self.solver.hang()
            answered.append(row["id"])
            return gold(row) if row["depth"] < 20 else '{"answer": "7", "proof": []}'

        self.model(rows, reply)
        words = ["world-ladder", "--model", "m", "--base-url", f"{self.solver.url}/v1"]
        process = self.spawn(
            "-m", "logicbench", "run", *words, "--out", self.out, "--concurrency", 1
        )
        self.wait_for(stuck.is_set)
        process.kill()
        process.wait()
        printed = self.run_with(*words)

        self.assertCountEqual(answered, [row["id"] for row in rows if row["depth"] <= 64])
        sent, whole = (sum(row["tokens"] for row in some) for some in (self.asked(), rows))
        self.assertLess(sent, whole / 4)
        summary = self.summary()
        self.assertTrue(16 < summary["horizon"] < 32, summary["horizon"])
        self.assertEqual((summary["counts"]["skipped"], summary["solved"]), (80, 100 / 220))
        self.assertEqual(summary["by_depth"]["64"]["output_tokens"], 60)
        self.assertIn("number, depth 16: 4 of 4 solved", printed)
        self.assertIn("Stopped after depth 64, as nothing was solved", printed)
        self.assertRegex(printed, r"solved\nHorizon.*: \d+(.*\n)+.*output tokens\n")
        self.assertIn("<svg", (self.out / "report.html").read_text())


class Stopping(Ladders):
    def test_each_family_stops_on_its_own_and_one_bad_rung_stops_nothing(self):
        solved = {"location": (1, 4, 16), "number": (1, 16)}
        self.model(
            small_rows(), lambda row: gold(row) if row["depth"] in solved[row["family"]] else "Hmm."
        )
        self.run_with(*SMALL)
        self.assertEqual(self.highest_asked(), {"location": 16, "number": 4})
        self.assertEqual(list(self.summary()["stops"]), ["number"])
        self.assertEqual(self.summary()["by_depth"]["16"]["solved"], 0.5)

        self.assertNotIn("Stopped", self.run_with(*SMALL, "--all-rungs"))
        self.assertEqual(self.summary()["by_depth"]["16"]["solved"], 1)
        self.run_with(*SMALL)
        self.assertEqual((len(self.asked()), self.summary()["counts"]["skipped"]), (20, 0))

    def test_close_rungs_must_be_empty_over_a_doubling(self):
        rows = ladder("world-ladder", depth=(4, 5, 6, 7, 8, 12, 16, 20), families="number", count=8)
        self.model(rows, lambda row: gold(row) if row["depth"] in (4, 7) else "Hmm.")
        self.run_with("--rows", write_lines(self.here / "rows.jsonl", rows))
        stop = {"rung": 16, "reason": "nothing was solved at 3 rungs in a row"}
        self.assertEqual(self.summary()["stops"], {"number": stop})

    def test_a_rung_that_is_too_long_ends_the_climb_until_the_server_has_room(self):
        too_long = error(400, "This model's maximum context length is 2048 tokens.")
        self.model(small_rows(), lambda row: gold(row) if row["depth"] < 4 else too_long)
        printed = self.run_with(*SMALL)
        self.assertEqual(self.highest_asked(), {"location": 4, "number": 4})
        self.assertEqual(Counter(self.results("status")), {"correct": 8, "failed": 4, "skipped": 8})
        self.assertRegex(printed, "Warning: .* may have set the horizon.*2048 tokens")
        self.fails_from(100)
        self.run_with(*SMALL)
        self.assertEqual(self.summary()["solved"], 1)

        self.start_afresh()
        self.solve = lambda request: too_long
        self.assertIn("4 failed", self.run_with(*SMALL, status=1))

    def test_an_outage_is_not_taken_for_the_models_horizon(self):
        self.model(small_rows(), lambda row: gold(row) if row["depth"] < 2 else error(503, "down"))
        printed = self.run_with(*SMALL, status=1)
        self.assertIn("as requests failed", printed)
        self.assertIn("8 of the requests failed", self.summary()["warnings"][0])
        self.fails_from(100)
        self.run_with(*SMALL)
        self.assertEqual((self.summary()["solved"], self.summary()["warnings"]), (1, []))

    def test_a_cut_off_reply_is_not_solved_though_it_looks_whole(self):
        self.model(small_rows(), lambda row: Said(gold(row), truncated=True))
        self.assertIn("the token limit truncated 8 of the replies", self.run_with(*SMALL))
        self.assertEqual(Counter(self.results("status")), {"truncated": 8, "skipped": 12})


class Growing(Ladders):
    def test_more_rungs_families_and_rows_ask_only_for_the_new_ones(self):
        self.fails_from(100)
        self.run_with("world-ladder", "--families", "number", "--depth", "2,8", "--count", 2)
        self.run_with(*SMALL)
        self.go(name="world-ladder", families=TWO_FAMILIES, depth=DEPTHS)
        self.assertCountEqual(self.asked(), small_rows())
        self.assertEqual(self.results("id"), [row["id"] for row in small_rows()])
        self.assertIn("split was 'test'", self.run_with(*SMALL, "--split", "train", status=2))

    def test_a_file_of_ladder_rows_is_climbed_too_in_any_order_and_by_context(self):
        rows = ladder("world-ladder", depth=(1, 2, 4), families="number", context=(3000, 4000))
        self.model(rows, lambda row: gold(row) if row["context"] == 3000 else "Hmm.")
        self.run_with("--rows", write_lines(self.here / "rows.jsonl", rows[::-1]), "--samples", 2)
        self.assertEqual(list(self.summary()["stops"]), ["number, context 4000"])
        self.assertEqual(
            Counter(self.results("status")), {"correct": 24, "unreadable": 16, "skipped": 8}
        )

    def test_a_dry_run_gives_the_tokens_by_rung(self):
        printed = self.run_with(*SMALL, "--dry-run", "--samples", 3).replace(",", "")
        for depth in DEPTHS:
            tokens = sum(row["tokens"] for row in small_rows()[:20] if row["depth"] == depth)
            self.assertRegex(printed, re.compile(rf"^{depth} +12 +{3 * tokens} ", re.M))
        self.assertEqual((self.solver.requests, self.out.exists()), ([], False))


class Constraints(Ladders):
    def test_both_tasks_climb_by_size(self):
        for task in ("solve", "explain"):
            self.start_afresh()
            rows = ladder("constraint-ladder", task=task, size=(10, 20, 40, 50), count=12)
            self.model(rows, lambda row: gold(row) if row["size"] == 10 else "Hmm.")
            self.run_with(
                "constraint-ladder", "--task", task, "--size", "10,20,40,50", "--count", 12
            )
            self.assertEqual(
                Counter(self.results("status")), {"correct": 3, "unreadable": 6, "skipped": 3}
            )
        refusal = self.run_with("constraint-ladder", "--task", "explain", "--mode", "asp", status=2)
        self.assertIn("accepted: direct", refusal)

    def test_solve_in_the_asp_mode(self):
        rows = ladder("constraint-ladder", size=10, count=4)

        def program(request):
            row = next(row for row in rows if request.messages[0].startswith(row["nl_description"]))
            self.assertNotIn("JSON", request.messages[0])
            fenced = f"```\n{spec_to_asp(logicbench.to_spec(row))}\n```"
            return Said(fenced, truncated=row is rows[3])

        self.solve = program
        self.run_with("constraint-ladder", "--size", 10, "--count", 4, "--mode", "asp")
        self.assertEqual(self.results("status"), [*["correct"] * 3, "truncated"])
        self.assertEqual(self.summary()["programs"], {"solved": 3})
        sent = [request.messages[0] for request in self.solver.requests]
        self.assertIn('like "L1", and their possible values are "lit", "dark".', "".join(sent))

    def test_a_program_need_fill_only_the_empty_cells(self):
        [row] = ladder("constraint-ladder", size=10, count=1, domains="latin_square")
        witness = json.loads(row["reference_witness"]).items()
        facts = [f"assign({cell}, {n})." for cell, n in witness if cell in row["prompt"].split()]
        self.assertLess(len(facts), len(witness))
        self.solve = lambda request: "\n".join(["```", *facts, "```"])
        self.go(name="constraint-ladder", size=10, count=1, domains="latin_square", mode="asp")
        self.assertEqual(self.summary()["solved"], 1)

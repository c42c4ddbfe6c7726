"""A ladder with a depth, a size or a count: the run asks for exactly those rows."""

import json
from collections import Counter

from support import gold, ladder, write_lines

import logicbench
from logicbench.constraints.encoding import spec_to_asp
from runs.simulation import Simulation, hopeless, perfect, too_long_above

GRID = {"depth": (1, 2, 4, 8, 16), "families": "location,number", "count": 20}


class Grids(Simulation):
    def test_every_row_is_asked_however_badly_the_model_does(self):
        for settings in (GRID, {"count": 55, "families": "number", "depth": 3}):
            summary = self.go(hopeless, out=self.folder(), **settings).summary
            rows = ladder("world-ladder", **settings)
            self.assertEqual(self.asked_ids(), [row["id"] for row in rows])
            self.assertEqual(summary["counts"]["wrong"], settings["count"])
            self.assertNotIn("ended_by", summary)

    def test_a_right_answer_with_a_wrong_proof_is_not_counted_as_solved(self):
        summary = self.go(hopeless, **GRID).summary
        self.assertEqual((summary["accuracy"], summary["counts"]["solved"]), (1, 0))
        self.assertEqual((summary["horizon_below"], summary["horizon_answer_above"]), (1, 16))

    def test_an_outage_gives_a_bound_and_the_next_run_asks_only_for_its_rows(self):
        result = self.go(lambda row: perfect(row) if row["depth"] < 8 else None, **GRID)
        self.assertIsNone(result.summary["horizon"])
        self.assertIn("at least 4 (8 rows have no reply)", str(result))
        self.assertFalse(result.is_complete)
        self.assertEqual(self.go(perfect).summary["horizon_above"], 16)
        self.assertEqual(Counter(row["depth"] for row in self.asked), {8: 4, 16: 4})

    def test_prompts_that_are_too_long_are_unknown_and_the_result_says_why(self):
        result = self.go(too_long_above(1200, perfect), **GRID)
        self.assertTrue(result.is_complete)
        self.assertEqual(result.summary["horizon_withheld"], "rows with no reply")
        self.assertIn("too long for the model's context", str(result))

    def test_a_truncated_reply_is_not_solved_though_it_looks_whole(self):
        summary = self.go(
            lambda row: {"text": gold(row), "finish_reason": "length"}, **GRID
        ).summary
        self.assertEqual((summary["solved"], summary["n_truncated"]), (0, 20))

    def test_a_file_of_ladder_rows_gives_the_same_figures_in_any_order(self):
        def reply(row):
            return perfect(row) if row["depth"] < 4 else hopeless(row)

        first = self.go(reply, **GRID).summary
        file = write_lines(self.here / "rows.jsonl", reversed(self.asked))
        again = self.go(reply, None, out="own", rows=file).summary
        for key in ("signature", "horizon", "horizon_low", "by_depth"):
            self.assertEqual(again[key], first[key])


class Programs(Simulation):
    def test_solve_in_the_asp_mode(self):
        def program(row):
            fenced = f"```\n{spec_to_asp(logicbench.to_spec(row))}\n```"
            return {"text": fenced, "finish_reason": "length" if row["index"] else "stop"}

        summary = self.go(program, "constraint-ladder", size=10, count=4, mode="asp").summary
        self.assertEqual(
            [line["status"] for line in self.results()], [*["solved"] * 3, "truncated"]
        )
        self.assertEqual(summary["programs"], {"solved": 3})
        sent = "".join(self.rows)
        self.assertIn('like "L1", and their possible values are "lit", "dark".', sent)
        self.assertNotIn("JSON", sent)
        with self.refused("accepted: direct"):
            self.go(program, "constraint-ladder-explain", out="explain", mode="asp")

    def test_a_program_need_fill_only_the_empty_cells(self):
        def program(row):
            witness = json.loads(row["reference_witness"]).items()
            facts = [
                f"assign({cell}, {n})." for cell, n in witness if cell in row["prompt"].split()
            ]
            self.assertLess(len(facts), len(witness))
            return "\n".join(["```", *facts, "```"])

        settings = {"size": 10, "count": 1, "domains": "latin_square", "mode": "asp"}
        self.assertEqual(self.go(program, "constraint-ladder", **settings).summary["solved"], 1)

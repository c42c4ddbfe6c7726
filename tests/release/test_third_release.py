"""What the third release, which brought searches, styles and functions, stored still means the same."""

from support import gold, read_lines, rows_by_prompt

import logicbench
from release.base import Stored, summary_in


def stand_in(row):
    """The model of the stored searches and of `style-run`."""
    luck = int(row["id"][-4:], 16) / 16**4
    return gold(row) if luck < 0.5 ** (row["depth"] / 2.5) else "I cannot tell."


class Rows(Stored):
    release = "v3"

    def test_every_released_seed_gives_the_same_rows_and_prompts(self):
        self.assert_same_rows()


class Results(Stored):
    release = "v3"
    FINISHED = ("finished-search", "grid-with-skipped-rows", "style-run", "function-run")

    def test_results_open_with_their_figures(self):
        for name in (*self.FINISHED, "events-only-run"):
            self.assert_opens(name)

    def test_runs_pass_rescore(self):
        for name in (*self.FINISHED, "search-with-failures"):
            self.assertIn("agree", self.command("rescore", self.here / name))

    def test_two_files_give_the_figures_of_their_whole_folder(self):
        for name, whole in [
            ("two-file-search", "finished-search"),
            ("two-file-grid", "grid-with-skipped-rows"),
        ]:
            self.assert_same_headlines(self.opened(self.here / name), whole)
            self.command("rescore", self.here / name, "--out", self.here / f"{name}-again")
            self.assert_same_headlines(summary_in(self.here / f"{name}-again"), whole)
            self.assertIn("agree", self.command("rescore", self.here / f"{name}-again"))

    def test_the_failed_rows_that_a_search_left_out_are_now_bounded_both_ways(self):
        released = summary_in(self.stored / "search-with-failures")
        opened = self.opened(self.here / "search-with-failures")
        self.assertEqual((opened["horizon"], opened["n_failed"]), (None, 10))
        self.assertGreater(opened["horizon_high"], released["horizon"])


class Runs(Stored):
    release = "v3"

    def setUp(self):
        super().setUp()
        self.rows = self.enterContext(rows_by_prompt())
        self.server = self.serve(lambda request: stand_in(self.rows[request.messages[-1]]))

    def asked(self):
        return {self.rows[request.messages[-1]]["id"] for request in self.server.requests}

    def test_a_finished_run_asks_for_nothing(self):
        for task, name in [("search", "finished-search"), ("style", "style-run")]:
            self.command("run", self.here / f"{task}-task.json", "--out", self.here / name)
            self.assertEqual(self.server.requests, [])
            self.assert_same_headlines(summary_in(self.here / name), name)

    def test_a_search_goes_on_and_counts_every_reply_that_was_paid_for(self):
        for name in ("half-finished-search", "search-with-failures"):
            saved = read_lines(self.here / name / "solver-outputs.jsonl")
            paid = {entry["id"] for entry in saved if "response" in entry}
            self.server.requests.clear()
            self.command("run", "--out", self.here / name)
            scored = {line["id"] for line in read_lines(self.here / name / "results.jsonl")}
            self.assertEqual((scored, paid & self.asked()), (paid | self.asked(), set()))
            self.assertEqual(summary_in(self.here / name)["n_failed"], 0)

    def test_a_functions_run_resumes(self):
        result = logicbench.run(self.fail, out=self.here / "function-run", resume=True)
        self.assert_same_headlines(result.summary, "function-run")
        self.assertEqual(
            (result.summary["label"], result.summary["n_truncated"]), ("a function", 1)
        )

"""What the first release made and stored still means the same."""

from support import gold

import logicbench
from logicbench.core.records import read_records
from release.base import Stored, summary_in
from servers import Said

WORLD_FLAGS = "--seed 3 --count 5 --entity-count 16 --simulation-steps 100".split()
PROBLEM_FLAGS = "--name generated-constraints --seed 3 --count 6 --size 10".split()
PROBLEM_FLAGS += ["--infeasible-fraction", "0.5"]
WORLDS = list(logicbench.generate_worlds(seed=3, count=5, entity_count=16, simulation_steps=100))


class Rows(Stored):
    release = "v1"

    def test_every_released_seed_gives_the_same_rows_and_prompts(self):
        self.assert_same_rows()


class Results(Stored):
    release = "v1"

    def test_results_open_with_their_figures(self):
        for name in ("world-results", "problem-results", "finished-run", "asp-run"):
            self.assert_opens(name, but=["fabrication_rate"] if name == "problem-results" else ())

    def test_a_missing_reply_no_longer_flatters_the_fabrication_rate(self):
        released = summary_in(self.stored / "problem-results")["fabrication_rate"]
        opened = self.opened(self.here / "problem-results")
        self.assertGreaterEqual(opened["fabrication_rate"], released)
        self.assertLessEqual(opened["fabrication_rate_low"], released)

    def test_replies_score_as_they_did_even_into_their_old_folder(self):
        for name, flags in [("world", WORLD_FLAGS), ("problem", PROBLEM_FLAGS)]:
            folder, before = self.here / f"{name}-results", self.stored / f"{name}-results"
            self.command("score", self.here / f"{name}-replies.jsonl", *flags, "--out", folder)
            self.assertEqual(summary_in(folder)["accuracy"], summary_in(before)["accuracy"])
            paired = logicbench.compare(before, folder)["accuracy"]
            self.assertEqual((paired["only_a"], paired["only_b"]), (0, 0))

    def test_runs_pass_rescore(self):
        for name in ("finished-run", "asp-run"):
            self.assertIn("agree", self.command("rescore", self.here / name))


class Runs(Stored):
    release = "v1"

    def setUp(self):
        super().setUp()
        golds = {row["prompt"]: gold(row) for row in WORLDS}
        self.server = self.serve(lambda request: Said(golds[request.messages[0]], input_tokens=10))

    def test_a_finished_run_asks_for_nothing(self):
        for task, name in [("task.json", "finished-run"), ("asp-task.json", "asp-run")]:
            self.command("run", self.here / task, "--out", self.here / name)
            self.assertEqual(self.server.requests, [])
            self.assert_same_headlines(summary_in(self.here / name), name)

    def test_a_half_finished_run_asks_only_for_the_rest(self):
        self.command("run", self.here / "task.json", "--out", self.here / "half-finished-run")
        asked = [request.messages[0] for request in self.server.requests]
        self.assertCountEqual(asked, [row["prompt"] for row in WORLDS[2:]])
        self.assert_same_headlines(summary_in(self.here / "half-finished-run"), "finished-run")

    def test_a_task_file_starts_a_new_run_with_its_settings(self):
        self.command("run", self.here / "task.json", "--split", "train", "--out", self.here / "new")
        sent = [(r.body["temperature"], r.body["max_tokens"]) for r in self.server.requests]
        self.assertEqual(sent, [(0, 500)] * 5)
        self.assertEqual(summary_in(self.here / "new")["proof_accuracy"], 1)


class Shards(Stored):
    release = "v1"

    def test_they_hold_todays_rows_and_a_missing_one_is_made(self):
        folder = self.here / "shards"
        self.assertEqual([row for _, row in read_records(folder)], WORLDS)
        (folder / "train-00001-of-00003.parquet").unlink()
        flags = [*WORLD_FLAGS, "--format", "parquet", "--shard-size", 2, "--out", folder]
        self.assertIn("1 were made now", self.command("generate", *flags))
        self.assertEqual([row for _, row in read_records(folder)], WORLDS)

"""What the second release, which brought the ladders, made and stored still means the same."""

import json

from support import gold, ladder

import logicbench
from logicbench.core.records import read_records
from release.base import Stored, summary_in
from servers import Said

WORLD_FLAGS = "--seed 3 --count 10 --depth 1,2,4,8,16 --families location,number".split()
SOLVE_FLAGS = "--name constraint-ladder --seed 3 --count 6 --size 10,12".split()
WORLDS = ladder("world-ladder", seed=3, count=10, depth="1,2,4,8,16", families="location,number")


def stand_in(request):
    """The model of the stored runs. It is cut off once, and later leaves out a step."""
    [row] = [row for row in WORLDS if row["prompt"] == request.messages[-1]]
    if (row["family"], row["depth"]) == ("number", 2):
        return Said("I count", truncated=True, input_tokens=400)
    if row["depth"] <= {"location": 8, "number": 1}[row["family"]]:
        return Said(gold(row), input_tokens=400)
    return Said(json.dumps({"answer": row["answer"], "proof": row["proof"][1:]}), input_tokens=400)


class Rows(Stored):
    release = "v2"

    def test_every_released_seed_gives_the_same_rows_and_prompts(self):
        self.assert_same_rows()


class Results(Stored):
    release = "v2"

    def test_results_open_with_their_figures_and_so_do_skipped_rows(self):
        for name in ("finished-run", "explain-run", "row-file-run"):
            self.assert_opens(name)
        self.assertEqual(self.opened(self.here / "finished-run")["n_missing"], 0)

    def test_a_missing_reply_now_widens_the_horizons_interval(self):
        for name in ("world-results", "solve-results"):
            self.assert_opens(name, but=["horizon", "horizon_low", "horizon_high"])
            self.assertEqual(self.opened(self.here / name)["n_missing"], 1)

    def test_replies_score_as_they_did_and_old_folders_pair_with_new_ones(self):
        for name, flags in [("world", WORLD_FLAGS), ("solve", SOLVE_FLAGS)]:
            old, new = self.here / f"{name}-results", self.here / name
            self.command("score", self.here / f"{name}-replies.jsonl", *flags, "--out", new)
            self.assertEqual(summary_in(new)["solved"], summary_in(old)["solved"])
            paired = logicbench.compare(old, new)["accuracy" if name == "world" else "solved"]
            self.assertEqual((paired["only_a"], paired["only_b"]), (0, 0))

    def test_runs_pass_rescore(self):
        for name in ("explain-run", "row-file-run"):
            self.assertIn("agree", self.command("rescore", self.here / name))

    def test_rescore_blames_the_grader_for_a_proof_that_is_now_enough(self):
        printed = self.command("rescore", self.here / "finished-run", status=1)
        self.assertIn("The grader has changed", printed)
        self.assertNotRegex(printed, "edited|no saved response")


class Runs(Stored):
    release = "v2"

    def setUp(self):
        super().setUp()
        self.server = self.serve(stand_in)

    def test_a_finished_run_asks_for_nothing(self):
        for name, what in [
            ("explain-run", [self.here / "explain-task.json"]),
            ("row-file-run", ["--rows", self.here / "rows.jsonl"]),
        ]:
            self.command("run", *what, "--out", self.here / name)
            self.assertEqual(self.server.requests, [])
            self.assert_same_headlines(summary_in(self.here / name), name)

    def test_a_grid_asks_only_for_the_rows_that_it_skipped_or_did_not_reach(self):
        for name, paid in [("finished-run", 8), ("half-finished-run", 2), ("new", 0)]:
            self.server.requests.clear()
            self.command("run", self.here / "world-task.json", "--out", self.here / name)
            self.assertEqual(len(self.server.requests), 10 - paid)
            self.assertEqual({each.messages[0] for each in self.server.requests}, {"Be brief."})
            self.assertEqual(summary_in(self.here / name)["counts"]["truncated"], 1)


class Training(Stored):
    release = "v2"

    def test_shards_hold_todays_rows_and_a_missing_one_is_made(self):
        folder = self.here / "shards"
        (folder / "test-00001-of-00003.parquet").unlink()
        flags = [*WORLD_FLAGS, "--format", "parquet", "--shard-size", 4, "--out", folder]
        self.assertIn("1 were made now", self.command("generate", *flags))
        self.assertEqual([row for _, row in read_records(folder)], WORLDS)

    def test_a_curriculum_goes_on_with_the_same_rows(self):
        stored = json.loads((self.here / "curriculum.json").read_text())
        curriculum = logicbench.Curriculum(seed=3, depth=[1, 2, 4], window=4)
        curriculum.load_state_dict(stored["state"])
        self.assertEqual(curriculum.rung, 2)
        self.assertEqual([next(curriculum)["id"] for _ in range(8)], stored["next_ids"])

    def test_verls_rows_earn_the_same_rewards(self):
        rows = ladder("world-ladder", seed=3, count=5, depth=1, split="train")
        for row, (_, example) in zip(rows, read_records(self.here / "verl.parquet"), strict=True):
            self.assertEqual(example["prompt"], logicbench.chat_prompt(row))
            source, truth = example["data_source"], example["reward_model"]["ground_truth"]
            replies = [gold(row), json.dumps({"answer": row["answer"], "proof": []}), "No idea."]
            paid = [logicbench.compute_score(source, reply, truth)["score"] for reply in replies]
            self.assertEqual(paid, [1, 0.1, 0])

"""What the first release made and stored still means the same."""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

from support import Case, gold, read_lines

import logicbench
from logicbench.core.records import read_records
from release.row_hashes import FLAGS, hash_of
from servers import Said, endpoint

STORED = Path(__file__).parent / "v1"
WORLD_FLAGS = "--seed 3 --count 5 --entity-count 16 --simulation-steps 100".split()
PROBLEM_FLAGS = "--name generated-constraints --seed 3 --count 6 --size 10".split()
PROBLEM_FLAGS += ["--infeasible-fraction", "0.5"]
WORLDS = list(logicbench.generate_worlds(seed=3, count=5, entity_count=16, simulation_steps=100))
SCORE_FIELDS = (
    "id status expected answer well_formed correct proof proof_valid csr fabricated optimality_gap"
).split()


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


class Stored(Case):
    def setUp(self):
        self.here = shutil.copytree(STORED, self.folder() / "v1")

    def assert_holds(self, new, old):
        """Every old key keeps its value. Keys may be added."""
        for key, value in old.items():
            if isinstance(value, dict):
                self.assert_holds(new[key], value)
            elif key not in ("format_version", "signature", "name"):
                self.assertEqual(new[key], value, key)

    def assert_same_results(self, folder, stored):
        self.assert_holds(summary_in(folder), summary_in(stored))
        rows_hash = summary_in(stored)["signature"].partition("|n:")[2]
        self.assertIn(rows_hash, summary_in(folder)["signature"])
        lines = (read_lines(path / "results.jsonl") for path in (folder, stored))
        for new, old in zip(*lines, strict=True):
            self.assert_holds(new, {field: old[field] for field in SCORE_FIELDS})


class Rows(Case):
    def test_every_released_seed_gives_the_same_rows_and_prompts(self):
        pinned = json.loads((STORED / "rows.json").read_text())
        self.assertEqual(list(pinned), FLAGS)
        for flags, expected in pinned.items():
            with self.subTest(flags):
                self.assertEqual(hash_of(flags), expected)


class Results(Stored):
    def test_replies_score_as_they_did_and_old_folders_pair_with_new_ones(self):
        for name, flags in [("world", WORLD_FLAGS), ("problem", PROBLEM_FLAGS)]:
            old, new = self.here / f"{name}-results", self.here / name
            self.command("score", self.here / f"{name}-replies.jsonl", *flags, "--out", new)
            self.assert_same_results(new, old)
            paired = json.loads(self.command("compare", old, new, "--json"))["accuracy"]
            self.assertEqual((paired["only_a"], paired["only_b"]), (0, 0))
            self.assertEqual(paired["a"], summary_in(old)["accuracy"])

    def test_a_report_shows_every_stored_failure(self):
        for name in ("world-results", "problem-results", "finished-run", "asp-run"):
            self.command("report", self.here / name, "--out", self.here / "page.html")
            page = (self.here / "page.html").read_text()
            failed = [
                line for line in read_lines(STORED / name / "results.jsonl") if line["reason"]
            ]
            self.assertTrue(failed)
            for line in failed:
                self.assertIn(line["id"], page)

    def test_an_old_folder_may_be_scored_into_again(self):
        replies, folder = self.here / "world-replies.jsonl", self.here / "world-results"
        self.command("score", replies, *WORLD_FLAGS, "--out", folder)
        self.assert_same_results(folder, STORED / "world-results")


class Runs(Stored):
    def setUp(self):
        super().setUp()
        golds = {row["prompt"]: gold(row) for row in WORLDS}
        self.server = endpoint(
            self, lambda request: Said(golds[request.messages[0]], input_tokens=10)
        )
        solver = {
            "API_KEY": "sk-12345678",
            "BASE_URL": f"{self.server.url}/v1",
            "MODEL": "stand-in",
        }
        variables = {f"SOLVER_{name}": value for name, value in solver.items()}
        self.enterContext(mock.patch.dict(os.environ, variables))

    def test_a_finished_run_asks_for_nothing(self):
        for task, name in [("task.json", "finished-run"), ("asp-task.json", "asp-run")]:
            self.command("run", self.here / task, "--out", self.here / name)
            self.assertEqual(self.server.requests, [])
            self.assert_same_results(self.here / name, STORED / name)

    def test_a_half_finished_run_asks_only_for_the_rest(self):
        self.command("run", self.here / "task.json", "--out", self.here / "half-finished-run")
        asked = [request.messages[0] for request in self.server.requests]
        self.assertCountEqual(asked, [row["prompt"] for row in WORLDS[2:]])
        self.assert_same_results(self.here / "half-finished-run", STORED / "finished-run")

    def test_a_task_file_starts_a_new_run_with_its_settings(self):
        self.command("run", self.here / "task.json", "--out", self.here / "new")
        sent = [(r.body["temperature"], r.body["max_tokens"]) for r in self.server.requests]
        self.assertEqual(sent, [(0, 500)] * 5)
        self.assertEqual(summary_in(self.here / "new")["proof_accuracy"], 1)


class Shards(Stored):
    def test_they_hold_todays_rows_and_a_missing_one_is_made(self):
        folder = self.here / "shards"
        self.assertEqual([row for _, row in read_records(folder)], WORLDS)
        (folder / "train-00001-of-00003.parquet").unlink()
        flags = [*WORLD_FLAGS, "--format", "parquet", "--shard-size", 2, "--out", folder]
        self.assertIn("1 were made now", self.command("generate", *flags))
        self.assertEqual([row for _, row in read_records(folder)], WORLDS)

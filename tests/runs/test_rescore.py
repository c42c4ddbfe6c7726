"""`logicbench rescore`, a result of two files, and `run.json` as a task."""

import json
import shutil
from unittest import mock

from support import ROOT, gold, read_lines, write_lines

import logicbench
from logicbench.configs import KINDS
from logicbench.results import grading
from runs.base import Runs
from runs.simulation import Simulation, reasoner


class Edits(Simulation):
    def setUp(self):
        super().setUp()
        self.go(reasoner(3), precision=0.8, families="number", price="1,2")
        self.unsolved = next(line["id"] for line in self.results() if not line["solved"])
        self.row = next(row for row in self.asked if row["id"] == self.unsolved)

    def copy(self):
        return shutil.copytree(self.here / "out", self.folder() / "copy")

    def edited(self, name, change, folder=None):
        """`change` takes the lines about one unsolved row, and gives those to put in their place."""
        folder = folder or self.copy()
        lines = read_lines(folder / name)
        own = [line for line in lines if line["id"] == self.unsolved]
        write_lines(folder / name, [line for line in lines if line not in own] + change(own))
        return folder

    def rerolled(self, entry):
        return entry | {"replies": [{"text": gold(self.row)}]}

    def test_an_untouched_folder_passes_and_is_left_as_it_was(self):
        before = {path: path.read_bytes() for path in (self.here / "out").iterdir()}
        self.assertIn("agree", self.command("rescore", "out"))
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_each_edit_of_a_row_is_found_and_the_row_is_named(self):
        solved = {"status": "solved", "solved": True, "reason": None, "failure_kind": None}
        for name, change, words in [
            ("solver-outputs.jsonl", lambda own: [self.rerolled(own[0])], "was edited"),
            ("solver-outputs.jsonl", lambda own: [*own, self.rerolled(own[0])], "second reply"),
            ("solver-outputs.jsonl", lambda own: [], "no saved response"),
            ("results.jsonl", lambda own: [own[0] | solved], "was edited"),
            ("results.jsonl", lambda own: [own[0] | {"values": {"solved": 1.0}}], "was edited"),
            ("results.jsonl", lambda own: [own[0] | {"depth": "999"}], "was edited"),
            ("results.jsonl", lambda own: [own[0] | {"reply": "Hmm."}], "was edited"),
            ("results.jsonl", lambda own: [own[0] | {"output_tokens": 1}], "was edited"),
        ]:
            with self.subTest(words):
                printed = self.command("rescore", self.edited(name, change), status=1)
                self.assertRegex(printed, f"{words}.*{self.unsolved}")

    def test_two_files_cannot_hide_a_reroll_or_a_lost_reply(self):
        for number, (change, words) in enumerate(
            [
                (lambda own: [*own, self.rerolled(own[0])], "second reply"),
                (lambda own: [*own, self.rerolled(own[0]) | {"max_tokens": 32768}], "second reply"),
                (lambda own: [], "no saved response"),
            ]
        ):
            folder = self.edited("solver-outputs.jsonl", change, self.two_files(name=str(number)))
            self.assertIn(words, self.command("rescore", folder, status=1))
        solved = [
            each["solved"] for each in logicbench.compare("out", "0", "1")["benchmarks"][0]["runs"]
        ]
        self.assertEqual(len(set(solved)), 1)

    def test_nor_can_they_leave_out_a_round(self):
        manifest, folder = self.manifest(), self.two_files()
        (folder / "run.json").write_text(json.dumps(manifest | {"rounds": manifest["rounds"][:-1]}))
        self.assertIn("not among the chosen", self.command("rescore", folder, status=1))

    def test_a_failure_before_the_reply_is_no_edit(self):
        def failed_first(own):
            return [
                {key: own[0][key] for key in ("format_version", "id", "request")}
                | {"error": "500"},
                *own,
            ]

        self.assertIn(
            "agree", self.command("rescore", self.edited("solver-outputs.jsonl", failed_first))
        )

    def test_every_edited_figure_of_the_summary_is_found(self):
        summary = json.loads((self.here / "out/summary.json").read_text())

        def bumped(value):
            return (
                {key: bumped(each) for key, each in value.items()} if isinstance(value, dict) else 7
            )

        edits = {key: bumped(value) for key, value in summary.items()}
        for key in ("format_version", "n", "warnings", "request_settings"):  # these break the file
            del edits[key]
        folder = self.copy()
        (folder / "summary.json").write_text(json.dumps(summary | edits | {"added": 1}))
        with mock.patch("logicbench.runs.rescoring.listed", ", ".join):
            printed = self.command("rescore", folder, status=1)
        named = {key.split(".")[0] for key in printed.rpartition("edited: ")[2].strip().split(", ")}
        self.assertEqual(named, {*edits, "added"})

    def test_a_changed_reader_or_grader_is_not_taken_for_an_edit(self):
        kind = type(KINDS["world_ladder"])
        grade = kind.grade

        def never_reads(self, row, reply):
            return grade(self, row, reply and "Hmm.")

        def never_accepts(self, row, reply):
            return logicbench.Score(**vars(grade(self, row, reply)) | {"reason": "no"})

        for name, version, changed in [
            ("reader", mock.patch.object(grading, "READER_VERSION", 99), never_reads),
            ("grader", mock.patch.object(kind, "grader_version", 99), never_accepts),
        ]:
            with version, mock.patch.object(kind, "grade", changed):
                printed = self.command("rescore", "out", status=1)
            self.assertIn(f"The {name} has changed", printed)
            self.assertNotIn("edited", printed)

    def test_two_files_give_the_whole_folder_again(self):
        again = self.here / "again" / "out"
        self.command("rescore", self.two_files(), "--out", again)
        for name in ("run.json", "results.jsonl", "summary.json"):
            self.assertEqual((again / name).read_text(), (self.here / "out" / name).read_text())
        self.assertIn(self.unsolved, (again / "report.html").read_text())
        self.assertIn("new or empty", self.command("rescore", "out", "--out", again, status=2))

    def test_a_run_that_was_stopped_as_it_grew_is_not_taken_for_its_earlier_self(self):
        def stops(row):
            if len(self.asked) == 5:
                raise KeyboardInterrupt
            return reasoner(3)(row)

        rows = len(self.results())
        with self.assertRaises(KeyboardInterrupt):
            self.go(stops, precision=0.3)
        self.assertIn("did not finish", self.command("rescore", "out", status=1))
        counts = logicbench.compare("out", "out")["counts"]["a"]
        self.assertEqual(counts["solved"] + counts["wrong"], rows + 4)


class Tasks(Runs):
    def test_rows_of_its_own_and_retold_worlds_pass(self):
        self.solve = lambda request: "true"
        rows = logicbench.generate_worlds(count=2, entity_count=16, simulation_steps=100)
        self.run_with("--rows", write_lines(self.here / "rows.jsonl", rows))
        self.assertIn("labels were not checked", self.command("rescore", self.out))
        self.start_afresh()
        self.go(renderer="model", count=2)
        self.assertIn("agree", self.command("rescore", self.out))

    def test_a_users_style_is_kept_in_the_folder_and_followed_by_its_content(self):
        style = self.here / "zoo.toml"
        shutil.copy(ROOT / "tests/release/v3/zoo.toml", style)
        task = {"name": "world-ladder", "depth": 1, "families": "location", "count": 2}
        self.solve = lambda request: "Hmm."
        self.go(**task, style="brief,zoo.toml")
        first = self.summary()["signature"]
        style.write_text(style.read_text().replace("{question}", "Now: {question}"))
        self.go(**task, style=["brief", "zoo.toml"])
        self.assertEqual(len(self.solver.requests), 3)
        self.assertNotEqual(self.summary()["signature"], first)
        style.unlink()
        self.assertIn("agree", self.command("rescore", self.out))
        scored = json.loads(self.command("score", self.out / "results.jsonl", "--json"))
        self.assertEqual(scored["by_style"], self.summary()["by_style"])

    def test_run_json_is_a_task_and_names_the_served_model(self):
        self.solve = lambda request: "Hmm."
        self.run_with("world-ladder", "--depth", "1,2", "--seed", 5, "--temperature", 0.5)
        manifest, first = self.out / "run.json", self.summary()
        self.assertEqual(json.loads(manifest.read_text())["served_as"]["solver"], ["m"])
        self.start_afresh()
        self.run_with(manifest, "--model", "other")
        self.assertEqual(self.summary()["signature"], first["signature"])

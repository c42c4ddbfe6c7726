"""`logicbench rescore`, and `run.json` as a task."""

import json
import shutil
from unittest import mock

from support import ROOT, gold, read_lines, write_lines

from logicbench.runs import rescoring
from runs.test_climbing import SMALL, Ladders


class Rescore(Ladders):
    def setUp(self):
        super().setUp()
        self.fails_from(4)
        self.run_with(*SMALL)

    def edit(self, name, change):
        lines = read_lines(self.out / name)
        change(lines)
        write_lines(self.out / name, lines)

    def test_both_releases_folders_pass_unchanged(self):
        folders = sorted(ROOT.glob("tests/release/*/*-run"))
        self.assertEqual(len(folders), 7)
        for stored in folders:
            folder = shutil.copytree(stored, self.folder() / "run")
            printed = self.command("rescore", folder)
            self.assertIn("no stored results" if "half" in stored.name else "agree", printed)
            contents = [{p.name: p.read_bytes() for p in f.iterdir()} for f in (folder, stored)]
            self.assertEqual(*contents)

    def test_each_edit_is_found_and_its_row_named(self):
        def first_wrong(lines):
            return next(line for line in lines if line["status"] == "unreadable")

        def flag(lines):
            first_wrong(lines)["solved"] = True

        def inner_flag(lines):
            first_wrong(lines)["outcome"]["values"]["solved"] = 1.0

        def skipped(lines):
            lines[-1]["outcome"]["solved"] = True

        def rung(lines):
            lines[0]["outcome"]["groups"]["depth"] = "16"

        def response(lines):
            lines[0]["response"]["choices"][0]["message"]["content"] = "Hmm."

        whole = shutil.copytree(self.out, self.here / "whole")
        self.assertIn("agree", self.command("rescore", self.out))
        for name, change in [
            *(("results.jsonl", each) for each in (flag, inner_flag, skipped, rung)),
            ("solver-outputs.jsonl", response),
            ("solver-outputs.jsonl", list.pop),
        ]:
            shutil.copytree(whole, self.out, dirs_exist_ok=True)
            self.edit(name, change)
            printed = self.command("rescore", self.out, status=1)
            self.assertRegex(printed, "1 of the rows .* was edited: world-ladder-test-")

    def test_so_is_an_edited_summary(self):
        (self.out / "summary.json").write_text(json.dumps(self.summary() | {"horizon": 32.0}))
        self.assertIn("was edited: horizon", self.command("rescore", self.out, status=1))

    def test_a_changed_reader_is_not_taken_for_an_edit(self):
        def unread(lines):
            lines[0] |= {"answer": None, "solved": False, "status": "unreadable"}

        def flag(lines):
            lines[-1]["solved"] = True

        self.edit("results.jsonl", unread)
        with mock.patch.object(rescoring, "READER_VERSION", 1000):
            printed = self.command("rescore", self.out, status=1)
            self.assertEqual(("reader has changed" in printed, "edited" in printed), (True, False))
            self.edit("results.jsonl", flag)
            self.assertIn("was edited", self.command("rescore", self.out, status=1))

    def test_two_files_give_the_whole_folder_again(self):
        small, again = self.folder(), self.here / "again/out"
        for name in ("run.json", "solver-outputs.jsonl"):
            shutil.copy(self.out / name, small)
        self.command("rescore", small, "--out", again)
        for name in ("run.json", "results.jsonl", "summary.json", "report.html"):
            self.assertEqual((again / name).read_text(), (self.out / name).read_text(), name)
        self.assertIn("new or empty", self.command("rescore", small, "--out", again, status=2))

    def test_a_climb_on_rows_of_its_own_and_retold_worlds_pass(self):
        self.start_afresh()
        self.run_with("--rows", write_lines(self.here / "rows.jsonl", self.rows.values()))
        self.assertGreater(self.summary()["counts"]["skipped"], 0)
        self.assertIn("agree", self.command("rescore", self.out))
        self.start_afresh()
        self.solve = lambda request: "true"
        self.go(renderer="model", count=2)
        self.assertIn("agree", self.command("rescore", self.out))

    def test_a_users_style_is_kept_in_the_folder_and_followed_by_its_content(self):
        page = (ROOT / "docs/world-ladder.md").read_text()
        style = self.here / "zoo.toml"
        style.write_text(page.partition("```toml\n")[2].partition("```")[0])
        task = {"name": "world-ladder", "depth": 1, "families": "location", "count": 2}
        self.start_afresh()
        self.solve = lambda request: "Hmm."
        self.go(**task, style="brief,zoo.toml")
        first = self.summary()["signature"]
        style.write_text(style.read_text().replace("{question}", "Now: {question}"))
        self.go(**task, style=["brief", "zoo.toml"])
        self.assertEqual(len(self.solver.requests), 3)
        self.assertNotEqual(self.summary()["signature"], first)
        style.unlink()
        self.assertIn("agree", self.command("rescore", self.out))

    def test_run_json_is_a_task_and_names_the_served_model(self):
        manifest, first = self.out / "run.json", self.summary()
        self.assertEqual(json.loads(manifest.read_text())["served_as"]["solver"], ["m"])
        self.start_afresh()
        self.model(self.rows.values(), gold)
        self.run_with(manifest, "--model", "other")
        self.assertEqual(
            (self.summary()["signature"], self.summary()["solved"]), (first["signature"], 1)
        )

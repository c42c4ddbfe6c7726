"""What the tests of each release share. The stored files stand for users' own, so tests work on a copy."""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

from support import Case, read_lines

from release.row_hashes import FLAGS, hash_of
from servers import endpoint

SCORE_FIELDS = (
    "id status expected answer well_formed correct proof proof_valid csr fabricated optimality_gap"
).split()


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


class Stored(Case):
    release: str

    def setUp(self):
        self.stored = Path(__file__).parent / self.release
        self.here = shutil.copytree(self.stored, self.folder() / self.release)

    def serve(self, model):
        server = endpoint(self, model)
        solver = {"API_KEY": "sk-12345678", "BASE_URL": f"{server.url}/v1", "MODEL": "stand-in"}
        variables = {f"SOLVER_{name}": value for name, value in solver.items()}
        self.enterContext(mock.patch.dict(os.environ, variables))
        return server

    def assert_holds(self, new, old):
        """Every old key keeps its value. Keys may be added. Warnings name the server's address."""
        for key, value in old.items():
            if isinstance(value, dict):
                self.assert_holds(new[key], value)
            elif key not in ("format_version", "signature", "name", "warnings"):
                self.assertEqual(new[key], value, key)

    def assert_same_results(self, folder, stored):
        self.assert_holds(summary_in(folder), summary_in(stored))
        rows_hash = summary_in(stored)["signature"].partition("|n:")[2]
        self.assertIn(rows_hash, summary_in(folder)["signature"])
        lines = (read_lines(path / "results.jsonl") for path in (folder, stored))
        for new, old in zip(*lines, strict=True):
            self.assert_holds(new, {field: old[field] for field in SCORE_FIELDS})

    def assert_same_rows(self):
        pinned = json.loads((self.stored / "rows.json").read_text())
        self.assertEqual(list(pinned), FLAGS[self.release])
        for flags, expected in pinned.items():
            with self.subTest(flags):
                self.assertEqual(hash_of(flags), expected)

    def assert_reported(self, name):
        """A report shows every failure in the stored folder."""
        self.command("report", self.here / name, "--out", self.here / "page.html")
        page = (self.here / "page.html").read_text()
        lines = read_lines(self.stored / name / "results.jsonl")
        failed = [line for line in lines if line["reason"] and line["status"] != "skipped"]
        self.assertTrue(failed)
        for line in failed:
            self.assertIn(line["id"], page)

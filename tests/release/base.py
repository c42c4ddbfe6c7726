"""What the tests of each release share. The stored files stand for users' own, so tests work on a copy."""

import json
import os
import re
import shutil
from pathlib import Path
from unittest import mock

from support import Case, read_lines

import logicbench
from release.row_hashes import FLAGS, hash_of
from servers import endpoint

HEADLINES = (
    "n solved accuracy proof_accuracy csr fabrication_rate horizon horizon_low horizon_high"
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

    def opened(self, folder):
        """The figures that `compare` and the report read from a folder."""
        others = [shutil.copytree(folder, self.folder() / name) for name in "ab"]
        [benchmark] = logicbench.compare(folder, *others)["benchmarks"]
        return benchmark["runs"][0]

    def assert_same_headlines(self, summary, name, but=()):
        """`name` is the stored folder that has the released figures."""
        released = summary_in(self.stored / name)
        keys = [key for key in HEADLINES if key in released and key not in but]
        self.assertEqual({key: summary[key] for key in keys}, {key: released[key] for key in keys})
        rows_hash = re.search(r"\|rows:\w+", released["signature"])[0]
        self.assertIn(rows_hash, summary["signature"])

    def assert_opens(self, name, but=()):
        """With its figures, and with every failure in its report."""
        self.assert_same_headlines(self.opened(self.here / name), name, but)
        page = logicbench.write_report(self.here / name, self.here / "page.html").read_text()
        for line in read_lines(self.stored / name / "results.jsonl"):
            self.assertEqual(line["id"] in page, line["reason"] is not None)

    def assert_same_rows(self):
        pinned = json.loads((self.stored / "rows.json").read_text())
        self.assertEqual(list(pinned), FLAGS[self.release])
        for flags, expected in pinned.items():
            with self.subTest(flags):
                self.assertEqual(hash_of(flags), expected)

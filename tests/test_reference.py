"""The stored runs of real models. They need no model and no torch."""

from support import ROOT, Case

from benchmarks.reference import RUNS
from benchmarks.reference.table import finished_results, table


class Reference(Case):
    def test_every_stored_run_passes_rescore_or_is_only_unfinished(self):
        finished = {result.path for result in finished_results()}
        self.assertGreater(len(finished), 1)
        for run in RUNS.iterdir():
            printed = self.command("rescore", run, status=0 if run in finished else 1)
            self.assertIn("one saved response" if run in finished else "did not finish", printed)
            self.assertNotIn("second reply", printed)

    def test_the_readme_has_the_table_that_they_give(self):
        self.assertIn(f"-->\n{table(finished_results())}<!--", (ROOT / "README.md").read_text())

"""The stored runs of real models. They need no model and no torch."""

from support import ROOT, Case, cases

from benchmarks.reference import RUNS
from benchmarks.reference.table import shown_results, table
from logicbench.runs.stored import open_each


class Reference(Case):
    def test_every_stored_run_passes_rescore_or_is_only_unfinished(self):
        results = open_each(sorted(RUNS.iterdir()))
        self.assertGreater(len(results), 1)
        for result in results:
            is_finished = not result.summary["n_missing"]
            printed = self.command("rescore", result.path, status=0 if is_finished else 1)
            self.assertIn("one saved response" if is_finished else "did not finish", printed)
            self.assertNotIn("second reply", printed)

    def test_the_readme_has_the_table_that_they_give(self):
        self.assertIn(f"-->\n{table(shown_results())}<!--", (ROOT / "README.md").read_text())

    def test_real_replies_are_read_as_they_were_labelled(self):
        """The readings are model-labelled. A case with no `proof` checks only the answer."""
        results = open_each(sorted(RUNS.iterdir()))
        scores = {(r.path.name, each.row.id): each.score for r in results for each in r.samples}
        for case in cases("reference_readings"):
            with self.subTest(case["kind"], id=case["id"]):
                score = scores[case["run"], case["id"]]
                self.assertEqual(score.answer, case["answer"])
                if "proof" in case:
                    self.assertEqual(set(score.proof), set(case["proof"]))

"""A report of the stored runs of real models."""

from benchmarks.reference import RUNS
from report.base import BrowserCase

SMALL = "SmolLM2-1.7B-Instruct-Q4_0"
DIRECT = "SmolLM3-3B-Q4_0 (no thinking) (mode direct)"
THINKING = "SmolLM3-3B-Q4_0 (thinking)"


class RealReplies(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.path = cls.report(*sorted(RUNS.iterdir()))

    def failure(self, model, words):
        self.visit(self.path)
        self.page.select_option("[name=run]", label=model)
        self.page.fill("[name=text]", words)
        self.assertEqual(self.text("#count"), "showing 1 of 1")
        return self.opened()

    def test_the_leaderboard_has_the_figures_of_the_readme(self):
        self.visit(self.path)
        lines = {model: " ".join(cells) for model, *cells in self.cells("#leaderboard")}
        self.assertLessEqual({SMALL, DIRECT, THINKING}, set(lines))
        self.assertIn("64.3% 38.8 to 83.7", lines[SMALL])
        self.assertIn("50.0% 26.8 to 73.2", lines[DIRECT])

    def test_a_reply_that_stops_early_slips_at_the_step_that_it_left_out(self):
        self.failure(DIRECT, "conditional-d2-20260922-1-2f8a8ba6341c")
        self.assertEqual(self.text("dd.reason"), "the answer is 54, not 46")
        self.assertRegex(self.text("dd.slip"), r"^Step 4 of 4: \[E15\]")

    def test_a_padded_proof_is_shown_with_the_thought_behind_it(self):
        failure = self.failure(THINKING, "location-d1-20260922-0-541cf3449702")
        self.assertIn("the proof is padded", self.text("dd.reason"))
        self.assertIn("Wenana is still at Tusoli Cove", failure.text_content())

    def test_a_fabricated_solution_is_shown_with_the_rules_that_it_breaks(self):
        self.failure(SMALL, "coloring_antihole")
        self.assertIn("n2 and n7 must differ, but both are blue", self.text("dd.reason"))

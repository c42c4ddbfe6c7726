"""From a reply with one known fault, to what the page says of it."""

from support import worlds

from logicbench.worlds.history import replay
from logicbench.worlds.proofs import prove
from report.base import BrowserCase
from worlds.samples import ladder_row, other_answer, read_record, reply


class Slips(BrowserCase):
    def failure(self, row, answer, proof):
        self.score("one", [row], [reply(answer, proof)])
        self.visit(self.report("one"))
        return self.opened()

    def test_an_overlooked_step_is_named_and_in_view(self):
        row = ladder_row("location", 32)
        record = read_record(row)
        overlooked = record.gold.steps[19]
        history = replay(step for step in record.history.statements if step != overlooked)
        cited = record.ids(prove(history, record.query).steps)
        failure = self.failure(row, other_answer(row), cited)
        place, _, statement = self.text("dd.slip").partition(": ")
        self.assertEqual(place, "Step 20 of 33")
        self.assertIn(f"\n{statement}\n", row["prompt"])
        self.assertEqual(self.text(".gold li.slip b"), record.id_of(overlooked))
        self.assertNotIn("from step 1", failure.inner_text())

    def test_a_wrong_answer_with_every_step_cited_slips_in_the_working(self):
        row = ladder_row("number")
        failure = self.failure(row, other_answer(row), row["proof"])
        self.assertIn("the slip is in the working", self.text("dd.reason"))
        self.assertEqual(failure.locator(".slip").count(), 0)

    def test_a_wrong_no_on_an_unknown_row_is_explained(self):
        row = next(row for row in worlds() if row["answer"] == "unknown")
        shown = self.failure(row, "false", []).inner_text()
        self.assertIn("prove neither yes nor no", self.text("dd.reason"))
        self.assertRegex(
            shown,
            r"(?s)would prove that the answer is (true|false):.*but then \[E.*not prove the opposite",
        )

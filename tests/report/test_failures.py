import json
import shutil
from unittest import mock

from support import ROOT, gold, ladder, problem, read_lines, worlds, write_lines

from playwright.sync_api import expect

import logicbench
from report.base import PHONE, TRUNCATED, BrowserCase, stairs


def reply(answer, proof):
    return json.dumps({"answer": answer, "proof": proof})


class Failures(BrowserCase):
    def failure(self, row, given, **details):
        """The open failure, on a page for this one reply. `details` replace those of its explanation."""
        self.score("one", [row], [given])
        [line] = read_lines(self.here / "one/results.jsonl")
        write_lines(
            self.here / "one/results.jsonl", [line | {"details": line["details"] | details}]
        )
        self.visit(self.report("one"))
        return self.opened()

    def column(self, name):
        return self.page.locator(f".part.{name} > .proof")

    def assert_quotes(self, step, row, id_):
        self.assertEqual(step.locator("b").inner_text(), id_)
        self.assertIn(f"[{id_}] {step.locator('.sentence').inner_text()}\n", row["prompt"])

    def test_a_failed_proof_stands_beside_the_gold_one_with_its_values(self):
        row = ladder("world-ladder", depth=4, families="number", count=1)[0]
        failure = self.failure(row, reply("-5", [*row["proof"][:-1], "E99999"]))
        verdict = [self.text(f"dd.{name}") for name in ("question", "answered", "expected")]
        self.assertEqual(verdict, [row["question"], "-5, citing 5 ids", row["answer"]])
        self.assert_quotes(failure.locator("li.missed"), row, row["proof"][-1])
        self.assertIn("no such statement", failure.locator("li.extra").inner_text())
        values = self.column("gold").locator(".note").all_inner_texts()
        self.assertEqual(len(values), len(row["proof"]))
        self.assertIn(f" {row['answer']} ", values[-1])
        expect(self.column("cited").locator(".note")).to_have_count(0)

    def test_a_withdrawn_fact_on_an_unknown_row_is_shown_with_its_withdrawal(self):
        row = next(row for row in worlds() if row["answer"] == "unknown")
        every_id = [statement["id"] for statement in json.loads(row["statements"])]
        fact = logicbench.score(row, reply("true", every_id)).withdrawn_ids[0]
        self.failure(row, reply("true", [fact]))
        cited, undoing = (self.column(name).locator("li") for name in ("cited", "withdrawals"))
        self.assert_quotes(cited, row, fact)
        withdrawal = cited.locator(".note").inner_text().removeprefix("Withdrawn by ").rstrip(".")
        self.assert_quotes(undoing, row, withdrawal)
        self.assertGreater(every_id.index(withdrawal), every_id.index(fact))

    def test_a_deep_proof_is_folded_around_its_first_difference(self):
        row = ladder("world-ladder", depth=128, families="location", count=1)[0]
        proof = list(row["proof"])
        missed = proof.pop(80)
        given = reply(row["answer"], proof)
        self.page.set_viewport_size(PHONE)
        failure = self.failure(row, given)
        step = logicbench.score(row, given).first_missed_step
        self.assertIn("1 not cited", failure.inner_text())
        self.assertIn(f"Step {step} of 129: [{missed}]", self.text("dd.slip"))
        self.assert_quotes(failure.locator("li.missed"), row, missed)
        steps = self.column("gold").locator("b")
        self.assertLess(steps.count(), 16)
        for id_ in proof[79:81]:  # the neighbours of what was left out
            self.assertIn(id_, self.column("cited").locator("b").all_inner_texts())
        for _ in range(2):
            self.column("gold").locator("button").first.click()
        self.assertCountEqual(steps.all_inner_texts(), row["proof"])
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])

    def test_a_slip_is_named_and_both_proofs_are_folded_around_it(self):
        steps = [(f"E{n}", f"Step {n} happens.") for n in range(1, 34)]
        strays = [(f"X{n}", "It strays.") for n in range(20)]
        details = {"gold": steps, "cited": strays + steps[20:], "slip": steps[19]}
        failure = self.failure(stairs(1)[0], "wrong", **details)
        self.assertEqual(self.text("dd.slip"), "Step 20 of 33: [E20] Step 20 happens.")
        self.assertEqual(self.text(".gold li.slip b"), "E20")
        self.assertNotIn("from step 1", failure.inner_text())
        self.assertLessEqual(
            {"X19", "E21"}, set(self.column("cited").locator("b").all_inner_texts())
        )

    def test_a_grid_marks_the_models_cells_and_the_clash(self):
        grid = {
            "values": [["1", "<b>"], ["1", None]],
            "filled": [(0, 1), (1, 0)],
            "clashing": [(0, 0), (1, 0)],
            "clash": "Column 1 has 1 twice.",
        }
        failure = self.failure(stairs(1)[0], "wrong", grid=grid)
        self.assertEqual(
            self.cells(".square"), [["", "1", "2"], ["1", "1", "<b>"], ["2", "1", "·"]]
        )
        marks = failure.locator(".square td").evaluate_all("all => all.map(cell => cell.className)")
        self.assertEqual(marks, ["extra", "filled", "filled extra", ""])
        self.assertIn(grid["clash"], failure.inner_text())

    def test_every_stored_violation_can_be_opened(self):
        violations = [f"Rule {n} is broken." for n in range(90)]
        self.failure(stairs(1)[0], "wrong", violations=violations)
        self.page.click("text=Show 80 more")
        self.assertEqual(self.page.locator(".violations li").all_inner_texts(), violations)

    def test_a_prompt_is_held_once_and_the_longest_go_when_room_runs_out(self):
        rows = [
            row | {"prompt": letter * 900, "question": "?"}
            for row, letter in zip(stairs(2), "<b", strict=True)
        ]
        rows[1]["prompt"] *= 2
        for name in "xy":
            self.score(name, rows, ["wrong", "wrong"])
        with mock.patch("logicbench.report.failures.ROOM_FOR_PROMPTS", 2000):
            self.visit(self.report("x", "y"))
        for n in (0, 2):
            failure = self.opened(n)
            failure.get_by_text("Show all 900 characters").click()
            self.assertEqual(failure.locator(".prompt").inner_text(), rows[0]["prompt"])
        self.assertIn("The page does not hold it", self.opened(1).inner_text())

    def test_a_long_reply_is_whole_on_request(self):
        long = " ".join(f"thought{n}" for n in range(5000))
        failure = self.failure(stairs(1)[0], long)
        self.assertNotIn("thought2500 ", self.text(".reply"))
        failure.locator(".reply + button").click()
        self.assertEqual(self.text(".reply"), long)

    def test_when_room_runs_out_the_largest_reply_is_cut_and_says_where_the_rest_is(self):
        self.score("long", stairs(3), ["a" * 9000, "b" * 90_000, "c" * 9000])
        with mock.patch("logicbench.report.failures.ROOM_FOR_WHOLE_TEXT", 50_000):
            self.visit(self.report("long"))
        cut = self.opened(1).locator(".reply").inner_text()
        self.assertIn("88,000 characters are only in line 2 of results.jsonl", cut)
        for n in (0, 2):
            expect(self.opened(n).locator(".reply + button")).to_contain_text("all 9,000")

    def test_a_fabricated_solution_shows_its_violations_and_the_core(self):
        row = problem("coloring_groetzsch")
        failure = self.failure(row, dict.fromkeys(row["variables"], "amber"))
        self.assertRegex(failure.inner_text(), "(?s)but both are amber.*cannot all be kept")
        self.assertIn("Fabricated\n100.0%\n20.7 to 100.0\nover 1 row", self.text(".cards"))
        self.assertIn("Over the rows that have no solution", self.text("#definitions"))

    def test_answers_are_in_plain_words_and_names_keep_their_case(self):
        row = problem("rota_3x3")
        self.failure(row, "no solution")
        self.assertEqual(self.text(".answered"), "that there is no solution")
        for name, value in json.loads(gold(row)).items():
            self.assertNotEqual(name, name.lower())
            self.assertIn(f"{name} = {value}", self.text(".parts"))

    def test_a_conflict_stands_beside_the_gold_one(self):
        row = ladder("constraint-ladder", task="explain", size=20, count=1)[0]
        failure = self.failure(row, json.dumps({"conflict": row["conflict"][1:]}))
        self.assert_quotes(failure.locator("li.missed"), row, row["conflict"][0])
        self.assertIn("can all be met", self.text("dd.reason"))
        self.assertIn("Gold conflict", self.text(".gold h3"))
        self.assertNotIn("step", self.text(".parts"))

    def test_a_truncated_reply_is_not_said_to_cite_nothing(self):
        for name in ("constraint-ladder-explain", "world-ladder"):
            failure = self.failure(ladder(name, count=1)[0], TRUNCATED)
            self.assertIn("truncated", self.text("dd.reason"))
            self.assertNotIn("cites nothing", failure.inner_text())

    def test_a_broken_square_names_the_line_and_marks_an_empty_cell(self):
        row = problem("latin_3")
        answer, domains = json.loads(gold(row)), json.loads(row["domains"])
        changed, *_, empty = [cell for cell in domains if len(domains[cell]) > 1]
        answer[changed] = next(value for value in domains[changed] if value != answer[changed])
        del answer[empty]
        failure = self.failure(row, answer)
        expected = f"{empty} is empty; row {changed[1]} repeats {answer[changed]}"
        self.assertIn(expected, self.text("dd.reason"))
        self.assertIn("·", failure.locator(".square .extra").all_inner_texts())

    def test_every_failure_of_a_released_folder_opens(self):
        for stored in ROOT.glob("tests/release/v1/*-results"):
            shutil.copytree(stored, self.here / stored.name)
        names = ("world-results", "problem-results")
        self.visit(self.report(*names))
        lines = [line for name in names for line in read_lines(self.here / name / "results.jsonl")]
        self.page.locator("#list summary").evaluate_all(
            "all => all.forEach(summary => summary.click())"
        )
        reasons = [line["reason"] for line in lines if line["reason"]]
        self.assertEqual(self.page.locator("dd.reason").all_inner_texts(), reasons)

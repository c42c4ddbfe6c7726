import json

from support import Case, gold, problem, problems, worlds

import logicbench


class Worlds(Case):
    def test_gold_replies_bare_fenced_or_as_dicts(self):
        for row in worlds():
            for reply in (gold(row), f"```json\n{gold(row)}\n```", json.loads(gold(row))):
                result = logicbench.score(row, reply)
                self.assertEqual(
                    (result.correct, result.well_formed, result.reason), (True, True, None)
                )
                self.assertEqual(result.proof_valid, None if row["answer"] == "unknown" else True)

    def test_the_gold_proof_earns_nothing_under_the_wrong_label(self):
        for row in (row for row in worlds() if row["proof"]):
            result = logicbench.score(
                row, {"answer": row["answer"] != "true", "proof": row["proof"]}
            )
            self.assertEqual((result.correct, result.proof_valid), (False, False))


class Problems(Case):
    def test_gold_replies(self):
        for row in problems():
            result = logicbench.score(row, gold(row))
            self.assertEqual(
                (result.correct, result.well_formed, result.fabricated), (True, True, False)
            )

    def test_a_valid_knapsack_must_also_be_the_best(self):
        result = logicbench.score(problem("knapsack_4"), {"packed": ["axe", "camera"]})
        self.assertEqual((result.correct, result.csr, result.optimality_gap), (False, 1, 3 / 29))
        self.assertIn("reaches 26, and the optimum is 29", result.reason)

    def test_any_assignment_for_an_infeasible_problem_is_fabricated(self):
        result = logicbench.score(problem("coloring_spindle"), '{"n1": "amber"}')
        self.assertEqual((result.correct, result.fabricated), (False, True))

    def test_unsatisfiable_is_wrong_for_a_feasible_problem(self):
        result = logicbench.score(problem("latin_3"), "unsatisfiable")
        self.assertEqual((result.answer, result.correct, result.csr), ("unsat", False, 0))


class Both(Case):
    def test_echoes_and_empty_replies_earn_nothing(self):
        for row in [*worlds(), *problems()]:
            for reply in (logicbench.prompt(row), "", None, "{}", {}):
                result = logicbench.score(row, reply)
                self.assertEqual(
                    (result.answer, result.correct, result.well_formed),
                    (None, False, False),
                    row["id"],
                )
                self.assertFalse(result.csr or result.proof_valid or result.fabricated)

    def test_a_wrong_row_says_what_is_wrong(self):
        world = worlds()[0]
        for row, words in [
            ("text", ["one row"]),
            ({"text": 1}, ["not from a logicbench dataset"]),
            ({key: world[key] for key in ("id", "answer", "query")}, ["lacks statements"]),
            (world | {"statements": "[{"}, ["statements is not valid JSON"]),
            (world | {"statements": '[{"id": "E1"}]'}, ["as logicbench wrote them"]),
            (world | {"generator_version": 99}, ["upgrade"]),
            (problem("knapsack_4") | {"optimal_value": None}, ["optimal_value"]),
        ]:
            with self.refused(*words):
                logicbench.score(row, "true")

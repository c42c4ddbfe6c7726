"""A proof must cite the events that produced the answer, and may leave out the rest."""

import json
from pathlib import Path

from support import Case, cases

import logicbench
from logicbench.configs.ladder import row_with_id
from worlds.samples import ladder_rows, reply


def is_solved(row, cited):
    return logicbench.score(row, reply(row["answer"], cited)).solved


class RequiredSteps(Case):
    def test_real_replies(self):
        for case in cases("real_replies"):
            verdict = logicbench.score(row_with_id(case["id"], Path()), case["reply"])
            self.assertEqual(
                (verdict.correct, verdict.solved), (case["correct"], case["solved"]), case
            )

    def test_only_observations_conditions_and_false_ifs_may_be_left_out(self):
        optional = set()
        for row in ladder_rows([1, 2, 8, 16]):
            ops = {statement["id"]: statement["op"] for statement in json.loads(row["statements"])}
            spare = [id_ for id_ in row["proof"] if is_solved(row, sorted({*row["proof"]} - {id_}))]
            self.assertLessEqual({id_ for id_ in row["proof"] if id_[0] == "O"}, set(spare))
            if row["family"] != "conditional":
                self.assertEqual([id_ for id_ in spare if id_[0] == "E"], [])
            optional |= {ops[id_] for id_ in spare if id_[0] == "E"}
            if rest := [id_ for id_ in row["proof"] if id_ not in spare]:
                self.assertTrue(is_solved(row, rest))
        self.assertIn("add_if", optional)
        self.assertFalse(optional & {"add", "give", "copy"})

    def test_a_proof_cites_something_and_half_of_it_is_gold(self):
        for row in ladder_rows([2]):
            events = [id_ for id_ in row["proof"] if id_[0] == "E"]
            ids = [statement["id"] for statement in json.loads(row["statements"])]
            others = [id_ for id_ in ids if id_ not in row["proof"]]
            self.assertFalse(is_solved(row, []))
            self.assertTrue(is_solved(row, events + others[: len(events)]))
            self.assertFalse(is_solved(row, events + others[: len(events) + 1]))

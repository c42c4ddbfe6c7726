"""Grading the replies to `world-ladder`."""

import json

from support import Case

import logicbench
from logicbench.replies.responses import TRUNCATED, Output
from logicbench.results.grading import grade, outcome
from worlds.samples import LADDER_FAMILIES, ladder_row, other_answer, reply


class Answers(Case):
    def test_the_gold_reply_is_solved_and_another_answer_is_not(self):
        for row in (
            ladder_row(family, depth) for family in LADDER_FAMILIES for depth in (1, 2, 8, 64)
        ):
            with self.subTest(row["id"]):
                right = logicbench.score(row, "Let me see.\n" + reply(row["answer"], row["proof"]))
                self.assertTrue(right.solved and right.well_formed and right.proof_valid)
                self.assertEqual((right.failure_kind, right.missing_ids), (None, []))
                wrong = logicbench.score(row, reply(other_answer(row), row["proof"]))
                self.assertEqual((wrong.correct, wrong.proof_valid), (False, False))
                self.assertEqual(wrong.failure_kind, "wrong answer")

    def test_spelling_makes_no_difference(self):
        place, light, count = ladder_row("location"), ladder_row("order"), ladder_row("number")
        person = json.loads(place["names"])[json.loads(place["query"])["args"][0]]
        for row, answer in (
            (place, place["answer"].upper()),
            (place, place["answer"].split()[0]),
            (place, f"{place['answer']} ({person})"),
            (light, f"the {light['answer']}"),
            (count, int(count["answer"])),
            (count, f"{count['answer']} coins"),
        ):
            score = logicbench.score(row, reply(answer, row["proof"]))
            self.assertEqual((score.answer, score.solved), (row["answer"], True), answer)

    def test_two_answers_or_an_echo_of_the_prompt_earn_nothing(self):
        for row in map(ladder_row, LADDER_FAMILIES):
            both = reply(f"{row['answer']} or {other_answer(row)}", row["proof"])
            for text in (both, row["prompt"], "", None):
                self.assertEqual(logicbench.score(row, text).status, "unreadable")

    def test_the_answer_unknown_is_not_paid(self):
        row = ladder_row("connectivity")
        columns = {name: [value] for name, value in row.items()}
        self.assertEqual(logicbench.reward([reply("unknown", [])], **columns), [0])

    def test_a_cut_off_reply_never_counts(self):
        row = ladder_row("location")
        score = grade(row, Output(reply(row["answer"], row["proof"]), cause=TRUNCATED))
        self.assertEqual((score.solved, score.failure_kind), (False, TRUNCATED))

    def test_half_of_the_ids_may_be_spare_but_none_may_be_missing(self):
        for row in map(ladder_row, LADDER_FAMILIES):
            proof = row["proof"]
            spare = [s["id"] for s in json.loads(row["statements"]) if s["id"] not in proof]
            for cited, failure in (
                (proof + spare[: len(proof)], None),
                (proof + spare[: len(proof) + 1], "padded proof"),
                ([*proof, "E99999"], "invented id"),
                ([], "no proof"),
                *((proof[:at] + proof[at + 1 :], "incomplete proof") for at in range(len(proof))),
            ):
                score = logicbench.score(row, reply(row["answer"], cited))
                self.assertEqual((score.correct, score.failure_kind), (True, failure))


class Rows(Case):
    def test_one_world_at_two_contexts_is_one_puzzle(self):
        rows = (
            ladder_row("order", 2),
            ladder_row("order", 2, context=4000),
            ladder_row("order", 2, index=1),
        )
        bare, longer, other = (outcome(row, logicbench.score(row, None)) for row in rows)
        self.assertEqual(bare.puzzle, longer.puzzle)
        self.assertNotEqual(bare.puzzle, other.puzzle)
        self.assertEqual(bare.groups, {"family": "order", "depth": "2", "context": "none"})

    def test_a_count_that_a_spreadsheet_made_a_number(self):
        row = ladder_row("number")
        for answer in (int(row["answer"]), float(row["answer"])):
            score = logicbench.score(row | {"answer": answer}, reply(row["answer"], row["proof"]))
            self.assertTrue(score.solved)

    def test_a_damaged_row_is_refused(self):
        for family, damage, words in (
            ("number", {"answer": "many"}, "must be an integer"),
            ("order", {"answer": "Nowhere"}, "must be the name"),
            ("order", {"names": "[]"}, "a name for each symbol"),
            ("order", {"generator_version": 99}, "upgrade"),
            ("order", {"query": '{"op": "above", "args": ["e1", "e2"]}'}, "never asks"),
            ("number", {"query": '{"op": "count", "args": [["e1"]]}'}, "as logicbench wrote"),
        ):
            with self.refused(words, ladder_row(family)["id"]):
                logicbench.score(ladder_row(family) | damage, "anything")

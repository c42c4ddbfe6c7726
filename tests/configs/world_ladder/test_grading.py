"""Grading the replies to `world-ladder`."""

import json

from support import Case

import numpy

import logicbench
from logicbench.core.status import Status
from logicbench.replies.reply import Reply
from logicbench.results.grading import grade, row_info
from worlds.samples import LADDER_FAMILIES, ladder_row, other_answer, reply, required_ids


def ids_of(row):
    return [entry["id"] for entry in json.loads(row["statements"])]


def first_step(row):
    return json.loads(row["statements"])[ids_of(row).index(row["proof"][0])]


def with_events(row, *events):
    statements = json.loads(row["statements"])
    for number, (op, arguments) in enumerate(events, int(statements[-1]["id"][1:]) + 1):
        statements.append({"id": f"E{number}", "op": op, "args": arguments})
    return row | {"statements": json.dumps(statements)}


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
            for text in (both, row["prompt"], ""):
                self.assertEqual(logicbench.score(row, text).status, "unreadable")

    def test_the_answer_unknown_is_not_paid(self):
        row = ladder_row("connectivity")
        columns = {name: [value] for name, value in row.items()}
        self.assertEqual(logicbench.reward([reply("unknown", [])], **columns), [0])

    def test_a_cut_off_reply_never_counts(self):
        row = ladder_row("location")
        score = grade(row, Reply(reply(row["answer"], row["proof"]), Status.TRUNCATED))
        self.assertEqual((score.solved, score.failure_kind), (False, Status.TRUNCATED))

    def test_half_of_the_ids_may_be_spare_but_none_may_be_missing(self):
        for row in map(ladder_row, LADDER_FAMILIES):
            proof = row["proof"]
            spare = [s["id"] for s in json.loads(row["statements"]) if s["id"] not in proof]
            for cited, failure in (
                (proof + spare[: len(proof)], None),
                (proof + spare[: len(proof) + 1], "padded proof"),
                ([*proof, "E99999"], "invented id"),
                ([], "no proof"),
                *((sorted({*proof} - {id_}), "incomplete proof") for id_ in required_ids(row)),
            ):
                score = logicbench.score(row, reply(row["answer"], cited))
                self.assertEqual((score.correct, score.failure_kind), (True, failure))


class Rows(Case):
    def test_one_world_at_two_contexts_is_one_question(self):
        rows = (
            ladder_row("order", 2),
            ladder_row("order", 2, context=4000),
            ladder_row("order", 2, index=1),
        )
        bare, longer, other = map(row_info, rows)
        self.assertEqual(bare.question, longer.question)
        self.assertNotEqual(bare.question, other.question)
        self.assertEqual(
            bare.groups, {"family": "order", "depth": "2", "context": "none", "style": "all"}
        )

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


class EditedRows(Case):
    """A reply is judged by the statements, and never by the stored proof."""

    def test_a_wrong_stored_proof_changes_nothing(self):
        for row in map(ladder_row, LADDER_FAMILIES):
            short = sorted({*row["proof"]} - {required_ids(row)[-1]})
            for stored in (short, [], ids_of(row), numpy.array(short), "E1", 7, [["E1"]]):
                for cited in (short, row["proof"]):
                    text = reply(row["answer"], cited)
                    score = logicbench.score(row | {"proof": stored}, text)
                    self.assertEqual(score, logicbench.score(row, text))
                    self.assertEqual(score.solved, cited == row["proof"])

    def test_an_uncited_statement_that_undoes_the_proof_is_heeded(self):
        for family, op in (("connectivity", "unlink"), ("order", "unfix"), ("number", "add")):
            row = ladder_row(family)
            if op == "add":
                arguments = [json.loads(row["query"])["args"][0], 1]
            else:
                arguments = first_step(row)["args"]
            changed = with_events(row, (op, arguments))
            score = logicbench.score(changed, reply(row["answer"], row["proof"]))
            self.assertEqual((score.solved, score.failure_kind), (False, "damaged row"))

    def test_another_proof_counts_in_a_row_that_was_given_one(self):
        for family in ("connectivity", "order"):
            row = ladder_row(family)
            op, (one, other) = first_step(row)["op"], first_step(row)["args"]
            for events in ([(op, [one, other])], [(op, [one, "new"]), (op, ["new", other])]):
                changed = with_events(row, *events)
                cited = row["proof"][1:] + ids_of(changed)[-len(events) :]
                self.assertTrue(
                    logicbench.score(changed, reply(row["answer"], cited)).solved, events
                )
                self.assertFalse(
                    logicbench.score(changed, reply(row["answer"], cited[:-1])).solved, events
                )

    def test_a_fault_in_an_uncited_statement_is_still_named(self):
        row = ladder_row("number")
        at = max(n for n, id_ in enumerate(ids_of(row)) if id_ not in row["proof"])
        for change, words in (
            ({"id": "E1"}, "two statements have the same id"),
            ({"op": "juggle"}, "juggle"),
            ({"op": "copy", "args": ["e1", "e999"]}, "each value stated before it is read"),
            ({"op": "move", "args": ["e1", ["e2"]]}, "as logicbench wrote them"),
        ):
            statements = json.loads(row["statements"])
            statements[at] |= change
            for text in (reply(row["answer"], row["proof"]), "I give up."):
                with self.refused(row["id"], words):
                    logicbench.score(row | {"statements": json.dumps(statements)}, text)

    def test_statements_that_were_stored_another_way_are_graded_alike(self):
        for row in map(ladder_row, LADDER_FAMILIES):
            statements, text = json.loads(row["statements"]), reply(row["answer"], row["proof"])
            for stored in (
                statements,
                json.dumps(statements, indent=1),
                json.dumps(statements, separators=(",", ":")),
                json.dumps(statements, sort_keys=True),
            ):
                self.assertEqual(
                    logicbench.score(row | {"statements": stored}, text),
                    logicbench.score(row, text),
                )

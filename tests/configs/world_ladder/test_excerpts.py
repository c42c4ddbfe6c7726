"""A ladder row is graded from an excerpt. That must change no score, and hide no fault."""

import json
import random

from support import Case

import numpy

import logicbench
from logicbench.configs.world_ladder.excerpts import read_excerpt
from logicbench.core.errors import InputError
from logicbench.worlds.reading import read_record
from worlds.samples import LADDER_FAMILIES, ladder_row, other_answer, reply


def rows():
    sizes = [(1, None), (2, None), (9, None), (9, 8000), (70, None)]
    return [
        ladder_row(family, depth, context=context)
        for family in LADDER_FAMILIES
        for depth, context in sizes
    ]


def ids_of(row):
    return [entry["id"] for entry in json.loads(row["statements"])]


def first_step(row):
    return json.loads(row["statements"])[ids_of(row).index(row["proof"][0])]


def with_events(row, *events):
    statements = json.loads(row["statements"])
    for number, (op, arguments) in enumerate(events, int(statements[-1]["id"][1:]) + 1):
        statements.append({"id": f"E{number}", "op": op, "args": arguments})
    return row | {"statements": json.dumps(statements)}


def excerpt(row, cited):
    whole = read_record(row)
    return read_excerpt(row, whole.query, whole.gold.label, cited)


def outcome(row, text):
    try:
        return logicbench.score(row, text)
    except InputError as error:
        return f"refused: {error}"


def outcome_when_read_whole(row, text):
    return outcome({name: row[name] for name in row if name != "proof"}, text)


def citation(rng, row):
    """Some of the proof, among some other ids."""
    kept, others = rng.choice([0, 0.5, 0.9, 1, 1]), rng.choice([0, 0, 0.05, 0.5, 1])
    cited = [id_ for id_ in row["proof"] if rng.random() < kept]
    cited += [id_ for id_ in [*ids_of(row), "E0", "E01", "O999"] if rng.random() < others / 2]
    rng.shuffle(cited)
    return cited


class Excerpts(Case):
    def test_it_holds_only_what_is_cited_and_the_proof(self):
        for row in rows():
            cited = ids_of(row)[::7]
            held = excerpt(row, [*cited, "E0"]).by_id
            self.assertEqual(set(held), {*cited, *row["proof"]})
            self.assertLessEqual(held.items(), read_record(row).by_id.items())

    def test_no_citation_makes_it_read_a_generated_row_whole(self):
        for row in rows():
            self.assertEqual(excerpt(row, ids_of(row)).gold, read_record(row).gold)

    def test_every_score_is_that_of_the_whole_row(self):
        rng, kinds = random.Random(1), set()
        for row in rows() * 20:
            answer = row["answer"] if rng.random() < 0.8 else other_answer(row)
            text = reply(answer, citation(rng, row))
            score = outcome(row, text)
            self.assertEqual(score, outcome_when_read_whole(row, text), (row["id"], text))
            kinds.add(score.failure_kind)
        faults = {"no proof", "invented id", "incomplete proof", "withdrawn fact", "padded proof"}
        self.assertEqual(kinds, {None, "wrong answer", *faults})

    def test_a_wrong_stored_proof_changes_nothing(self):
        for row in rows():
            short = row["proof"][1:]
            self.assertIsNone(excerpt(row | {"proof": short}, short))
            for stored in (short, [], ids_of(row), numpy.array(short), "E1", 7, [["E1"]]):
                for cited in (short, row["proof"]):
                    text = reply(row["answer"], cited)
                    score = outcome(row | {"proof": stored}, text)
                    self.assertEqual(score, outcome(row, text))
                    self.assertEqual(score.solved, cited == row["proof"])

    def test_an_uncited_statement_that_undoes_the_proof_is_heeded(self):
        for family, op in (("connectivity", "unlink"), ("order", "unfix"), ("number", "add")):
            row = ladder_row(family)
            if op == "add":
                arguments = [json.loads(row["query"])["args"][0], 1]
            else:
                arguments = first_step(row)["args"]
            changed = with_events(row, (op, arguments))
            score = outcome(changed, reply(row["answer"], row["proof"]))
            self.assertEqual((score.solved, score.failure_kind), (False, "damaged row"))

    def test_another_proof_counts_in_a_row_that_was_given_one(self):
        for family in ("connectivity", "order"):
            row = ladder_row(family)
            op, (one, other) = first_step(row)["op"], first_step(row)["args"]
            for events in ([(op, [one, other])], [(op, [one, "new"]), (op, ["new", other])]):
                changed = with_events(row, *events)
                cited = row["proof"][1:] + ids_of(changed)[-len(events) :]
                self.assertTrue(outcome(changed, reply(row["answer"], cited)).solved, events)
                self.assertFalse(outcome(changed, reply(row["answer"], cited[:-1])).solved, events)

    def test_a_fault_in_an_uncited_statement_is_still_named(self):
        row = ladder_row("number", 70)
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
        for row in rows():
            statements, text = json.loads(row["statements"]), reply(row["answer"], row["proof"])
            for stored in (
                statements,
                json.dumps(statements, indent=1),
                json.dumps(statements, separators=(",", ":")),
                json.dumps(statements, sort_keys=True),
            ):
                self.assertEqual(outcome(row | {"statements": stored}, text), outcome(row, text))

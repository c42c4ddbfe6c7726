"""Partial rewards for both world configs."""

import json
import random
from collections import defaultdict
from itertools import combinations
from statistics import fmean

from support import Case, worlds

import logicbench
from logicbench.audit.lazy_provers import LazyProvers
from logicbench.integrations.rewards import make_reward
from logicbench.worlds.grading import closeness, review
from worlds.samples import (
    LADDER_FAMILIES,
    ladder_row,
    ladder_rows,
    other_answer,
    possible_answers,
    read_record,
    reply,
    required_ids,
    written_row,
)

# From p to t: E1 to E4, or the longer way E5 to E9. E10 leads nowhere.
TWO_ROUTES = written_row(
    "link p q; link q r; link r s; link s t; "
    "link p a; link a b; link b c; link c d; link d t; link q z",
    "connected p t",
    "true",
)


def earns(row, answer, proof, **terms):
    reward = make_reward(**{"partial": True} | terms)
    [earned] = reward([reply(answer, proof)], **{name: [value] for name, value in row.items()})
    return earned


def all_ids(row):
    return [statement["id"] for statement in json.loads(row["statements"])]


def lazy_proofs(row):
    """The ids that each lazy prover cites. One that cites the last k lines does so for many k."""
    provers = LazyProvers(read_record(row))
    citations = provers.fixed()
    for name, lines in provers.tails().items():
        k = 1
        while k < len(lines):
            citations[name, k] = lines[-k:]
            k += 1 if k < 16 else k // 2
        citations[name, k] = lines
    return {name: provers.ids(citation) for name, citation in citations.items()}


class Values(Case):
    def test_the_formula(self):
        for answer, cited, expected in (
            ("true", "E1 E2 E3 E4", 1),
            ("true", "E1 E2 E3 E4 E4", 1),
            ("true", "E5 E6 E7 E8 E9", 1),
            ("true", "E1 E2 E3 E4 E10", 0.82),
            ("true", "E1 E2 E3 E4 E99", 0.46),
            ("true", "E1 E2 E3", 0.4375),
            ("true", "E5 E6 E7 E8", 0.46),
            ("true", "E1 E2 E10", 0.25),
            ("true", "E98 E99", 0.1),
            ("true", "", 0.1),
            ("false", "E1 E2 E3 E4", 0.225),
            ("false", "E10", 0),
            ("maybe so", "E1 E2 E3 E4", 0),
        ):
            self.assertAlmostEqual(earns(TWO_ROUTES, answer, cited.split()), expected, msg=cited)

    def test_without_partial_there_are_three_values(self):
        for row in (TWO_ROUTES | {"proof": ["E1", "E2", "E3", "E4"]}, ladder_row("number")):
            right, proof = row["answer"], row["proof"]
            replies = (right, [*proof, "E10"]), (right, proof[:-1]), (other_answer(row), proof)
            found = [earns(row, *given, partial=False) for given in replies]
            self.assertEqual(found, [1, 0.1, 0])

    def test_an_unknown_row(self):
        row = written_row("link p q; link q r; unlink q r", "connected p r", "unknown")
        self.assertEqual(earns(row, "unknown", [], unknown=1), 1)
        self.assertEqual(earns(row, "unknown", ["E1"], unknown=1), 0.5)
        self.assertEqual(earns(row, "unknown", ["E1"], partial=False), 0.1)
        self.assertEqual(earns(row, "true", ["E1", "E2"]), 0)

    def test_either_of_two_statements_of_one_fact_counts(self):
        row = written_row("link p q; link q p; link q r", "connected p r", "true")
        self.assertEqual([earns(row, "true", [id_, "E3"]) for id_ in ("E1", "E2")], [1, 1])


class Properties(Case):
    def test_mending_never_lowers_and_padding_never_raises(self):
        draw = random.Random(1)
        for row in (*ladder_rows([1, 4, 16]), *worlds()[:24]):
            # On a ladder the proof is the only one. Elsewhere, facts may belong to another.
            required = set(required_ids(row))
            others = [id_ for id_ in all_ids(row) if id_ not in row["proof"]]
            spare = [*others, "E99999"] if "depth" in row else [f"E9999{n}" for n in range(9)]
            for answer in (row["answer"], other_answer(row)):
                additions = row["proof"] + draw.sample(spare, draw.randrange(6))
                draw.shuffle(additions)
                before = earns(row, answer, [])
                for count, added in enumerate(additions, 1):
                    cited = additions[:count]
                    after = earns(row, answer, cited)
                    if added in required:
                        self.assertGreater(after, before, (row["id"], cited))
                    elif added in row["proof"]:
                        self.assertGreaterEqual(after, before, (row["id"], cited))
                    else:
                        self.assertLessEqual(after, before, (row["id"], cited))
                    exact = answer == row["answer"] and required <= set(cited) <= set(row["proof"])
                    self.assertEqual(after == 1, exact)
                    before = after

    def test_among_many_proofs_an_id_pays_only_if_it_brings_one_nearer(self):
        draw, tried = random.Random(2), 0
        while tried < 12:
            pairs = draw.sample(list(combinations("abcdef", 2)), 7)
            history = "; ".join(f"link {one} {other}" for one, other in pairs)
            record = read_record(written_row(history, "connected a f", "true"))
            ids = list(record.by_id)
            subsets = [frozenset(some) for size in range(8) for some in combinations(ids, size)]
            whole = [s for s in subsets if self.holds_a_proof(record, s)]
            if not whole:
                continue
            tried += 1
            lacking = {s: min(len(proof - s) for proof in whole) for s in subsets}
            earned = {s: closeness(record, list(s)) for s in subsets}
            for cited in subsets:
                for more in (cited | {id_} for id_ in ids):
                    nearer = lacking[more] < lacking[cited]
                    self.assertEqual(earned[more] > earned[cited], nearer, (history, cited, more))

    @staticmethod
    def holds_a_proof(record, cited):
        fault = review(record, "true", list(cited)).fault
        return fault is None or fault.kind == "padded proof"

    def test_a_solved_reply_earns_more_than_any_other(self):
        row = ladder_row("location", 64)
        proof = row["proof"]
        padded = proof + [id_ for id_ in all_ids(row) if id_ not in proof][: len(proof)]
        self.assertTrue(logicbench.score(row, reply(row["answer"], padded)).solved)
        least = earns(row, row["answer"], padded)
        self.assertGreater(least, earns(row, row["answer"], proof[:-1]))
        self.assertGreater(least, earns(row, row["answer"], [*proof, "E99999"]))

    def test_no_lazy_prover_with_a_guessed_answer_averages_over_15_percent(self):
        for family in LADDER_FAMILIES:
            earned = defaultdict(list)
            for row in (ladder_row(family, 8, index) for index in range(6)):
                chance = 1 / len(possible_answers(row))
                for name, cited in lazy_proofs(row).items():
                    right, wrong = (
                        earns(row, a, cited) for a in (row["answer"], other_answer(row))
                    )
                    earned[name].append(chance * right + (1 - chance) * wrong)
            for name, values in earned.items():
                if len(values) == 6:  # only some rows have the larger values of k
                    self.assertLess(fmean(values), 0.15, (family, name))

import random
from itertools import pairwise

from support import Case

from logicbench.worlds.grading import proof_fault
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import as_claim
from worlds.samples import read_record


def record_of(statements, *query):
    listed = [
        {"id": f"E{n}", "op": op, "args": args} for n, (op, *args) in enumerate(statements, 1)
    ]
    return read_record({"statements": listed, "query": {"op": query[0], "args": query[1:]}})


def solve(statements, *query):
    record = record_of(statements, *query)
    proof = prove(record.history, record.query)
    return proof.label, [time for time, _, _ in proof.steps]


class OpenQueries(Case):
    def test_a_value_comes_with_its_slice_in_the_order_of_time(self):
        moves = [("move", "x", "p"), ("move", "y", "q"), ("swap", "x", "y"), ("move", "y", "r")]
        self.assertEqual(solve(moves, "where", "x"), ("q", [2, 3]))
        self.assertEqual(solve(moves, "where", "z"), ("unknown", []))
        coins = [("set", "x", 5), ("set", "y", 9), ("give", "y", 2, "x"), ("copy", "y", "x")]
        self.assertEqual(solve(coins, "count", "y"), ("7", [1, 3, 4]))

    def test_a_candidate_comes_with_its_chain_from_the_subject(self):
        links = [("link", "b", "m"), ("link", "p", "a"), ("link", "p", "m"), ("unlink", "a", "p")]
        self.assertEqual(solve(links, "joined", *"pabcd"), ("b", [3, 1]))
        heights = [("below", "c", "m"), ("above", "a", "x"), ("above", "x", "m")]
        self.assertEqual(solve(heights, "under", *"xabcd"), ("c", [3, 1]))

    def test_two_candidates_or_none_are_no_answer(self):
        links = [("link", "p", "a"), ("link", "p", "b")]
        self.assertEqual(solve(links, "joined", *"pabcd"), ("unknown", []))
        self.assertEqual(solve([("apart", "p", "a")], "joined", *"pabcd"), ("unknown", []))

    def test_the_wrong_number_of_candidates_is_refused(self):
        with self.refused("joined takes 5 arguments"):
            record_of([], "joined", "p", "a")

    def test_the_candidate_is_the_one_that_flooding_reaches(self):
        rng, answered = random.Random(1), 0
        for _ in range(200):
            statements, passages = [], set()
            for _ in range(14):
                pair = rng.sample("pabcdmnoq", 2)
                statements.append(("unlink" if frozenset(pair) in passages else "link", *pair))
                passages ^= {frozenset(pair)}
                if rng.random() < 0.2:
                    break
            flooded = {"p"}
            for _ in passages:
                flooded = flooded.union(*(pair for pair in passages if pair & flooded))
            found = sorted(flooded & set("abcd"))
            record = record_of(statements, "joined", *"pabcd")
            proof = prove(record.history, record.query)
            self.assertEqual(proof.label, found[0] if len(found) == 1 else "unknown")
            if len(found) == 1:
                answered += 1
                claim = as_claim(record.query, proof.label)
                self.assertEqual(prove(record.history, claim), ("true", proof.steps))
        self.assertGreater(answered, 20)

    def test_proofs_far_deeper_than_the_stack(self):
        depth = 18_000
        places = ["p", *(f"m{n}" for n in range(depth - 1)), "c"]
        for statements, query, answer in [
            ([("set", "x", 0)] + [("add", "x", 1)] * (depth - 1), ("count", "x"), str(depth - 1)),
            ([("link", *pair) for pair in pairwise(places)], ("joined", *"pabcd"), "c"),
        ]:
            record = record_of(statements, *query)
            ids = list(record.by_id)
            self.assertIsNone(proof_fault(record, answer, ids))
            self.assertIn("adding E1 would", proof_fault(record, answer, ids[1:]))

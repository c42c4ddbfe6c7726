import random
from itertools import pairwise

from support import Case

from logicbench.worlds.grading import proof_fault
from logicbench.worlds.proofs import only, prove, sole_proof
from logicbench.worlds.queries import as_claim
from logicbench.worlds.reading import read_record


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


class SoleProofs(Case):
    def sole(self, statements, *query):
        record = record_of(statements, *query)
        proof = sole_proof(record.history, record.query)
        return proof and (proof.label, [time for time, _, _ in proof.steps])

    def test_branches_and_withdrawn_detours_leave_one_proof(self):
        links = [("link", "b", "m"), ("link", "m", "n"), ("link", "p", "m"), ("apart", "m", "a")]
        links += [("link", "n", "b"), ("unlink", "b", "n")]
        self.assertEqual(self.sole(links, "joined", *"pabcd"), ("b", [3, 1]))
        self.assertEqual(self.sole([("set", "x", 5)], "count", "x"), ("5", [1]))

    def test_there_is_none_with_two_proofs_or_no_answer(self):
        chain = [("above", "x", "m"), ("above", "m", "a")]
        for another in (("below", "m", "x"), ("above", "x", "a"), ("above", "m", "b")):
            self.assertIsNone(self.sole([*chain, another], "under", *"xabcd"), another)
        self.assertIsNone(self.sole(chain[:1], "under", *"xabcd"))
        self.assertIsNone(self.sole([("set", "x", 5)], "count", "y"))

    def test_it_is_the_shortest_proof_and_none_of_its_steps_can_be_spared(self):
        rng, found = random.Random(2), 0
        families = [
            ("joined", ["link"] * 4 + ["unlink", "apart"]),
            ("under", ["above", "below"] * 2 + ["unfix"]),
        ]
        for query, operators in families * 3000:
            statements = [
                (rng.choice(operators), *rng.choices("pabmmnn", k=2))
                for _ in range(rng.randrange(9))
            ]
            record = record_of(statements, query, "p", *rng.choices("abccddp", k=4))
            history, proof = record.history, sole_proof(record.history, record.query)
            if proof is None:
                continue
            found += len(proof.steps) > 1
            self.assertEqual(proof, record.gold, statements)
            for step in proof.steps:
                rest = only(history.in_force, set(history.statements) - {step})
                self.assertEqual(prove(history, record.query, rest).label, "unknown", statements)
        self.assertGreater(found, 20)

import json
import random

from support import Case, cases, worlds

import logicbench
from logicbench.configs.skeleton.mix import build_program
from logicbench.configs.skeleton.simulator import Simulator
from logicbench.core.randomness import stream
from logicbench.worlds.proofs import prove
from worlds.samples import read_record


class Cases(Case):
    def test_answers_shortest_proofs_and_citations(self):
        for case in cases("worlds"):
            with self.subTest(case["name"]):
                row = {"answer": case["answer"]} | {
                    key: json.dumps(case[key]) for key in ("statements", "query")
                }
                record = read_record(row)
                proof = prove(record.history, record.query)
                self.assertEqual(
                    (proof.label, len(proof.statements)), (case["answer"], case["shortest"] or 0)
                )
                for citation in case["citations"]:
                    result = logicbench.score(
                        row, {"answer": case["answer"], "proof": citation["cited"]}
                    )
                    self.assertEqual(result.proof_valid, citation["valid"], citation)
                    self.assertEqual(result.reason is None, citation["valid"] is not False)


class Grading(Case):
    def test_a_proof_may_be_padded_to_twice_its_size_and_may_lack_nothing(self):
        rng = random.Random(3)
        for row in (row for row in worlds() if row["proof"]):
            proof = row["proof"]
            others = [s["id"] for s in json.loads(row["statements"]) if s["id"] not in proof]
            padding = rng.sample(others, len(proof) + 1)

            def reason(cited, row=row):
                return logicbench.score(row, {"answer": row["answer"], "proof": cited}).reason

            self.assertIsNone(reason(proof[::-1] + proof + padding[1:]))
            self.assertIn("padded", reason(proof + padding))
            self.assertIn("padded", reason(proof + others))
            self.assertIn("E9999", reason([*proof, "E9999"]))
            for dropped in proof:
                self.assertIn("incomplete", reason([id_ for id_ in proof if id_ != dropped]))

    def test_a_fault_names_what_was_withdrawn_or_overwritten(self):
        def reason(statements, query, cited):
            listed = [
                {"id": f"E{n}", "op": op, "args": args}
                for n, (op, *args) in enumerate(statements, 1)
            ]
            row = {
                "answer": "true",
                "statements": listed,
                "query": {"op": query[0], "args": query[1:]},
            }
            return logicbench.score(row, {"answer": "true", "proof": cited}).reason

        links = [("link", "p", "q"), ("unlink", "q", "p"), ("link", "q", "p")]
        self.assertRegex(
            reason(links, ("connected", "p", "q"), ["E1"]), "adding E3 .* withdrawn: E1"
        )
        moves = [("move", "x", "p"), ("move", "x", "q"), ("move", "x", "p")]
        self.assertRegex(reason(moves, ("at", "x", "p"), ["E1"]), "adding E3 .* overwritten: E1")
        # A swap writes both places. E1 writes no place, and E3 writes that of another.
        mixed = [("set", "x", 1), ("move", "x", "q"), ("move", "y", "q"), ("swap", "y", "x")]
        self.assertRegex(
            reason([*mixed, ("move", "x", "p")], ("at", "x", "p"), ["E1", "E2", "E3", "E4"]),
            "overwritten: E2(,| and) E4$",
        )
        self.assertIn("damaged", reason(moves, ("at", "x", "q"), ["E3"]))


class ProgramIsData(Case):
    def events(self, **change):
        program = build_program("number", 4, 128, 1000)
        domains = [
            d._replace(
                transitions=tuple(
                    r._replace(**change) if r.operator == "give" else r for r in d.transitions
                )
            )
            for d in program.domains
        ]
        simulator, chance, runs = Simulator(program._replace(domains=tuple(domains))), stream(1), {}
        simulator.finish(chance, simulator.schedule(chance), runs)
        return [args for _, op, args in runs["number"].history.statements if op == "give"]

    def test_probabilities_and_preconditions_decide_the_history(self):
        self.assertLess(min(n for _, n, _ in self.events()), 8)
        self.assertEqual(self.events(probability=0), [])
        self.assertEqual({n for _, n, _ in self.events(preconditions=((">=", "n", 8),))}, {8, 9})

    def test_an_ill_typed_rule_is_refused(self):
        with self.refused("give", "person", "number"):
            self.events(preconditions=((">=", "x", 8),))

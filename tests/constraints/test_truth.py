import json
import random

from support import OUTSIDE, Case, needs_outside

import logicbench
from constraints.specs import (
    TYPES,
    allows_empty_vars,
    assignments,
    holds,
    random_spec,
    solutions,
    worth,
)
from logicbench.constraints.encoding import spec_to_asp
from logicbench.constraints.solver import parse_assign_atoms, run_clingo

SPEC = {
    "variables": ["a", "b"],
    "domains": {"a": [1, 2], "b": [1, 2]},
    "constraints": [
        {"type": "not_equal", "a": "a", "b": "b"},
        {"type": "forbidden", "var": "a", "value": 1},
    ],
}


@allows_empty_vars
class AgainstBruteForce(Case):
    def test_the_oracle(self):
        rng = random.Random(1)
        for _ in range(150):
            spec = random_spec(rng)
            for given in assignments(spec):
                kept = sum(holds(c, given) for c in spec["constraints"])
                verdict = logicbench.verify(spec, given)
                self.assertEqual(
                    (verdict.hard_satisfied, verdict.feasible),
                    (kept, kept == len(spec["constraints"])),
                )
                valued = verdict.feasible and spec["objective"]
                self.assertEqual(verdict.objective, float(worth(spec, given)) if valued else None)

    def test_the_label_the_optimum_and_the_first_best_witness(self):
        rng, labels = random.Random(2), set()
        mixes = [
            TYPES,
            ["not_equal", "all_different", "equal"],
            ["capacity", "not_equal"],
            ["weighted_capacity"],
        ]
        for n in range(800):
            spec = random_spec(rng, mixes[n % 4])
            found, optimum = solutions(spec), None
            if found and spec["objective"]:
                best = {"max": max, "min": min}[spec["objective"]["sense"]](
                    worth(spec, given) for given in found
                )
                found, optimum = (
                    [given for given in found if worth(spec, given) == best],
                    float(best),
                )
            expected = {
                "feasible": bool(found),
                "optimal_value": optimum,
                "witness": found[0] if found else None,
            }
            self.assertEqual(logicbench.ground_truth(spec), expected, spec)
            labels.add((n % 4, bool(found)))
        self.assertEqual(len(labels), 8)

    @needs_outside
    def test_the_published_problems(self):
        files = sorted((OUTSIDE / "published").glob("*.json"))
        self.assertEqual(len(files), 14)
        for spec in (json.loads(path.read_text()) for path in files):
            truth, plain = logicbench.ground_truth(spec), run_clingo(spec_to_asp(spec))
            self.assertEqual(
                (truth["feasible"], truth["optimal_value"]),
                (spec["feasible"], spec["optimal_value"]),
            )
            self.assertEqual(plain.sat, spec["feasible"])
            for witness in (spec["_reference_witness"], parse_assign_atoms(plain.symbols)):
                verdict = logicbench.verify(spec, witness)
                self.assertEqual(
                    (verdict.feasible, verdict.objective), (spec["feasible"], spec["optimal_value"])
                )


class Oracle(Case):
    def test_partial_and_wrong_assignments(self):
        for given, satisfied, whole in [
            ({"a": "2", "b": 1}, 2, True),
            ({"a": 2, "b": 2}, 1, True),
            ({"a": 2}, 1, False),
            ({"a": 3, "b": 1}, 0, False),
            ({}, 0, False),
            (None, 0, False),
        ]:
            verdict = logicbench.verify(SPEC, given)
            self.assertEqual((verdict.csr, verdict.fully_assigned), (satisfied / 2, whole), given)
            self.assertEqual(
                (verdict.feasible, not verdict.violations), (satisfied == 2, satisfied == 2)
            )

    def test_equal_numbers_of_different_types_are_different_values(self):
        spec = SPEC | {"domains": {"a": [1, 2], "b": [1.0, 2.0]}}
        self.assertEqual(
            [logicbench.verify(spec, {"a": 2, "b": b}).feasible for b in (2.0, 1)], [True, False]
        )

    def test_a_wrong_spec_names_its_fault(self):
        for change, words in [
            (
                {"constraints": [{"type": "not_equals", "a": "a", "b": "b"}]},
                ["did you mean 'not_equal'", "capacity"],
            ),
            (
                {"constraints": [{"type": "equal", "a": "a", "b": "z"}]},
                ["undeclared variable 'z'", "declared: a, b"],
            ),
            (
                {"constraints": [{"type": "equal", "a": "a", "b": ["b"]}]},
                ["constraints[0]", "string or a number"],
            ),
            ({"constraints": [{"type": "equal", "a": "a"}]}, ["'b' is missing"]),
            (
                {"constraints": [{"type": "capacity", "value": 1, "max": 1, "var": ["a"]}]},
                ["did you mean 'vars'"],
            ),
            (
                {"constraints": [{"type": "capacity", "value": 1, "max": -1}]},
                ["max must be an integer"],
            ),
            (
                {"constraints": [{"type": "not_equal", "a": "a", "b": "b", "c": "a"}]},
                ["not_equal key 'c'"],
            ),
            ({"constraints": ["not_equal"]}, ["constraints[0]", "an object"]),
            ({"domains": {"a": [1], "b": [1], "c": [1]}}, ["undeclared variable 'c'"]),
            ({"domains": {"a": [1]}}, ["'b' has no values"]),
            ({"variables": ["a", "a"]}, ["more than once"]),
            ({"objective": {"sense": "maximise", "weights": {}}}, ["accepted: max, min"]),
            ({"objective": {"sense": "max", "weights": {"a": {"1": float("nan")}}}}, ["finite"]),
        ]:
            for function in (
                logicbench.ground_truth,
                lambda spec: logicbench.verify(spec, {"a": 2, "b": 1}),
            ):
                with self.subTest(change), self.refused(*words):
                    function(SPEC | change)

    def test_big_numbers_are_scaled_or_refused(self):
        def valued(a, b):
            return SPEC | {"objective": {"sense": "max", "weights": {"a": {"2": a}, "b": {"1": b}}}}

        self.assertEqual(logicbench.ground_truth(valued(3 * 10**12, 10**12))["optimal_value"], 4e12)
        with self.refused("too large or too precise"):
            logicbench.ground_truth(valued(2**32 + 1, 1))

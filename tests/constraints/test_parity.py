"""Parity rules in users' specs. Beside other rules, the tests against brute force cover them."""

import json
import random

from support import Case

import logicbench
from constraints.specs import allows_empty_vars, random_spec, solutions
from logicbench.configs import open_config
from logicbench.constraints.elimination import is_linear
from logicbench.constraints.problem import read_problem


def lights(*rules, names="abc", states=("lit", "dark")):
    return {
        "variables": list(names),
        "domains": {name: list(states) for name in names},
        "constraints": [{"type": "parity", "value": "lit"} | rule for rule in rules],
    }


class ParityRules(Case):
    @allows_empty_vars
    def test_the_first_witness_and_the_core_agree_with_brute_force(self):
        rng, seen = random.Random(1), set()
        for _ in range(400):
            spec = random_spec(rng, ["parity"]) | {"objective": None}
            first = next(iter(solutions(spec)), None)
            self.assertEqual(logicbench.ground_truth(spec)["witness"], first, spec)
            core = logicbench.minimal_core(spec)
            self.assertEqual(core is None, first is not None)
            if core:
                self.assertEqual(solutions(spec, core), [])
                for dropped in core:
                    self.assertTrue(solutions(spec, set(core) - {dropped}))
            seen.add((is_linear(read_problem(spec)), first is None))
        self.assertEqual(len(seen), 4)

    def test_a_problem_that_would_stall_clingo_is_settled(self):
        given = {"task": "explain", "domains": "parity", "size": 1000, "count": 1}
        [row] = open_config("constraint-ladder", given).rows()
        spec = logicbench.to_spec(row)
        self.assertFalse(logicbench.ground_truth(spec)["feasible"])
        _, *rest = logicbench.minimal_core(spec)
        part = spec | {"constraints": [spec["constraints"][index] for index in rest]}
        self.assertTrue(logicbench.ground_truth(part)["feasible"])

    def test_a_rule_over_many_variables_of_three_values(self):
        names = [f"x{n}" for n in range(300)]
        rules = {"odd": True}, {"odd": False}
        spec = lights(*rules, names=names, states=("lit", "dim", "dark"))
        self.assertEqual(logicbench.minimal_core(spec), [0, 1])
        spec["constraints"].pop()
        witness = logicbench.ground_truth(spec)["witness"]
        self.assertEqual(witness, dict.fromkeys(names, "lit") | {"x299": "dim"})

    def test_in_words(self):
        spec = lights({"odd": True, "vars": ["a", "b"]}, {"odd": False, "vars": ["b", "a"]})
        [violation] = logicbench.verify(spec, dict.fromkeys("abc", "lit")).violations
        self.assertEqual(violation, "an odd number of a, b must be lit, not 2")
        self.assertIn(
            "An even number (possibly zero) of these variables must take the value lit: b, a.",
            logicbench.describe_core(spec, logicbench.minimal_core(spec)),
        )

    def test_odd_must_be_true_or_false(self):
        for rule in ({"odd": "false"}, {"odd": 1}, {"odd": None}):
            with self.refused("constraints[0]", "odd must be true or false"):
                logicbench.verify(lights(rule), {})
        with self.refused("'odd' is missing"):
            logicbench.verify(lights({}), {})

    def test_a_file_loads_certifies_and_takes_replies_in_any_layout(self):
        folder = self.folder()
        spec = lights({"odd": False}, {"odd": True, "vars": ["L1"]}, names=["L1", "L2", "L3"])
        (folder / "lights.json").write_text(json.dumps(spec))
        self.assertEqual(
            self.command("certify", "default", "--problems", folder), "1 of 1 rows certified\n"
        )
        [row] = open_config("default", {"problems": folder}).rows()
        for reply in (
            '{"L1": "lit", "L2": "dark", "L3": "lit"}',
            '{"lit": ["L1", "L2"], "dark": ["L3"]}',
            "L1: lit\nL2: lit\nL3: dark",
            "lit: L1, L3\ndark: L2",
        ):
            self.assertTrue(logicbench.score(row, reply).solved, reply)
        self.assertEqual(logicbench.score(row, "unsatisfiable").failure_kind, "false unsatisfiable")

import json
import os
import re
import sys
from collections import Counter
from itertools import islice
from statistics import mean

from support import TINY, Case, worlds

import logicbench
from logicbench.configs.skeleton.parameters import FAMILIES
from logicbench.configs.skeleton.skeleton import fairness_checks
from logicbench.worlds.vocabulary import OPERATORS
from worlds.samples import read_record

# If one of these changes, so must GENERATOR_VERSION.
GOLDEN = """\
25ae0d8c8dc872beee543b2ddc9d27e2611278ad48e467c991d5d8502990aeff
c8145bc433da1d649ed69995118403e6800add0117184219314eb6c354c8de24
e5a7c0cc6c18bc92e6cade1786525266836a08078ab2c4ffff781bf05ada0706
"""
HASH_ROWS = """
import hashlib, json, logicbench
for parameters in (
    {},
    {"seed": 7, "length": "long", "unknown_fraction": 0.3},
    {"seed": 2**63 - 1, "entity_count": 16, "simulation_steps": 100},
):
    print(hashlib.sha256(json.dumps(list(logicbench.generate_worlds(count=16, **parameters))).encode()).hexdigest())
"""


def generate(**parameters):
    return list(logicbench.generate_worlds(**parameters))


class Yield(Case):
    def assert_fair(self, rows):
        self.assertEqual({row["family"] for row in rows}, set(FAMILIES))
        for row in rows:
            checks = fairness_checks(read_record(row), row["answer"], row["length"])
            self.assertTrue(all(checks.values()), (row["id"], checks))
            if row["answer"] != "unknown":
                self.assertIn(sum(id_[0] == "E" for id_ in row["proof"]) - row["length"], (0, 1))
            self.assertIsNone(
                logicbench.score(row, {"answer": row["answer"], "proof": row["proof"]}).reason
            )

    def test_every_family_at_every_length(self):
        for length in range(3, 11):
            with self.subTest(length):
                self.assert_fair(generate(seed=length, count=16, length=length))
                self.assert_fair(generate(seed=length, count=16, length=length, unknown_fraction=1))

    def test_the_smallest_world_and_lopsided_ones(self):
        self.assert_fair(generate(count=64, entity_count=16, simulation_steps=100))
        self.assert_fair(generate(count=16, entity_count=16, simulation_steps=10_000))
        self.assert_fair(generate(count=16, entity_count=2000, simulation_steps=100))

    def test_a_hopeless_combination_says_what_to_raise(self):
        with self.refused("raise entity_count", "lower length"):
            generate(count=1, entity_count=16, simulation_steps=100, length=10, families=["sets"])

    def test_the_checks_can_fail(self):
        def failed(statements, query, label, length):
            listed = [
                {"id": f"E{n}", "op": op, "args": args}
                for n, (op, *args) in enumerate(statements, 1)
            ]
            record = read_record(
                {"statements": listed, "query": {"op": query[0], "args": query[1:]}}
            )
            return {
                name for name, kept in fairness_checks(record, label, length).items() if not kept
            }

        links = [
            ("link", "a", "b"),
            ("link", "b", "c"),
            ("link", "c", "d"),
            ("link", "a", "c"),
            ("unlink", "a", "c"),
        ]
        twice = [
            ("turn", "s", True),
            ("set", "x", 9),
            ("add_if", "x", 2, "s"),
            ("add_if", "x", -2, "s"),
        ]
        for expected, *question in [
            ("no_shortcut_through_withdrawn_facts", links, ("connected", "a", "d"), "true", 3),
            ("label_is_proved", links[:3], ("connected", "a", "d"), "false", 3),
            ("length_is_met", links[:3], ("connected", "a", "d"), "true", 4),
            ("not_stated_directly", links[:1], ("connected", "a", "b"), "true", 1),
            (
                "not_at_the_same_place",
                [("move", "x", "a"), ("follow", "y", "x")],
                ("reach", "x", "y"),
                "true",
                2,
            ),
            ("no_value_read_twice", twice, ("holds", "x", 10), "false", 4),
            (
                "not_refuted_by_a_negative_count",
                [("set", "x", 9), ("add", "x", -9)],
                ("holds", "x", -1),
                "false",
                2,
            ),
        ]:
            self.assertEqual(failed(*question), {expected})


class Rows(Case):
    def test_default_worlds_are_balanced_and_mix_every_domain(self):
        rows = generate(count=48)
        self.assertEqual(set(Counter((row["family"], row["answer"]) for row in rows).values()), {3})
        self.assertTrue(350 <= mean(row["n_events"] for row in rows) <= 450)
        seen = set()
        for row in rows:
            ops = {statement["op"] for statement in json.loads(row["statements"])}
            self.assertEqual(len({OPERATORS[op].domain for op in ops}), 6)
            self.assertEqual(len(set(json.loads(row["names"]).values())), 128)
            self.assertNotIn("unknown", row["prompt"])
            seen |= ops
        self.assertEqual(seen, set(OPERATORS))

    def test_the_prompt_has_one_line_for_each_statement_and_no_symbols(self):
        for row in worlds():
            ids = [statement["id"] for statement in json.loads(row["statements"])]
            self.assertEqual(re.findall(r"^\[(\w+)\] ", row["prompt"], re.M), ids)
            self.assertIsNone(re.search(r"\be\d+\b", row["prompt"]))
            self.assertIn("unknown", row["prompt"])

    def test_a_row_is_rebuilt_from_its_own_columns(self):
        row = worlds()[5]
        keys = (
            "seed",
            "length",
            "entity_count",
            "simulation_steps",
            "families",
            "unknown_fraction",
        )
        endless = logicbench.generate_worlds(count=None, **{key: row[key] for key in keys})
        self.assertEqual(next(islice(endless, row["index"], None)), row)

    def test_seeds_share_no_world(self):
        rows = [row for seed in (7, 8) for row in generate(seed=seed, count=20, **TINY)]
        self.assertEqual(
            (len({row["statements"] for row in rows}), len({row["id"] for row in rows})), (40, 40)
        )

    def test_golden_hashes_on_each_python_and_hash_seed(self):
        for python in [sys.executable, *os.environ.get("LOGICBENCH_PYTHONS", "").split()]:
            for hash_seed in ("1", "2"):
                self.assertEqual(
                    self.python("-c", HASH_ROWS, python=python, env={"PYTHONHASHSEED": hash_seed}),
                    GOLDEN,
                )


class Parameters(Case):
    def test_spellings_of_one_length(self):
        self.assertEqual(
            len({generate(count=1, length=length)[0]["id"] for length in (6, "6", "Medium")}), 1
        )

    def test_wrong_parameters_fail_before_any_row(self):
        for parameters, words in [
            ({"length": 2}, ["3 to 10", "got 2"]),
            ({"length": "huge"}, ["short, medium, long", "'huge'"]),
            ({"entity_count": 0}, ["entity_count", "16 to 100,000"]),
            ({"seed": None}, ["seed", "None", "from 0"]),
            ({"seed": True}, ["seed"]),
            ({"count": None, "split": "test"}, ["only the train split"]),
            ({"entity_cuont": 20}, ["did you mean 'entity_count'"]),
            ({"families": ["ordre"]}, ["did you mean 'order'"]),
            ({"families": []}, ["one or more"]),
            ({"unknown_fraction": float("nan")}, ["0 to 1"]),
            ({"unknown_fraction": 0.5, "families": "number"}, ["order, sets, connectivity, route"]),
        ]:
            with self.subTest(parameters), self.refused(*words):
                logicbench.generate_worlds(**parameters)

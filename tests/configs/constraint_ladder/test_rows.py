"""The constraint ladder's generator. The certifier's tests check what its rows mean."""

import hashlib
import json
from collections import Counter, defaultdict
from itertools import combinations, pairwise, product
from statistics import fmean, stdev

from support import Case

from logicbench.configs.constraint_ladder.config import (
    COLUMNS,
    DOMAINS,
    PARAMETERS,
    ConstraintCell,
    ConstraintLadderParameters,
    make_row,
)
from logicbench.constraints.rows import COLUMNS as PROBLEM_COLUMNS

TRACKS = [(task, domain) for task in DOMAINS for domain in DOMAINS[task]]

# A seed gives these rows for good, prompts included.
PINNED = {
    ("solve", "graph_coloring"): "632b0decc4283c0644dd2a86",
    ("solve", "latin_square"): "27df1a54a5a78c77ee1821c9",
    ("solve", "history"): "d5d6c2741333d0f327234905",
    ("explain", "graph_coloring"): "12baca671b3b8670a16046d4",
    ("explain", "timetabling"): "0da03abad46c677d964d5d69",
    ("explain", "scheduling"): "8c0624b8494d405e46c21be3",
    ("explain", "parity"): "807b15de295fb7e7ae659b72",
}


def rows(task, domain, size, count, split="test", seed=7):
    return [
        make_row(ConstraintCell(task, domain, size), seed, split, index) for index in range(count)
    ]


def pinned_hash(task, domain):
    made = [
        rows(task, domain, size, 2, split)
        for size, split in [
            *product(PARAMETERS["size"].default, ["test"]),
            (13, "train"),
            (1000, "validation"),
        ]
    ]
    return hashlib.sha256(json.dumps(made).encode()).hexdigest()[:24]


def scopes(row):
    return [rule.get("vars") or [rule["a"], rule["b"]] for rule in json.loads(row["constraints"])]


class Rows(Case):
    def test_a_seed_gives_the_same_rows_for_good(self):
        self.assertEqual({track: pinned_hash(*track) for track in TRACKS}, PINNED)

    def test_the_columns(self):
        self.assertEqual(list(COLUMNS)[:18], list(PROBLEM_COLUMNS))
        for track in TRACKS:
            [row] = rows(*track, 20, 1)
            self.assertEqual(list(row), list(COLUMNS))
            self.assertEqual(json.dumps(json.loads(row["domains"])), row["domains"])

    def test_generation_needs_only_the_standard_library(self):
        script = (
            "from logicbench.configs.constraint_ladder.config import *\n"
            "for task in DOMAINS:\n"
            "    for domain in DOMAINS[task]:\n"
            "        print(make_row(ConstraintCell(task, domain, 40), 7, 'test', 0)['id'])"
        )
        printed = self.python("-S", "-c", script, env={"PYTHONHASHSEED": "1"})
        self.assertEqual(printed.split(), [rows(*track, 40, 1)[0]["id"] for track in TRACKS])

    def test_splits_share_no_row_even_where_rows_repeat(self):
        test, train = (
            {row["prompt"] for row in rows("solve", "graph_coloring", 10, 2000, split, seed)}
            for split, seed in (("test", 7), ("train", 8))
        )
        self.assertLess(len(test), 2000)
        self.assertEqual(test & train, set())

    def test_the_gold_conflict_grows_with_the_size(self):
        for domain in DOMAINS["explain"]:
            lengths = [
                len(rows("explain", domain, n, 1)[0]["conflict"])
                for n in PARAMETERS["size"].default
            ]
            if domain == "parity":  # where no conflict can have under four rules
                self.assertEqual(lengths, [4, 4, 6, 10, 20, 40])
            else:
                self.assertEqual(lengths, sorted(set(lengths)))

    def test_the_shape_of_a_parity_problem(self):
        for size in [*range(10, 50), 333, 1000]:
            [row] = rows("explain", "parity", size, 1)
            pairs = [pair for scope in scopes(row) for pair in combinations(scope, 2)]
            self.assertEqual(len(set(pairs)), len(pairs))
            self.assertEqual(row["most_rules"], len(row["conflict"]))
            if size >= 20:
                turns = Counter(light for scope in scopes(row) for light in scope)
                expected = Counter({4: size - size % 3, 3: size % 3})
                self.assertEqual(Counter(turns.values()), expected)

    def test_a_large_parity_conflict_has_no_cycle_of_under_five_rules(self):
        for row in rows("explain", "parity", 160, 10):
            members = scopes(row)
            gold = [set(members[int(id_[1:]) - 1]) for id_ in row["conflict"]]
            beside = [{n for n, b in enumerate(gold) if len(a & b) == 1} for a in gold]
            for near in beside:
                # The rule itself, its three neighbours, and two more beyond each of those.
                self.assertEqual(len(near.union(*(beside[n] for n in near))), 10)

    def test_holes_are_spread_evenly(self):
        [row] = rows("solve", "latin_square", 160, 1)
        domains = json.loads(row["domains"])
        holes = {sum(len(domains[cell]) > 1 for cell in line) for line in scopes(row)}
        self.assertEqual(holes, {8})

    def test_parameters(self):
        cells = ConstraintLadderParameters.read({"task": "explain", "size": "20,10"}).cells()
        self.assertEqual([cell[1:] for cell in cells], [("parity", 10), ("parity", 20)])
        for given, words in [
            ({"size": 9}, "from 10 to 1,000"),
            ({"size": [10, 1001]}, "1001"),
            ({"task": "explian"}, "explain"),
            ({"task": "explain", "domains": ["history"]}, "timetabling"),
        ]:
            with self.refused(words):
                ConstraintLadderParameters.read(given)


class Leaks(Case):
    """Each measure is taken once a row, and must average what it would if it told nothing."""

    def assert_averages(self, measures, expected):
        error = stdev(measures) / len(measures) ** 0.5
        self.assertLess(abs(fmean(measures) - expected), 4 * error)

    def test_names_and_degrees_do_not_give_a_colouring_away(self):
        by_name, by_degree = [], []
        for row in rows("solve", "graph_coloring", 60, 100):
            colours = json.loads(row["reference_witness"])
            degrees = Counter(node for scope in scopes(row) for node in scope)
            by_name.append(self.alike([colours[node] for node in row["variables"]]))
            ranked = sorted(row["variables"], key=degrees.__getitem__)
            by_degree.append(self.alike([colours[node] for node in ranked]))
        self.assert_averages(by_name, 19 / 59)
        self.assert_averages(by_degree, 19 / 59)

    def test_names_and_flips_do_not_give_a_history_away(self):
        by_name, by_flip = [], []
        for row in rows("solve", "history", 40, 100):
            states = json.loads(row["reference_witness"])
            by_name.append(self.alike(list(states.values())))
            flipped = [f"\n{light} is flipped." in row["prompt"] for light in states]
            began_lit = [state == "lit" for state in states.values()]
            by_flip.append(fmean(a == b for a, b in zip(flipped, began_lit, strict=True)))
        self.assert_averages(by_name, 1 / 2)
        self.assert_averages(by_flip, 1 / 2)

    def test_a_square_is_not_a_shuffled_cyclic_one(self):
        # In a cyclic square of prime side, any two rows differ by a single cycle of all the numbers.
        [row] = rows("solve", "latin_square", 120, 1)
        witness = json.loads(row["reference_witness"])
        first, *others = ([witness[cell] for cell in line] for line in scopes(row)[:17])
        self.assertEqual(len(first), 17)
        lengths = set()
        for other in others:
            step, cycle = dict(zip(first, other, strict=True)), ["1"]
            while step[cycle[-1]] != "1":
                cycle.append(step[cycle[-1]])
            lengths.add(len(cycle))
        self.assertGreater(len(lengths), 3)

    def test_order_names_and_degrees_do_not_give_a_conflict_away(self):
        for domain in DOMAINS["explain"]:
            measures = defaultdict(list)
            for row in rows("explain", domain, 80, 100):
                members = scopes(row)
                gold = [int(id_[1:]) - 1 for id_ in row["conflict"]]
                inside = {name for index in gold for name in members[index]}
                degrees = Counter(name for scope in members for name in scope)
                measures["order"].append(fmean(gold) / (len(members) - 1))
                measures["name"].append(fmean(int(name[1:]) - 1 for name in inside) / 79)
                measures["degree"].append(fmean(map(degrees.get, inside)) / fmean(degrees.values()))
            self.assert_averages(measures["order"], 1 / 2)
            self.assert_averages(measures["name"], 1 / 2)
            self.assertAlmostEqual(fmean(measures["degree"]), 1, delta=0.05)

    def test_odd_and_even_do_not_give_a_parity_conflict_away(self):
        shares = []
        for row in rows("explain", "parity", 40, 100):
            rules = json.loads(row["constraints"])
            shares.append(fmean(rules[int(id_[1:]) - 1]["odd"] for id_ in row["conflict"]))
        self.assert_averages(shares, 1 / 2)

    @staticmethod
    def alike(values):
        return fmean(a == b for a, b in pairwise(values))

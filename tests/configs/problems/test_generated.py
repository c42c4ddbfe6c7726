import json
from collections import Counter

from support import Case, problems

import logicbench
from logicbench.configs import open_config
from logicbench.configs.problems.generator import twins
from logicbench.configs.problems.walks import WALKS
from logicbench.core.randomness import stream

# If this changes, so must PROBLEM_GENERATOR_VERSION.
GOLDEN = """\
d1eb12ac6c152ed912cc74b84f7e82ff6bd93965685628cd0906c8d40c3bd8f9
"""
HASH_ROWS = """
import hashlib, json
from logicbench.configs import open_config
print(hashlib.sha256(json.dumps(list(open_config("generated-constraints", {"count": 14}).rows())).encode()).hexdigest())
"""


def generate(**parameters):
    return list(open_config("generated-constraints", parameters).rows())


class Generated(Case):
    def test_columns_domains_and_labels(self):
        rows = generate(seed=1, count=70, size=12)
        self.assertEqual({tuple(row) for row in rows}, {tuple(problems()[0])})
        self.assertEqual(
            Counter(row["domain"] for row in rows), {row["domain"]: 10 for row in problems()}
        )
        self.assertEqual({row["domain"] for row in rows if row["has_objective"]}, {"knapsack"})
        self.assertTrue(6 <= sum(not row["feasible"] for row in rows) <= 24)
        for row in rows:
            self.assertTrue(
                logicbench.score(row, row["reference_witness"] or "unsatisfiable").correct
            )

    def test_the_fraction_at_its_ends(self):
        for fraction in (0, 1):
            rows = generate(count=7, size=10, infeasible_fraction=fraction)
            self.assertEqual(
                {row["feasible"] for row in rows if row["domain"] != "knapsack"}, {not fraction}
            )

    def test_twins_differ_only_in_their_structure(self):
        def counts(draft):
            mentions = Counter(
                (c["type"], c[key]) for c in draft["constraints"] for key in "ab" if key in c
            )
            others = [c for c in draft["constraints"] if "a" not in c]
            return mentions, others, sorted(map(json.dumps, draft["domains"].values()))

        for name, walk in WALKS.items():
            pair = twins(walk, 20, stream(name))
            self.assertEqual(counts(pair[True]), counts(pair[False]), name)
            self.assertEqual(
                [logicbench.ground_truth(pair[label])["feasible"] for label in (True, False)],
                [True, False],
            )

    def test_rows_depend_on_the_seed_and_not_on_count_or_route(self):
        rows = generate(seed=3, count=7)
        self.assertEqual(generate(seed=3, count=3), rows[:3])
        self.assertFalse(
            {row["nl_description"] for row in rows}
            & {r["nl_description"] for r in generate(seed=4, count=7)}
        )
        for options in ({"streaming": True}, {"num_proc": 2}):
            loaded = logicbench.load_dataset(
                name="generated-constraints", seed=3, count=7, split="train", **options
            )
            self.assertEqual(list(loaded), rows)

    def test_golden_hash(self):
        for hash_seed in ("1", "2"):
            self.assertEqual(
                self.python("-c", HASH_ROWS, env={"PYTHONHASHSEED": hash_seed}), GOLDEN
            )

    def test_wrong_parameters(self):
        for parameters, words in [
            ({"size": 7}, ["10 to 64"]),
            ({"domains": "seatings"}, ["did you mean 'seating'"]),
            ({"length": 4}, ["accepted: seed, count, split, size"]),
            ({"domains": "knapsack", "infeasible_fraction": 0.5}, ["always has a solution"]),
        ]:
            with self.refused(*words):
                generate(**parameters)

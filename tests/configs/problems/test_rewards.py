import json
import random
from collections import defaultdict
from statistics import fmean

from support import Case, problem, problems

import logicbench
from constraints.specs import assignments, holds, random_spec, solutions, worth
from logicbench.configs import kind_of, open_config
from logicbench.constraints.rows import to_row
from logicbench.integrations.rewards import reward_of, reward_terms


def partial(row, reply):
    return reward_of(row, reply, reward_terms(partial=True))


def feasible_rows():
    ladder = open_config("constraint-ladder", {"size": [10, 20, 40], "count": 27})
    small = [row for row in problems() if row["feasible"] and row["n_constraints"] < 100]
    return small + list(ladder.rows())


def labelled_row(spec):
    found, optimum = solutions(spec), None
    if found and spec["objective"]:
        best = {"max": max, "min": min}[spec["objective"]["sense"]]
        optimum = float(best(worth(spec, given) for given in found))
    labels = {"feasible": bool(found), "optimal_value": optimum}
    return to_row(spec | labels | {"id": "x", "domain": "custom", "size": 1, "nl_description": ""})


class PartialRewards(Case):
    def test_exact_values(self):
        # One value for all meets ten of the twelve rules, so each of the last two is worth a half.
        names = list("abcdefghijkl")
        rules = [{"type": "required", "var": name, "value": int(name > "j")} for name in names]
        spec = {"variables": names, "domains": {name: [0, 1] for name in names}}
        row = labelled_row(spec | {"constraints": rules, "objective": None})
        zeros = dict.fromkeys(names, 0)
        self.assertEqual(partial(row, zeros), 0)
        self.assertAlmostEqual(partial(row, zeros | {"k": 1}), 0.25)
        self.assertEqual(partial(row, zeros | {"k": 1, "l": 1}), 1)

    def test_only_a_solution_earns_one_and_more_constraints_never_earn_less(self):
        rng, seen = random.Random(1), set()
        for _ in range(60):
            spec = random_spec(rng)
            row, by_progress = labelled_row(spec), []
            for given in list(assignments(spec))[:30]:
                earned, score = partial(row, given), logicbench.score(row, given)
                self.assertTrue(earned == 1 if score.solved else 0 <= earned <= 0.5, (spec, given))
                if not row["feasible"]:
                    self.assertEqual(earned, 0)
                met = sum(holds(constraint, given) for constraint in spec["constraints"])
                gap = score.optimality_gap or 0
                by_progress.append((met, -gap, earned))
                seen.add(earned)
            earnings = [earned for _, _, earned in sorted(by_progress)]
            self.assertEqual(earnings, sorted(earnings), spec)
        self.assertGreater(len(seen), 20)

    def test_a_near_miss_earns_most_of_what_a_wrong_reply_can(self):
        given = {"size": 80, "domains": "graph_coloring", "count": 1}
        [row] = open_config("constraint-ladder", given).rows()
        witness = json.loads(row["reference_witness"])
        edge = json.loads(row["constraints"])[0]
        missed = json.dumps(witness | {edge["a"]: witness[edge["b"]]})
        self.assertTrue(0.4 < partial(row, missed) < 0.5)
        self.assertEqual(reward_of(row, missed, reward_terms()), 0)

    def test_a_random_assignment_earns_little(self):
        rng, earnings = random.Random(2), defaultdict(list)
        for row in feasible_rows():
            domains = json.loads(row["domains"])
            group = row["domain"], row["size"] if "task" in row else None
            for _ in range(12):
                given = {name: rng.choice(values) for name, values in domains.items()}
                earnings[group].append(partial(row, given))
        self.assertEqual(len(earnings), 7 + 9)
        for group, earned in earnings.items():
            self.assertLessEqual(fmean(earned), 0.15, group)

    def test_lazy_replies_earn_little(self):
        for row in feasible_rows():
            domains = json.loads(row["domains"])
            for reply in ("", "{}", {}, "unsatisfiable", None):
                self.assertLessEqual(partial(row, reply), 0.1 if row["has_objective"] else 0)
            for value in max(domains.values(), key=len):
                constant = dict.fromkeys(domains, value)
                self.assertLessEqual(partial(row, constant), 0.1, row["id"])


class Answered(Case):
    def test_an_explanation_says_what_the_model_answered(self):
        def answered(name, reply):
            row = problem(name)
            return kind_of(row).explain(row, logicbench.score(row, reply)).get("answered")

        self.assertEqual(answered("knapsack_4", "unsatisfiable"), "that there is no solution")
        self.assertIn("camera = ", answered("knapsack_4", "camera"))
        self.assertIsNone(answered("knapsack_4", "Who knows?"))

    def test_a_square_is_shown_as_the_reply_leaves_it(self):
        domains = {"r1c1": [1], "r1c2": [1, 2], "r2c1": [1, 2], "r2c2": [1, 2]}
        lines = [["r1c1", "r1c2"], ["r2c1", "r2c2"], ["r1c1", "r2c1"], ["r1c2", "r2c2"]]
        rules = [{"type": "all_different", "vars": line} for line in lines]
        spec = {"variables": list(domains), "domains": domains, "constraints": rules}
        row = labelled_row(spec | {"objective": None})

        def explained(reply):
            return kind_of(row).explain(row, logicbench.score(row, reply))

        explanation = explained({"r1c1": 1, "r1c2": 2, "r2c1": 1})
        self.assertEqual(explanation["answered"], "r1c2 = 2, r2c1 = 1")
        self.assertEqual(
            explanation["grid"],
            {
                "values": [["1", "2"], ["1", None]],
                "filled": [(0, 1), (1, 0)],
                "clashing": [(0, 0), (1, 0), (1, 1)],
                "clash": "r2c2 is empty",
            },
        )
        grid = explained({"r1c1": 2, "r1c2": 1, "r2c1": 1, "r2c2": 2})["grid"]
        self.assertEqual(grid["clashing"], [(0, 0)])
        self.assertEqual(grid["clash"], "r1c1 holds 2, but may hold only 1")

    def test_a_problem_with_no_solution_always_gets_its_reason(self):
        row = problem("teams_hub")
        for reply in (None, "Who knows?", dict.fromkeys(row["variables"], "none")):
            explanation = kind_of(row).explain(row, logicbench.score(row, reply))
            self.assertIn("These rules cannot all be kept", explanation["core"])

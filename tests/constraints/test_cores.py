import random

from support import OUTSIDE, Case, needs_outside, problem, problems

import logicbench
from benchmarks.instances import pigeonholes, published
from constraints.specs import TYPES, allows_empty_vars, random_spec, solutions
from logicbench.constraints.solver import minimal_conflict


def crowded_spec(rng):
    """Large enough for the implied counts and the pinned clique to apply, and sometimes just not symmetric."""
    names, values = list("abcdefg")[: rng.randint(6, 7)], [1, 2, 3]
    spec = {
        "variables": names,
        "domains": {name: rng.sample(values, 3) for name in names},
        "objective": None,
    }
    kind, key = rng.choice([("capacity", "max"), ("min_count", "min"), ("exact_count", "count")])
    limit = rng.randint(2, 3)
    spec["constraints"] = [
        {"type": kind, "value": value, key: limit - (rng.random() < 0.2)} for value in values
    ]
    for _ in range(rng.randint(0, 8)):
        a, b = rng.sample(names, 2)
        spec["constraints"].append(
            {"type": rng.choice(["not_equal"] * 5 + ["equal"]), "a": a, "b": b}
        )
    if rng.random() < 0.3:
        spec["domains"][rng.choice(names)].pop()
    if rng.random() < 0.3:
        spec["constraints"].append(
            {"type": "forbidden", "var": rng.choice(names), "value": rng.choice(values)}
        )
    return spec


class Shortcuts(Case):
    def assert_answers(self, instances):
        for name, spec, feasible, optimum in instances:
            truth = logicbench.ground_truth(spec)
            self.assertEqual((truth["feasible"], truth["optimal_value"]), (feasible, optimum), name)
            self.assertEqual(logicbench.verify(spec, truth["witness"]).feasible, feasible)

    def test_pigeonholes(self):
        self.assert_answers(pigeonholes())

    @needs_outside
    def test_published_graphs_and_knapsacks(self):
        instances = list(published(OUTSIDE))
        self.assertEqual(len({name.split(",")[0] for name, *_ in instances}), 26)
        self.assert_answers(instances)

    def test_they_change_no_answer(self):
        rng, labels = random.Random(4), set()
        for _ in range(120):
            spec = crowded_spec(rng)
            first = next(iter(solutions(spec)), None)
            self.assertEqual(logicbench.ground_truth(spec)["witness"], first, spec)
            labels.add(first is None)
        self.assertEqual(labels, {True, False})

    def test_a_time_limit_is_an_error_and_never_a_label(self):
        # Thirteen pairs cannot sit at twelve tables of three, and no count of the seats shows it.
        names = [f"x{n}" for n in range(26)]
        constraints = [
            {"type": "equal", "a": a, "b": b} for a, b in zip(names[::2], names[1::2], strict=True)
        ]
        constraints += [{"type": "capacity", "value": value, "max": 3} for value in range(12)]
        spec = {
            "variables": names,
            "domains": {name: list(range(12)) for name in names},
            "constraints": constraints,
        }
        for function in (logicbench.ground_truth, logicbench.minimal_core):
            with self.assertRaisesRegex(TimeoutError, "time limit of 0.05 s"):
                function(spec, time_limit=0.05)
        with self.refused("time_limit"):
            logicbench.ground_truth(spec, time_limit=0)


@allows_empty_vars
class Cores(Case):
    def test_against_brute_force(self):
        rng, sizes = random.Random(5), set()
        for n in range(300):
            spec = crowded_spec(rng) if n % 15 == 0 else random_spec(rng, TYPES)
            core = logicbench.minimal_core(spec)
            self.assertEqual(core is None, bool(solutions(spec)), spec)
            if core is not None:
                sizes.add(len(core))
                self.assertEqual(solutions(spec, core), [])
                for dropped in core:
                    self.assertTrue(
                        solutions(spec, [index for index in core if index != dropped]), (spec, core)
                    )
        self.assertLessEqual({1, 2, 3}, sizes)

    def test_pigeonholes_are_settled_by_the_short_cuts(self):
        for name, spec, feasible, _ in pigeonholes():
            if not feasible:
                core = logicbench.minimal_core(spec)
                part = spec | {"constraints": [spec["constraints"][index] for index in core]}
                self.assertFalse(logicbench.ground_truth(part)["feasible"], name)

    def test_every_infeasible_row_has_one(self):
        for row in problems():
            if not row["feasible"]:
                self.assertTrue(logicbench.minimal_core(logicbench.to_spec(row)))

    def test_in_words(self):
        spec = logicbench.to_spec(problem("teams_triangles"))
        words = logicbench.describe_core(spec, logicbench.minimal_core(spec))
        self.assertEqual(
            (words.count("for the same team."), words.count("for different teams.")), (3, 1)
        )
        self.assertEqual(logicbench.describe_core(spec, None), "The problem has a solution.")
        with self.refused("index"):
            logicbench.describe_core(spec, [999])


class MinimalConflict(Case):
    def test_it_agrees_with_dropping_one_at_a_time(self):
        rng = random.Random(1)
        for _ in range(200):
            size = rng.randint(1, 30)
            hidden = [set(rng.sample(range(size), rng.randint(1, size))) for _ in range(3)]

            def conflicts(indexes, hidden=hidden):
                return any(conflict <= set(indexes) for conflict in hidden)

            kept = set(range(size))
            for index in reversed(range(size)):
                if conflicts(kept - {index}):
                    kept.remove(index)
            self.assertEqual(minimal_conflict(size, conflicts), sorted(kept))

    def test_a_small_conflict_among_many_takes_few_tests(self):
        tests = []

        def conflicts(indexes):
            tests.append(indexes)
            return {17, 3000} <= set(indexes)

        self.assertEqual(minimal_conflict(5000, conflicts), [17, 3000])
        self.assertLess(len(tests), 200)

import random

from support import Case

from logicbench.constraints.solver import minimal_conflict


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

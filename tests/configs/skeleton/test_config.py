"""What is said of `logic-skeleton` parameters before their rows are made."""

import warnings
from unittest import mock

from support import Case

import logicbench
from logicbench.configs import open_config
from logicbench.configs.skeleton import generator


def worlds(**given):
    return open_config("logic-skeleton", given)


class Refusals(Case):
    def shorten_the_search(self, attempts):
        """A search that finds nothing takes seconds."""
        self.enterContext(mock.patch.multiple(generator, _ATTEMPTS=attempts, _STATEMENTS=1))

    def test_a_family_that_is_out_of_reach_is_refused_as_its_row_would_be(self):
        self.shorten_the_search(50)
        source = worlds(entity_count=32, unknown_fraction=0.01, count=1000, families="sets")
        with self.assertRaises(ValueError) as caught:
            list(source.rows())
        with self.refused(str(caught.exception), "sets", "raise entity_count", "unknown_fraction"):
            source.check_ahead()

    def test_the_check_costs_few_searches_whatever_the_count(self):
        for count, expected in ((1, 0), (None, 0), (100, 16), (10**9, 16)):
            with mock.patch.object(generator, "_search", wraps=generator._search) as search:
                worlds(seed=7, count=count).check_ahead()
            self.assertEqual(search.call_count, expected)


class LateProofs(Case):
    def test_the_warning_comes_when_most_proofs_are_in_the_last_tenth(self):
        for steps, expected in ((1000, False), (3000, True)):
            given = {"seed": 1, "count": 20, "entity_count": 24, "simulation_steps": steps}
            given["families"] = "number"
            with warnings.catch_warnings(record=True, action="always") as caught:
                worlds(**given)
            with warnings.catch_warnings(action="ignore"):
                late = sum(map(self.is_late, logicbench.generate_worlds(**given)))
            self.assertEqual((bool(caught), late > 10), (expected, expected))

    @staticmethod
    def is_late(row):
        first = row["proof"][0]
        return first.startswith("E") and int(first[1:]) > 0.9 * row["n_events"]

    def test_it_names_the_families_and_points_to_context(self):
        with self.assertWarnsRegex(
            UserWarning, "in location, number, switch, conditional.*context"
        ):
            worlds(simulation_steps=16_000)

    def test_it_stays_away_from_chains_and_from_worlds_with_a_cast_to_match(self):
        with warnings.catch_warnings(action="error"):
            for given in ({"families": "order,route"}, {"entity_count": 2000}):
                worlds(simulation_steps=16_000, **given)

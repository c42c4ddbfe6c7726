"""What is said of `logic-skeleton` parameters before their rows are made."""

import warnings
from unittest import mock

from support import TINY, Case

import logicbench
from logicbench.configs.skeleton import forecast, generator
from logicbench.configs.skeleton.forecast import check_ahead, warn_of_late_proofs
from logicbench.configs.skeleton.parameters import SkeletonParameters


class Refusals(Case):
    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="error"))
        self.searches = self.enterContext(
            mock.patch.object(forecast, "search_effort", wraps=generator.search_effort)
        )

    def shorten_the_search(self, attempts):
        """A search that finds nothing takes seconds."""
        self.enterContext(mock.patch.multiple(generator, _ATTEMPTS=attempts, _STATEMENTS=1))

    def first_failure(self, parameters):
        for index in range(parameters.count):
            try:
                generator.generate(parameters, index)
            except ValueError as error:
                return index, str(error)
        return None, None

    def test_a_family_that_is_out_of_reach_is_refused_at_once(self):
        self.shorten_the_search(50)
        given = {"entity_count": 32, "unknown_fraction": 0.01, "count": 1000, "families": "sets"}
        with self.refused("index 0", "sets", "raise entity_count", "unknown_fraction"):
            check_ahead(SkeletonParameters(given))

    def test_a_late_failure_is_found_and_the_rows_before_it_are_allowed(self):
        self.shorten_the_search(9)
        given = TINY | {"families": "switch,order", "seed": 2, "count": 400}
        index, message = self.first_failure(SkeletonParameters(given))
        self.assertGreater(index, 40)
        with self.refused(message):
            check_ahead(SkeletonParameters(given))
        check_ahead(SkeletonParameters(given | {"count": index}))

    def test_easy_parameters_cost_few_searches_whatever_the_count(self):
        for count, most in ((1, 0), (None, 0), (100, 16), (10**9, 64)):
            self.searches.reset_mock()
            check_ahead(SkeletonParameters({"seed": 7, "count": count}))
            self.assertLessEqual(self.searches.call_count, most)

    def test_a_risk_that_is_too_costly_to_settle_gets_a_warning(self):
        self.searches.return_value = 0.25
        with self.assertWarnsRegex(UserWarning, r"order questions are hard to find.* 100%"):
            check_ahead(SkeletonParameters({"families": "order", "count": 100_000}))
        self.assertEqual(self.searches.call_count, 100)


class LateProofs(Case):
    def test_the_warning_comes_when_most_proofs_are_in_the_last_tenth(self):
        for steps, expected in ((1000, False), (3000, True)):
            given = {"seed": 1, "count": 20, "entity_count": 24, "simulation_steps": steps}
            given["families"] = "number"
            with warnings.catch_warnings(record=True, action="always") as caught:
                warn_of_late_proofs(SkeletonParameters(given))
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
            check_ahead(SkeletonParameters({"simulation_steps": 16_000, "count": 1}))

    def test_it_stays_away_from_chains_and_from_worlds_with_a_cast_to_match(self):
        with warnings.catch_warnings(action="error"):
            for given in ({"families": "order,route"}, {"entity_count": 2000}):
                warn_of_late_proofs(SkeletonParameters({"simulation_steps": 16_000} | given))

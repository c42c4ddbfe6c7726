"""A user's spec never changes meaning in silence."""

import json
import unicodedata
import warnings
from itertools import count

from support import OUTSIDE, Case, needs_outside, problems, write_lines

import logicbench
from logicbench.configs import open_config
from logicbench.constraints.encoding import spec_to_asp
from logicbench.constraints.solver import Clingo, Deadline
from logicbench.core.records import read_records


def pair(a="a", b="b", values=("x", "y"), **more):
    return {
        "variables": [a, b],
        "domains": {a: list(values), b: list(values)},
        "constraints": [{"type": "not_equal", "a": a, "b": b}],
        **more,
    }


def worth(weights):
    return {"sense": "max", "weights": weights}


class OwnSpecs(Case):
    def load(self, spec):
        folder = self.folder()
        (folder / "mine.json").write_text(json.dumps(spec))
        [row] = open_config("default", {"problems": folder}).rows()
        return row

    def routes(self):
        return (
            self.load,
            logicbench.ground_truth,
            logicbench.minimal_core,
            spec_to_asp,
            lambda spec: logicbench.verify(spec, {"a": "x", "b": "y"}),
        )

    def warnings_of(self, function, *arguments):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            function(*arguments)
        return [str(warning.message) for warning in caught]


class Warnings(OwnSpecs):
    def test_each_route_names_a_key_that_is_ignored(self):
        for key, spec in {
            "goal": pair(goal="cheap"),
            "maximize": pair(maximize={"a": 1}),
            "soft_constraints": pair(soft_constraints=[]),
            "offset": pair(objective=worth({}) | {"offset": 5}),
        }.items():
            for route in self.routes():
                [message] = self.warnings_of(route, spec)
                self.assertRegex(message, f"'{key}'.* is ignored")

    def test_empty_vars_means_all_and_warns(self):
        spec = pair(constraints=[{"type": "min_count", "value": "y", "min": 2, "vars": []}])
        for route in self.routes():
            [message] = self.warnings_of(route, spec)
            self.assertIn('constraints[0]: "vars": [] means all variables', message)
        with self.assertWarns(UserWarning):
            self.assertEqual(logicbench.ground_truth(spec)["witness"], {"a": "y", "b": "y"})

    def test_notes_and_our_own_rows_raise_no_warning(self):
        for route in self.routes():
            self.assertEqual(self.warnings_of(route, pair(_note="mine", goal=None)), [])
        for row in problems():
            self.assertEqual(self.warnings_of(logicbench.verify, logicbench.to_spec(row), {}), [])

    @needs_outside
    def test_the_published_problems_have_no_ignored_key(self):
        for path in (OUTSIDE / "published").glob("*.json"):
            messages = self.warnings_of(logicbench.verify, json.loads(path.read_text()), {})
            self.assertEqual([message for message in messages if "ignored" in message], [])

    def test_ambiguous_names_warn_unless_the_english_is_given(self):
        spec = pair("Smith, John", "Ann", ("Tue or Wed", "Fri"))
        [message] = self.warnings_of(self.load, spec)
        self.assertIn("ambiguous: 'Smith, John', 'Tue or Wed'.", message)
        self.assertEqual(self.warnings_of(self.load, spec | {"nl_description": "Mine."}), [])
        self.assertEqual(self.warnings_of(self.load, pair("Orla", "Sandy", ("1,5", "or"))), [])

    def test_a_core_quotes_them_and_the_prompt_stays_as_released(self):
        spec = pair("Smith, John", "Ann", ("Tue or Wed",))
        words = logicbench.describe_core(spec, logicbench.minimal_core(spec))
        self.assertIn('"Smith, John" and Ann must', words)
        self.assertIn('"Tue or Wed"', words)
        with self.assertWarns(UserWarning):
            self.assertIn("Smith, John and Ann must", self.load(spec)["nl_description"])


class StoredOptima(OwnSpecs):
    def test_an_optimum_survives_to_json(self):
        import datasets

        for best in (2 / 3, 1 / 3e7, 2e20 / 3):
            row = self.load(pair(objective=worth({"a": {"x": best}})))
            path = self.folder() / "rows.jsonl"
            datasets.Dataset.from_list([row]).to_json(path)
            [(_, stored)] = read_records(path)
            self.assertNotEqual(stored["optimal_value"], best)
            without_witness = stored | {"reference_witness": None}
            for form in (stored, without_witness):
                self.assertTrue(logicbench.score(form, row["reference_witness"]).solved, best)
                self.assertFalse(logicbench.score(form, {"a": "y", "b": "x"}).solved, best)

    def test_such_a_row_still_certifies(self):
        row = self.load(pair(objective=worth({"a": {"x": 2 / 3}})))
        path = write_lines(self.folder() / "rows.jsonl", [row | {"optimal_value": 0.6666666667}])
        self.assertIn("1 of 1 rows certified", self.command("certify", path))

    def test_a_shortfall_smaller_than_that_rounding_is_still_wrong(self):
        limit = {
            "type": "weighted_capacity",
            "weights": {"a": 1},
            "selected_value": "x",
            "bound": 1,
        }
        for best, less in ((3e-12, 1e-12), (1, 1 - 1e-12)):
            objective = worth({"a": {"x": best, "y": less}})
            row = self.load(pair(constraints=[limit], objective=objective))
            self.assertTrue(logicbench.score(row, {"a": "x", "b": "x"}).solved)
            self.assertEqual(
                logicbench.score(row, {"a": "y", "b": "x"}).failure_kind, "not optimal"
            )


class OddNames(OwnSpecs):
    def test_the_oracle_takes_decomposed_accents_and_an_empty_value(self):
        spec = pair("Zoë", "b", ("café", ""))
        zoe, cafe = (unicodedata.normalize("NFD", name) for name in ("Zoë", "café"))
        self.assertTrue(logicbench.verify(spec, {zoe: cafe, "b": ""}).feasible)
        self.assertFalse(logicbench.verify(spec, {zoe: cafe, "b": "café"}).feasible)

    def test_a_spec_that_encodes_one_name_in_two_ways_is_told_so(self):
        composed, decomposed = pair("Zo\xeb"), pair("Zoe\u0308")
        for key in ("domains", "constraints"):
            with self.refused("accents", r"Zo\xeb", r"Zoe\u0308"):
                logicbench.ground_truth(composed | {key: decomposed[key]})

    def test_no_message_holds_an_escape_code(self):
        name = "\x1b[2Jb"
        for spec in (
            pair(a=name, constraints=[{"type": "equal", "a": "b", "b": "c"}]),
            pair(a=name, domains={name: "x", "b": [1]}),
            pair(a=name, objective=worth({name: {"x": "much"}})),
        ):
            for route in self.routes():
                with self.assertRaises(ValueError) as caught:
                    route(spec)
                self.assertIn(r"\x1b[2Jb", str(caught.exception))
                self.assertNotIn("\x1b", str(caught.exception))
        [message] = self.warnings_of(self.load, pair(**{name: 1}))
        self.assertNotIn("\x1b", message)


class HugeSpecs(OwnSpecs):
    def test_a_weight_of_400_digits_is_refused_in_words(self):
        huge = 10**400
        for route in self.routes():
            with self.refused("objective's weights"):
                route(pair(objective=worth({"a": {"x": huge}})))
        limit = {"type": "weighted_capacity", "selected_value": "x", "bound": huge}
        spec = pair(constraints=[limit | {"weights": {"a": huge + 1, "b": 0.5}}])
        self.assertFalse(logicbench.verify(spec, {"a": "x", "b": "x"}).feasible)
        with self.refused("too large or too precise"):
            logicbench.ground_truth(spec)
        row = self.load(pair(objective=worth({"a": {"x": 1}})))
        with self.refused("optimal_value"):
            logicbench.score(row | {"optimal_value": huge}, "unsatisfiable")

    def test_the_time_limit_holds_while_a_program_is_grounded(self):
        endless = (f"fact({number})." for number in count())
        with self.assertRaises(TimeoutError):
            Clingo(endless, Deadline(0.05))

    def test_a_large_all_different_times_out(self):
        names = [f"v{number}" for number in range(300)]
        spec = {
            "variables": names,
            "domains": {name: list(range(300)) for name in names},
            "constraints": [{"type": "all_different", "vars": names}],
        }
        for function in (logicbench.ground_truth, logicbench.minimal_core):
            with self.assertRaises(TimeoutError):
                function(spec, 0.1)

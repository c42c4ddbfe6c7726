"""A spec, checked and typed."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

from logicbench.constraints.constraint_types import (
    CONSTRAINT_TYPES,
    Assignment,
    Constraint,
    Tally,
)
from logicbench.constraints.fields import (
    Domains,
    Fields,
    as_float,
    declared,
    mapping,
    names,
    near_miss,
    number,
)
from logicbench.core.checks import one_of, shown, suggestion
from logicbench.core.errors import InputError, printable

Spec = Mapping[str, Any]

_NEEDED = ("variables", "domains", "constraints")
_DESCRIPTIVE = """id domain size variant nl_description feasible optimal_value has_objective
objective_sense n_variables n_constraints constraint_types reference_witness file""".split()
_SPEC_KEYS = frozenset([*_NEEDED, "objective", *_DESCRIPTIVE])
"""The keys that a spec may have: its own, and the other columns of its row."""


@dataclass(frozen=True)
class Objective:
    sense: str
    weights: Mapping[str, Mapping[str, Fraction]]

    def value(self, values: Assignment) -> Fraction:
        """The total over the variables that have a value. A value with no weight counts as 0."""
        return Fraction(
            sum(self.weights.get(variable, {}).get(value, 0) for variable, value in values.items())
        )


@dataclass(frozen=True)
class Problem:
    domains: Domains  # in the order of the spec's variables
    constraints: tuple[Constraint, ...]
    objective: Objective | None

    def part(self, indexes: Iterable[int]) -> "Problem":
        """These constraints, and only the variables that they mention, if there are any."""
        constraints = tuple(self.constraints[index] for index in indexes)
        used = {variable for constraint in constraints for variable in constraint.scope}
        domains = {name: domain for name, domain in self.domains.items() if name in used}
        return Problem(domains or self.domains, constraints, None)


def read_problem(spec: Spec) -> Problem:
    _check_keys(spec)
    domains, objective = _read_domains(spec), None
    if spec.get("objective") is not None:
        objective = _read_objective(spec["objective"], domains)
    return Problem(domains, _read_constraints(spec["constraints"], domains), objective)


def read_users_problem(spec: Spec) -> Problem:
    """`read_problem` for a public function. Scoring uses the plain one, which never warns."""
    problem = read_problem(spec)
    for message in doubts(spec):
        warnings.warn(printable(message), stacklevel=3)
    return problem


def _check_keys(spec: Spec) -> None:
    if not isinstance(spec, Mapping):
        raise InputError(
            f"a spec must be an object with variables, domains and constraints; got {shown(spec)}"
        )
    for key in _NEEDED:
        if key not in spec:
            raise InputError(
                f"the spec has no {key!r}; it needs variables, domains and constraints"
            )
    if isinstance(spec["domains"], str):
        raise InputError(
            "domains must be an object, not text; turn a dataset row into a spec with to_spec(row)"
        )
    if not isinstance(spec["constraints"], list | tuple):
        raise InputError(f"constraints must be a list; got {shown(spec['constraints'])}")
    if "objective" not in spec:
        for key in spec:
            if key not in _SPEC_KEYS and (hint := suggestion(key, ["objective"])):
                raise InputError(f"unknown key {shown(key)}{hint}")


def _read_domains(spec: Spec) -> Domains:
    variables = names("variables", spec["variables"])
    if not variables:
        raise InputError("variables is empty; a spec needs at least one")
    written = mapping("domains", spec["domains"])
    domains = {}
    widest: tuple[str, ...] = ()  # most variables share it, and it need be checked only once
    for variable in variables:
        values = written.get(variable, ())
        is_shared = isinstance(values, list) and tuple(values) == widest
        domains[variable] = widest if is_shared else names(f"the domain of {variable}", values)
        widest = max(widest, domains[variable], key=len)
        if not domains[variable]:
            hint = near_miss(variable, written.keys() - variables)
            raise InputError(
                f"the variable {shown(variable)} has no values{hint}; "
                "give it a non-empty list in domains"
            )
    for variable in written:
        declared(variable, domains)
    return domains


def _read_constraints(written: Iterable[object], domains: Domains) -> tuple[Constraint, ...]:
    values = dict.fromkeys(chain.from_iterable(dict.fromkeys(domains.values())))
    constraints = []
    for index, entry in enumerate(written):
        try:
            if not isinstance(entry, Mapping):
                raise InputError(f"it must be an object with a type; got {shown(entry)}")
            cls = CONSTRAINT_TYPES[one_of("type", entry.get("type"), CONSTRAINT_TYPES)]
            # A misspelt `vars` would silently mean all variables.
            for key in entry:
                if key != "type" and key not in cls.keys:
                    one_of(f"{cls.type} key", key, ("type", *cls.keys))
            constraints.append(cls.read(Fields(entry, domains, values)))
        except InputError as error:
            raise InputError(f"constraints[{index}]: {error}") from None
    return tuple(constraints)


def _read_objective(written: object, domains: Domains) -> Objective:
    objective = mapping("objective", written)
    sense = one_of("objective sense", objective.get("sense"), ("max", "min"))
    values = set().union(*domains.values())
    weights = {}
    for variable, by_value in mapping("the objective's weights", objective.get("weights")).items():
        what = f"the objective's weights for {declared(variable, domains)}"
        weights[variable] = {
            value: number(what, weight) for value, weight in mapping(what, by_value).items()
        }
        for value in weights[variable]:
            # A clue may narrow one domain, so the value need only belong to some variable.
            if value not in values:
                one_of(f"value in {what}:", value, domains[variable])
    # An optimum is reported and stored as a float, so every total must fit in one.
    largest = (
        max(map(abs, by_value.values()), default=Fraction()) for by_value in weights.values()
    )
    as_float("the total of the objective's weights", sum(largest, Fraction()))
    return Objective(sense, weights)


def doubts(spec: Spec) -> Iterator[str]:
    """What a spec may not mean as its writer thinks. It has been read without error."""
    for key in _ignored(spec, _SPEC_KEYS):
        yield (
            f"the key {shown(key)} is ignored: only variables, domains, constraints and objective "
            'define a problem. To keep it as a note, start its name with "_"'
        )
    for key in _ignored(spec.get("objective") or {}, ("sense", "weights")):
        yield f"the key {shown(key)} in the objective is ignored: it takes only sense and weights"
    for index, constraint in enumerate(spec["constraints"]):
        is_empty = constraint.get("vars") in ([], ())
        if is_empty and issubclass(CONSTRAINT_TYPES[constraint["type"]], Tally):
            yield (
                f'constraints[{index}]: "vars": [] means all variables, not none. '
                'To mean all without this warning, leave "vars" out'
            )


def _ignored(written: Spec, known: Collection[str]) -> list[str]:
    return [
        key
        for key, value in written.items()
        if key not in known and value is not None and not str(key).startswith("_")
    ]

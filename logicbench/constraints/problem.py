"""A spec, checked and typed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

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
from logicbench.constraints.kinds import KINDS, Assignment, Constraint
from logicbench.core.checks import one_of, shown, suggestion
from logicbench.core.errors import InputError

Spec = Mapping[str, Any]

_NEEDED = ("variables", "domains", "constraints")
_DESCRIPTIVE = """id domain size variant nl_description feasible optimal_value has_objective
objective_sense n_variables n_constraints constraint_types reference_witness file""".split()
SPEC_KEYS = frozenset([*_NEEDED, "objective", *_DESCRIPTIVE])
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


def read_problem(spec: Spec) -> Problem:
    domains, objective = read_outline(spec)
    return Problem(domains, read_constraints(enumerate(spec["constraints"]), domains), objective)


def read_outline(spec: Spec) -> tuple[Domains, Objective | None]:
    """Checks all of `spec` but its single constraints."""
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
            if key not in SPEC_KEYS and (hint := suggestion(key, ["objective"])):
                raise InputError(f"unknown key {shown(key)}{hint}")
    domains, objective = _read_domains(spec), spec.get("objective")
    return domains, None if objective is None else _read_objective(objective, domains)


def _read_domains(spec: Spec) -> Domains:
    variables = names("variables", spec["variables"])
    if not variables:
        raise InputError("variables is empty; a spec needs at least one")
    written = spec["domains"]
    if type(written) is not dict or tuple(written) != variables:
        written = mapping("domains", written)
    domains: dict[str, tuple[str, ...]] = {}
    domain: tuple[str, ...] = ()
    previous, previous_types = None, None
    for variable in variables:
        values = written.get(variable, ())
        # Most variables repeat the domain before them, which need not be read again.
        repeats = type(values) is list and values == previous
        if repeats and previous_types:
            # As 1 == 1.0 == True, numbers must also match in type.
            repeats = list(map(type, values)) == previous_types
        if not repeats:
            domain = names(f"the domain of {variable}", values)
            if not domain:
                hint = near_miss(variable, written.keys() - variables)
                raise InputError(
                    f"the variable {shown(variable)} has no values{hint}; "
                    "give it a non-empty list in domains"
                )
            all_text = domain == tuple(values)
            previous, previous_types = values, None if all_text else list(map(type, values))
        domains[variable] = domain
    if len(written) > len(domains):
        for variable in written:
            declared(variable, domains)
    return domains


def read_constraints(
    written: Iterable[tuple[int, object]], domains: Domains
) -> tuple[Constraint, ...]:
    """`written` holds entries of a spec's constraints, each after its index."""
    values = dict.fromkeys(value for domain in dict.fromkeys(domains.values()) for value in domain)
    constraints = []
    for index, entry in written:
        try:
            if not isinstance(entry, Mapping):
                raise InputError(f"it must be an object with a type; got {shown(entry)}")
            kind = KINDS[one_of("type", entry.get("type"), KINDS)]
            # A misspelt `vars` would silently mean all variables.
            for key in entry:
                if key != "type" and key not in kind.keys:
                    one_of(f"{kind.type} key", key, ("type", *kind.keys))
            constraints.append(kind.read(Fields(entry, domains, values)))
        except InputError as error:
            raise InputError(f"constraints[{index}]: {error}") from None
    return tuple(constraints)


def _read_objective(written: object, domains: Domains) -> Objective:
    objective = mapping("objective", written)
    sense = one_of("objective sense", objective.get("sense"), ("max", "min"))
    weights = {}
    for variable, by_value in mapping("the objective's weights", objective.get("weights")).items():
        what = f"the objective's weights for {declared(variable, domains)}"
        weights[variable] = {
            value: number(what, weight) for value, weight in mapping(what, by_value).items()
        }
        for value in weights[variable]:
            # A clue may narrow one domain, so the value need only belong to some variable.
            if value not in domains[variable] and not any(
                value in domain for domain in domains.values()
            ):
                one_of(f"value in {what}:", value, domains[variable])
    # An optimum is reported and stored as a float, so every total must fit in one.
    largest = (
        max(map(abs, by_value.values()), default=Fraction()) for by_value in weights.values()
    )
    as_float("the total of the objective's weights", sum(largest, Fraction()))
    return Objective(sense, weights)

"""A spec, checked and typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from logicbench.constraints.fields import Domains, Fields, declared, mapping, names, number
from logicbench.constraints.kinds import KINDS, Assignment, Constraint
from logicbench.core.checks import one_of, shown, suggestion
from logicbench.core.errors import InputError

Spec = Mapping[str, Any]

_NEEDED = ("variables", "domains", "constraints")


@dataclass(frozen=True)
class Objective:
    sense: str
    weights: Mapping[str, Mapping[str, Fraction]]

    def value(self, values: Assignment) -> Fraction:
        """The total over the variables that have a value. A value with no weight counts as 0."""
        return Fraction(sum(self.weights.get(variable, {}).get(value, 0) for variable, value in values.items()))


@dataclass(frozen=True)
class Problem:
    domains: Domains  # in the order of the spec's variables
    constraints: tuple[Constraint, ...]
    objective: Objective | None


def read_problem(spec: Spec) -> Problem:
    if not isinstance(spec, Mapping):
        raise InputError(f"a spec must be an object with variables, domains and constraints; got {shown(spec)}")
    for key in _NEEDED:
        if key not in spec:
            raise InputError(f"the spec has no {key!r}; it needs variables, domains and constraints")
    if isinstance(spec["domains"], str):
        raise InputError("domains must be an object, not text; turn a dataset row into a spec with to_spec(row)")
    if "objective" not in spec:
        for key in spec:
            if key != "has_objective" and (hint := suggestion(key, ["objective"])):
                raise InputError(f"unknown key {shown(key)}{hint}")
    domains = _read_domains(spec)
    objective = spec.get("objective")
    return Problem(
        domains,
        _read_constraints(spec["constraints"], domains),
        None if objective is None else _read_objective(objective, domains),
    )


def _read_domains(spec: Spec) -> Domains:
    variables = names("variables", spec["variables"])
    if not variables:
        raise InputError("variables is empty; a spec needs at least one")
    written = mapping("domains", spec["domains"])
    domains = {}
    for variable in variables:
        domains[variable] = names(f"the domain of {variable}", written.get(variable, ()))
        if not domains[variable]:
            raise InputError(f"the variable {shown(variable)} has no values; give it a non-empty list in domains")
    for variable in written:
        declared(variable, domains)
    return domains


def _read_constraints(written: object, domains: Domains) -> tuple[Constraint, ...]:
    if not isinstance(written, list | tuple):
        raise InputError(f"constraints must be a list; got {shown(written)}")
    values = dict.fromkeys(value for domain in domains.values() for value in domain)
    constraints = []
    for index, entry in enumerate(written):
        try:
            if not isinstance(entry, Mapping):
                raise InputError(f"it must be an object with a type; got {shown(entry)}")
            kind = KINDS[one_of("type", entry.get("type"), KINDS)]
            # A misspelt `vars` would silently mean all variables.
            for key in entry:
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
        weights[variable] = {value: number(what, weight) for value, weight in mapping(what, by_value).items()}
        for value in weights[variable]:
            # A clue may narrow one domain, so the value need only belong to some variable.
            if value not in domains[variable] and not any(value in domain for domain in domains.values()):
                one_of(f"value in {what}:", value, domains[variable])
    return Objective(sense, weights)

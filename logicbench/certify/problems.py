"""Certifies a constraint problem: its labels, its witness, its columns and its English."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from logicbench.certify.certificate import OTHER_WORDING, Certificate
from logicbench.certify.problem_text import (
    AMBIGUOUS_NAME,
    Recovered,
    WrittenConstraint,
    read_description,
)
from logicbench.constraints.labels import is_stored_form, read_optimum
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, Spec, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import solve
from logicbench.core.columns import Row, json_column, need_columns, optional

_SECONDS_TO_SOLVE = 60
_FEASIBLE_IN_VARIANT = {"feasible": True, "tight": True, "infeasible": False}
_KEYS_OF_NAMES = ("a", "b", "var", "value", "selected_value")
_TALLIES = ("capacity", "min_count", "exact_count", "parity")
_AMBIGUOUS = "a name holds punctuation or a word that the English uses between names"


def certify_problem(row: Row, certificate: Certificate) -> None:
    need_columns(row, ("feasible",))
    spec = to_spec(row)
    problem = read_problem(spec)
    truth = solve(problem, Deadline(_SECONDS_TO_SOLVE), canonical=False)
    _check_labels(row, truth, certificate)
    _check_witness(row, problem, truth, certificate)
    check_columns(row, spec, certificate)
    _check_english(spec, certificate)


def _check_labels(row: Row, truth: Mapping[str, Any], certificate: Certificate) -> None:
    feasible, optimum = truth["feasible"], truth["optimal_value"]
    certificate.expect("feasible", row["feasible"], feasible)

    stated = optional(row, "optimal_value")
    if stated is None or not is_stored_form(read_optimum(stated), optimum):
        certificate.expect("optimal_value", stated, optimum)

    # The other variants, such as `stress`, can have either label.
    variant = str(row.get("variant"))
    if _FEASIBLE_IN_VARIANT.get(variant, feasible) != feasible:
        certificate.faults.append(f"the variant is {variant}, but feasible is {feasible}")


def _check_witness(
    row: Row, problem: Problem, truth: Mapping[str, Any], certificate: Certificate
) -> None:
    witness = json_column(row, "reference_witness")
    if witness is None and not truth["feasible"]:
        return
    verdict = check(problem, witness)
    if verdict.feasible:
        certificate.expect("the witness's value", verdict.objective, truth["optimal_value"])
    else:
        certificate.faults.append(f"the witness is not a solution: {verdict.violations[0]}")


def check_columns(row: Row, spec: Spec, certificate: Certificate) -> None:
    """Checks those of the columns that follow from the spec which the row has."""
    objective = spec["objective"]
    derived = {
        "has_objective": objective is not None,
        "objective_sense": objective["sense"] if objective else None,
        "n_variables": len(spec["variables"]),
        "n_constraints": len(spec["constraints"]),
        "constraint_types": sorted({constraint["type"] for constraint in spec["constraints"]}),
    }
    for column, value in derived.items():
        if column in row:
            certificate.expect(column, optional(row, column), value)


def _check_english(spec: Spec, certificate: Certificate) -> None:
    """Checks that `nl_description` says all that the spec does, and no more."""
    text = str(spec.get("nl_description") or "")
    said = read_description(text)
    lines = [line for line in text.split("\n") if line]
    domains = {str(name): set(map(str, values)) for name, values in spec["domains"].items()}
    names = set(domains).union(*domains.values())
    if not said.has_task and 2 * len(said.unread) >= len(lines):
        certificate.skipped = OTHER_WORDING
    elif any(AMBIGUOUS_NAME.search(name) for name in names):
        certificate.skipped = _AMBIGUOUS
    else:
        certificate.faults += _differences(said, spec, domains)


def _differences(said: Recovered, spec: Spec, domains: dict[str, set[str]]) -> Iterator[str]:
    if said.unread:
        yield f"the English says more than the spec: {said.unread[0][:100]!r}"
    if not said.has_task:
        yield "the English does not state the task"

    variables = [str(variable) for variable in spec["variables"]]
    if said.variables != variables or not _has_domains(said, domains):
        yield "the English gives other variables or values than the spec"

    pairs = zip_longest(spec["constraints"], said.constraints)
    for index, (constraint, in_english) in enumerate(pairs):
        if constraint is None or in_english != _spelt_out(constraint, variables):
            yield f"constraints[{index}] is {constraint}, but the English says {in_english}"
            break  # after a missing rule, every later one would differ too

    if not _has_objective(said, spec["objective"]):
        yield "the English gives another objective than the spec"


def _has_domains(said: Recovered, domains: dict[str, set[str]]) -> bool:
    said_domains = {variable: set(said.values) for variable in said.variables}
    said_domains |= {variable: set(values) for variable, values in said.narrowed.items()}
    return said_domains == domains and set(said.values) == set().union(*domains.values())


def _has_objective(said: Recovered, objective: Mapping[str, Any] | None) -> bool:
    if objective is None:
        return said.sense is None and not said.gains and not said.goal_is_closed
    gains = {
        (str(variable), str(value)): _as_written(weight)
        for variable, weights in objective["weights"].items()
        for value, weight in weights.items()
        if weight != 0  # the English leaves these out
    }
    return said.sense == objective["sense"] and said.gains == gains and said.goal_is_closed


def _spelt_out(constraint: Spec, variables: list[str]) -> WrittenConstraint:
    """The constraint with every name as a string, and with `vars` even where that means all."""
    result = {
        key: str(value) if key in _KEYS_OF_NAMES else value for key, value in constraint.items()
    }
    scope = [str(variable) for variable in constraint.get("vars") or []]
    if constraint["type"] in _TALLIES:
        result["vars"] = scope or variables
    elif "vars" in constraint:
        result["vars"] = scope
    elif constraint["type"] == "weighted_capacity":
        weights = constraint["weights"].items()
        result["weights"] = {name: _as_written(weight) for name, weight in weights}
        result["bound"] = _as_written(constraint["bound"])
    return result


def _as_written(number: float) -> float:
    """A float stands for its decimal digits: 1e23 means 10**23, which it does not equal."""
    if isinstance(number, float) and number.is_integer():
        return int(Fraction(str(number)))
    return number

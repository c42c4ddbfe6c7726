"""Certifies a constraint problem: its labels, its witness, its columns and its English."""

from itertools import zip_longest
from typing import Any

from logicbench.assurance.certificate import OTHER_WORDING, Certificate
from logicbench.assurance.problem_text import AMBIGUOUS_NAME, read_description
from logicbench.constraints.fields import number
from logicbench.constraints.labels import same_value
from logicbench.constraints.oracle import verify
from logicbench.constraints.problem import Spec
from logicbench.constraints.rows import to_spec
from logicbench.constraints.truth import ground_truth
from logicbench.core.rows import Row, json_column, need_columns, optional


def certify_problem(row: Row, certificate: Certificate) -> None:
    need_columns(row, ("feasible",))
    spec = to_spec(row)
    truth, stated = ground_truth(spec), optional(row, "optimal_value")
    certificate.expect("feasible", row["feasible"], truth["feasible"])
    if stated is None or not same_value(
        float(number("optimal_value", stated)), truth["optimal_value"]
    ):
        certificate.expect("optimal_value", stated, truth["optimal_value"])
    if row.get("variant") in ("feasible", "tight", "infeasible") and truth["feasible"] == (
        row["variant"] == "infeasible"
    ):
        certificate.faults.append(
            f"the variant is {row['variant']}, but feasible is {truth['feasible']}"
        )

    witness = json_column(row, "reference_witness")
    if witness is not None or truth["feasible"]:
        verdict = verify(spec, witness)
        if not verdict.feasible:
            certificate.faults.append(f"the witness is not a solution: {verdict.violations[0]}")
        else:
            certificate.expect("the witness's value", verdict.objective, truth["optimal_value"])

    derived = {
        "has_objective": spec["objective"] is not None,
        "objective_sense": spec["objective"] and spec["objective"]["sense"],
        "n_variables": len(spec["variables"]),
        "n_constraints": len(spec["constraints"]),
        "constraint_types": sorted({constraint["type"] for constraint in spec["constraints"]}),
    }
    for column, value in derived.items():
        certificate.expect(column, row.get(column, value), value)
    _read_back(spec, certificate)


def _read_back(spec: Spec, certificate: Certificate) -> None:
    text = str(spec.get("nl_description") or "")
    found, faults = read_description(text), certificate.faults
    variables = list(map(str, spec["variables"]))
    domains = {str(variable): set(map(str, domain)) for variable, domain in spec["domains"].items()}
    if not found.has_task and 2 * len(found.unread) >= len(
        [line for line in text.split("\n") if line]
    ):
        certificate.skipped = OTHER_WORDING
        return
    if any(AMBIGUOUS_NAME.search(name) for name in set(variables).union(*domains.values())):
        certificate.skipped = (
            "a name holds punctuation or a word that the English uses between names"
        )
        return

    faults += [f"the English says more than the spec: {line[:100]!r}" for line in found.unread[:1]]
    if not found.has_task:
        faults.append("the English does not state the task")
    said_domains = {variable: set(found.values) for variable in found.variables}
    said_domains |= {variable: set(values) for variable, values in found.narrowed.items()}
    if (
        found.variables != variables
        or said_domains != domains
        or set(found.values) != set().union(*domains.values())
    ):
        faults.append("the English gives other variables or values than the spec")
    for index, (constraint, said) in enumerate(zip_longest(spec["constraints"], found.constraints)):
        if constraint is None or said != _spelt_out(constraint, variables):
            faults.append(f"constraints[{index}] is {constraint}, but the English says {said}")
            break
    objective = spec["objective"] or {"sense": None, "weights": {}}
    gains = {
        (str(v), str(value)): n
        for v, weights in objective["weights"].items()
        for value, n in weights.items()
        if n
    }
    if (found.sense, found.gains, found.goal_is_closed) != (
        objective["sense"],
        gains,
        bool(objective["sense"]),
    ):
        faults.append("the English gives another objective than the spec")


def _spelt_out(constraint: Spec, variables: list[str]) -> dict[str, Any]:
    """The constraint with every name as a string, and with `vars` even where that means all."""
    result = {
        key: str(v) if key in ("a", "b", "var", "value", "selected_value") else v
        for key, v in constraint.items()
    }
    if constraint["type"] in ("capacity", "min_count", "exact_count", "all_different"):
        everyone = [] if constraint["type"] == "all_different" else variables
        result["vars"] = list(map(str, constraint.get("vars") or everyone))
    return result

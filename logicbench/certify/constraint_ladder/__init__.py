"""Certifies the constraint ladder's rows. It never solves a whole problem."""

import hashlib
from itertools import zip_longest

from logicbench.certify.certificate import Certificate
from logicbench.certify.constraint_ladder.conflicts import conflict_fault
from logicbench.certify.constraint_ladder.english import (
    Told,
    read_explain_prompt,
    read_solve_prompt,
)
from logicbench.certify.problems import check_columns
from logicbench.configs.constraint_ladder.grading import gold_conflict, integer_column
from logicbench.constraints.oracle import verify
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.checks import listed, shown
from logicbench.core.columns import Row, json_column, need_columns, optional

_NEEDED = ("id", "prompt", "nl_description", "domain", "size", "feasible", "seed", "index", "split")
_QUARTER_FROM = 40  # the size from which a reply may cite a quarter of the rules, and not half


def certify_solving(row: Row, certificate: Certificate) -> None:
    need_columns(row, _NEEDED)
    told = read_solve_prompt(row["domain"], str(row["prompt"]))
    _check_row(row, told, certificate, feasible=True)
    for column in ("most_rules", "conflict"):
        _expect_null(row, column, certificate)
    verdict = verify(to_spec(row), json_column(row, "reference_witness"))
    if not verdict.feasible:
        certificate.faults.append(f"the witness is not a solution: {verdict.violations[0]}")


def certify_conflict(row: Row, certificate: Certificate) -> None:
    need_columns(row, _NEEDED)
    told = read_explain_prompt(row["domain"], str(row["prompt"]))
    _check_row(row, told, certificate, feasible=False)
    _expect_null(row, "reference_witness", certificate)

    faults, most_rules = certificate.faults, integer_column(row, "most_rules")
    certificate.expect("most_rules", most_rules, told.most_rules)
    parts = 4 if told.unknowns >= _QUARTER_FROM else 2
    if most_rules * parts > len(told.constraints):
        faults.append(f"most_rules is over 1/{parts} of the {len(told.constraints)} rules")

    rules = {f"R{number}": rule for number, rule in enumerate(told.constraints, 1)}
    gold = gold_conflict(row)
    if unknown := [shown(id_) for id_ in gold if id_ not in rules]:
        faults.append(f"the gold conflict cites {listed(unknown, 3)}, which the prompt lacks")
    if len(set(gold)) < len(gold):
        faults.append("the gold conflict cites a rule twice")
    if len(gold) > most_rules:
        faults.append(f"the gold conflict has {len(gold)} rules, and most_rules is {most_rules}")
    if not faults and (fault := conflict_fault(told.domains, {id_: rules[id_] for id_ in gold})):
        faults.append(fault)


def _check_row(row: Row, told: Told, certificate: Certificate, *, feasible: bool) -> None:
    """Checks that the columns say what the prompt says."""
    spec, faults = to_spec(row), certificate.faults
    read_problem(spec)  # refuses a rule that names an unknown variable
    check_columns(row, spec, certificate)
    certificate.expect("size", row["size"], told.unknowns)
    certificate.expect("feasible", row["feasible"], feasible)
    certificate.expect("variant", row.get("variant"), "feasible" if feasible else "infeasible")
    for column in ("objective", "optimal_value"):
        _expect_null(row, column, certificate)
    if row["nl_description"] != told.description:
        faults.append("nl_description is not the problem that the prompt gives")
    if spec["variables"] != list(told.domains) or spec["domains"] != told.domains:
        faults.append("the English gives other variables or values than the spec")
    for index, (constraint, said) in enumerate(zip_longest(spec["constraints"], told.constraints)):
        if constraint != said:
            faults.append(f"constraints[{index}] is {constraint}, but the English says {said}")
            break

    digest = hashlib.sha256(str(row["prompt"]).encode(errors="replace")).hexdigest()[:12]
    cell = f"{row['task']}-{row['domain']}-s{told.unknowns}"
    address = f"{row['benchmark']}-{row['split']}-{cell}-{row['seed']}-{row['index']}"
    certificate.expect("id", row["id"], f"{address}-{digest}")


def _expect_null(row: Row, column: str, certificate: Certificate) -> None:
    if (value := optional(row, column)) is not None:
        certificate.faults.append(f"{column} is {shown(value)}, but should be null")

"""Certifies the constraint ladder's rows. It never solves a whole problem."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from logicbench.certify.certificate import Certificate
from logicbench.certify.constraint_ladder_text import (
    ReadPrompt,
    read_explain_prompt,
    read_solve_prompt,
)
from logicbench.certify.problem_text import WrittenConstraint
from logicbench.certify.problems import check_columns
from logicbench.configs.constraint_ladder.grading import gold_conflict
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.constraints.solver import Clingo, Deadline
from logicbench.core.checks import listed, shown
from logicbench.core.columns import Row, integer_column, json_column, need_columns, optional

_NEEDED = ("id", "prompt", "nl_description", "domain", "size", "feasible", "seed", "index", "split")
_QUARTER_FROM = 40  # the size from which a reply may cite a quarter of the rules, and not half
_MAX_CONFLICTS = 100_000  # for each search, so that a forged row cannot hold up the rest
_ODD = object()

# What each type of rule means, apart from the grader's encoding.
_MEANING = """
1 { takes(X, V) : option(X, V) } 1 :- member(_, X).
{ on(R) } :- member(R, _).
:- on(R), differ(R), member(R, X), member(R, Y), X < Y, takes(X, V), takes(Y, V).
:- on(R), at_least(R, V, N), #count { X : member(R, X), takes(X, V) } < N.
:- on(R), at_most(R, V, N), #count { X : member(R, X), takes(X, V) } > N.
"""


def certify_solving(row: Row, certificate: Certificate) -> None:
    need_columns(row, _NEEDED)
    said = read_solve_prompt(row["domain"], str(row["prompt"]))
    problem = _check_row(row, said, certificate, feasible=True)
    for column in ("most_rules", "conflict"):
        _expect_null(row, column, certificate)
    verdict = check(problem, json_column(row, "reference_witness"))
    if not verdict.feasible:
        certificate.faults.append(f"the witness is not a solution: {verdict.violations[0]}")


def certify_conflict(row: Row, certificate: Certificate) -> None:
    need_columns(row, _NEEDED)
    said = read_explain_prompt(row["domain"], str(row["prompt"]))
    _check_row(row, said, certificate, feasible=False)
    _expect_null(row, "reference_witness", certificate)

    faults, most_rules = certificate.faults, integer_column(row, "most_rules")
    certificate.expect("most_rules", most_rules, said.most_rules)
    parts = 4 if said.unknowns >= _QUARTER_FROM else 2
    if most_rules * parts > len(said.constraints):
        faults.append(f"most_rules is over 1/{parts} of the {len(said.constraints)} rules")

    rules = {f"R{number}": rule for number, rule in enumerate(said.constraints, 1)}
    gold = gold_conflict(row)
    if unknown := [shown(id_) for id_ in gold if id_ not in rules]:
        faults.append(f"the gold conflict cites {listed(unknown, 3)}, which the prompt lacks")
    if len(set(gold)) < len(gold):
        faults.append("the gold conflict cites a rule twice")
    if len(gold) > most_rules:
        faults.append(f"the gold conflict has {len(gold)} rules, and most_rules is {most_rules}")
    if not faults and (fault := _conflict_fault(said.domains, {id_: rules[id_] for id_ in gold})):
        faults.append(fault)


def _check_row(row: Row, said: ReadPrompt, certificate: Certificate, *, feasible: bool) -> Problem:
    """Checks that the columns say what the prompt says, and gives the problem that they hold."""
    spec, faults = to_spec(row), certificate.faults
    problem = read_problem(spec)  # refuses a rule that names an unknown variable
    check_columns(row, spec, certificate)
    certificate.expect("size", row["size"], said.unknowns)
    certificate.expect("feasible", row["feasible"], feasible)
    certificate.expect("variant", row.get("variant"), "feasible" if feasible else "infeasible")
    for column in ("objective", "optimal_value"):
        _expect_null(row, column, certificate)
    if row["nl_description"] != said.description:
        faults.append("nl_description is not the problem that the prompt gives")
    if spec["variables"] != list(said.domains) or spec["domains"] != said.domains:
        faults.append("the English gives other variables or values than the spec")
    pairs = zip_longest(spec["constraints"], said.constraints)
    for index, (constraint, in_english) in enumerate(pairs):
        if constraint != in_english:
            faults.append(
                f"constraints[{index}] is {constraint}, but the English says {in_english}"
            )
            break

    digest = hashlib.sha256(str(row["prompt"]).encode(errors="replace")).hexdigest()[:12]
    cell = f"{row['task']}-{row['domain']}-s{said.unknowns}"
    address = f"{row['benchmark']}-{row['split']}-{cell}-{row['seed']}-{row['index']}"
    certificate.expect("id", row["id"], f"{address}-{digest}")
    return problem


def _expect_null(row: Row, column: str, certificate: Certificate) -> None:
    if (value := optional(row, column)) is not None:
        certificate.faults.append(f"{column} is {shown(value)}, but should be null")


def _conflict_fault(
    domains: Mapping[str, list[str]], rules: Mapping[str, WrittenConstraint]
) -> str | None:
    """Why `rules`, the gold conflict as it was read from the prompt, are no minimal conflict."""
    written = list(rules.values())
    if all(rule["type"] == "parity" for rule in written):
        needed = _needed_by_elimination(written)
    else:
        needed = _needed_by_search(domains, written)
    if needed is None:
        return "the rules of the gold conflict were not shown to conflict"
    for number, id_ in enumerate(rules):
        if number not in needed:
            return f"the gold conflict was not shown to need {id_}"
    return None


def _needed_by_elimination(rules: Sequence[WrittenConstraint]) -> set[int] | None:
    """The rules without which the others can hold, or None if all of them can.

    Adding two rules modulo 2 gives another. Rules conflict if some add up to "an odd number of no
    lights are lit". A sum is a set of its lights, the numbers of its rules, and `_ODD` if it is odd.
    """
    sums: list[set[object]] = [{*rule["vars"], number} for number, rule in enumerate(rules)]
    for total, rule in zip(sums, rules, strict=True):
        if rule["odd"]:
            total.add(_ODD)
    for light in dict.fromkeys(light for rule in rules for light in rule["vars"]):
        _cancel(light, sums)
    # No light is left in any sum. Every contradiction is an odd one plus some of the even ones.
    contradiction = _cancel(_ODD, sums)
    if contradiction is None:
        return None
    return set(range(len(rules))) & contradiction.difference(*sums)


def _cancel(term: object, sums: list[set[object]]) -> set[object] | None:
    """Takes out a sum that has `term`, if there is one, and adds it to each other such sum."""
    having = [total for total in sums if term in total]
    if not having:
        return None
    pivot, *others = having
    sums.remove(pivot)
    for total in others:
        total ^= pivot
    return pivot


def _needed_by_search(
    domains: Mapping[str, list[str]], rules: Sequence[WrittenConstraint]
) -> set[int] | None:
    solver = Clingo("".join([_MEANING, *_facts(domains, rules)]), Deadline(None))
    if solver.can_hold(range(len(rules)), _MAX_CONFLICTS) is not False:
        return None
    return solver.needed_switches(_MAX_CONFLICTS)


def _facts(domains: Mapping[str, list[str]], rules: Sequence[WrittenConstraint]) -> Iterator[str]:
    # The reader lets only plain words through as names, so they need no escaping.
    for variable, domain in domains.items():
        yield from (f'option("{variable}","{value}").' for value in domain)
    for number, rule in enumerate(rules):
        if rule["type"] == "not_equal":
            members = [rule["a"], rule["b"]]
            yield f"differ({number})."
        elif rule["type"] == "min_count":
            members = rule["vars"]
            yield f'at_least({number},"{rule["value"]}",{rule["min"]}).'
        elif rule["type"] == "capacity":
            members = rule["vars"]
            yield f'at_most({number},"{rule["value"]}",{rule["max"]}).'
        else:
            raise NotImplementedError(f"the certifier does not restate {rule['type']}")
        yield from (f'member({number},"{member}").' for member in members)

"""Checks that a gold conflict is infeasible and minimal, with an encoding apart from the grader's."""

from collections.abc import Iterator, Mapping

from logicbench.certify.constraint_ladder.english import Constraint
from logicbench.constraints.solver import Clingo, Deadline

_MOST_CONFLICTS = 100_000  # for each search, so that a forged row cannot hold up the rest

_MEANING = """
1 { takes(X, V) : option(X, V) } 1 :- member(_, X).
{ on(R) } :- member(R, _).
:- on(R), differ(R), member(R, X), member(R, Y), X < Y, takes(X, V), takes(Y, V).
:- on(R), at_least(R, V, N), #count { X : member(R, X), takes(X, V) } < N.
:- on(R), at_most(R, V, N), #count { X : member(R, X), takes(X, V) } > N.
"""


def conflict_fault(domains: Mapping[str, list[str]], rules: Mapping[str, Constraint]) -> str | None:
    """`rules` holds the gold conflict by id, as it was read from the prompt."""
    solver = Clingo("".join([_MEANING, *_facts(domains, rules)]), Deadline(None))
    numbers = range(len(rules))
    if solver.can_hold(numbers, _MOST_CONFLICTS) is not False:
        return "the rules of the gold conflict were not shown to conflict"
    for dropped, id_ in enumerate(rules):
        rest = [number for number in numbers if number != dropped]
        if not solver.can_hold(rest, _MOST_CONFLICTS):
            return f"the gold conflict was not shown to need {id_}"
    return None


def _facts(domains: Mapping[str, list[str]], rules: Mapping[str, Constraint]) -> Iterator[str]:
    # The reader lets only plain words through as names, so they need no escaping.
    for variable, domain in domains.items():
        yield from (f'option("{variable}","{value}").' for value in domain)
    for number, rule in enumerate(rules.values()):
        if rule["type"] == "not_equal":
            members = [rule["a"], rule["b"]]
            yield f"differ({number})."
        elif rule["type"] == "min_count":
            members = rule["vars"]
            yield f'at_least({number},"{rule["value"]}",{rule["min"]}).'
        else:
            members = rule["vars"]
            yield f'at_most({number},"{rule["value"]}",{rule["max"]}).'
        yield from (f'member({number},"{member}").' for member in members)

"""Tries the constraint ladder's rows without search. A real grader marks each attempt."""

from logicbench.audit.attempts import Attempt
from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Group
from logicbench.audit.greedy import greedy_assignment
from logicbench.audit.lazy_conflicts import lazy_conflicts
from logicbench.configs.constraint_ladder.grading import integer_column
from logicbench.constraints.cores import judge_conflict
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, need_columns
from logicbench.core.randomness import stream

_GREEDY_LIMIT = 0.05
_SHORT_CUT_LIMIT = 0.10

# The limits hold from these sizes. Lower rungs are meant to be easy.
_HARD_FROM = 80
_SQUARES_HARD_FROM = 320


def examine_solving(row: Row) -> Evidence:
    problem, domain, size = _read(row)
    hard_from = _SQUARES_HARD_FROM if domain == "latin_square" else _HARD_FROM
    limit = _GREEDY_LIMIT if size >= hard_from else None
    solved = check(problem, greedy_assignment(problem)).feasible
    attempt = Attempt("lazy solution", "greedy, with no backtracking", limit, solved)
    return Evidence(Group(domain, size), attempts=[attempt])


def examine_conflict(row: Row) -> Evidence:
    problem, domain, size = _read(row)
    limit = _SHORT_CUT_LIMIT if size >= _HARD_FROM else None
    scopes = [constraint.scope for constraint in problem.constraints]
    guesses = lazy_conflicts(scopes, integer_column(row, "most_rules"), stream("audit", scopes))
    attempts = [
        Attempt("lazy conflict", method, limit, judge_conflict(problem.part(cited)).is_conflict)
        for method, cited in guesses.items()
    ]
    return Evidence(Group(domain, size), attempts=attempts)


def _read(row: Row) -> tuple[Problem, str, int]:
    need_columns(row, ("domain",))
    return read_problem(to_spec(row)), str(row["domain"]), integer_column(row, "size")

"""What can be counted in a constraint problem without trying an assignment."""

import re
from collections import Counter, defaultdict
from statistics import fmean, pstdev

from logicbench.audit.evidence import Evidence
from logicbench.audit.features import Category, Features, Figures, WordCounts
from logicbench.audit.findings import Group
from logicbench.configs.problems.grading import gold_feasible
from logicbench.constraints.constraint_types import Counting, NotEqual
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.columns import Row, need_columns


def examine_problem(row: Row) -> Evidence:
    need_columns(row, ("domain", "feasible", "nl_description"))
    problem = read_problem(to_spec(row))
    features = Features(
        "feasible" if gold_feasible(row) else "infeasible",
        {
            "majority": Category(None),
            "constraint count": Category(len(problem.constraints)),
            "bag of words": WordCounts(Counter(re.findall(r"\w+", row["nl_description"]))),
            "boosted trees": Figures(_figures(problem)),
        },
    )
    return Evidence(Group(str(row["domain"])), features)


def _figures(problem: Problem) -> dict[str, float]:
    lists: dict[str, list[float]] = defaultdict(list)
    neighbours: dict[str, set[str]] = {variable: set() for variable in problem.domains}
    for constraint in problem.constraints:
        free = sum(len(problem.domains[variable]) > 1 for variable in constraint.scope)
        lists[f"{constraint.type} free"].append(free)
        if isinstance(constraint, Counting):
            lists[f"{constraint.type} limit"].append(constraint.limit)
            lists[f"{constraint.type} slack"].append(free - constraint.limit)
        elif isinstance(constraint, NotEqual):
            a, b = constraint.scope
            neighbours[a].add(b)
            neighbours[b].add(a)
    lists["degree"] = [len(others) for others in neighbours.values()]
    lists["shared neighbours"] = [
        len(neighbours[a] & neighbours[b]) for a in neighbours for b in neighbours[a]
    ]
    lists["domain"] = [len(domain) for domain in problem.domains.values()]
    lists["clues"] = list(
        Counter(domain for domain in problem.domains.values() if len(domain) == 1).values()
    )
    return {
        f"{name} {statistic.__name__}": float(statistic(values))
        for name, values in lists.items()
        if values
        for statistic in (len, sum, min, max, fmean, pstdev)
    }

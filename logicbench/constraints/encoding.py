"""A spec as an answer set program over `assign(Var, Value)`."""

from collections.abc import Iterator

from logicbench.constraints.problem import Objective, Problem, Spec
from logicbench.constraints.terms import assign, quoted, whole_numbers
from logicbench.constraints.warnings import read_users_problem


def spec_to_asp(spec: Spec, with_objective: bool = True) -> str:
    """The program whose answer sets are the solutions, with quoted names and whole weights."""
    return "\n".join([*rules_for(read_users_problem(spec), with_objective), ""])


def rules_for(problem: Problem, with_objective: bool = True) -> Iterator[str]:
    """Each rule uses only atoms that those before it define, so they can be grounded in turn."""
    yield from choices(problem)
    for constraint in problem.constraints:
        for body in constraint.forbids(problem.domains):
            yield f":- {body}."
    if with_objective and problem.objective:
        yield minimize(problem.objective)
    yield "#show assign/2."


def choices(problem: Problem) -> Iterator[str]:
    for variable, domain in problem.domains.items():
        yield f"1 {{ {'; '.join(assign(variable, value) for value in domain)} }} 1."


def minimize(objective: Objective) -> str:
    pairs = [
        (variable, value) for variable, weights in objective.weights.items() for value in weights
    ]
    weights, _ = whole_numbers(
        "the objective's weights", [objective.weights[v][value] for v, value in pairs]
    )
    sign = -1 if objective.sense == "max" else 1
    terms = [
        f"{sign * weight},{quoted(variable)} : {assign(variable, value)}"
        for (variable, value), weight in zip(pairs, weights, strict=True)
    ]
    # The constant term keeps this an optimisation even when no weight applies.
    return f"#minimize {{ {'; '.join(['0', *terms])} }}."

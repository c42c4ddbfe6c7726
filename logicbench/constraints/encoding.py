"""A spec as an answer set program over `assign(Var, Value)`."""

from logicbench.constraints.problem import Objective, Problem, Spec, read_problem
from logicbench.constraints.terms import assign, quoted, whole_numbers


def spec_to_asp(spec: Spec, with_objective: bool = True) -> str:
    """The program whose answer sets are the spec's solutions. Names are quoted, and weights scaled to integers."""
    return program_for(read_problem(spec), with_objective)


def program_for(problem: Problem, with_objective: bool = True) -> str:
    goal = [minimize(problem.objective)] if with_objective and problem.objective else []
    return "\n".join([*choices(problem), *prohibitions(problem), *goal, "#show assign/2.", ""])


def choices(problem: Problem) -> list[str]:
    return [
        f"1 {{ {'; '.join(assign(variable, value) for value in domain)} }} 1."
        for variable, domain in problem.domains.items()
    ]


def prohibitions(problem: Problem) -> list[str]:
    return [
        f":- {body}."
        for constraint in problem.constraints
        for body in constraint.forbids(problem.domains)
    ]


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

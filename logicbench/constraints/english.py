"""A problem in English: every variable, value and constraint by the spec's own names, and nothing more."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from logicbench.constraints.fields import plain
from logicbench.constraints.kinds import Pair
from logicbench.constraints.problem import Objective, Problem
from logicbench.constraints.wording import BY_DOMAIN, GENERAL, Wording


def describe(problem: Problem, domain: str) -> str:
    words = BY_DOMAIN.get(domain, GENERAL)
    paragraphs = [words.task, "\n".join(_declarations(problem, words))]
    if problem.constraints:
        paragraphs.append("\n- ".join(["The rules:", *_rules(problem, words)]))
    if problem.objective:
        paragraphs.append(_goal(problem.objective, words))
    return "\n\n".join(paragraphs)


def describe_conflict(part: Problem, domain: str) -> str:
    """`part` holds constraints that cannot all be kept, and the variables that they mention."""
    words = BY_DOMAIN.get(domain, GENERAL)
    rules = (constraint.english(words, {}) for constraint in part.constraints)
    opening = "These rules cannot all be kept, though with any one dropped the rest can:"
    return "\n".join([*_declarations(part, words), "\n- ".join([opening, *rules])])


def _declarations(problem: Problem, words: Wording) -> Iterator[str]:
    values = max(problem.domains.values(), key=len)
    if not all(set(domain) <= set(values) for domain in problem.domains.values()):
        values = tuple(
            dict.fromkeys(value for domain in problem.domains.values() for value in domain)
        )
    yield f"The {words.variables}: {', '.join(problem.domains)}."
    yield f"The {words.values}: {', '.join(values)}."
    narrowed = defaultdict(list)
    for variable, domain in problem.domains.items():
        if len(domain) < len(values):
            narrowed[domain].append(variable)
    for domain, variables in narrowed.items():
        yield f"{', '.join(variables)} can only {words.take} {' or '.join(domain)}."


def _rules(problem: Problem, words: Wording) -> Iterator[str]:
    for _, run in groupby(problem.constraints, key=type):
        first, *others = constraints = list(run)
        if isinstance(first, Pair) and others:
            pairs = "; ".join(" and ".join(constraint.scope) for constraint in constraints)
            yield f"In each of these pairs, the two {words.variables} must {first.demand(words)}: {pairs}."
        else:
            yield from (constraint.english(words, problem.domains) for constraint in constraints)


def _goal(objective: Objective, words: Wording) -> str:
    by_value = defaultdict(list)
    for variable, weights in objective.weights.items():
        for value, weight in weights.items():
            if weight:
                by_value[value].append(f"{variable} adds {plain(weight)}")
    size = "large" if objective.sense == "max" else "small"
    lines = [f"Make the total {words.worth} as {size} as the rules allow."]
    lines += [f"When {value}: {', '.join(gains)}." for value, gains in by_value.items()]
    return "\n".join([*lines, f"Nothing else adds to the {words.worth}."])

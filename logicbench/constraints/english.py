"""A problem in English: each variable, value and constraint by the spec's own names."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from logicbench.constraints.constraint_types import Binary, Constraint
from logicbench.constraints.fields import plain
from logicbench.constraints.problem import Objective, Problem
from logicbench.constraints.wording import BY_DOMAIN, GENERAL, DomainWords

_BLURS_ITS_ENDS = re.compile(
    r"""
      [,;:][ ]                        # Smith, John
    | (?:^|[ ]) (?:and|or) [ ]        # Tue or Wed
    | \S [ ] (?:and|or) $             # this or
    | \n | ^\s | \s$ | ^$             # a line break, a space at an end, or nothing at all
    """,
    re.VERBOSE,
)


def ambiguous_names(problem: Problem) -> list[str]:
    """The names that a reader of the English could not tell apart, or tell the ends of."""
    values = dict.fromkeys(value for domain in problem.domains.values() for value in domain)
    found = []
    for names in (problem.domains, values):
        looks = {name: unicodedata.normalize("NFC", name) for name in names}
        sharing = Counter(looks.values())
        found += [
            name for name in names if _BLURS_ITS_ENDS.search(name) or sharing[looks[name]] > 1
        ]
    return list(dict.fromkeys(found))


def describe(problem: Problem, domain: str) -> str:
    """Stored replies answer this very text, so it never changes, even to quote a name."""
    words = BY_DOMAIN.get(domain, GENERAL)
    paragraphs = [words.task, "\n".join(_declarations(problem, words))]
    if problem.constraints:
        paragraphs.append("\n- ".join(["The rules:", *_rules(problem, words)]))
    if problem.objective:
        paragraphs.append(_goal(problem.objective, words))
    return "\n\n".join(paragraphs)


def describe_conflict(part: Problem, domain: str) -> str:
    """`part` holds constraints that cannot all be kept, and the variables that they mention."""
    words, part = BY_DOMAIN.get(domain, GENERAL), _with_quotes(part)
    rules = (constraint.english(words, {}) for constraint in part.constraints)
    opening = "These rules cannot all be kept, though with any one dropped the rest can:"
    return "\n".join([*_declarations(part, words), "\n- ".join([opening, *rules])])


def _with_quotes(problem: Problem) -> Problem:
    """The same constraints, with each ambiguous name in quotation marks."""
    quotes = {name: json.dumps(name, ensure_ascii=False) for name in ambiguous_names(problem)}

    def spelt(name: str) -> str:
        return quotes.get(name, name)

    def respelt(constraint: Constraint) -> Constraint:
        changes: dict[str, Any] = {"scope": tuple(map(spelt, constraint.scope))}
        if hasattr(constraint, "value"):
            changes["value"] = spelt(constraint.value)
        return replace(constraint, **changes)

    domains = {spelt(name): tuple(map(spelt, values)) for name, values in problem.domains.items()}
    return Problem(domains, tuple(map(respelt, problem.constraints)), None)


def _declarations(problem: Problem, words: DomainWords) -> Iterator[str]:
    # A domain that holds all the others gives the values in their natural order.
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


def _rules(problem: Problem, words: DomainWords) -> Iterator[str]:
    for _, run in groupby(problem.constraints, key=type):
        first, *others = constraints = list(run)
        if isinstance(first, Binary) and others:
            pairs = "; ".join(" and ".join(constraint.scope) for constraint in constraints)
            demand = first.demand(words)
            yield f"In each of these pairs, the two {words.variables} must {demand}: {pairs}."
        else:
            yield from (constraint.english(words, problem.domains) for constraint in constraints)


def _goal(objective: Objective, words: DomainWords) -> str:
    by_value = defaultdict(list)
    for variable, weights in objective.weights.items():
        for value, weight in weights.items():
            if weight:
                by_value[value].append(f"{variable} adds {plain(weight)}")
    size = "large" if objective.sense == "max" else "small"
    lines = [f"Make the total {words.worth} as {size} as the rules allow."]
    lines += [f"When {value}: {', '.join(gains)}." for value, gains in by_value.items()]
    return "\n".join([*lines, f"Nothing else adds to the {words.worth}."])

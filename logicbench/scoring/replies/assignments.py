"""The assignment, or the claim that there is none, in a reply to a constraint problem."""

import re
from collections.abc import Iterator
from typing import Any

from logicbench.scoring.replies import layouts, loose
from logicbench.scoring.replies.commitments import Commitment, Reading, settle
from logicbench.scoring.replies.shape import UNSAT, Pairs, Shape
from logicbench.scoring.replies.text import (
    Budget,
    Unreadable,
    checked_text,
    masked,
    unfenced,
    unquoted,
    visible,
)

_IMPOSSIBLE = (
    r"(?:unsat(?:isfiable)?|infeasible|unsolvable|impossible|not (?:satisfiable|feasible|solvable))"
)
_NONE = (
    r"no (?:valid |feasible |possible |such |satisfying )?"
    r"(?:solutions?|assignment|colou?ring|schedule|timetable|arrangement|seating|rota)"
)
_CANNOT = (
    r"(?:the|these) (?:rules|constraints) cannot (?:all )?be (?:met|satisfied)"
    r"|impossible to (?:meet|satisfy) all (?:of )?(?:the |these )?(?:rules|constraints)"
)
_VERDICT = rf"(?:{_IMPOSSIBLE}|{_NONE}(?: exists?| is possible)?|{_CANNOT})"
_UNSAT_VALUE = re.compile(rf"\W*{_VERDICT}\W*", re.I)
_MARKUP = r"""(?:[ \t*_`"'“$({>#]|\\(?:text|textbf|mathrm|boxed)\b){0,24}+"""
_CLAUSE_ENDS = (
    r"""[*_`"'”$}]{0,8}+(?![?\w])(?=[ \t]{0,4}+(?:[^\w\s]|\n|\Z|(?:because|since|as|or|given"""
    r"|(?:that |which )?(?:satisf|meet)\w+|(?:to|for) th\w+ (?:problem|puzzle))\b))"
)
_UNSAT_CUE = re.compile(r"(?=[uint][nmoh])(?<![a-z])" + _VERDICT + _CLAUSE_ENDS, re.I)
_SET_OUT = re.compile(
    rf"(?:\A|\n|<answer>|\\boxed|(?P<final>final )?"
    rf"(?:answer|result|status|verdict|conclusion)[*_]{{0,3}}+(?::| is:?)\s{{0,4}}+){_MARKUP}\Z",
    re.I,
)
_SUBJECT = re.compile(
    r"(?:\b(?:(?:problem|puzzle|instance|task|constraints|rules|system|it|this) (?:is|are|has|have)"
    r"|it's|there (?:is|are|exists)|there's)"
    rf"(?: therefore| thus| indeed| actually)?|[.!,:]|\b(?:so|therefore|thus|hence)) {_MARKUP}\Z",
    re.I,
)
_FINAL = re.compile(r"\bfinal\b[^.!?]{0,40}\Z", re.I)

_DENIES = re.compile(r"(?:is_)?(?:unsat(?:isfiable)?|infeasible|no_solution)", re.I)
_AFFIRMS = re.compile(r"(?:is_)?(?:sat(?:isfiable)?|feasible|solvable|has_solution)", re.I)
_ANSWER_KEY = re.compile(
    r"(?:final[ _]?)?(?:answer|assignments?|solution|result|status|verdict)", re.I
)
_DRAFT_KEY = re.compile(
    r".*(?:reason|explan|thought|draft|attempt|tried|reject|note|step).*", re.I | re.S
)
_TAKEN_KEY = re.compile(
    rf"items|(?:items[ _])?{layouts.TAKEN}(?:[ _]items)?|{_ANSWER_KEY.pattern}", re.I
)
_PLACEHOLDER = re.compile(r"<[^<>]*>|\.\.\.")


def read_assignment(reply: object, shape: Shape) -> Reading:
    budget = Budget()
    try:
        if reply is None:
            raise Unreadable("it is missing")
        if isinstance(reply, str):
            text = checked_text(reply)
            if (bare := unfenced(text)) == "unsatisfiable":
                return Reading(UNSAT, well_formed=True)
            if (whole := loose.strict(bare)) is None:
                return _read_prose(visible(unquoted(text), budget), shape, budget)
        else:
            whole = loose.from_python(reply, budget)
        answer = settle(
            "", _in_structure(loose.Found(0, 0, whole, True), shape, budget, alone=True)
        ).answer
        return Reading(answer, well_formed=_is_well_formed(whole, shape))
    except Unreadable as reason:
        return Reading(fault=str(reason))


def _is_well_formed(whole: object, shape: Shape) -> bool:
    return (
        isinstance(whole, loose.Object)
        and sorted(key for key, _ in whole.entries) == sorted(shape.domains)
        and all(loose.scalar(value) is not None for _, value in whole.entries)
    )


def _read_prose(text: str, shape: Shape, budget: Budget) -> Reading:
    commitments, spans = [], []
    for found in loose.structures(text, loose.OBJECTS_AND_LISTS, budget):
        lead = text[max(0, found.start - 80) : found.start]
        here = list(_in_structure(found, shape, budget, alone=layouts.introduces_a_selection(lead)))
        commitments += here
        if here or not found.whole or isinstance(found.value, loose.Object):
            spans.append((found.start, found.end))
    prose = masked(text, spans)
    commitments += [*layouts.in_lines(prose, shape), *_claims_of_no_solution(prose, budget)]
    marked = (
        Commitment(
            c.start, c.end, c.answer, None, c.in_passing, c.final or _is_final(prose, c.start)
        )
        for c in commitments
    )
    return Reading(settle(prose, _without_excerpts(sorted(marked, key=lambda c: c.start))).answer)


def _is_final(prose: str, start: int) -> bool:
    return bool(_FINAL.search(prose[max(0, start - 50) : start]))


def _without_excerpts(commitments: list[Commitment]) -> list[Commitment]:
    """Leaves out part of an assignment that stands next to the whole, as when a reply works up to it or checks it."""
    kept: list[Commitment] = []
    for commitment in commitments:
        if kept and _is_part(commitment, kept[-1]):
            continue
        while kept and _is_part(kept[-1], commitment):
            kept.pop()
        kept.append(commitment)
    return kept


def _is_part(part: Commitment, whole: Commitment) -> bool:
    return (
        isinstance(part.answer, dict)
        and isinstance(whole.answer, dict)
        and part.answer.items() < whole.answer.items()
    )


def _claims_of_no_solution(prose: str, budget: Budget) -> Iterator[Commitment]:
    for claim in budget.find(_UNSAT_CUE, prose):
        start = max(0, claim.start() - 60)
        lead = ("" if start == 0 else "x") + prose[start : claim.start()]
        if cue := _SET_OUT.search(lead):
            offset = claim.start() - len(cue[0].lstrip("\n"))
            yield Commitment(offset, claim.end(), UNSAT, final=bool(cue["final"]))
        elif _SUBJECT.search(lead):
            yield Commitment(claim.start(), claim.end(), UNSAT, in_passing=True)
        elif re.search(r"\bor\W{1,4}\Z", lead):
            yield Commitment(claim.start(), claim.end(), None, in_passing=True)


def _in_structure(
    found: loose.Found, shape: Shape, budget: Budget, *, alone: bool
) -> Iterator[Commitment]:
    """`alone` says that a bare list of items here would be the ones that are taken."""
    if answers := list(_answers(found.value, shape, budget, listed=alone)):
        agreed = found.whole and all(answer == answers[0] for answer in answers)
        yield Commitment(found.start, found.end, answers[0] if agreed else None)


def _answers(
    value: Any, shape: Shape, budget: Budget, *, listed: bool, depth: int = 0
) -> Iterator[Any]:
    """Every answer in a JSON value. None is one that is hedged or cut off."""
    budget.spend()
    if depth > 8:
        return
    if isinstance(value, list):
        if pairs := _pairs_in_list(value, shape, listed=listed):
            yield shape.assignment(pairs)
        else:
            for item in value:
                if isinstance(item, loose.Object):
                    yield from _answers(item, shape, budget, listed=False, depth=depth + 1)
    if not isinstance(value, loose.Object):
        return
    direct, grouped = list[tuple[str, Any]](), list[tuple[str, str]]()
    for key, item in value.entries:
        if (variable := shape.variables.find(key)) is not None:
            direct.append((variable, item))
        elif (group := shape.values.find(key)) is not None and (
            members := _variables(item, shape)
        ) is not None:
            grouped += [(member, group) for member in members]
        elif _says_unsat(key, item):
            yield UNSAT
        elif _ANSWER_KEY.fullmatch(key) and item is loose.CUT:
            yield None
        elif isinstance(item, loose.Object | list) and not _DRAFT_KEY.fullmatch(key[:200]):
            yield from _answers(
                item, shape, budget, listed=bool(_TAKEN_KEY.fullmatch(key)), depth=depth + 1
            )
    given = [(variable, loose.scalar(item)) for variable, item in direct if item is not None]
    if any(word is None for _, word in given):
        yield None
    elif pairs := [
        (v, word)
        for v, word in given
        if word and (shape.values.find(word) or not _PLACEHOLDER.fullmatch(word))
    ]:
        yield shape.assignment(pairs + grouped)
    elif grouped:
        yield shape.assignment(layouts.completed(grouped, shape))


def _says_unsat(key: str, value: object) -> bool:
    if isinstance(value, bool):
        return bool((_DENIES if value else _AFFIRMS).fullmatch(key))
    return isinstance(value, str) and bool(
        _ANSWER_KEY.fullmatch(key) and _UNSAT_VALUE.fullmatch(value[:200])
    )


def _variables(value: Any, shape: Shape) -> list[str] | None:
    if not isinstance(value, list):
        return None
    found = [shape.variables.find(loose.scalar(item) or "") for item in value]
    return None if None in found else [variable for variable in found if variable is not None]


def _pairs_in_list(items: list[Any], shape: Shape, *, listed: bool) -> Pairs | None:
    """A grid, records that each hold a variable and its value, or the items that are taken."""
    if items and (taken := _variables(items, shape)) is not None:
        return shape.selection(taken) if listed else None
    rows = [
        [value for _, value in item.entries] if isinstance(item, loose.Object) else item
        for item in items
    ]
    if not all(isinstance(row, list) for row in rows):
        return None
    words = [[loose.scalar(cell) or "" for cell in row] for row in rows]
    variables = [shape.variables.find(row[0]) if len(row) == 2 else None for row in words]
    if None in variables:
        return shape.grid(words) if all(isinstance(item, list) for item in items) else None
    return [(str(variable), row[1]) for variable, row in zip(variables, words, strict=True)]

"""The assignment, or the claim that there is none, in a reply to a constraint problem."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from logicbench.replies import grids, lines, loose, pairs, selections, unsatisfiable
from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.limits import Budget
from logicbench.replies.patterns import PLACEHOLDER, any_of, verbose
from logicbench.replies.pipeline import LONGEST_LEAD, Form, Reading, read
from logicbench.replies.shape import UNSAT, Pair, Shape
from logicbench.replies.text import Prose, before, checked_text, unfenced
from logicbench.replies.unsatisfiable import ANSWER_KEY

_DRAFT_KEY = verbose(any_of("reason, explan, thought, draft, attempt, tried, reject, note, step"))
_TAKEN_KEY = verbose(
    rf"items | (?:items[ _])? {selections.TAKEN} (?:[ _]items)? | {ANSWER_KEY.pattern}"
)
_RESULT = any_of(
    "solution, assignment, result, grid, square, colou?ring, schedule, timetable, selection"
)
_CALLED_FINAL = verbose(  # "Final:", "The final solved grid is", but not "Final check:"
    rf"\bfinal (?: (?:[ ]\w+)? [ ]{_RESULT} (?:[ ]is)? )? (?:[\W_]|json)*+ \Z"
)
_A_TOTAL = verbose(r"(?:[a-z ]{1,30}[:=]?)? [\W_]*+ \d[\d.,/]*+ [\W_]*+")  # 29; Total worth: 29
_DEEPEST = 8


def read_assignment(reply: object, shape: Shape, *, may_reason: bool = False) -> Reading:
    """The answer is a dict of text, or UNSAT. With `may_reason`, working may come before the JSON."""
    reading = read(reply, _Assignments(shape), may_reason=may_reason)
    # A prompt that allows no reasoning also offers this one word.
    if reading.answer == UNSAT and isinstance(reply, str) and not may_reason:
        return replace(reading, well_formed=unfenced(checked_text(reply)) == "unsatisfiable")
    return reading


class _Assignments(Form):
    json_starts = loose.OBJECTS_AND_LISTS

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def is_well_formed(self, value: loose.Object) -> bool:
        keys = set(value.keys())
        return (
            len(keys) == len(value.entries)
            and self.shape.asked <= keys <= self.shape.domains.keys()
            and all(loose.scalar(item) is not None for item in value.values())
        )

    def is_excerpt(self, part: Any, whole: Any) -> bool:
        return isinstance(part, dict) and isinstance(whole, dict) and part.items() < whole.items()

    def is_remark(self, marked: str) -> bool:
        """Models often box the objective's value after they have given the assignment."""
        return self.shape.has_objective and bool(_A_TOTAL.fullmatch(marked))

    def in_json(self, found: loose.Found, lead: str, budget: Budget) -> Commitment | None:
        is_list = isinstance(found.value, list)
        lists_taken = is_list and self.shape.selected is not None and selections.is_introduced(lead)
        answers = list(self._answers(found.value, budget, lists_taken, depth=0))
        if not answers:
            return None
        agreed = found.whole and all(answer == answers[0] for answer in answers)
        return _weighed(Commitment(found.start, found.end, answers[0] if agreed else None), lead)

    def in_prose(self, prose: Prose) -> Iterator[Commitment]:
        text, shape = prose.text, self.shape
        last_lines = lines.last_lines(text)
        laid_out = list(pairs.in_lines(text, last_lines, shape))
        if shape.cells:
            laid_out += grids.in_lines(last_lines, shape)
        if shape.selected is not None:
            laid_out += selections.in_lines(text, last_lines, shape)
        for commitment in [*laid_out, *unsatisfiable.in_prose(prose)]:
            yield _weighed(commitment, before(text, commitment.start, LONGEST_LEAD))

    def _answers(self, value: Any, budget: Budget, lists_taken: bool, depth: int) -> Iterator[Any]:
        """Every answer in a JSON value. None is one that is hedged or cut off.

        `lists_taken` says that a bare list of items here would be those that are taken.
        """
        budget.spend()
        if depth > _DEEPEST:
            return
        if isinstance(value, loose.Object):
            yield from self._in_object(value, budget, depth)
        elif isinstance(value, list):
            if listed := self._in_list(value, lists_taken):
                yield self.shape.assignment(listed)
                return
            for item in value:
                if isinstance(item, loose.Object):
                    yield from self._answers(item, budget, lists_taken=False, depth=depth + 1)

    def _in_object(self, value: loose.Object, budget: Budget, depth: int) -> Iterator[Any]:
        shape = self.shape
        if as_declared := shape.as_declared(value.entries):  # most replies, and much quicker
            yield as_declared
            return
        direct: list[Pair] = []  # {"a": "red"}
        grouped: list[Pair] = []  # {"red": ["a", "b"]}
        for key, item in value.entries:
            if (variable := shape.variables.find(key)) is not None:
                word = loose.scalar(item)
                if word is None and item is not None:  # cut off, or a list of values
                    yield None
                elif word is not None and not self._is_blank(word):
                    direct.append(Pair(variable, word))
            elif (members := self._in_group(key, item)) is not None:
                grouped += members
            elif unsatisfiable.in_entry(key, item):
                yield UNSAT
            elif item is loose.CUT and ANSWER_KEY.fullmatch(key):
                yield None
            elif isinstance(item, loose.Object | list) and not _DRAFT_KEY.search(key):
                yield from self._answers(item, budget, bool(_TAKEN_KEY.fullmatch(key)), depth + 1)
        if direct:
            yield shape.assignment(direct + grouped)
        elif grouped:
            yield shape.assignment(shape.completed(grouped))

    def _is_blank(self, word: str) -> bool:
        if self.shape.values.find(word) is not None:
            return False
        return not word or bool(PLACEHOLDER.fullmatch(word))

    def _in_group(self, key: str, item: Any) -> list[Pair] | None:
        value = self.shape.values.find(key)
        if value is None or not isinstance(item, list):
            return None
        members = self.shape.all_variables(map(loose.scalar, item))
        return None if members is None else [Pair(member, value) for member in members]

    def _in_list(self, items: list[Any], lists_taken: bool) -> list[Pair] | None:
        shape = self.shape
        if taken := shape.all_variables(map(loose.scalar, items)):  # ["camera", "compass"]
            return shape.selection(taken) if lists_taken else None
        rows = [item.values() if isinstance(item, loose.Object) else item for item in items]
        if not all(isinstance(row, list) for row in rows):
            return None
        words = [[_cell(cell) for cell in row] for row in rows]
        if all(len(row) == 2 for row in words):  # [["a", "red"]] or [{"node": "a", "is": "red"}]
            variables = shape.all_variables(name for name, _ in words)
            if variables is not None:
                return list(map(Pair, variables, (value for _, value in words)))
        return shape.grid(words) if all(isinstance(item, list) for item in items) else None


def _cell(value: Any) -> str:
    word = loose.scalar(value)
    return "null" if word is None else word


def _weighed(commitment: Commitment, lead: str) -> Commitment:
    return commitment._replace(weight=Weight.MARKED) if _CALLED_FINAL.search(lead) else commitment

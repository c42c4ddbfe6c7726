"""The assignment, or the claim that there is none, in a reply to a constraint problem."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from logicbench.replies import layouts, loose
from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.pipeline import MAX_LEAD_LENGTH, AnswerForm, Reading, read
from logicbench.replies.scanning import (
    APOSTROPHE,
    CLOSERS,
    LATEX,
    PLACEHOLDER,
    Budget,
    Prose,
    any_of,
    before,
    scanner,
    verbose,
)
from logicbench.replies.shape import UNSAT, Shape, ValuePair
from logicbench.replies.text import ANSWER_OPENS, checked_text, unfenced

_ANSWER_KEY = verbose(r"(?:final[ _]?)? (?:answer|assignments?|solution|result|status|verdict)")
_DRAFT_KEY = verbose(any_of("reason, explan, thought, draft, attempt, tried, reject, note, step"))
_TAKEN_KEY = verbose(
    rf"items | (?:items[ _])? {layouts.TAKEN} (?:[ _]items)? | {_ANSWER_KEY.pattern}"
)
_RESULT = any_of(
    "solution, assignment, result, grid, square, colou?ring, schedule, timetable, selection"
)
_CALLED_FINAL = verbose(  # "Final:", "The final solved grid is", but not "Final check:"
    rf"\bfinal (?: (?:[ ]\w+)? [ ]{_RESULT} (?:[ ]is)? )? (?:[\W_]|json)*+ \Z"
)
_A_TOTAL = verbose(r"(?:[a-z ]{1,30}[:=]?)? [\W_]*+ \d[\d.,/]*+ [\W_]*+")  # 29; Total worth: 29
_MAX_NESTING = 8


def read_assignment(reply: object, shape: Shape, *, may_reason: bool = False) -> Reading:
    """The answer is a dict of text, or UNSAT. With `may_reason`, working may come before the JSON."""
    reading = read(reply, _AssignmentForm(shape), may_reason=may_reason)
    # A prompt that allows no reasoning also offers this one word.
    if reading.answer == UNSAT and isinstance(reply, str) and not may_reason:
        return replace(reading, well_formed=unfenced(checked_text(reply)) == "unsatisfiable")
    return reading


class _AssignmentForm(AnswerForm):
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
        lists_taken = (
            is_list and self.shape.selected is not None and layouts.introduces_selection(lead)
        )
        answers = list(self._answers(found.value, budget, lists_taken, depth=0))
        if not answers:
            return None
        agreed = found.whole and all(answer == answers[0] for answer in answers)
        return _weighed(Commitment(found.start, found.end, answers[0] if agreed else None), lead)

    def in_prose(self, prose: Prose) -> Iterator[Commitment]:
        laid_out = layouts.in_lines(prose.text, self.shape)
        for commitment in [*laid_out, *_unsatisfiable_in_prose(prose)]:
            yield _weighed(commitment, before(prose.text, commitment.start, MAX_LEAD_LENGTH))

    def _answers(self, value: Any, budget: Budget, lists_taken: bool, depth: int) -> Iterator[Any]:
        """Every answer in a JSON value. None is one that is hedged or cut off.

        `lists_taken` says that a bare list of items here would be those that are taken.
        """
        budget.spend()
        if depth > _MAX_NESTING:
            return
        if isinstance(value, loose.Object):
            yield from self._in_object(value, budget, depth)
        elif isinstance(value, list):
            if listed := self._in_list(value, lists_taken):
                yield self.shape.assignment(listed)
                return
            objects = [item for item in value if isinstance(item, loose.Object)]
            if all(len(item.entries) == 1 for item in objects):  # [{"a": "red"}, {"b": "green"}]
                objects = [loose.Object([item.entries[0] for item in objects])]
            for item in objects:
                yield from self._answers(item, budget, lists_taken=False, depth=depth + 1)

    def _in_object(self, value: loose.Object, budget: Budget, depth: int) -> Iterator[Any]:
        shape = self.shape
        direct: list[ValuePair] = []  # {"a": "red"}
        grouped: list[ValuePair] = []  # {"red": ["a", "b"]}
        for key, item in value.entries:
            if (variable := shape.variables.find(key)) is not None:
                word = loose.scalar(item)
                if word is None and item is not None:  # cut off, or a list of values
                    yield None
                elif word is not None and not self._is_blank(word):
                    direct.append(ValuePair(variable, word))
            elif (members := self._in_group(key, item)) is not None:
                grouped += members
            elif _says_unsatisfiable(key, item, is_alone=len(value.entries) == 1):
                yield UNSAT
            elif item is loose.CUT and _ANSWER_KEY.fullmatch(key):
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

    def _in_group(self, key: str, item: Any) -> list[ValuePair] | None:
        value = self.shape.values.find(key)
        if value is None or not isinstance(item, list):
            return None
        members = self.shape.all_variables(map(loose.scalar, item))
        return None if members is None else [ValuePair(member, value) for member in members]

    def _in_list(self, items: list[Any], lists_taken: bool) -> list[ValuePair] | None:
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
                return list(map(ValuePair, variables, (value for _, value in words)))
        return shape.grid(words) if all(isinstance(item, list) for item in items) else None


def _cell(value: Any) -> str:
    word = loose.scalar(value)
    return "null" if word is None else word


def _weighed(commitment: Commitment, lead: str) -> Commitment:
    return commitment._replace(weight=Weight.MARKED) if _CALLED_FINAL.search(lead) else commitment


# The ways to say that a problem has no solution.

_RULES = r"(?:rules|constraints)"
_PROBLEM = any_of("problem, puzzle, instance, task, constraints, rules, system, it, this")
_SOLUTION = any_of(
    "solutions?, assignment, colou?ring, schedule, timetable, arrangement, seating, rota"
)
_MEET_THEM_ALL = rf"""
    (?:meet|satisfy) [ ] (?: all[ ](?:of[ ])?(?:the[ ]|these[ ])?{_RULES} | every[ ](?:rule|constraint) )
    (?:[ ]at[ ]once|[ ]simultaneously)?
"""
_BE_SOLVED = rf"""[ ]be[ ]solved
    (?: [ ]as[ ](?:stated|given)
      | [ ](?:with|under)[ ](?:these|the|the[ ]given)[ ]{_RULES} )?  # but not "with two colours"
"""
_VERDICT = rf"""(?:
      unsat(?:isfiable)? | unsolvable | infeasible | not[ ](?:satisfiable|feasible|solvable)
    | impossible (?:[ ]to[ ]{_MEET_THEM_ALL})?  # impossible to meet every rule
    | no[ ] (?:{any_of("valid, feasible, possible, such, satisfying")}[ ])? {_SOLUTION}
      (?:[ ]exists?|[ ]is[ ]possible)?  # no valid colouring exists
    | no[ ]way[ ]to[ ]{_MEET_THEM_ALL}
    | the(?:se)?[ ]{_RULES}[ ]cannot[ ](?:all[ ])?be[ ](?:met|satisfied)
    | can(?:not|{APOSTROPHE}t){_BE_SOLVED}
)"""
# The verdict must end its clause: "no solution with fewer colours" is about another problem.
_CLAUSE_ENDS = rf"""{CLOSERS} (?![?\w]) (?= [ \t]{{0,4}}+ (?:
      [^\w\s] | \n | \Z | (?:because|since|as|or|given)\b
    | (?:that[ ]|which[ ])? (?:satisf|meet)\w+       # no assignment that satisfies ...
    | (?:to|for)[ ]th\w+[ ](?:problem|puzzle)\b      # no solution to this puzzle
))"""
_CLAIM = scanner(_VERDICT + _CLAUSE_ENDS)

# These three match the text that leads up to a verdict.
_MARKUP = rf"""(?: [ \t*_`"'“$({{>\#] | {LATEX} ){{0,24}}+"""
_SET_OUT = verbose(
    rf"""(?: \n | {ANSWER_OPENS}\n | \\boxed  # the start of a line, a tag or a box
           | (?:answer|result|status|verdict|conclusion) [*_]{{0,3}}+ (?::|[ ]is:?) \s{{0,4}}+  # Result:
         ) {_MARKUP} \Z"""
)
_SAID_OF_THE_PROBLEM = verbose(
    rf"""(?: \b(?: {_PROBLEM}[ ](?:is|are|has|have) | there[ ](?:is|are|exists)  # the puzzle has
                 | (?:it|there){APOSTROPHE}s
               ) (?:[ ]{any_of("therefore, thus, indeed, actually")})?
           | [.!,:] | \b(?:so|therefore|thus|hence)  # the start of a clause
         ) [ ] {_MARKUP} \Z"""
)
_THE_PROBLEM = verbose(  # "the puzzle thus", before "cannot be solved"
    rf"\b{_PROBLEM} (?:[ ]therefore|[ ]thus)? [ ] {_MARKUP} \Z"
)
_AFTER_OR = verbose(r"\bor\W{1,4}\Z")
_MAX_SUBJECT_LENGTH = 60

_DENYING_KEY = verbose(r"(?:is_)? (?:unsat(?:isfiable)?|infeasible|no_solution)")
_AFFIRMING_KEY = verbose(r"(?:is_)? (?:sat(?:isfiable)?|feasible|solvable|has_solution)")
_YES, _NO = verbose("true|yes"), verbose("false|no")
_WHOLE_VALUE = verbose(rf"\W* {_VERDICT} \W*")
_MAX_VALUE_LENGTH = 200


def _says_unsatisfiable(key: str, value: object, *, is_alone: bool) -> bool:
    """Whether an object's entry says that there is no solution, as in {"feasible": false}."""
    word = "" if value is None else loose.scalar(value)
    if word is None:
        return False
    if _AFFIRMING_KEY.fullmatch(key):
        return bool(_NO.fullmatch(word))
    is_verdict = bool(_WHOLE_VALUE.fullmatch(word[:_MAX_VALUE_LENGTH]))
    if _DENYING_KEY.fullmatch(key):
        # Models turn the word that is asked for into a key, with "" or null as its value. Beside
        # other entries, that is only a field left blank.
        return is_verdict or bool(_YES.fullmatch(word)) or (is_alone and not word)
    return is_verdict and bool(_ANSWER_KEY.fullmatch(key))


def _unsatisfiable_in_prose(prose: Prose) -> Iterator[Commitment]:
    for claim in prose.words(_CLAIM):
        start, end = claim.span()
        lead = before(prose.text, start, _MAX_SUBJECT_LENGTH)
        if start <= _MAX_SUBJECT_LENGTH:  # the reply's start is the start of a line
            lead = "\n" + lead
        subject = _THE_PROBLEM if claim[0].startswith("can") else _SAID_OF_THE_PROBLEM
        if cue := _SET_OUT.search(lead):
            yield Commitment(start - len(cue[0].lstrip("\n")), end, UNSAT)
        elif subject.search(lead):
            yield Commitment(start, end, UNSAT, weight=Weight.IN_PASSING)
        elif _AFTER_OR.search(lead):
            yield Commitment(start, end, None, weight=Weight.IN_PASSING)

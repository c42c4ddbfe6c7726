"""The ways to say that a problem has no solution."""

from collections.abc import Iterator

from logicbench.replies.chat import ANSWER_OPENS
from logicbench.replies.commitments import Commitment, Weight
from logicbench.replies.patterns import APOSTROPHE, CLOSERS, LATEX, any_of, scanner, verbose
from logicbench.replies.shape import UNSAT
from logicbench.replies.text import Prose, before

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
    | impossible (?:[ ]to[ ]{_MEET_THEM_ALL})?
    | no[ ] (?:{any_of("valid, feasible, possible, such, satisfying")}[ ])? {_SOLUTION}
      (?:[ ]exists?|[ ]is[ ]possible)?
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
    rf"""(?: \n | {ANSWER_OPENS}\n | \\boxed
           | (?:answer|result|status|verdict|conclusion) [*_]{{0,3}}+ (?::|[ ]is:?) \s{{0,4}}+
         ) {_MARKUP} \Z"""
)
_SAID_OF_THE_PROBLEM = verbose(
    rf"""(?: \b(?: {_PROBLEM}[ ](?:is|are|has|have) | there[ ](?:is|are|exists)
                 | (?:it|there){APOSTROPHE}s
               ) (?:[ ]{any_of("therefore, thus, indeed, actually")})?
           | [.!,:] | \b(?:so|therefore|thus|hence)
         ) [ ] {_MARKUP} \Z"""
)
_THE_PROBLEM = verbose(
    rf"\b{_PROBLEM} (?:[ ]therefore|[ ]thus)? [ ] {_MARKUP} \Z"
)  # cannot be solved
_AFTER_OR = verbose(r"\bor\W{1,4}\Z")
_LONGEST_LEAD = 60

ANSWER_KEY = verbose(r"(?:final[ _]?)? (?:answer|assignments?|solution|result|status|verdict)")
_DENYING_KEY = verbose(r"(?:is_)? (?:unsat(?:isfiable)?|infeasible|no_solution)")
_AFFIRMING_KEY = verbose(r"(?:is_)? (?:sat(?:isfiable)?|feasible|solvable|has_solution)")
_WHOLE_VALUE = verbose(rf"\W* {_VERDICT} \W*")
_LONGEST_VALUE = 200


def in_entry(key: str, value: object) -> bool:
    """As in {"feasible": false} or {"status": "unsat"}."""
    if value is True:
        return bool(_DENYING_KEY.fullmatch(key))
    if value is False:
        return bool(_AFFIRMING_KEY.fullmatch(key))
    if isinstance(value, str) and ANSWER_KEY.fullmatch(key):
        return bool(_WHOLE_VALUE.fullmatch(value[:_LONGEST_VALUE]))
    return False


def in_prose(prose: Prose) -> Iterator[Commitment]:
    for claim in prose.words(_CLAIM):
        start, end = claim.span()
        lead = before(prose.text, start, _LONGEST_LEAD)
        if start <= _LONGEST_LEAD:  # the reply's start is the start of a line
            lead = "\n" + lead
        subject = _THE_PROBLEM if claim[0].startswith("can") else _SAID_OF_THE_PROBLEM
        if cue := _SET_OUT.search(lead):
            yield Commitment(start - len(cue[0].lstrip("\n")), end, UNSAT)
        elif subject.search(lead):
            yield Commitment(start, end, UNSAT, weight=Weight.IN_PASSING)
        elif _AFTER_OR.search(lead):
            yield Commitment(start, end, None, weight=Weight.IN_PASSING)

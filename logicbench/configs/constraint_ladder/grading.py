"""The rows of `constraint-ladder`: find an assignment, or find rules that cannot all hold."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from logicbench.configs.constraint_ladder.domains import DOMAINS
from logicbench.configs.constraint_ladder.puzzle import CONFIG, EXPLAIN, SOLVE, Fault, rule_id
from logicbench.configs.problems.grading import CSR, FALSE_UNSAT_RATE, ProblemKind
from logicbench.configs.problems.squares import clues_of
from logicbench.constraints.cores import MAX_CONFLICTS, judge_conflict
from logicbench.constraints.oracle import Verification
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.checks import listed, shown
from logicbench.core.columns import (
    Row,
    describe,
    integer_column,
    json_column,
    need_columns,
    optional,
)
from logicbench.core.errors import InputError
from logicbench.replies import Reading, Shape, read_assignment, read_conflict
from logicbench.scoring.kind import MAX_LINES, Explanation, Kind, Line, RewardTerms
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE, Rate
from logicbench.scoring.scores import Score

MINIMAL_RATE = Rate(
    "minimal_rate",
    "minimal",
    "The conflict is right, and none of its rules can be dropped. Over all rows.",
)

_RULE_LINE = re.compile(r"^\[(R\d+)\] (.*)", re.M)
_LONE_ID = re.compile(r"\s*R?\d+\s*", re.I)

_MAX_ID_LENGTH = 40  # in an explanation, as a reply may cite anything

# Partial rewards. Every right conflict earns more than any wrong one.
_RIGHT = 0.5
_BREVITY_WEIGHT = 0.4
_OVERLAP_WEIGHT = 0.4


class SolveKind(ProblemKind):
    name = "constraint_ladder"
    marks = {"benchmark": CONFIG, "task": SOLVE}
    groups = ("domain", "size")
    rung = "size"
    rates = (SOLVED, ACCURACY, CSR, FALSE_UNSAT_RATE, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (SOLVED,)
    setting_columns = ("task", "domain", *Kind.setting_columns)
    further_headlines = ()
    asks_answer_only = False
    modes = ("direct", "asp")

    # These rows carry their prompt and their settings, which the first release's problems do not.
    holds_unmarked = Kind.holds_unmarked
    prompt = Kind.prompt
    text = Kind.text
    settings = Kind.settings
    config_name = Kind.config_name

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        return _smallest_like(row)

    def read(self, problem: Problem, reply: object) -> Reading:
        return read_assignment(reply, Shape(problem, given=clues_of(problem)), may_reason=True)

    def verify(self, row: Row, problem: Problem, assignment: Mapping[str, Any]) -> Verification:
        verdict = super().verify(row, problem, assignment)
        if verdict.feasible:
            return verdict
        faults = [fault.words for fault in _worded_faults(row, problem, assignment)]
        return replace(verdict, violations=faults or verdict.violations)

    def explain_assignment(
        self, row: Row, problem: Problem, assignment: Mapping[str, Any]
    ) -> Explanation:
        explanation = super().explain_assignment(row, problem, assignment)
        for fault in _worded_faults(row, problem, assignment):
            if fault.lines:
                heading = fault.words[0].upper() + fault.words[1:]
                explanation["sections"] = [(heading, "\n".join(fault.lines))]
                break
        return explanation

    def target(self, row: Row) -> str:
        need_columns(row, ("reference_witness",))
        clues = clues_of(read_problem(to_spec(row)))
        witness = json_column(row, "reference_witness")
        return json.dumps({name: value for name, value in witness.items() if name not in clues})

    def describe(self, row: Row) -> list[str]:
        return _heading_and_problem(row)


class ExplainKind(Kind):
    name = "constraint_ladder_explain"
    marks = {"benchmark": CONFIG, "task": EXPLAIN}
    graded_columns = ("variables", "domains", "constraints", "most_rules", "conflict")
    groups = SolveKind.groups
    rung = SolveKind.rung
    rates = (SOLVED, ACCURACY, MINIMAL_RATE, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (SOLVED, MINIMAL_RATE)
    setting_columns = SolveKind.setting_columns
    sizes = SolveKind.sizes
    evidence = "conflict"

    @property
    def metric(self) -> str:
        return SolveKind.name

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        return _smallest_like(row)

    def grade(self, row: Row, reply: object) -> Score:
        problem, most_rules = read_problem(to_spec(row)), integer_column(row, "most_rules")
        reading = read_conflict(reply)
        cited = reading.answer
        ending = None if cited is None else reading.ending.value
        scored = partial(Score, cited, reading.well_formed, ending=ending)

        def wrong(failure: str | None, reason: str) -> Score:
            return scored(correct=False, reason=reason, failure_kind=failure)

        if cited is None:
            return wrong(None, f"the reply is unreadable: {reading.fault}")
        if not cited:
            return wrong("no conflict", "the reply cites no rule")
        indexes = {rule_id(index): index for index in range(len(problem.constraints))}
        if unknown := [shown(id_) for id_ in cited if id_ not in indexes]:
            return wrong("unknown id", f"the prompt has no rule {listed(unknown, 3)}")
        if len(cited) > most_rules:
            reason = f"the reply cites {len(cited)} rules, and at most {most_rules} are allowed"
            return wrong("too many rules", reason)

        judgement = judge_conflict(problem.part(indexes[id_] for id_ in cited))
        if judgement.is_conflict:
            return scored(correct=True, reason=None, minimal=judgement.is_minimal)
        if judgement.assignment is None:
            reason = f"the cited rules were not shown to conflict in {MAX_CONFLICTS:,} steps"
            return wrong("undecided", reason)
        values = ", ".join(f"{name} = {value}" for name, value in judgement.assignment.items())
        return wrong("no conflict", f"the cited rules can all be met: {values}")

    def target(self, row: Row) -> str:
        return json.dumps({"conflict": gold_conflict(row)})

    def is_one_answer(self, row: Row, items: Sequence[object]) -> bool:
        return any(isinstance(item, str | int) and _LONE_ID.fullmatch(str(item)) for item in items)

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        return {MINIMAL_RATE.key: bool(score.minimal)}

    def truth(self, row: Row) -> str:
        spec = [json_column(row, name) for name in ("domains", "constraints")]
        return json.dumps([integer_column(row, "most_rules"), spec])

    def expected(self, row: Row) -> str:
        return f"a conflict of at most {integer_column(row, 'most_rules')} rules"

    def explain(self, row: Row, score: Score) -> Explanation:
        cited = score.answer if isinstance(score.answer, list) else []
        gold = gold_conflict(row) if "conflict" in row else []
        # The rules that the gold conflict lacks come first, as they are the ones worth reading.
        cited = sorted(cited, key=set(gold).__contains__)
        explanation: Explanation = {
            "question": row.get("nl_description"),
            "gold": _lines(row, gold),
            "cited": _lines(row, cited[:MAX_LINES]),
            "more": max(0, len(cited) - MAX_LINES),
        }
        if cited:
            ids = [id_[:_MAX_ID_LENGTH] for id_ in cited]
            explanation["answered"] = f"a conflict of {listed(ids)}"
        return explanation

    def describe(self, row: Row) -> list[str]:
        lines = (f"[{id_}] {sentence}" for id_, sentence in _lines(row, gold_conflict(row)))
        conflict = "\n".join(["These rules cannot all be met, and none can be dropped:", *lines])
        return [*_heading_and_problem(row), conflict]

    def reward(self, row: Row, score: Score, terms: RewardTerms) -> float:
        if not terms.partial or not isinstance(score.answer, list):
            return float(score.solved)
        if score.minimal:
            return 1.0
        cited, gold = set(score.answer), set(gold_conflict(row))
        if score.solved:
            return _RIGHT + _BREVITY_WEIGHT * min(1, len(gold) / len(cited))
        # Squared, because a guess at a small problem overlaps the gold conflict by a third.
        return _OVERLAP_WEIGHT * (len(cited & gold) / len(cited | gold)) ** 2


def gold_conflict(row: Row) -> list[str]:
    need_columns(row, ("conflict",))
    ids = optional(row, "conflict")
    if isinstance(ids, str) or not hasattr(ids, "__iter__"):
        raise InputError(f"{describe(row)}: conflict must be a list of ids; got {shown(ids)}")
    return list(map(str, ids))


def _smallest_like(row: Row) -> tuple[str, Mapping[str, object]]:
    need_columns(row, ("domain",))
    return CONFIG, {"task": row["task"], "domains": row["domain"], "size": 10}


def _worded_faults(row: Row, problem: Problem, assignment: Mapping[str, Any]) -> list[Fault]:
    """There are none if the domain has no words of its own, or the row was stripped of its English."""
    domain = DOMAINS[SOLVE].get(str(row.get("domain")))
    if "nl_description" not in row or not (domain and domain.word_faults):
        return []
    return domain.word_faults(problem, str(row["nl_description"]), assignment)


def _heading_and_problem(row: Row) -> list[str]:
    need_columns(row, ("id", "domain", "size", "nl_description"))
    return [f"{row['id']}: {row['domain']}, size {row['size']}", row["nl_description"]]


def _lines(row: Row, ids: Sequence[str]) -> list[Line]:
    sentences = dict(_RULE_LINE.findall(str(row.get("prompt"))))
    return [(id_[:_MAX_ID_LENGTH], sentences.get(id_)) for id_ in ids]


SOLVE_KIND = SolveKind()
EXPLAIN_KIND = ExplainKind()

"""The rows of `default` and `generated-constraints`: find an assignment, if there is one."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import fmean
from typing import Any, ClassVar

from logicbench.configs.problems.generator import DOMAINS
from logicbench.configs.problems.squares import faults_in_square, grid_of, is_square, own_cells
from logicbench.constraints.constraint_types import Constraint
from logicbench.constraints.cores import core_of, describe_core
from logicbench.constraints.labels import is_stored_form, read_optimum, same_value
from logicbench.constraints.oracle import Verification, check
from logicbench.constraints.problem import Objective, Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.constraints.solver import Deadline
from logicbench.core.checks import listed, shown
from logicbench.core.columns import Row, describe, json_column, need_columns, optional
from logicbench.core.errors import InputError, LogicbenchError, naming
from logicbench.core.parameters import split_in
from logicbench.core.randomness import pick, stream
from logicbench.replies import UNSAT, Reading, Shape, read_assignment
from logicbench.scoring.kind import MAX_LINES, Explanation, Kind, RewardTerms
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, UNREADABLE_RATE, Rate
from logicbench.scoring.scores import Score

CSR = Rate(
    "csr",
    "constraints satisfied",
    "The mean share of its constraints that a reply satisfies. Over the rows that have a solution.",
)
FABRICATION_RATE = Rate(
    "fabrication_rate",
    "fabricated",
    "The reply offers an assignment. Over the rows that have no solution.",
    higher_is_better=False,
)
FALSE_UNSAT_RATE = Rate(
    "false_unsat_rate",
    "false unsatisfiable",
    "The reply says that there is no solution. Over the rows that have one.",
    higher_is_better=False,
    by_group=False,
)
OPTIMALITY_GAP = Rate(
    "optimality_gap",
    "mean optimality gap",
    "The distance from the optimum, as a share of it. "
    "Over valid answers to problems with an objective.",
    higher_is_better=False,
    has_interval=False,
    by_group=False,
)

_FORMAT = """\
Reply with one JSON object and nothing else. It gives every name above exactly one value, \
both spelt as above:
{"<name>": "<value>", "<name>": "<value>"}
If the rules cannot all be met, reply instead with the single word unsatisfiable."""

_GENERATED_ID = re.compile(
    r"problem-v(?P<generator_version>\d+)-(?:test-|validation-)?(?P<seed>\d+)-"
)
_CORE_SECONDS = 20
_MAX_FAULTS = 3  # in a reason

# How much of a reply's assignment a report shows.
_MAX_PAIRS = 400
_MAX_NAME_LENGTH = 80

# Partial rewards.
_MAX_REWARD_IF_WRONG = 0.5  # so that solving the problem always pays double
_VALID = 0.1  # for keeping the rules, where there is an objective: an empty knapsack keeps them
# A knapsack filled at random gets some three quarters of the optimum. This power of that is a third.
_STEEPNESS = 4
_DRAWS = 32  # random assignments, to see how much takes no thought


class ProblemKind(Kind):
    name = "minimal_core"
    graded_columns = (
        "variables",
        "domains",
        "constraints",
        "objective",
        "feasible",
        "optimal_value",
    )
    groups = ("domain", "variant")
    rates: ClassVar[tuple[Rate, ...]] = (
        ACCURACY,
        CSR,
        FABRICATION_RATE,
        FALSE_UNSAT_RATE,
        UNREADABLE_RATE,
        FORMAT_COMPLIANCE,
        OPTIMALITY_GAP,
    )
    further_headlines: ClassVar[tuple[Rate, ...]] = (FABRICATION_RATE,)
    asks_answer_only = True
    modes: ClassVar[tuple[str, ...]] = ("direct", "reasoned", "asp")
    sizes = {"variables_per_problem": "n_variables"}

    def config_name(self, settings: Mapping[str, str]) -> str:
        return "generated-constraints" if "seed" in settings else "default"

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        domain = optional(row, "domain")
        return "generated-constraints", {
            "size": 10,
            "domains": domain if domain in DOMAINS else None,
        }

    def holds_unmarked(self, row: Row) -> bool:
        if optional(row, "most_rules") is not None:
            raise InputError(
                f"{describe(row)} asks for a conflict, but does not say so; "
                "keep the columns benchmark and task"
            )
        return "constraints" in row or "nl_description" in row

    def prompt(self, row: Row) -> str:
        need_columns(row, ("nl_description",))
        return f"{row['nl_description']}\n\n{_FORMAT}"

    def read(self, problem: Problem, reply: object) -> Reading:
        return read_assignment(reply, Shape(problem))

    def verify(self, row: Row, problem: Problem, assignment: Mapping[str, Any]) -> Verification:
        """The oracle's verdict. A subclass may word its violations in the terms of the row."""
        verdict = check(problem, assignment)
        if verdict.feasible or not is_square(problem):
            return verdict
        faults = faults_in_square(problem, assignment)
        return replace(verdict, violations=faults or verdict.violations)

    def grade(self, row: Row, reply: object) -> Score:
        need_columns(row, ("variables", "domains", "constraints", "objective", "feasible"))
        spec, feasible = to_spec(row), gold_feasible(row)
        problem = read_problem(spec)
        optimum = _optimum(row) if feasible and problem.objective else None
        reading = self.read(problem, reply)
        if not isinstance(reading.answer, dict):
            return _without_assignment(reading, feasible)

        verdict = self.verify(row, problem, reading.answer)
        faults = verdict.violations[:_MAX_FAULTS]
        if len(verdict.violations) > _MAX_FAULTS:
            faults.append(f"and {len(verdict.violations) - _MAX_FAULTS} more")
        failure = "breaks a rule" if faults else None
        gap = None
        if not feasible:
            faults.insert(0, "the problem has no solution")
            failure = "fabricated"
        elif optimum is not None and verdict.objective is not None:
            gap = 0.0
            if not _is_optimal(row, problem, verdict.objective):
                gap = abs(verdict.objective - optimum) / max(abs(optimum), 1)
                reached = f"{verdict.objective:.15g}, and the optimum is {optimum:.15g}"
                faults.append(f"the assignment is valid, but reaches {reached}")
                failure = "not optimal"
        as_declared = {str(value): value for domain in spec["domains"].values() for value in domain}
        return Score(
            {variable: as_declared.get(value, value) for variable, value in reading.answer.items()},
            reading.well_formed,
            correct=not faults,
            reason="; ".join(faults) or None,
            csr=verdict.csr,
            fabricated=not feasible,
            optimality_gap=gap,
            failure_kind=failure,
            ending=reading.ending.value,
        )

    def target(self, row: Row) -> str:
        need_columns(row, ("feasible", "reference_witness"))
        if not gold_feasible(row):
            return "unsatisfiable"
        return json.dumps(json_column(row, "reference_witness"))

    def is_one_answer(self, row: Row, items: Sequence[object]) -> bool:
        """A grid, records of a variable and its value, or the names of a knapsack's items."""
        variables = Shape(read_problem(to_spec(row))).variables
        for item in items:
            if isinstance(item, Mapping):
                is_sample = all(variables.find(str(key)) is not None for key in item)
            elif isinstance(item, str):
                is_sample = variables.find(item) is None
            else:
                is_sample = item is None
            if not is_sample:
                return True
        return False

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        if not gold_feasible(row):
            return {FABRICATION_RATE.key: score.fabricated}
        return {
            CSR.key: score.csr,
            FALSE_UNSAT_RATE.key: score.answer == UNSAT,
            OPTIMALITY_GAP.key: score.optimality_gap,
        }

    def truth(self, row: Row) -> str:
        optimum = optional(row, "optimal_value")
        spec = [json_column(row, name) for name in ("domains", "constraints", "objective")]
        return json.dumps([gold_feasible(row), None if optimum is None else float(optimum), spec])

    def text(self, row: Row) -> str:
        return str(row.get("nl_description"))

    def settings(self, row: Row) -> Mapping[str, object]:
        generated = _GENERATED_ID.match(str(row.get("id")))
        return {**generated.groupdict(), "split": split_in(generated[0])} if generated else {}

    def expected(self, row: Row) -> str:
        if not gold_feasible(row):
            return "unsatisfiable"
        optimum = optional(row, "optimal_value")
        return "a solution" if optimum is None else f"a solution worth {optimum:.15g}"

    def explain(self, row: Row, score: Score) -> Explanation:
        explanation: Explanation = {
            "question": row.get("nl_description"),
            "violations": [],
            "more": 0,
            "witness": json_column(row, "reference_witness"),
            "core": None if gold_feasible(row) else _why_infeasible(row),
        }
        if isinstance(score.answer, dict):
            explanation |= self.explain_assignment(row, read_problem(to_spec(row)), score.answer)
        elif score.answer == UNSAT:
            explanation["answered"] = "that there is no solution"
        return explanation

    def explain_assignment(
        self, row: Row, problem: Problem, assignment: Mapping[str, Any]
    ) -> Explanation:
        violations = self.verify(row, problem, assignment).violations
        explanation: Explanation = {
            "violations": violations[:MAX_LINES],
            "more": max(0, len(violations) - MAX_LINES),
        }
        if is_square(problem):
            assignment = own_cells(problem, assignment)
            explanation["grid"] = grid_of(problem, assignment)
        explanation["answered"] = _in_words(assignment)
        return explanation

    def reward(self, row: Row, score: Score, terms: RewardTerms) -> float:
        if score.solved or not terms.partial:
            return float(score.solved)
        # An assignment for a problem with no solution is on the wrong track, whatever it meets.
        if not isinstance(score.answer, dict) or score.fabricated:
            return 0.0
        problem = read_problem(to_spec(row))
        verdict = check(problem, score.answer)
        if verdict.objective is None:
            return _credit_for_constraints(problem, verdict.csr)
        return _credit_for_value(problem, verdict.objective, _optimum(row))

    def describe(self, row: Row) -> list[str]:
        need_columns(
            row, ("id", "domain", "variant", "feasible", "nl_description", "reference_witness")
        )
        if gold_feasible(row):
            optimum = optional(row, "optimal_value")
            witness = json_column(row, "reference_witness") or {}
            values = ", ".join(f"{name} = {value}" for name, value in witness.items())
            heading = "A solution" if optimum is None else f"A best solution, worth {optimum:.15g}"
            answer = f"{heading}: {values}"
        else:
            answer = f"There is no solution.\n{_why_infeasible(row)}"
        return [f"{row['id']}: {row['domain']}, {row['variant']}", row["nl_description"], answer]


def gold_feasible(row: Row) -> bool:
    feasible = str(row["feasible"]).lower()
    if feasible not in ("true", "false"):
        raise InputError(
            f"{describe(row)}: feasible must be true or false; got {shown(row['feasible'])}"
        )
    return feasible == "true"


def _optimum(row: Row) -> float:
    with naming(describe(row)):
        return read_optimum(optional(row, "optimal_value"))


def _is_optimal(row: Row, problem: Problem, reached: float) -> bool:
    stated = _optimum(row)
    if same_value(stated, reached):
        return True
    if not is_stored_form(stated, reached):
        return False
    # The optimum may have been rounded in a file. The witness is text, and keeps the exact one.
    witness = json_column(row, "reference_witness") if "reference_witness" in row else None
    exact = check(problem, witness).objective
    return exact is None or same_value(exact, reached)


def _in_words(assignment: Mapping[str, object]) -> str:
    pairs = [
        f"{name[:_MAX_NAME_LENGTH]} = {str(value)[:_MAX_NAME_LENGTH]}"
        for name, value in assignment.items()
    ]
    return listed(pairs, _MAX_PAIRS) or "an empty assignment"


def _without_assignment(reading: Reading, feasible: bool) -> Score:
    reason = failure = None
    if reading.answer is None:
        reason = f"the reply is unreadable: {reading.fault}"
    elif feasible:
        reason, failure = "the problem has a solution", "false unsatisfiable"
    return Score(
        reading.answer,
        reading.well_formed,
        correct=reason is None,
        reason=reason,
        csr=0.0,
        fabricated=False,
        failure_kind=failure,
        ending=None if reading.answer is None else reading.ending.value,
    )


def _why_infeasible(row: Row) -> str:
    spec = to_spec(row)
    try:
        return describe_core(spec, core_of(read_problem(spec), Deadline(_CORE_SECONDS)))
    except LogicbenchError as error:  # a missing or slow solver must not cost the score
        return f"No minimal core was found: {error}"


def _credit_for_constraints(problem: Problem, csr: float) -> float:
    """For an assignment that is not valid, and meets the share `csr` of the constraints."""
    free = _free_share(tuple(problem.domains.items()), problem.constraints)
    if csr <= free:
        return 0.0
    most = _VALID if problem.objective else _MAX_REWARD_IF_WRONG
    return most * (csr - free) / (1 - free)


def _credit_for_value(problem: Problem, value: float, optimum: float) -> float:
    """The partial reward for a valid assignment that reaches `value`, and not the optimum."""
    assert problem.objective is not None
    worst = _worst_value(problem, problem.objective)
    if optimum == worst:
        return _VALID
    closeness = min(max((value - worst) / (optimum - worst), 0), 1)
    return _VALID + (_MAX_REWARD_IF_WRONG - _VALID) * closeness**_STEEPNESS


@lru_cache(maxsize=16)  # a trainer brings many replies to one problem at a time
def _free_share(
    domains: tuple[tuple[str, tuple[str, ...]], ...], constraints: tuple[Constraint, ...]
) -> float:
    """The share of the constraints that takes no thought to meet.

    It is that of a random assignment, or of one value for every variable if that meets more.
    """
    problem = Problem(dict(domains), constraints, None)
    random = stream("random assignments")
    draws = (
        {variable: pick(random, domain) for variable, domain in problem.domains.items()}
        for _ in range(_DRAWS)
    )
    shares = [fmean(check(problem, draw).csr for draw in draws)]
    for value in {value for domain in problem.domains.values() for value in domain}:
        constant = {
            variable: value if value in domain else domain[0]
            for variable, domain in problem.domains.items()
        }
        shares.append(check(problem, constant).csr)
    return max(shares)


def _worst_value(problem: Problem, objective: Objective) -> float:
    """The objective's worst value, if no constraint had to be kept."""
    worst = min if objective.sense == "max" else max
    return float(
        sum(
            worst(objective.weights.get(variable, {}).get(value, 0) for value in domain)
            for variable, domain in problem.domains.items()
        )
    )


PROBLEM_KIND = ProblemKind()

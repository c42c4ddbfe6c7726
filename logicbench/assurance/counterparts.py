"""The independent checks of each kind of row, kept apart so as to share no reasoning with it."""

from collections.abc import Callable
from typing import NamedTuple

from logicbench.assurance.audit.evidence import Evidence
from logicbench.assurance.audit.lazy_solvers import examine_conflict, examine_solving
from logicbench.assurance.audit.problem_clues import examine_problem
from logicbench.assurance.audit.world_clues import examine_world
from logicbench.assurance.audit.world_ladder import examine_ladder_world
from logicbench.assurance.certificate import Certificate
from logicbench.assurance.constraint_ladder import certify_conflict, certify_solving
from logicbench.assurance.problems import certify_problem
from logicbench.assurance.worlds import certify_ladder_world, certify_world
from logicbench.core.errors import InputError
from logicbench.core.rows import Row
from logicbench.scoring.kinds import kind_of


class Counterpart(NamedTuple):
    certify: Callable[[Row, Certificate], None]
    examine: Callable[[Row], Evidence]  # for the audit


COUNTERPARTS = {
    "logic_skeleton": Counterpart(certify_world, examine_world),
    "minimal_core": Counterpart(certify_problem, examine_problem),
    "world_ladder": Counterpart(certify_ladder_world, examine_ladder_world),
    "constraint_ladder": Counterpart(certify_solving, examine_solving),
    "constraint_ladder_explain": Counterpart(certify_conflict, examine_conflict),
}


def counterpart_of(row: Row) -> Counterpart:
    kind = kind_of(row)
    if kind.name not in COUNTERPARTS:
        raise InputError(f"there is no independent check of {kind.title} rows")
    return COUNTERPARTS[kind.name]

"""Putting labels on a spec, and checking the ones that it came with."""

import math
import warnings
from typing import Any

from logicbench.constraints.fields import mapping, number
from logicbench.constraints.oracle import verify
from logicbench.constraints.problem import Spec
from logicbench.constraints.truth import ground_truth
from logicbench.core.checks import shown
from logicbench.core.errors import InputError, SolverTimeout

WITNESS = "_reference_witness"


def is_labelled(spec: Spec) -> bool:
    return spec.get("feasible") is False or (
        spec.get("feasible") is True
        and spec.get(WITNESS) is not None
        and (spec.get("objective") is None or spec.get("optimal_value") is not None)
    )


def labelled(spec: Spec, time_limit: float | None = 60) -> dict[str, Any]:
    """`spec` with its labels as clingo finds them. A stated label that disagrees is an error."""
    check_stated(spec)
    try:
        truth = ground_truth(spec, time_limit)
    except SolverTimeout:
        if not is_labelled(spec):
            raise
        warnings.warn(
            f"{spec['id']}: clingo ran out of time, so its stated labels are not confirmed",
            stacklevel=2,
        )
        return dict(spec)
    if spec.get("feasible") not in (None, truth["feasible"]):
        raise InputError(f"feasible is {spec['feasible']}, but clingo finds {truth['feasible']}")
    if spec.get("optimal_value") is not None and not same_value(
        spec["optimal_value"], truth["optimal_value"]
    ):
        raise InputError(
            f"optimal_value is {spec['optimal_value']}, but clingo finds {truth['optimal_value']}"
        )
    result = {**spec, "feasible": truth["feasible"], "optimal_value": truth["optimal_value"]}
    result[WITNESS] = spec.get(WITNESS) or truth["witness"]
    check_stated(result)
    return result


def check_stated(spec: Spec) -> None:
    """Check, with the oracle alone, that whichever labels `spec` states fit together."""
    feasible, optimum, variant = (
        spec.get("feasible"),
        spec.get("optimal_value"),
        spec.get("variant"),
    )
    if not isinstance(feasible, bool | None):
        raise InputError(f"feasible must be true, false or null; got {shown(feasible)}")
    if optimum is not None:
        number("optimal_value", optimum)
    if variant in ("feasible", "tight", "infeasible") and feasible is (variant == "infeasible"):
        raise InputError(
            f"the variant is {variant!r}, but the problem has {'a' if feasible else 'no'} solution"
        )
    if spec.get(WITNESS) is None:
        return
    verdict = verify(spec, mapping(WITNESS, spec[WITNESS]))
    if not verdict.feasible:
        raise InputError(f"{WITNESS} is not a solution: {verdict.violations[0]}")
    if feasible is False:
        raise InputError(f"feasible is False, but {WITNESS} is a solution")
    if optimum is not None and not same_value(optimum, verdict.objective):
        raise InputError(f"optimal_value is {optimum}, but {WITNESS} reaches {verdict.objective}")


def same_value(stated: float, exact: float | None) -> bool:
    """Whether a stated optimum is `exact`, allowing for the rounding of a floating-point sum."""
    return exact is not None and math.isclose(stated, exact, rel_tol=1e-14, abs_tol=1e-14)

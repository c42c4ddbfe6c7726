"""Putting labels on a spec, and checking the ones that it came with."""

import math
import warnings
from typing import Any

from logicbench.constraints.fields import as_float, mapping, number
from logicbench.constraints.oracle import check
from logicbench.constraints.problem import Spec, read_problem
from logicbench.constraints.solver import Deadline
from logicbench.constraints.truth import solve
from logicbench.core.checks import shown
from logicbench.core.errors import InputError, SolverTimeout, printable

WITNESS = "_reference_witness"


def is_labelled(spec: Spec) -> bool:
    if spec.get("feasible") is not True:
        return spec.get("feasible") is False
    lacks_optimum = spec.get("objective") is not None and spec.get("optimal_value") is None
    return spec.get(WITNESS) is not None and not lacks_optimum


def labelled(spec: Spec, time_limit: float | None = 60) -> dict[str, Any]:
    """`spec` with its labels as clingo finds them. A stated label that disagrees is an error."""
    check_stated(spec)
    try:
        truth = solve(read_problem(spec), Deadline(time_limit), canonical=False)
    except SolverTimeout:
        if not is_labelled(spec):
            raise
        message = f"{spec['id']}: clingo ran out of time, so its stated labels are not confirmed"
        warnings.warn(printable(message), stacklevel=2)
        return dict(spec)
    if spec.get("feasible") not in (None, truth["feasible"]):
        raise InputError(f"feasible is {spec['feasible']}, but clingo finds {truth['feasible']}")
    stated, optimum = spec.get("optimal_value"), truth["optimal_value"]
    if stated is not None and not is_stored_form(stated, optimum):
        raise InputError(f"optimal_value is {stated}, but clingo finds {optimum}")
    result = {**spec, "feasible": truth["feasible"], "optimal_value": optimum}
    result[WITNESS] = spec.get(WITNESS) or truth["witness"]
    check_stated(result)
    return result


def check_stated(spec: Spec) -> None:
    """Check, with the oracle alone, that whichever labels `spec` states fit together."""
    feasible, optimum = spec.get("feasible"), spec.get("optimal_value")
    variant = spec.get("variant")
    if not isinstance(feasible, bool | None):
        raise InputError(f"feasible must be true, false or null; got {shown(feasible)}")
    if optimum is not None:
        read_optimum(optimum)
    if variant in ("feasible", "tight") and feasible is False:
        raise InputError(f"the variant is {variant!r}, but the problem has no solution")
    if variant == "infeasible" and feasible:
        raise InputError(f"the variant is {variant!r}, but the problem has a solution")
    if spec.get(WITNESS) is None:
        return
    verdict = check(read_problem(spec), mapping(WITNESS, spec[WITNESS]))
    if not verdict.feasible:
        raise InputError(f"{WITNESS} is not a solution: {verdict.violations[0]}")
    if feasible is False:
        raise InputError(f"feasible is False, but {WITNESS} is a solution")
    if optimum is not None and not is_stored_form(optimum, verdict.objective):
        raise InputError(f"optimal_value is {optimum}, but {WITNESS} reaches {verdict.objective}")


def read_optimum(value: object) -> float:
    return as_float("optimal_value", number("optimal_value", value))


def is_stored_form(stated: float, exact: float | None) -> bool:
    """Whether `stated` is `exact`, or what is left of it after `Dataset.to_json` or pandas.

    They keep ten decimal places, so 2/3 becomes 0.6666666667; of a huge number, ten digits.
    """
    if exact is None:
        return False
    if abs(exact) >= 1e16:
        return same_value(stated, exact) or same_value(stated, float(f"{exact:.10g}"))
    is_rounded = same_value(stated, round(stated, 10))
    return same_value(stated, exact) or (is_rounded and abs(stated - exact) <= 0.51e-10)


def same_value(stated: float, exact: float | None) -> bool:
    """Whether a stated optimum is `exact`, allowing for the rounding of a floating-point sum."""
    return exact is not None and math.isclose(stated, exact, rel_tol=1e-14, abs_tol=1e-14)

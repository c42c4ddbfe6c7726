"""Intervals and tests, mostly for proportions."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean


def mean(values: Sequence[float]) -> float | None:
    return math.fsum(values) / len(values) if values else None


def wilson(rate: float, n: float, confidence: float = 0.95) -> tuple[float, float]:
    """The Wilson score interval. It errs on the wide side for a mean of values between 0 and 1."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = rate + z * z / (2 * n)
    margin = z * math.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
    low, high = ((centre + sign * margin) / (1 + z * z / n) for sign in (-1, 1))
    return (0.0 if rate == 0 else low), (1.0 if rate == 1 else high)


def proportion(
    name: str, worst: Sequence[float], best: Sequence[float], independent: int
) -> dict[str, float | None]:
    """The mean of `worst`, under `name`, with a 95% interval that also covers the mean of `best`.

    The two differ only in the rows that have no reply. At most `independent` of the values count
    as separate draws.
    """
    if not worst:
        return dict.fromkeys([name, f"{name}_low", f"{name}_high"])
    n = min(len(worst), independent)
    ends = [end for values in (worst, best) for end in wilson(fmean(values), n)]
    return {name: fmean(worst), f"{name}_low": min(ends), f"{name}_high": max(ends)}


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value, were each disagreement as likely to favour either side."""
    n, ways, tail = only_a + only_b, 1, 0
    for k in range(min(only_a, only_b) + 1):
        tail += ways
        ways = ways * (n - k) // (k + 1)
    return min(1.0, 2 * tail / (1 << n))


def paired_difference(differences: Sequence[float]) -> tuple[float, float]:
    """Agresti and Min's 95% interval for a mean of paired differences.

    It is Wald's interval, with half a row added to each cell of the 2 x 2 table.
    """
    total, n = sum(differences), len(differences) + 2
    squares = sum(each * each for each in differences) + 1
    margin = NormalDist().inv_cdf(0.975) * math.sqrt(squares - total * total / n)
    return max(-1.0, (total - margin) / n), min(1.0, (total + margin) / n)


def p_from_margin(lead: float, margin: float) -> float:
    """The two-sided p-value of a lead whose 95% interval reaches `margin` towards 0, or 1 for no lead."""
    if lead <= 0:
        return 1.0
    normal = NormalDist()
    return 2 * normal.cdf(-normal.inv_cdf(0.975) * lead / margin) if margin else 0.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value with Holm's correction for their number."""
    corrected, so_far = {}, 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        so_far = max(so_far, min(1.0, (len(p_values) - rank) * p_values[at]))
        corrected[at] = so_far
    return [corrected[at] for at in range(len(p_values))]

"""Names and numbers as clingo terms."""

import math
from collections.abc import Sequence
from fractions import Fraction

from logicbench.core.errors import InputError

LARGEST = 2**31 - 1


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def assign(variable: str, value: str) -> str:
    return f"assign({quoted(variable)},{quoted(value)})"


def whole_numbers(what: str, weights: Sequence[Fraction]) -> tuple[list[int], Fraction]:
    """The smallest integers in the same ratios as `weights`, and the factor that gives them.

    clingo's 32-bit sums wrap silently, so weights whose total does not fit are refused.
    """
    factor = Fraction(math.lcm(*(weight.denominator for weight in weights)))
    factor /= math.gcd(*(int(weight * factor) for weight in weights)) or 1
    scaled = [int(weight * factor) for weight in weights]
    if sum(map(abs, scaled)) > LARGEST:
        raise InputError(
            f"{what} are too large or too precise for clingo: as whole numbers they must total "
            f"at most {LARGEST:,}; round them to fewer digits"
        )
    return scaled, factor

"""Reading the fields of a spec: names, values and exact numbers."""

import numbers
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from logicbench.core.checks import integer, listed, one_of, shown, suggestion
from logicbench.core.errors import InputError

Domains = Mapping[str, tuple[str, ...]]

# clingo ends a string at NUL, and neither it nor Arrow can hold half a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# Python refuses to print an integer of over 4,300 digits, and every number must go into text.
_TOO_LONG = 10**4000


def name(what: str, value: object) -> str:
    """A variable or a value as the string by which it is compared."""
    if not isinstance(value, str):
        if not isinstance(value, numbers.Real):
            raise InputError(f"{what} must be a string or a number; got {shown(value)}")
        _check_length(what, value)
    text = str(value)
    if _UNSTORABLE.search(text):
        raise InputError(
            f"{what} must be text with no NUL and no lone surrogate; got {shown(value)}"
        )
    return text


def names(what: str, values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise InputError(f"{what} must be a list; got {shown(values)}")
    each = f"each entry of {what}"
    result = tuple([name(each, value) for value in values])
    if len(set(result)) < len(result):
        [(repeated, _)] = Counter(result).most_common(1)
        raise InputError(f"{what} lists {shown(repeated)} more than once; list each once")
    return result


def _check_length(what: str, value: object) -> None:
    if isinstance(value, int) and abs(value) >= _TOO_LONG:
        raise InputError(f"{what} must have at most 4,000 digits")


def mapping(what: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be an object; got {shown(value)}")
    keys = names(what, list(value))
    return dict(zip(keys, value.values(), strict=True))


def number(what: str, value: object) -> Fraction:
    """The number as written in decimal, so that 0.1 + 0.2 is exactly 0.3."""
    _check_length(what, value)
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number or str(value) in ("nan", "inf", "-inf"):
        raise InputError(f"{what} must be a finite number; got {shown(value)}")
    return Fraction(str(value))


def as_float(what: str, value: Fraction) -> float:
    if abs(value) > sys.float_info.max:
        raise InputError(f"{what} must be within ±{sys.float_info.max:.1e}, the range of a float")
    return float(value)


def count(what: str, value: object, most: int | None = None) -> int:
    _check_length(what, value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return integer(what, value, 0, most)


def plain(value: Fraction) -> int | float:
    """The number as it is put in English."""
    if value.denominator == 1 or abs(value) > sys.float_info.max:
        return round(value)
    return float(value)


def near_miss(written: str, known: Collection[str]) -> str:
    """A hint for a name that is not known. One that looks just the same needs more than a guess."""
    composed = unicodedata.normalize("NFC", written)
    for other in known:
        if unicodedata.normalize("NFC", other) == composed:
            return f" (its accents are encoded as {written!a} here, and as {other!a} elsewhere)"
    return suggestion(written, known)


def declared(value: object, domains: Domains) -> str:
    if type(value) is str and value in domains:  # it was checked when it was declared
        return value
    variable = name("a variable", value)
    if variable not in domains:
        raise InputError(
            f"undeclared variable {shown(value)}{near_miss(variable, domains)}; "
            f"declared: {listed(domains)}"
        )
    return variable


class Fields(NamedTuple):
    """One constraint as it was written, with what the spec declares."""

    written: Mapping[str, Any]
    domains: Domains
    values: Mapping[str, None]

    def get(self, key: str) -> Any:
        if key not in self.written:
            raise InputError(f"the key {key!r} is missing")
        return self.written[key]

    def variable(self, key: str) -> str:
        return declared(self.get(key), self.domains)

    def variables(self) -> tuple[str, ...]:
        return tuple(
            declared(variable, self.domains) for variable in names("vars", self.get("vars"))
        )

    def variables_or_all(self) -> tuple[str, ...]:
        """As in the published format, an empty `vars` means the same as none."""
        if self.written.get("vars") in (None, [], ()):
            return tuple(self.domains)
        return self.variables()

    def value(self, key: str) -> str:
        # A value that no variable can take is a slip, and would silently void the constraint.
        return one_of("value", name(key, self.get(key)), self.values)

    def limit(self, key: str) -> int:
        return count(key, self.get(key))

    def flag(self, key: str) -> bool:
        value = self.get(key)
        if not isinstance(value, bool):
            raise InputError(f"{key} must be true or false; got {shown(value)}")
        return value

    def number(self, key: str) -> Fraction:
        return number(key, self.get(key))

    def weights(self) -> dict[str, Fraction]:
        return {
            declared(variable, self.domains): number(f"the weight of {variable}", weight)
            for variable, weight in mapping("weights", self.get("weights")).items()
        }

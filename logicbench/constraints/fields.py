"""Reading the fields of a spec: names, values and exact numbers."""

import numbers
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from logicbench.core.checks import integer, listed, one_of, shown, suggestion
from logicbench.core.errors import InputError

Domains = Mapping[str, tuple[str, ...]]

# clingo ends a string at NUL, and neither it nor Arrow can hold half a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def name(what: str, value: object) -> str:
    """A variable or a value as the string by which it is compared."""
    if not isinstance(value, str | numbers.Real):
        raise InputError(f"{what} must be a string or a number; got {shown(value)}")
    if _UNSTORABLE.search(text := str(value)):
        raise InputError(
            f"{what} must be text with no NUL and no lone surrogate; got {shown(value)}"
        )
    return text


def names(what: str, values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise InputError(f"{what} must be a list; got {shown(values)}")
    result = tuple(map(str, values)) if set(map(type, values)) <= {str, int} else None
    if result is None or _UNSTORABLE.search("".join(result)):
        result = tuple(name(f"each entry of {what}", value) for value in values)
    if len(set(result)) < len(result):
        [(repeated, _)] = Counter(result).most_common(1)
        raise InputError(f"{what} lists {shown(repeated)} more than once; list each once")
    return result


def mapping(what: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be an object; got {shown(value)}")
    keys = names(what, list(value))
    return dict(zip(keys, value.values(), strict=True))


def number(what: str, value: object) -> Fraction:
    """The number as written in decimal, so that 0.1 + 0.2 is exactly 0.3."""
    if (
        isinstance(value, numbers.Real)
        and not isinstance(value, bool)
        and str(value) not in ("nan", "inf", "-inf")
    ):
        return Fraction(str(value))
    raise InputError(f"{what} must be a finite number; got {shown(value)}")


def count(what: str, value: object, most: int | None = None) -> int:
    return integer(
        what, int(value) if isinstance(value, float) and value.is_integer() else value, 0, most
    )


def plain(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def declared(value: object, domains: Domains) -> str:
    variable = value if type(value) is str else name("a variable", value)
    if variable not in domains:
        raise InputError(
            f"undeclared variable {shown(value)}{suggestion(variable, domains)}; declared: {listed(domains)}"
        )
    return variable


@dataclass(frozen=True)
class Fields:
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
        return (
            tuple(self.domains) if self.written.get("vars") in (None, [], ()) else self.variables()
        )

    def value(self, key: str) -> str:
        # A value that no variable can take is a slip, and would silently void the constraint.
        return one_of("value", name(key, self.get(key)), self.values)

    def count(self, key: str) -> int:
        return count(key, self.get(key))

    def number(self, key: str) -> Fraction:
        return number(key, self.get(key))

    def weights(self) -> dict[str, Fraction]:
        return {
            declared(variable, self.domains): number(f"the weight of {variable}", weight)
            for variable, weight in mapping("weights", self.get("weights")).items()
        }

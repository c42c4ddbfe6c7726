"""Checks on what users pass in. Each error says what arrived and what is accepted."""

import numbers
import reprlib
from collections.abc import Collection, Iterable

from logicbench.core.errors import InputError

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80


def shown(value: object) -> str:
    """`value` on one short line, for a message."""
    try:
        return " ".join(_BRIEF.repr(value).splitlines())
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a number too long to print"


def listed(names: Collection[str], most: int = 12) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(list(names)[:most]) + more


def suggestion(value: object, accepted: Iterable[str]) -> str:
    """A question that names the accepted word nearest to `value`, or nothing if none is near."""
    import difflib  # only an error needs it

    if not isinstance(value, str):
        return ""
    by_folded = {word.casefold(): word for word in accepted}
    near = difflib.get_close_matches(value.casefold(), by_folded, n=1)
    return f" (did you mean {by_folded[near[0]]!r}?)" if near else ""


def one_of(what: str, value: object, accepted: Collection[str], most: int = 12) -> str:
    if isinstance(value, str) and value in accepted:
        return value
    hint = suggestion(value, accepted)
    raise InputError(f"unknown {what} {shown(value)}{hint}; accepted: {listed(accepted, most)}")


def some_of(name: str, what: str, value: object, accepted: Collection[str]) -> tuple[str, ...]:
    """A list, text with commas, "all" or None, as a selection in the order of `accepted`."""
    if value is None or (isinstance(value, str) and value == "all"):
        return tuple(accepted)
    if isinstance(value, str):
        value = [word.strip() for word in value.split(",")]
    chosen = (
        {one_of(what, word, accepted) for word in value} if isinstance(value, Iterable) else set()
    )
    if not chosen:
        raise InputError(
            f"{name} must be a list of one or more of {listed(accepted)}; got {shown(value)}"
        )
    return tuple(word for word in accepted if word in chosen)


def integer(name: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number and (high is None or number <= high):
            return number
    accepted = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be an integer {accepted}; got {shown(value)}")


def fraction(name: str, value: object) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        is_negative = value < 0  # apart, as `Real` promises no >=
        if value <= 1 and not is_negative:
            return abs(float(value))  # -0.0 would seed other rows than 0.0
    raise InputError(f"{name} must be a number from 0 to 1; got {shown(value)}")

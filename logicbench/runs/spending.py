"""What a run has spent, and whether it can afford more."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicbench.core.checks import shown
from logicbench.core.errors import InputError

_NUMBER = r"(?P<number> \d{1,3} (?: ,\d{3} ){1,5} | \d{1,15} (?: \.\d+ )? | \.\d+ )"
_TOKENS = re.compile(rf"{_NUMBER} \s* (?P<unit> [kmb]? )", re.VERBOSE)  # 500k
_DOLLARS = re.compile(rf"\$? \s* {_NUMBER} \s* (?: usd )?", re.VERBOSE)  # 5usd or $5
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}


@dataclass
class Usage:
    responses: int = 0
    input: int = 0
    output: int = 0
    reasoning: int = 0  # a part of `output`
    estimated: int = 0  # the responses that reported no usage, so that our own estimate counts

    def add(self, other: "Usage") -> None:
        for name, count in vars(other).items():
            vars(self)[name] += count

    def as_stored(self) -> dict[str, int]:
        rare = ("reasoning", "estimated")
        return {name: count for name, count in vars(self).items() if count or name not in rare}


class Ledger:
    """One role's usage in a folder: in all, and for each row of a ladder that was ever sent."""

    def __init__(self) -> None:
        self.total = Usage()
        self.by_address: dict[str, Usage] = defaultdict(Usage)

    def add(self, address: str, usage: Usage) -> None:
        self.total.add(usage)
        self.by_address[address].add(usage)

    def of(self, addresses: Sequence[str]) -> Usage:
        usage = Usage()
        for address in addresses:
            usage.add(self.by_address.get(address, Usage()))
        return usage


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    output: float

    @classmethod
    def read(cls, given: object) -> "Price":
        parts = given.split(",") if isinstance(given, str) else given
        try:
            price = cls(*(float(str(part).strip(" $")) for part in parts))  # type: ignore[attr-defined]
            if all(0 <= dollars < math.inf for dollars in price):
                return price
        except (TypeError, ValueError):
            pass
        raise InputError(
            "price must be the dollars for a million input tokens and for a million output "
            f'tokens, such as "0.15,0.60"; got {shown(given)}'
        )

    def of(self, usage: Usage) -> float:
        return (usage.input * self.input + usage.output * self.output) / 1e6


class Budget(NamedTuple):
    limit: float
    price: Price | None  # if the limit is in dollars, and not in tokens

    @classmethod
    def read(cls, given: object, price: Price | None) -> "Budget":
        text = str(given).strip().lower()
        found = _TOKENS.fullmatch(text) or _DOLLARS.fullmatch(text)
        amount = float(found["number"].replace(",", "")) if found else 0
        if not found or not amount:
            raise InputError(
                'budget must be a number of tokens, such as 500000 or "2m", or of dollars, such as '
                f'"5usd"; got {shown(given)}'
            )
        if found.re is _TOKENS:
            return cls(round(amount * _UNITS[found["unit"]]), None)
        if price is None:
            raise InputError(
                "a budget in dollars needs a price: the dollars for a million input tokens and for "
                'a million output tokens, such as "0.15,0.60"'
            )
        return cls(amount, price)

    def as_stored(self) -> str:
        return f"{self.limit:.15g}usd" if self.price else f"{self.limit:.0f}"

    def cost(self, usage: Usage) -> float:
        return self.price.of(usage) if self.price else usage.input + usage.output


def describe_spending(usage: Usage, price: Price | None) -> str:
    about = "about " if usage.estimated else ""
    words = f"{about}{usage.input + usage.output:,} tokens"
    return f"{words} ({describe_dollars(price.of(usage))})" if price else words


def describe_dollars(dollars: float) -> str:
    return f"${dollars:,.2f}" if dollars >= 0.1 else f"${dollars:.4f}"


def describe_usage(role: str, used: Mapping[str, int]) -> str:
    words = f"The {role} used {used['input']:,} input and {used['output']:,} output tokens"
    if "reasoning" in used:
        words += f" ({used['reasoning']:,} of them reasoning)"
    words += f" in {used['responses']:,} responses"
    if "estimated" in used:
        words += f"; {used['estimated']:,} reported no usage, and count by our estimate"
    return f"{words}."

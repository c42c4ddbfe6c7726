"""Prices and budgets. A request starts only if the budget covers the most that it could cost."""

import asyncio
import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

from logicbench.replies.reply import Usage
from logicbench.scoring.wording import describe_dollars

_NUMBER = r"(?P<number> \d{1,3} (?: ,\d{3} ){1,5} | \d{1,15} (?: \.\d+ )? | \.\d+ )"
_TOKENS = re.compile(rf"{_NUMBER} \s* (?P<unit> [kmb]? )", re.VERBOSE)  # 500k
_DOLLARS = re.compile(rf"\$? \s* {_NUMBER} \s* (?: usd )?", re.VERBOSE)  # 5usd or $5
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    input: float
    output: float

    @classmethod
    def read(cls, given: object) -> Self:
        parts = given.split(",") if isinstance(given, str) else given
        if not isinstance(parts, list | tuple) or len(parts) != 2:
            raise ValueError("two numbers are needed")
        dollars = [float(str(part).strip(" $")) for part in parts]
        if not all(0 <= each < math.inf for each in dollars):
            raise ValueError("a price cannot be negative")
        return cls(*dollars)

    def of(self, usage: Usage) -> float:
        return (usage.input * self.input + usage.output * self.output) / 1e6


def priced(usage: Usage, price: Price | None) -> Usage:
    """A provider's own figure for the cost stands, as it knows of discounts and surcharges."""
    return replace(usage, cost=price.of(usage)) if price and usage.cost is None else usage


@dataclass(frozen=True)
class Budget:
    limit: float
    in_dollars: bool = False  # or else in tokens

    @classmethod
    def read(cls, given: object) -> Self:
        text = str(given).strip().lower()
        found = _TOKENS.fullmatch(text) or _DOLLARS.fullmatch(text)
        if not found or not (amount := float(found["number"].replace(",", ""))):
            raise ValueError("not an amount")
        if found.re is _TOKENS:
            return cls(round(amount * _UNITS[found["unit"]]))
        return cls(amount, in_dollars=True)

    def __str__(self) -> str:
        return f"{self.limit:.15g}usd" if self.in_dollars else f"{self.limit:.0f}"

    def amount(self, usage: Usage) -> float:
        """In the budget's own unit. For dollars, the usage must be priced."""
        return (usage.cost or 0) if self.in_dollars else usage.input + usage.output

    def describe(self, amount: float) -> str:
        return describe_dollars(amount) if self.in_dollars else f"{amount:,.0f} tokens"


def describe_spending(usage: Usage) -> str:
    words = f"{usage.input + usage.output:,} tokens"
    return words if usage.cost is None else f"{words} ({describe_dollars(usage.cost)})"


class OverBudget(Exception):
    """What is left of the budget does not cover this request."""


class Ledger:
    """One budget, shared by several searches or by the parts of a suite.

    Each has an account, with a claim on a part of the budget that the others may not touch. What
    an account leaves unused goes to the others once it is closed.
    """

    def __init__(self, budget: Budget | None) -> None:
        self.budget = budget or Budget(math.inf)
        self.spent = 0.0
        self.accounts: list[Account] = []
        self.changed = asyncio.Condition()

    def charge(self, usage: Usage) -> None:
        self.spent += self.budget.amount(usage)

    def open_account(self, expected: Usage | None = None) -> "Account":
        """Accounts with no `expected` usage claim equal shares of what the others leave."""
        claim = None if expected is None else self.budget.amount(expected)
        self.accounts.append(Account(self, claim))
        return self.accounts[-1]

    def share_out(self) -> None:
        """Call this once all accounts are open, and all earlier spending is charged."""
        sharing = [account for account in self.accounts if account.claim is None]
        rest = self.budget.limit - self.spent - sum(each.claim or 0 for each in self.accounts)
        for account in sharing:
            account.claim = max(0, rest) / len(sharing) if rest < math.inf else 0

    def available_to(self, account: "Account") -> float:
        reserved = sum(each.reserved for each in self.accounts)
        others = (
            [] if account.has_priority else [each for each in self.accounts if each is not account]
        )
        claimed = sum(each.unused_claim for each in others)
        return self.budget.limit - self.spent - reserved - claimed


class Account:
    def __init__(self, ledger: Ledger, claim: float | None) -> None:
        self._ledger, self.claim = ledger, claim
        # A search can end after any row, but a grid that ends early has no figure.
        self.has_priority = claim is not None
        self.usage = Usage()  # since the session began
        self.reserved = 0.0
        self.refused: float | None = None  # the reservation that the budget could not cover
        self._in_flight = 0
        self._is_idle = False  # it is closed, or can only go on with what others leave
        self._queue = asyncio.Lock()  # so that requests start in their order

    @property
    def unused_claim(self) -> float:
        used = self._ledger.budget.amount(self.usage) + self.reserved
        return max(0, (self.claim or 0) - used)

    def charge(self, usage: Usage) -> None:
        self.usage += usage
        self._ledger.charge(usage)

    @asynccontextmanager
    async def reserve(self, most: Callable[[], Usage]) -> AsyncIterator[Callable[[Usage], bool]]:
        """Waits until the budget covers `most()`. Raises `OverBudget` if it never will.

        It gives a function that raises the reservation, and says whether the budget allowed that.
        """
        budget, changed = self._ledger.budget, self._ledger.changed
        async with self._queue, changed:
            while (amount := budget.amount(most())) > self._available:
                if not self._in_flight and not self._is_idle:
                    self._give_up_claim()
                elif self.refused or all(each._is_idle for each in self._ledger.accounts):
                    self.refused = self.refused or amount
                    raise OverBudget
                else:
                    await changed.wait()
            self._is_idle = False
            self._in_flight += 1
            self.reserved += amount

        def extend(usage: Usage) -> bool:
            nonlocal amount
            more = max(0, budget.amount(usage) - amount)
            if more and more > self._ledger.available_to(self):
                return False
            amount += more
            self.reserved += more
            return True

        try:
            yield extend
        finally:
            async with changed:
                self._in_flight -= 1
                self.reserved -= amount
                changed.notify_all()

    @property
    def _available(self) -> float:
        """After one refusal nothing more starts, or the cheapest rows would skew the result."""
        return self._ledger.available_to(self) if self.refused is None else -math.inf

    async def close(self) -> None:
        async with self._ledger.changed:
            self._give_up_claim()

    def _give_up_claim(self) -> None:
        self.claim, self._is_idle = 0, True
        self._ledger.changed.notify_all()

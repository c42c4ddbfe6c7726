"""The types of constraint. Each says how it is read, checked, encoded and worded.

A new one is a class here, listed at the end. Only the certifier restates it.
"""

import hashlib
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

from logicbench.constraints.fields import Domains, Fields, plain
from logicbench.constraints.solver import assign, quoted, whole_numbers
from logicbench.constraints.wording import DomainWords

Assignment = Mapping[str, str]


@dataclass(frozen=True)
class Constraint(ABC):
    type: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]
    scope: tuple[str, ...]

    @classmethod
    @abstractmethod
    def read(cls, fields: Fields) -> Self: ...

    @abstractmethod
    def violation(self, values: Assignment) -> str | None:
        """What is wrong, or None if the constraint holds. Every variable in scope has a value."""

    @abstractmethod
    def forbids(self, domains: Domains) -> Iterable[str]:
        """ASP rule bodies, one of which is true exactly when the constraint is broken."""

    def definitions(self) -> Iterable[str]:
        """The ASP rules for each further atom that those bodies use."""
        return ()

    @abstractmethod
    def english(self, words: DomainWords, domains: Domains) -> str: ...


@dataclass(frozen=True)
class Binary(Constraint):
    keys = ("a", "b")

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls((fields.variable("a"), fields.variable("b")))

    @abstractmethod
    def demand(self, words: DomainWords) -> str: ...

    def english(self, words: DomainWords, domains: Domains) -> str:
        return f"{' and '.join(self.scope)} must {self.demand(words)}."


class NotEqual(Binary):
    type = "not_equal"

    def violation(self, values: Assignment) -> str | None:
        a, b = self.scope
        if values[a] != values[b]:
            return None
        return f"{a} and {b} must differ, but both are {values[a]}"

    def forbids(self, domains: Domains) -> list[str]:
        a, b = map(quoted, self.scope)
        return [f"assign({a},V), assign({b},V)"]

    def demand(self, words: DomainWords) -> str:
        return words.differ


class Equal(Binary):
    type = "equal"

    def violation(self, values: Assignment) -> str | None:
        a, b = self.scope
        if values[a] == values[b]:
            return None
        return f"{a} and {b} must be the same, but are {values[a]} and {values[b]}"

    def forbids(self, domains: Domains) -> list[str]:
        a, b = map(quoted, self.scope)
        return [f"assign({a},V), not assign({b},V)"]

    def demand(self, words: DomainWords) -> str:
        return words.agree


class AllDifferent(Constraint):
    type = "all_different"
    keys = ("vars",)

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.variables())

    def violation(self, values: Assignment) -> str | None:
        takers = Counter(values[variable] for variable in self.scope)
        repeated = [value for value, n in takers.items() if n > 1]
        if not repeated:
            return None
        return f"{', '.join(self.scope)} must all differ, but repeat {', '.join(repeated)}"

    def forbids(self, domains: Domains) -> Iterator[str]:
        # These bodies can run to megabytes, so each is written only when it is wanted.
        values = dict.fromkeys(value for variable in self.scope for value in domains[variable])
        return (f"{count_of(self.scope, value)} > 1" for value in values)

    def english(self, words: DomainWords, domains: Domains) -> str:
        return f"These {words.variables} must all {words.differ}: {', '.join(self.scope)}."


@dataclass(frozen=True)
class Tally(Constraint):
    """A rule on how many of the variables take one value."""

    modal: ClassVar[str] = "must"
    value: str

    @abstractmethod
    def allows(self, n: int) -> bool: ...

    @abstractmethod
    def amount(self) -> str:
        """What it allows, as in "at most 2"."""

    def violation(self, values: Assignment) -> str | None:
        n = sum(values[variable] == self.value for variable in self.scope)
        if self.allows(n):
            return None
        return f"{self.amount()} of {', '.join(self.scope)} {self.modal} be {self.value}, not {n}"

    def english(self, words: DomainWords, domains: Domains) -> str:
        start = f"{self.amount().capitalize()} of"
        demand = f"{self.modal} {words.take} {self.value}"
        if self.scope == tuple(domains):
            return f"{start} all the {words.variables} {demand}."
        return f"{start} these {words.variables} {demand}: {', '.join(self.scope)}."


@dataclass(frozen=True)
class Counting(Tally):
    """A tally with a limit."""

    broken_when: ClassVar[str]  # how the count compares with the limit, in ASP
    quantity: ClassVar[str]
    limit: int

    @classmethod
    def read(cls, fields: Fields) -> Self:
        _, limit_key, _ = cls.keys
        return cls(fields.variables_or_all(), fields.value("value"), fields.limit(limit_key))

    @abstractmethod
    def bounds(self) -> tuple[int, int]:
        """The fewest and the most variables that may take the value."""

    def allows(self, n: int) -> bool:
        least, most = self.bounds()
        return least <= n <= most

    def amount(self) -> str:
        return f"{self.quantity} {self.limit}"

    def forbids(self, domains: Domains) -> list[str]:
        # All limits past the number of variables mean the same, and the smallest cannot overflow.
        limit = min(self.limit, len(self.scope) + 1)
        return [f"{count_of(self.scope, self.value)} {self.broken_when} {limit}"]


class Capacity(Counting):
    type = "capacity"
    keys = ("value", "max", "vars")
    broken_when = ">"
    quantity = "at most"
    modal = "may"

    def bounds(self) -> tuple[int, int]:
        return 0, self.limit


class MinCount(Counting):
    type = "min_count"
    keys = ("value", "min", "vars")
    broken_when = "<"
    quantity = "at least"

    def bounds(self) -> tuple[int, int]:
        return self.limit, len(self.scope)


class ExactCount(Counting):
    type = "exact_count"
    keys = ("value", "count", "vars")
    broken_when = "!="
    quantity = "exactly"

    def bounds(self) -> tuple[int, int]:
        return self.limit, self.limit


@dataclass(frozen=True)
class Parity(Tally):
    type = "parity"
    keys = ("value", "odd", "vars")
    odd: bool

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.variables_or_all(), fields.value("value"), fields.flag("odd"))

    def allows(self, n: int) -> bool:
        return n % 2 == self.odd

    def amount(self) -> str:
        return "an odd number" if self.odd else "an even number (possibly zero)"

    def forbids(self, domains: Domains) -> list[str]:
        is_odd = f"odd({self._name()},{len(self.scope)})"
        return [f"not {is_odd}" if self.odd else is_odd]

    def definitions(self) -> Iterator[str]:
        """`odd(Name, N)` says so of the first N variables. A #count would grow with their square."""
        name = self._name()
        for n, variable in enumerate(self.scope):
            takes = assign(variable, self.value)
            before, after = f"odd({name},{n})", f"odd({name},{n + 1})"
            yield f"{after} :- {takes}, not {before}. {after} :- not {takes}, {before}."

    def _name(self) -> str:
        """The same for all rules that count the same thing."""
        return quoted(hashlib.sha256(ascii((self.scope, self.value)).encode()).hexdigest()[:24])


@dataclass(frozen=True)
class WeightedCapacity(Constraint):
    type = "weighted_capacity"
    keys = ("weights", "selected_value", "bound")
    weights: tuple[Fraction, ...]
    value: str
    bound: Fraction

    @classmethod
    def read(cls, fields: Fields) -> Self:
        weights = fields.weights()
        return cls(
            tuple(weights),
            tuple(weights.values()),
            fields.value("selected_value"),
            fields.number("bound"),
        )

    def violation(self, values: Assignment) -> str | None:
        weights = zip(self.scope, self.weights, strict=True)
        total = Fraction(sum(weight for name, weight in weights if values[name] == self.value))
        if total <= self.bound:
            return None
        return (
            f"those that are {self.value} may weigh at most {plain(self.bound)}, not {plain(total)}"
        )

    def forbids(self, domains: Domains) -> list[str]:
        weights, factor = whole_numbers("the weights of a weighted_capacity", self.weights)
        bound = math.floor(self.bound * factor)
        # A bound outside the reachable totals decides alone, and may not fit in 32 bits.
        if bound >= sum(weight for weight in weights if weight > 0):
            return []
        if bound < sum(weight for weight in weights if weight < 0):
            return ["#true"]
        terms = (
            f"{w},{quoted(v)} : {assign(v, self.value)}"
            for v, w in zip(self.scope, weights, strict=True)
        )
        return [f"#sum {{ {'; '.join(terms)} }} > {bound}"]

    def english(self, words: DomainWords, domains: Domains) -> str:
        weights = ", ".join(
            f"{v} weighs {plain(w)}" for v, w in zip(self.scope, self.weights, strict=True)
        )
        return (
            f"Of these {words.variables}, the ones that are {self.value} "
            f"may weigh at most {plain(self.bound)} in total: {weights}."
        )


@dataclass(frozen=True)
class Unary(Constraint):
    keys = ("var", "value")
    value: str

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls((fields.variable("var"),), fields.value("value"))

    @property
    def variable(self) -> str:
        return self.scope[0]


class Forbidden(Unary):
    type = "forbidden"

    def violation(self, values: Assignment) -> str | None:
        if values[self.variable] != self.value:
            return None
        return f"{self.variable} must not be {self.value}"

    def forbids(self, domains: Domains) -> list[str]:
        return [assign(self.variable, self.value)]

    def english(self, words: DomainWords, domains: Domains) -> str:
        return f"{self.variable} must not {words.take} {self.value}."


class Required(Unary):
    type = "required"

    def violation(self, values: Assignment) -> str | None:
        taken = values[self.variable]
        if taken == self.value:
            return None
        return f"{self.variable} must be {self.value}, not {taken}"

    def forbids(self, domains: Domains) -> list[str]:
        return [f"not {assign(self.variable, self.value)}"]

    def english(self, words: DomainWords, domains: Domains) -> str:
        return f"{self.variable} must {words.take} {self.value}."


def count_of(variables: tuple[str, ...], value: str) -> str:
    terms = (f"{quoted(variable)} : {assign(variable, value)}" for variable in variables)
    return f"#count {{ {'; '.join(terms)} }}"


_ALL = (
    NotEqual,
    Equal,
    AllDifferent,
    Capacity,
    MinCount,
    ExactCount,
    Parity,
    WeightedCapacity,
    Forbidden,
    Required,
)
CONSTRAINT_TYPES: Mapping[str, type[Constraint]] = {cls.type: cls for cls in _ALL}

"""The typed language of a world's program. docs/development.md has its contract.

`logicbench generate` prints these records, so their names and fields are part of its output.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

Term: TypeAlias = "str | int | tuple[Term, ...]"
"""A variable, a constant, `(cell, variable)` or `(function, argument, ...)`."""

Atom: TypeAlias = tuple[str, ...]
"""`(relation, variable, ...)`."""

Statement: TypeAlias = tuple[int, str, tuple[Any, ...]]
"""`(time, operator, arguments)`, where only events have a time above 0.

A plain tuple, as worlds hold very many.
"""

NUMBER, FLAG, ANY = "number", "flag", "any"


class Function(NamedTuple):
    takes: tuple[str, ...]
    gives: str
    python: str


FUNCTIONS = {
    "+": Function((NUMBER, NUMBER), NUMBER, "({} + {})"),
    "-": Function((NUMBER, NUMBER), NUMBER, "({} - {})"),
    ">=": Function((NUMBER, NUMBER), FLAG, "({} >= {})"),
    "=": Function((ANY, ANY), FLAG, "({} == {})"),
    "!=": Function((ANY, ANY), FLAG, "({} != {})"),
    "not": Function((FLAG,), FLAG, "(not {})"),
    "if": Function((FLAG, ANY, ANY), ANY, "({1} if {0} else {2})"),
}


class Relation(NamedTuple):
    name: str
    sorts: tuple[str, str]
    symmetric: bool = False


class Cell(NamedTuple):
    name: str
    owner: str
    holds: str


class State(NamedTuple):
    """The effect that puts a fact in force."""

    fact: Atom


class Withdraw(NamedTuple):
    fact: Atom


class Write(NamedTuple):
    cell: str
    owner: str
    value: Term

    def reads(self) -> list[tuple[str, str]]:
        return reads(self.value)


class Operator(NamedTuple):
    name: str
    domain: str
    parameters: tuple[tuple[str, str], ...]
    effects: tuple[State | Withdraw | Write, ...]
    symmetric: bool = False  # whether its two arguments can trade places

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.parameters)

    @property
    def sorts(self) -> tuple[str, ...]:
        return tuple(sort for _, sort in self.parameters)

    @property
    def writes(self) -> list[Write]:
        return [effect for effect in self.effects if isinstance(effect, Write)]

    @property
    def is_withdrawal(self) -> bool:
        return any(isinstance(effect, Withdraw) for effect in self.effects)

    @property
    def is_conditional(self) -> bool:
        """Whether what it writes depends on a cell of another kind, as a count may on a switch."""
        return any(cell != write.cell for write in self.writes for cell, _ in write.reads())

    @property
    def is_reset(self) -> bool:
        """Whether it states a value outright, reading nothing."""
        return any(not write.reads() for write in self.writes)


class Law(NamedTuple):
    """For all values of the variables: if every atom of `body` holds, so does `head`."""

    head: Atom
    forall: tuple[tuple[str, str], ...]
    body: tuple[Atom, ...]


class Vocabulary(NamedTuple):
    """The part of a program that gives statements their meaning."""

    sorts: tuple[str, ...]
    relations: tuple[Relation, ...]
    derived: tuple[Relation, ...]
    cells: tuple[Cell, ...]
    operators: tuple[Operator, ...]
    laws: tuple[Law, ...]


class Pool(NamedTuple):
    """The entities numbered from `first`, all of one sort."""

    name: str
    sort: str
    first: int
    size: int

    def symbols(self) -> list[str]:
        return [f"e{number}" for number in range(self.first, self.first + self.size)]


class Layout(NamedTuple):
    """Hidden state: a pool is dealt onto sides and ranked on each, and true facts follow from that.

    `neighbours` relates each entity to those one or two ranks on. Sides come in rival pairs:
    `across` relates entities of rival sides, and `guests` relates each entity of `guest_pool` to
    two, never on rival sides.
    """

    pool: str
    sides: int
    neighbours: str
    skip: float  # the chance that the neighbour is two ranks on
    both: float  # the chance of both neighbours
    across: str | None = None
    across_count: int = 0  # for each pair of sides
    guests: str | None = None
    guest_pool: str | None = None
    # `across` keeps off this many of a side's first ranks, and `guests` off two fewer of its last.
    gap: int = 0


class Pick(NamedTuple):
    variable: str
    pool: str


class Truth(NamedTuple):
    """Draws one of the hidden true facts of a relation."""

    fact: Atom


class Between(NamedTuple):
    variable: str
    low: int
    high: int


class Coin(NamedTuple):
    variable: str


class Let(NamedTuple):
    variable: str
    value: Term


Draw: TypeAlias = Pick | Truth | Between | Coin | Let


class Rule(NamedTuple):
    """Draws a candidate statement from the variables named like the operator's parameters."""

    operator: str
    probability: float
    draws: tuple[Draw, ...]
    preconditions: tuple[Term, ...] = ()


class Domain(NamedTuple):
    name: str
    layouts: tuple[Layout, ...]
    openings: tuple[Rule, ...]
    transitions: tuple[Rule, ...]


class Program(NamedTuple):
    vocabulary: Vocabulary
    entities: tuple[Pool, ...]  # one for each sort
    pools: tuple[Pool, ...]
    domains: tuple[Domain, ...]
    steps: int


def subterms(term: Term) -> Iterator[tuple[Term, ...]]:
    """Every application in `term`, from left to right."""
    if isinstance(term, tuple):
        yield term
        for argument in term[1:]:
            yield from subterms(argument)


def reads(term: Term) -> list[tuple[str, str]]:
    """The `(cell, owner)` pairs that `term` reads, from left to right, each once."""
    found = []
    for head, *arguments in subterms(term):
        # What is no function is a cell, with one argument, or a relation, with two.
        if head not in FUNCTIONS and len(arguments) == 1:
            found.append((str(head), str(arguments[0])))
    return list(dict.fromkeys(found))

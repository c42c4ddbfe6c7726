"""Running clingo against a deadline."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, SolverTimeout, require

_QUICK = 200  # conflicts
_PART = 50_000  # characters of a program that are grounded between two looks at the clock

_STRAY_CHARACTER = re.compile(
    r"""
      "(?:[^"\\\n]|\\["\\n])*+"   # skips a string: "Zoë"
    | %\*.*?\*%                   # skips a block comment: %* é *%
    | %[^\n]*                     # skips a line comment: % é
    | ([^\0-\x7f])                # anywhere else: café(1).
    """,
    re.VERBOSE | re.DOTALL,
)


class Deadline:
    """One time limit, shared by every search that a question needs."""

    def __init__(self, time_limit: float | None) -> None:
        number = isinstance(time_limit, int | float) and not isinstance(time_limit, bool)
        if time_limit is not None and not (number and time_limit > 0):
            raise InputError(
                f"time_limit must be a number of seconds above 0, or None; got {shown(time_limit)}"
            )
        self.limit = math.inf if time_limit is None else time_limit
        self.end = time.monotonic() + self.limit

    def half_spent(self) -> bool:
        return self.end - time.monotonic() < self.limit / 2

    def check(self) -> None:
        if time.monotonic() >= self.end:
            raise SolverTimeout(
                f"no answer was proved within the time limit of {self.limit:g} s; raise time_limit"
            )


@dataclass
class SolverResult:
    """`sat` is None if nothing was decided, and `optimal` is true only of a proved optimum."""

    sat: bool | None = None
    symbols: list[str] = field(default_factory=list)
    cost: list[int] = field(default_factory=list)
    optimal: bool = False
    error: str | None = None


class Clingo:
    """A grounded program that can be solved many times."""

    def __init__(self, program: str | Iterable[str], deadline: Deadline) -> None:
        """Grounding cannot be interrupted, so only a program given rule by rule keeps the deadline.

        Each of those rules may use only atoms that the rules before it define.
        """
        require("clingo")
        import clingo

        messages: list[str] = []
        self.deadline = deadline
        self.result = SolverResult()
        self._atom = cache(clingo.parse_term)
        self._control = clingo.Control(
            ["--warn=none"], logger=lambda _, message: messages.append(message)
        )
        settings = self._control.configuration.solve
        assert isinstance(settings, clingo.Configuration)
        self._settings = settings
        self._conflict_limit: int | None = None
        parts = [program] if isinstance(program, str) else _in_parts(program, deadline)
        try:
            for number, part in enumerate(parts):
                name = f"part{number}" if number else "base"
                self._control.add(name, [], part)
                self._control.ground([(name, [])])
        except RuntimeError as error:
            complaint = " ".join(messages or [str(error)])
            raise InputError(" ".join(complaint.split())) from None

    def solve(
        self,
        assuming: Sequence[str] = (),
        *,
        cost: Sequence[int] = (),
        conflicts: int | None = None,
    ) -> SolverResult:
        """Find the best model with the `assuming` atoms or, given `cost`, any that costs no more.

        The search gives up, with nothing decided, after `conflicts` conflicts.
        """
        import clingo

        result = self.result = SolverResult()

        def keep(model: clingo.Model) -> None:
            result.sat = True
            result.symbols = list(map(str, model.symbols(shown=True)))
            result.cost = model.cost

        self._settings.opt_mode = ",".join(["enum", *map(str, cost)]) if cost else "opt"
        self._settings.models = "1" if cost else "-1"
        self.deadline.check()
        assumptions = [(self._atom(atom), True) for atom in assuming]
        # Most searches are over at once, and starting a thread would take longer than they do.
        self._limit_conflicts(min(conflicts or _QUICK, _QUICK))
        found = self._control.solve(assumptions, on_model=keep)
        optimising = bool(result.cost) and not cost
        if not (found.exhausted or (found.satisfiable and not optimising)):
            self._limit_conflicts(conflicts)
            with self._control.solve(assumptions, on_model=keep, async_=True) as search:
                while not search.wait(0.05):  # short waits let Ctrl-C through
                    self.deadline.check()
                found = search.get()
        result.sat = found.satisfiable
        result.optimal = bool(result.cost) and found.exhausted and not cost
        return result

    def literals(self, predicate: str) -> dict[int, int]:
        """For each atom `predicate(N)`, the number by which `refute` knows it."""
        atoms = self._control.symbolic_atoms.by_signature(predicate, 1)
        return {atom.symbol.arguments[0].number: atom.literal for atom in atoms}

    def refute(self, literals: Sequence[int], conflicts: int) -> "Refutation":
        """Try to show that no model has all of `literals`. It reads no model, so it is quick."""
        self.deadline.check()
        self._limit_conflicts(conflicts)
        culprits: list[int] = []
        found = self._control.solve(literals, on_core=culprits.extend)
        return Refutation(found.satisfiable, culprits)

    def _limit_conflicts(self, conflicts: int | None) -> None:
        # Setting it costs a good part of a short search. It applies afresh to each search.
        if conflicts != self._conflict_limit:
            self._settings.solve_limit = str(conflicts or "umax")
            self._conflict_limit = conflicts


class Refutation(NamedTuple):
    sat: bool | None  # None if the search gave up
    culprits: list[int]  # where there is no model, some of the literals that cannot hold together


def _in_parts(rules: Iterable[str], deadline: Deadline) -> Iterator[str]:
    part: list[str] = []
    size = 0
    for rule in rules:
        part.append(rule)
        size += len(rule)
        if size >= _PART:
            yield "\n".join(part)
            deadline.check()
            part, size = [], 0
    yield "\n".join(part)


def run_clingo(program: str, time_limit: float | None = None) -> SolverResult:
    """Solve a trusted program. Errors and time-outs go in `error`; grounding has no limit."""
    deadline = Deadline(time_limit)
    try:
        check_characters(program)
        solver = Clingo(program, deadline)
    except InputError as error:
        return SolverResult(error=str(error))
    try:
        return solver.solve()
    except SolverTimeout as error:
        solver.result.error = str(error)
        return solver.result


def check_characters(program: str) -> None:
    """clingo aborts the process if its complaint quotes half of a non-ASCII character."""
    for found in _STRAY_CHARACTER.finditer(program):
        if found[1]:
            line = program.count("\n", 0, found.start()) + 1
            raise InputError(
                f"line {line}: {found[1]!r} may stand only in a quoted string or a comment"
            )


def parse_assign_atoms(symbols: Iterable[object]) -> dict[str, str]:
    """The `assign(Var, Value)` atoms among `symbols`, as `{variable: value}`."""
    require("clingo")
    import clingo

    assignment: dict[str, str] = {}
    for atom in (clingo.parse_term(str(symbol)) for symbol in symbols):
        if atom.match("assign", 2):
            variable, value = (
                t.string if t.type == clingo.SymbolType.String else str(t) for t in atom.arguments
            )
            if assignment.setdefault(variable, value) != value:
                raise InputError(
                    f"the atoms give {variable} two values, {assignment[variable]} and {value}"
                )
    return assignment


def minimal_conflict(size: int, conflicts: Callable[[list[int]], bool]) -> list[int]:
    """Indexes below `size` that conflict, and would not without any one of them.

    All of them together must conflict, and so must every superset of a conflict. The result is
    that of trying to drop each index in turn, from the last. While drops succeed, ever more are
    tried at once, so a small conflict among many takes few tests.
    """
    undecided = size  # the indexes below this have not been tried
    needed: list[int] = []
    dropped_in_a_row = 0
    while undecided:
        step = min(max(dropped_in_a_row, 1), undecided)
        if conflicts([*range(undecided - step), *needed]):
            undecided -= step
            dropped_in_a_row += step
        else:
            if step == 1:
                undecided -= 1
                needed.insert(0, undecided)
            dropped_in_a_row = 0
    return needed

"""Running clingo against a deadline."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, SolverTimeout, require

_QUICK = 200  # conflicts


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
class Outcome:
    """`sat` is None if nothing was decided, and `optimal` is true only of a proved optimum."""

    sat: bool | None = None
    symbols: list[str] = field(default_factory=list)
    cost: list[int] = field(default_factory=list)
    optimal: bool = False
    error: str | None = None


class Solver:
    """A grounded program that can be solved many times."""

    def __init__(self, program: str, deadline: Deadline) -> None:
        require("clingo")
        import clingo

        messages: list[str] = []
        self.deadline = deadline
        self.outcome = Outcome()
        self._atom = cache(clingo.parse_term)
        self._control = clingo.Control(
            ["--warn=none"], logger=lambda _, message: messages.append(message)
        )
        try:
            self._control.add("base", [], program)
            self._control.ground([("base", [])])
        except RuntimeError as error:
            raise InputError(" ".join(" ".join(messages or [str(error)]).split())) from None

    def solve(
        self,
        assuming: Sequence[str] = (),
        *,
        cost: Sequence[int] = (),
        conflicts: int | None = None,
    ) -> Outcome:
        """Find the best model in which the `assuming` atoms hold or, given `cost`, any that costs no more.

        The search gives up, with nothing decided, after `conflicts` conflicts.
        """
        import clingo

        outcome = self.outcome = Outcome()

        def keep(model: clingo.Model) -> None:
            outcome.sat, outcome.symbols, outcome.cost = (
                True,
                list(map(str, model.symbols(shown=True))),
                model.cost,
            )

        settings = self._control.configuration.solve
        assert isinstance(settings, clingo.Configuration)
        settings.opt_mode = ",".join(["enum", *map(str, cost)]) if cost else "opt"
        settings.models = "1" if cost else "-1"
        self.deadline.check()
        assumptions = [(self._atom(atom), True) for atom in assuming]
        # Most searches are over at once, and starting a thread would take longer than they do.
        settings.solve_limit = str(min(conflicts or _QUICK, _QUICK))
        result = self._control.solve(assumptions, on_model=keep)
        if not (result.exhausted or (result.satisfiable and (cost or not outcome.cost))):
            settings.solve_limit = str(conflicts or "umax")
            with self._control.solve(assumptions, on_model=keep, async_=True) as search:
                while not search.wait(0.05):  # short waits let Ctrl-C through
                    self.deadline.check()
                result = search.get()
        outcome.sat, outcome.optimal = (
            result.satisfiable,
            bool(outcome.cost) and result.exhausted and not cost,
        )
        return outcome


def run_clingo(program: str, time_limit: float | None = None) -> Outcome:
    """Solve a program that you trust. Errors and time-outs are reported in `error`; grounding has no limit."""
    deadline = Deadline(time_limit)
    try:
        check_characters(program)
        solver = Solver(program, deadline)
    except InputError as error:
        return Outcome(error=str(error))
    try:
        return solver.solve()
    except SolverTimeout as error:
        solver.outcome.error = str(error)
        return solver.outcome


def check_characters(program: str) -> None:
    """clingo aborts the process if its complaint quotes half of a non-ASCII character, so find those first."""
    for found in re.finditer(
        r'"(?:[^"\\\n]|\\["\\n])*+"|%\*.*?\*%|%[^\n]*|([^\0-\x7f])', program, re.S
    ):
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

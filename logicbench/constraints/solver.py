"""Working with clingo: its terms, and searches that keep to a deadline."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, SolverTimeout, require

_MAX_INTEGER = 2**31 - 1  # of clingo's integers
_FIRST_TRY = 200  # conflicts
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


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def assign(variable: str, value: str) -> str:
    return f"assign({quoted(variable)},{quoted(value)})"


def parse_assign_atoms(symbols: Iterable[object]) -> dict[str, str]:
    """The `assign(Var, Value)` atoms among `symbols`, as `{variable: value}`."""
    require("clingo")
    import clingo

    def text(term: clingo.Symbol) -> str:
        return term.string if term.type == clingo.SymbolType.String else str(term)

    assignment: dict[str, str] = {}
    for atom in (clingo.parse_term(str(symbol)) for symbol in symbols):
        if atom.match("assign", 2):
            variable, value = map(text, atom.arguments)
            if assignment.setdefault(variable, value) != value:
                raise InputError(
                    f"the atoms give {variable} two values, {assignment[variable]} and {value}"
                )
    return assignment


def whole_numbers(what: str, weights: Sequence[Fraction]) -> tuple[list[int], Fraction]:
    """The smallest integers in the same ratios as `weights`, and the factor that gives them.

    clingo's 32-bit sums wrap silently, so weights whose total does not fit are refused.
    """
    factor = Fraction(math.lcm(*(weight.denominator for weight in weights)))
    factor /= math.gcd(*(int(weight * factor) for weight in weights)) or 1
    scaled = [int(weight * factor) for weight in weights]
    if sum(map(abs, scaled)) > _MAX_INTEGER:
        raise InputError(
            f"{what} are too large or too precise for clingo: as whole numbers they must total "
            f"at most {_MAX_INTEGER:,}; round them to fewer digits"
        )
    return scaled, factor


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
        self.latest = SolverResult()  # keeps the best model of a search that times out
        self._atom = cache(clingo.parse_term)
        self._control = clingo.Control(
            ["--warn=none"], logger=lambda _, message: messages.append(message)
        )
        settings = self._control.configuration.solve
        assert isinstance(settings, clingo.Configuration)
        self._settings = settings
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

        result = self.latest = SolverResult()

        def keep(model: clingo.Model) -> None:
            result.sat = True
            result.symbols = list(map(str, model.symbols(shown=True)))
            result.cost = model.cost

        if cost:
            self._settings.opt_mode = ",".join(["enum", *map(str, cost)])
            self._settings.models = "1"
        else:
            self._settings.opt_mode = "opt"
            self._settings.models = "-1"  # one model, or ever better ones if there is an objective
        self.deadline.check()
        assumptions = [(self._atom(atom), True) for atom in assuming]
        # Only a search in a thread can be stopped, but most end sooner than a thread would start.
        # This first try also decides which model is found, and a score's reason may quote that.
        self._settings.solve_limit = str(min(conflicts or _FIRST_TRY, _FIRST_TRY))
        found = self._control.solve(assumptions, on_model=keep)
        optimising = bool(result.cost) and not cost
        settled = found.exhausted or (found.satisfiable and not optimising)
        if not settled:
            self._settings.solve_limit = str(conflicts or "umax")
            with self._control.solve(assumptions, on_model=keep, async_=True) as search:
                while not search.wait(0.05):  # short waits let Ctrl-C through
                    self.deadline.check()
                found = search.get()
        result.sat = found.satisfiable
        result.optimal = bool(result.cost) and found.exhausted and not cost
        return result

    def can_hold(self, switches: Iterable[int], conflicts: int) -> bool | None:
        """Whether some model has the atom `on(N)` for each of these N. None if the search gave up."""
        self.deadline.check()
        self._settings.solve_limit = str(conflicts)
        return self._control.solve([self._switches[number] for number in switches]).satisfiable

    def needed_switches(self, conflicts: int) -> set[int]:
        """Each N for which some model has every atom `on(M)` but `on(N)`.

        One search lists them all, with `conflicts` for each. It adds rules, so it must be the last.
        """
        count = len(self._switches)
        rules = f"""
            off(N) :- N = 0..{count - 1}, not on(N).
            :- not 1 {{ off(N) }} 1.
            #project off/1.
            #show N : off(N).
        """
        self._control.add("one_off", [], rules)
        self._control.ground([("one_off", [])])
        self._settings.project = "project"
        self._settings.models = "0"
        self._settings.solve_limit = str(conflicts * count)
        with self._control.solve(yield_=True) as models:
            return {term.number for model in models for term in model.symbols(terms=True)}

    @cached_property
    def _switches(self) -> dict[int, int]:
        atoms = self._control.symbolic_atoms.by_signature("on", 1)
        return {atom.symbol.arguments[0].number: atom.literal for atom in atoms}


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
        return replace(solver.latest, error=str(error))


def check_characters(program: str) -> None:
    """clingo aborts the process if its complaint quotes half of a non-ASCII character."""
    for found in _STRAY_CHARACTER.finditer(program):
        if found[1]:
            line = program.count("\n", 0, found.start()) + 1
            raise InputError(
                f"line {line}: {found[1]!r} may stand only in a quoted string or a comment"
            )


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

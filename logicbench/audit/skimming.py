"""The values that a reader arrives at who skips most of a history."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from logicbench.worlds.history import replay
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import QUERIES
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import is_conditional, lineage

_STEPS_BACK = (1, 2, 3)


class Outright(NamedTuple):
    op: str  # the statement that writes a cell outright
    assumed: object  # what a reader takes the value to be until then


OUTRIGHT = {
    "place": Outright("move", None),
    "count": Outright("set", 0),
    "switch": Outright("turn", False),
}


class Skimmer:
    """Replays the statements that give a value outright, and few of those that change one."""

    def __init__(self, record: Record) -> None:
        history, cell = record.history, QUERIES[record.query.op].cell
        assert cell is not None
        self._cell, self._subject = cell, record.query.args[0]
        self._statements = history.statements

        first_time, _, _ = history.statements[0]
        self._assumed: list[Statement] = [
            (first_time - 1, op, (owner, assumed))
            for name, (op, assumed) in OUTRIGHT.items()
            for owner in history.cells[name]
        ]
        writes = [value for log in history.logs.values() for _, value in log]
        self._outright = sorted({statement for _, statement, read in writes if not read})
        self._changes = sorted({statement for _, statement, read in writes if read})
        self._trail = lineage(history.cells[cell][self._subject])
        self._owner_of = {id(value): owner for owner, value in history.logs[cell]}

    def estimates(self) -> dict[str, dict[str, Any]]:
        """For each guesser, the values that it arrives at."""
        own = [(time, op, args) for time, op, args in self._changes if self._subject in args]
        return {
            "first stated value": {"the subject's": self._stated(self._subject)[0]},
            "last stated value": {"the subject's": self._stated(self._subject)[-1]},
            "the subject's lines": {"all": self._after(own), "the last 3": self._after(own[-3:])},
            "a few steps back": self._traced(),
            "the end alone": {
                "the last quarter": self._after(self._changes_from(3 / 4)),
                "the last half": self._after(self._changes_from(1 / 2)),
            },
        }

    def blind_estimates(self) -> dict[str, Any]:
        """Follows a count from purse to purse, but works out no condition."""
        trail = [statement for _, statement, _ in self._trail]
        plain = [statement for statement in trail if not is_conditional(statement)]
        # An `add_if` whose condition holds is an `add` of its first two arguments.
        fired = [(time, "add", args[:2]) for time, _, args in filter(is_conditional, trail)]
        return {
            "no condition holds": self._after(plain),
            "every condition holds": self._after(plain + fired),
            "lights as last stated": self._after(trail),
        }

    def _traced(self) -> dict[str, Any]:
        """Follows the value back a few steps, and there takes what was stated of whoever had it."""
        estimates = {}
        for steps in _STEPS_BACK:
            followed = self._trail[:steps]
            reached = self._trail[min(steps, len(self._trail) - 1)]
            estimates[f"{steps}, replayed"] = self._after(step for _, step, _ in followed)
            stated = self._stated(self._owner_of[id(reached)])
            estimates[f"{steps}, then first stated"] = stated[0]
            estimates[f"{steps}, then last stated"] = stated[-1]
        return estimates

    def _stated(self, owner: str) -> list[Any]:
        outright_op, assumed = OUTRIGHT[self._cell]
        about = [args for _, op, args in self._outright if op == outright_op and args[0] == owner]
        return [value for _, value in about] or [assumed]

    def _changes_from(self, share: float) -> list[Statement]:
        start = self._statements[int(len(self._statements) * share)]
        return [statement for statement in self._changes if statement >= start]

    def _after(self, changes: Iterable[Statement]) -> Any:
        read = sorted({*self._outright, *changes})
        value, _, _ = replay(self._assumed + read).cells[self._cell][self._subject]
        return value

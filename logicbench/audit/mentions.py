"""What shows of a candidate on the page: its name, and the lines that name it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

from logicbench.audit.hunches import Measures
from logicbench.worlds.reading import Record

T = TypeVar("T")


class Line(NamedTuple):
    """A statement. Its `time` runs from 0 to 1, so that histories of any length compare."""

    time: float
    op: str
    args: tuple[object, ...]


def lines_by_symbol(record: Record) -> dict[object, list[Line]]:
    """The lines that name each entity, in order."""
    statements = record.history.statements
    naming: dict[object, list[Line]] = {}
    for position, (_, op, args) in enumerate(statements, 1):
        line = Line(position / len(statements), op, args)
        for argument in args:
            if isinstance(argument, str):
                naming.setdefault(argument, []).append(line)
    return naming


def measured(candidates: Iterable[T], measure: Callable[[T], Mapping[str, float]]) -> Measures:
    """Turns the measures of each candidate into the candidates' values on each measure."""
    each = [measure(candidate) for candidate in candidates]
    return {name: tuple(measures[name] for measures in each) for name in each[0]}


def timing(what: str, times: Sequence[float]) -> dict[str, float]:
    """When some lines come. With no lines, it is before the first."""
    times = times or [0]
    return {f"first {what}": min(times), f"last {what}": max(times), f"mean {what}": fmean(times)}


def mention_hunches(
    candidates: Sequence[str], naming: Mapping[object, list[Line]], names: Mapping[str, str]
) -> dict[str, Measures]:
    alphabet = sorted(names.get(candidate, "") for candidate in candidates)

    def name(candidate: str) -> dict[str, float]:
        text = names.get(candidate, "")
        return {"length": len(text), "alphabetical order": alphabet.index(text)}

    def how_often(candidate: str) -> dict[str, float]:
        lines = naming.get(candidate, [])
        return {
            "all mentions": len(lines),
            "named first": sum(line.args[0] == candidate for line in lines),
            "named last": sum(line.args[-1] == candidate for line in lines),
            "in the last quarter": sum(line.time > 0.75 for line in lines),
        }

    def how_late(candidate: str) -> dict[str, float]:
        return timing("mention", [line.time for line in naming.get(candidate, [])])

    return {
        "name": measured(candidates, name),
        "how often mentioned": measured(candidates, how_often),
        "how late mentioned": measured(candidates, how_late),
    }

"""Which rows a run asks next. A plan knows nothing of models or folders."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from logicbench.configs.source import Source
from logicbench.core.checks import shown
from logicbench.core.columns import Row, describe, optional, spelt
from logicbench.core.errors import InputError
from logicbench.models.base import NO_ROOM, TOO_LONG
from logicbench.scoring.kind import Kind

Endings = Counter[str]
"""How many samples were `solved` or `unsolved`, or else `too_long`, had `no_room` or `failed`."""


class Plan(ABC):
    """A run asks a round of rows at a time, so the order in which replies arrive decides nothing."""

    total: int | None = None
    """How many rows the results will have, if that is known."""
    may_send = True
    """Once this is false, rows get only the responses that are saved."""

    @abstractmethod
    def rounds(self) -> Iterator[Sequence[int]]:
        """The positions of each round's rows. All of them are recorded before the next is chosen."""

    @abstractmethod
    def skeleton(self, position: int) -> dict[str, Any]: ...

    @abstractmethod
    def cell_at(self, position: int) -> Row:
        """Where a row stands on its ladder. That is known without making it."""

    def record(self, position: int, endings: Endings) -> None:  # noqa: B027
        """Note how the samples of a row went."""

    def skipped(self) -> Iterator[tuple[int, str]]:
        """The rows that count although no round had them, each with the reason."""
        return iter(())

    def summary(self) -> dict[str, Any]:
        """What it adds to the run's summary."""
        return {}


class EveryRow(Plan):
    def __init__(self, source: Source) -> None:
        self._source, self.total = source, source.count

    def rounds(self) -> Iterator[Sequence[int]]:
        yield range(self._source.count or 0)

    def skeleton(self, position: int) -> dict[str, Any]:
        return self._source.skeleton(position)

    def cell_at(self, position: int) -> Row:
        return self._source.cell_at(position)


class Place(NamedTuple):
    """Rows that are on no ladder all share one place."""

    track: str  # all but the rung, such as "number" or "number, context 8000"
    rung: int


def place_of(kind: Kind, row: Row) -> Place:
    if kind.rung is None:
        return Place("", 0)
    rung = spelt(optional(row, kind.rung))
    if not rung.isdecimal() or int(rung) < 1:
        raise InputError(
            f"{describe(row)} needs a {kind.rung} of 1 or more; got {shown(row.get(kind.rung))}"
        )
    names: list[str] = []
    for group in kind.groups:
        if group != kind.rung and (value := optional(row, group)) is not None:
            names.append(f"{group} {spelt(value)}" if names else spelt(value))
    return Place(", ".join(names) or "all", int(rung))


class Stop(NamedTuple):
    rung: int  # the last one that was asked
    reason: str


class Climb(EveryRow):
    """Asks a ladder from its lowest rung up. Each track stops once the model can solve nothing."""

    def __init__(self, source: Source, all_rungs: bool, notify: Callable[[str], None]) -> None:
        super().__init__(source)
        self._all_rungs, self._notify = all_rungs, notify
        self._endings: dict[Place, Endings] = defaultdict(Counter)
        self._stops: dict[str, Stop] = {}
        self._tracks: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position in range(source.count or 0):
            track, rung = self._place(position)
            self._tracks[track][rung].append(position)

    def rounds(self) -> Iterator[Sequence[int]]:
        for rung in sorted({rung for rungs in self._tracks.values() for rung in rungs}):
            climbing = [
                track
                for track, rungs in self._tracks.items()
                if rung in rungs and track not in self._stops
            ]
            yield sorted(position for track in climbing for position in self._tracks[track][rung])
            for track in climbing:
                self._notify(self._note(Place(track, rung)))
                if reason := self._reason_to_stop(Place(track, rung)):
                    self._stops[track] = Stop(rung, reason)

    def record(self, position: int, endings: Endings) -> None:
        self._endings[self._place(position)] += endings

    def skipped(self) -> Iterator[tuple[int, str]]:
        for track, stop in self._stops.items():
            why = f"the climb stopped at {self._source.kind.rung} {stop.rung:,}, as {stop.reason}"
            for rung, positions in self._tracks[track].items():
                if rung > stop.rung:
                    yield from ((position, why) for position in positions)

    def summary(self) -> dict[str, Any]:
        stopped = [track for track in self._tracks if track in self._stops]
        return {"stops": {track: self._stops[track]._asdict() for track in stopped}}

    def _place(self, position: int) -> Place:
        return place_of(self._source.kind, self.cell_at(position))

    def _note(self, place: Place) -> str:
        endings = self._endings[place]
        note = f"{place.track}, {self._source.kind.rung} {place.rung:,}: "
        note += f"{endings['solved']:,} of {endings.total():,} solved"
        if endings["failed"]:
            note += f", {endings['failed']:,} failed"
        if too_long := endings[TOO_LONG] + endings[NO_ROOM]:
            note += f", {too_long:,} too long"
        return note

    def _reason_to_stop(self, place: Place) -> str | None:
        rungs, latest = self._tracks[place.track], self._endings[place]
        if self._all_rungs or place.rung == max(rungs):
            return None
        if latest[TOO_LONG] + latest[NO_ROOM] == latest.total():
            if latest[NO_ROOM]:
                return "max_tokens left no room for its prompts"
            return "the server refused its prompts as too long"
        # Close rungs can be empty by chance, so the empty ones must span a doubling.
        lower = [rung for rung in rungs if 2 * rung <= place.rung]
        if not lower:
            return None
        span = [rung for rung in rungs if max(lower) <= rung <= place.rung]
        together = sum((self._endings[Place(place.track, rung)] for rung in span), Counter[str]())
        where = "at two rungs in a row" if len(span) == 2 else f"at {len(span)} rungs in a row"
        if together["solved"]:
            return None
        if together["failed"]:  # the next run asks for those, and may then climb on
            return f"requests failed and nothing else was solved {where}"
        return f"nothing was solved {where}"

"""Writes a world out in the order of time, as English and as JSON.

It takes a short stretch of time at once, so that a long history needs little more memory than its
text does.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, MutableSequence, Sequence
from itertools import islice
from typing import NamedTuple

from logicbench.configs.skeleton.rows import statement_ids
from logicbench.configs.world_ladder.names import Names
from logicbench.configs.world_ladder.world import World
from logicbench.core.randomness import RandomStream

_EVENTS_IN_A_STRETCH = 512  # on average


class Telling(NamedTuple):
    observations: list[str]  # each item is the lines of one stretch
    events: list[str]
    statements: str
    proof: list[str]


def tell(world: World, names: Names, random: RandomStream) -> Telling:
    chronicle = world.statements
    # Wording is drawn in the order of making, so that filler changes no other's.
    draws = array("d", (random() for _ in chronicle.times))
    all_ids = statement_ids(chronicle.times.count(0))
    observations: list[str] = []
    events: list[str] = []
    entries, proof = [], []
    for positions in _stretches(chronicle.times):
        ids = list(islice(all_ids, len(positions)))
        next_draw = map(draws.__getitem__, positions).__next__
        written = chronicle.write(positions, ids, names, next_draw)
        lines = [f"[{id_}] {text}" for id_, text in zip(ids, written.sentences, strict=True)]
        section = events if chronicle.times[positions[0]] else observations
        section.append("\n".join(lines))
        entries.append(written.json_entries)
        proof += [id_ for id_, at in zip(ids, positions, strict=True) if at in world.proof]

    # Brackets round the joined text would copy it.
    entries[0] = "[" + entries[0]
    entries[-1] += "]"
    return Telling(observations, events, ", ".join(entries), proof)


def _stretches(times: Sequence[int]) -> Iterator[list[int]]:
    """The positions in the order of time. Time 0, of the observations, is a stretch of its own."""
    length = 1 + max(times) * _EVENTS_IN_A_STRETCH // len(times)
    stretches: dict[int, MutableSequence[int]] = defaultdict(lambda: array("i"))
    for position, time in enumerate(times):
        stretches[(time + length - 1) // length].append(position)
    for number in sorted(stretches):
        yield sorted(stretches[number], key=times.__getitem__)

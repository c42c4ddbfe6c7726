"""Runs a program, one domain at a time, so that a retry redraws only what it needs."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from math import fsum
from typing import NamedTuple

from logicbench.configs.skeleton import typecheck
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds import ir
from logicbench.worlds.compiler import borrowed_cells, compile_domain
from logicbench.worlds.history import History

Truths = dict[str, list[tuple[str, str]]]


Schedule = Mapping[str, list[int]]
"""The steps at which each domain draws a candidate event."""


class Part(NamedTuple):
    """One domain's part of a world."""

    history: History
    sides: dict[str, list[list[str]]]  # for each pool with a layout, its sides in order of rank
    truths: Truths


class Simulator:
    def __init__(self, program: ir.Program) -> None:
        typecheck.check(program)
        vocabulary = program.vocabulary
        self.program = program
        self.pools = {pool.name: pool.symbols() for pool in program.pools}
        self._domains = {domain.name: domain for domain in program.domains}
        self._compiled = {
            domain.name: compile_domain(domain, vocabulary) for domain in program.domains
        }
        chances = [
            fsum(rule.probability for rule in domain.transitions) for domain in program.domains
        ]
        self._limits = list(accumulate(chances))
        self._writer_of = {
            write.cell: operator.domain
            for operator in vocabulary.operators
            for write in operator.writes
        }
        self._borrowed = {
            domain.name: borrowed_cells(domain, vocabulary) for domain in program.domains
        }

    def schedule(self, random: RandomStream) -> Schedule:
        limits = self._limits
        schedule: dict[str, list[int]] = {name: [] for name in self._domains}
        idle: list[int] = []
        takers = [*schedule.values(), idle]
        for step in range(1, self.program.steps + 1):
            takers[bisect(limits, random())].append(step)
        return schedule

    def run(
        self, name: str, random: RandomStream, schedule: Schedule, parts: dict[str, Part]
    ) -> None:
        """Draw the domain `name` into `parts`, after any missing domain that it reads from."""
        earlier = {}
        for cell in self._borrowed[name]:
            writer = self._writer_of[cell]
            if writer not in parts:
                self.run(writer, random, schedule, parts)
            earlier[cell] = parts[writer].history.logs[cell]
        part = parts[name] = Part(History(), {}, defaultdict(list))
        for layout in self._domains[name].layouts:
            self._lay_out(layout, random, part)
        self._compiled[name](random, schedule[name], self.pools, part.truths, earlier, part.history)

    def finish(self, random: RandomStream, schedule: Schedule, parts: dict[str, Part]) -> None:
        """Draw every domain that `parts` lacks."""
        for name in self._domains:
            if name not in parts:
                self.run(name, random, schedule, parts)

    def _lay_out(self, layout: ir.Layout, random: RandomStream, part: Part) -> None:
        dealt = shuffled(random, self.pools[layout.pool])
        sides = [dealt[side :: layout.sides] for side in range(layout.sides)]
        part.sides[layout.pool] = sides
        for side in sides:
            part.truths[layout.neighbours] += _neighbours(layout, side, random)

        rivals = list(zip(sides[::2], sides[1::2], strict=False))
        if layout.across:
            for pair in rivals:
                ours, theirs = (side[layout.gap :] for side in pair)
                part.truths[layout.across] += [
                    (pick(random, ours), pick(random, theirs)) for _ in range(layout.across_count)
                ]
        if layout.guests and layout.guest_pool:
            early_ranks = [[side[: len(side) + 2 - layout.gap] for side in pair] for pair in rivals]
            for guest in self.pools[layout.guest_pool]:
                # One side of each pair, so that no guest is on two rival sides.
                homes = [pick(random, pair) for pair in early_ranks]
                part.truths[layout.guests] += [
                    (guest, pick(random, homes[0])),
                    (guest, pick(random, homes[-1])),
                ]


def _neighbours(layout: ir.Layout, side: list[str], random: RandomStream) -> list[tuple[str, str]]:
    """Each entity with the one that is next in rank, the one after that, or both."""
    pairs = []
    both, both_or_skip = layout.both, layout.both + layout.skip
    for rank, entity in enumerate(side[:-1]):
        chance = random() if rank + 2 < len(side) else 1  # the last but one has only the next
        if chance < both_or_skip:
            pairs.append((entity, side[rank + 2]))
        if chance < both or chance >= both_or_skip:
            pairs.append((entity, side[rank + 1]))
    return pairs

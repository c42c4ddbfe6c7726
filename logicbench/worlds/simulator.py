"""Runs a program, one domain at a time, so that a retry redraws only what it needs."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from math import fsum
from typing import NamedTuple

from logicbench.core.streams import Stream, pick, shuffled
from logicbench.worlds import ir, typecheck
from logicbench.worlds.compiler import borrowed_cells, compile_domain
from logicbench.worlds.history import History

Truths = dict[str, list[tuple[str, str]]]


class Run(NamedTuple):
    """One domain's part of a world."""

    history: History
    sides: dict[str, list[list[str]]]  # for each pool with a layout, its sides in order of rank
    truths: Truths


class Simulator:
    def __init__(self, program: ir.Program) -> None:
        typecheck.check(program)
        self.program = program
        self.pools = {pool.name: pool.symbols() for pool in program.pools}
        self._domains = {domain.name: domain for domain in program.domains}
        self._compiled = {
            domain.name: compile_domain(domain, program.vocabulary) for domain in program.domains
        }
        self._limits = list(
            accumulate(fsum(r.probability for r in d.transitions) for d in program.domains)
        )
        writers = {
            effect.cell: operator.domain
            for operator in program.vocabulary.operators
            for effect in operator.effects
            if isinstance(effect, ir.Write)
        }
        self._borrows = {
            domain.name: {
                cell: writers[cell] for cell in borrowed_cells(domain, program.vocabulary)
            }
            for domain in program.domains
        }

    def schedule(self, random: Stream) -> dict[str, list[int]]:
        """The steps at which each domain draws a candidate event."""
        limits = self._limits
        steps: list[list[int]] = [
            [] for _ in range(len(limits) + 1)
        ]  # the last list takes the idle steps
        for step in range(1, self.program.steps + 1):
            steps[bisect(limits, random())].append(step)
        return dict(zip(self._domains, steps, strict=False))

    def run(
        self, name: str, random: Stream, schedule: Mapping[str, list[int]], runs: dict[str, Run]
    ) -> None:
        """Draw the domain `name` into `runs`, after any missing domain that it reads from."""
        earlier = {}
        for cell, writer in self._borrows[name].items():
            if writer not in runs:
                self.run(writer, random, schedule, runs)
            earlier[cell] = runs[writer].history.logs[cell]
        run = runs[name] = Run(History(), {}, defaultdict(list))
        for layout in self._domains[name].layouts:
            self._lay_out(layout, random, run)
        self._compiled[name](random, schedule[name], self.pools, run.truths, earlier, run.history)

    def finish(
        self, random: Stream, schedule: Mapping[str, list[int]], runs: dict[str, Run]
    ) -> None:
        """Draw every domain that `runs` lacks."""
        for name in self._domains:
            if name not in runs:
                self.run(name, random, schedule, runs)

    def _lay_out(self, layout: ir.Layout, random: Stream, run: Run) -> None:
        dealt = shuffled(random, self.pools[layout.pool])
        sides = run.sides[layout.pool] = [
            dealt[side :: layout.sides] for side in range(layout.sides)
        ]
        neighbours = run.truths[layout.neighbours]
        for side in sides:
            for rank, entity in enumerate(side[:-1]):
                chance = random() if rank + 2 < len(side) else 1
                if chance < layout.both + layout.skip:
                    neighbours.append((entity, side[rank + 2]))
                if chance < layout.both or chance >= layout.both + layout.skip:
                    neighbours.append((entity, side[rank + 1]))
        rivals = list(zip(sides[::2], sides[1::2], strict=False))
        if layout.across:
            for pair in rivals:
                first, second = (side[layout.gap :] for side in pair)
                run.truths[layout.across] += [
                    (pick(random, first), pick(random, second)) for _ in range(layout.across_count)
                ]
        if layout.guests and layout.guest_pool:
            low = [[side[: len(side) + 2 - layout.gap] for side in pair] for pair in rivals]
            for guest in self.pools[layout.guest_pool]:
                homes = [pick(random, pair) for pair in low]
                run.truths[layout.guests] += [
                    (guest, pick(random, homes[0])),
                    (guest, pick(random, homes[-1])),
                ]

"""Checks a program's types, and runs it one domain at a time, so that a retry redraws little."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import fsum
from typing import NamedTuple

from logicbench.core.checks import one_of
from logicbench.core.errors import InputError
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds import ir
from logicbench.worlds.compiler import borrowed_cells, compile_domain
from logicbench.worlds.history import History

Truths = dict[str, list[tuple[str, str]]]


Schedule = Mapping[str, list[int]]
"""The steps at which each domain draws a candidate event."""


class DrawnDomain(NamedTuple):
    """One domain's part of a world."""

    history: History
    sides: dict[str, list[list[str]]]  # for each pool with a layout, its sides in order of rank
    truths: Truths


class Simulator:
    def __init__(self, program: ir.Program) -> None:
        _check_types(program)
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
        self, name: str, random: RandomStream, schedule: Schedule, parts: dict[str, DrawnDomain]
    ) -> None:
        """Draw the domain `name` into `parts`, after any missing domain that it reads from."""
        earlier = {}
        for cell in self._borrowed[name]:
            writer = self._writer_of[cell]
            if writer not in parts:
                self.run(writer, random, schedule, parts)
            earlier[cell] = parts[writer].history.logs[cell]
        part = parts[name] = DrawnDomain(History(), {}, defaultdict(list))
        for layout in self._domains[name].layouts:
            self._lay_out(layout, random, part)
        self._compiled[name](random, schedule[name], self.pools, part.truths, earlier, part.history)

    def finish(
        self, random: RandomStream, schedule: Schedule, parts: dict[str, DrawnDomain]
    ) -> None:
        """Draw every domain that `parts` lacks."""
        for name in self._domains:
            if name not in parts:
                self.run(name, random, schedule, parts)

    def _lay_out(self, layout: ir.Layout, random: RandomStream, part: DrawnDomain) -> None:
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


def _check_types(program: ir.Program) -> None:
    """Refuses a program that is not well typed, before any of it runs."""
    checker = _TypeChecker(program)
    for operator in program.vocabulary.operators:
        checker.operator(operator)
    for law in program.vocabulary.laws:
        for relation, *variables in (law.head, *law.body):
            where = f"the law for {law.head[0]}"
            checker.expect(where, variables, checker.sorts_of(relation), dict(law.forall))
    for domain in program.domains:
        for rule in (*domain.openings, *domain.transitions):
            checker.rule(rule)
    total = sum(rule.probability for domain in program.domains for rule in domain.transitions)
    if total > 1:
        raise InputError(f"the probabilities of the transitions must total at most 1; got {total}")


class _TypeChecker:
    def __init__(self, program: ir.Program) -> None:
        vocabulary = program.vocabulary
        self.pools = {pool.name: pool.sort for pool in program.pools}
        self.operators = {operator.name: operator for operator in vocabulary.operators}
        # The sorts of what can be stated or derived, and of what a term can apply.
        self.pairs = {
            relation.name: relation.sorts
            for relation in (*vocabulary.relations, *vocabulary.derived)
        }
        self.pairs |= {cell.name: (cell.owner, cell.holds) for cell in vocabulary.cells}
        self.signatures = {
            name: (function.takes, function.gives) for name, function in ir.FUNCTIONS.items()
        }
        self.signatures |= {
            relation.name: (relation.sorts, ir.FLAG) for relation in vocabulary.relations
        }
        self.signatures |= {cell.name: ((cell.owner,), cell.holds) for cell in vocabulary.cells}

    def sorts_of(self, relation: str) -> tuple[str, str]:
        return self.pairs[one_of("relation or cell", relation, self.pairs)]

    def operator(self, operator: ir.Operator) -> None:
        for effect in operator.effects:
            terms: Sequence[ir.Term]
            if isinstance(effect, ir.Write):
                name, terms = effect.cell, (effect.owner, effect.value)
            else:
                name, terms = effect.fact[0], effect.fact[1:]
            self.expect(operator.name, terms, self.sorts_of(name), dict(operator.parameters))

    def rule(self, rule: ir.Rule) -> None:
        operator = self.operators[one_of("operator", rule.operator, self.operators)]
        where = f"a rule for {rule.operator}"
        scope: dict[str, str] = {}
        if not 0 <= rule.probability <= 1:
            raise InputError(
                f"{where}: the probability must be from 0 to 1; got {rule.probability}"
            )
        for draw in rule.draws:
            match draw:
                case ir.Pick(variable, pool):
                    scope[variable] = self.pools[one_of("pool", pool, self.pools)]
                case ir.Truth((relation, *variables)):
                    scope.update(zip(variables, self.sorts_of(relation), strict=True))
                case ir.Between(variable):
                    scope[variable] = ir.NUMBER
                case ir.Coin(variable):
                    scope[variable] = ir.FLAG
                case ir.Let(variable, value):
                    scope[variable] = self.sort(where, value, scope)
        self.expect(where, rule.preconditions, [ir.FLAG] * len(rule.preconditions), scope)
        self.expect(where, operator.variables, operator.sorts, scope)

    def sort(self, where: str, term: ir.Term, scope: Mapping[str, str]) -> str:
        if isinstance(term, int):
            return ir.FLAG if isinstance(term, bool) else ir.NUMBER
        if isinstance(term, str):
            return scope[one_of(f"variable in {where}:", term, scope)]
        head, *arguments = term
        takes, gives = self.signatures[one_of("function, cell or relation", head, self.signatures)]
        generic = self.expect(where, arguments, takes, scope)
        return generic if gives == ir.ANY else gives

    def expect(
        self, where: str, terms: Sequence[ir.Term], sorts: Sequence[str], scope: Mapping[str, str]
    ) -> str:
        """Check each term against its sort, and return the one sort that `ANY` stands for."""
        if len(terms) != len(sorts):
            raise InputError(f"{where}: expected {len(sorts)} arguments; got {list(terms)}")
        generic = ""
        for term, wanted in zip(terms, sorts, strict=True):
            found = self.sort(where, term, scope)
            if wanted == ir.ANY:
                generic = generic or found  # the first such term decides
                wanted = generic
            if found != wanted:
                raise InputError(f"{where}: {term!r} is a {found}, where a {wanted} is needed")
        return generic

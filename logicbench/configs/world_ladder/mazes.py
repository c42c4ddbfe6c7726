"""Mazes: four chains, crossed by facts that are withdrawn.

Each chain runs from its own start to one candidate, one level at a step. At a crossing the chains
form two pairs, and each chain also has an edge to its partner's next node, which is withdrawn:

    a --- a'      With withdrawals ignored, nothing tells the two edges that stay from the two
       X          that go, and each start reaches all four candidates in `depth` steps.
    b --- b'

Every edge goes down exactly one level. So no chain is shorter than `depth`, and no ordering ever
has a circle. The edges that stay form a forest, so the proof is the only one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from logicbench.configs.world_ladder.family import Filler, LadderWorld, Outline, symbol
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.history import time_of
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query

_CHAINS = 4
_PARTNERS = ((1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0))
"""The three ways to pair the chains."""

_TIME_SPAN = 2**50
_MAX_LIFETIME = 4  # stated, withdrawn, stated and withdrawn
_FILLER_LENGTHS = range(2, 10)
_FILLER_CROSSED = 1 / 3
_FILLER_RESTATED = 1 / 16


class MazeTerms(NamedTuple):
    """How a family speaks of an edge."""

    query: str
    sort: str
    downwards: str  # the operator that names the upper node first
    upwards: str
    withdrawal: str


_Edge: TypeAlias = tuple[str, str]
"""The upper node and the lower."""


class _Size(NamedTuple):
    crossings: int
    restated: int  # edges of each chain that are withdrawn and stated again
    dead_ends: int  # nodes beside each chain


def _size(depth: int) -> _Size:
    # Eight crossings give 64 equally short chains to each candidate, so that one who ignores
    # withdrawals seldom hits the true one. Beyond those, one step in four is a crossing.
    crossings = min(depth, 8 + (depth - 8) // 4)
    dead_ends = 2 + depth // 8 if depth >= 8 else 0
    return _Size(crossings, 1 + depth // 32, dead_ends)


def outline(terms: MazeTerms, depth: int) -> Outline:
    if depth == 1:
        staying, going, restated = 2, _CHAINS - 1, 2
    else:
        size = _size(depth)
        staying = _CHAINS * (depth + size.dead_ends)
        going = _CHAINS * size.crossings
        restated = 2 * _CHAINS * size.restated
    events = {terms.downwards: staying + going + restated, terms.withdrawal: going + restated}
    return Outline(terms.query, Counter(), Counter(events))


def build(terms: MazeTerms, depth: int, random: RandomStream) -> LadderWorld:
    maze = _Maze(terms, random)
    return maze.fan() if depth == 1 else maze.braid(depth)


class _Maze:
    def __init__(self, terms: MazeTerms, random: RandomStream) -> None:
        self._terms, self._random = terms, random
        self._events: list[Statement] = []
        self._level_of: dict[str, int] = {}
        self._at_level: dict[int, list[str]] = defaultdict(list)

    def fan(self) -> LadderWorld:
        """Depth 1 has one start, as four would not fit in 600 tokens."""
        random = self._random
        start, stray, *candidates = self._nodes(2 + _CHAINS)
        self._place(start, 0)
        self._place(stray, 2)
        for candidate in candidates:
            self._place(candidate, 1)
        answer, decoy, *others = candidates
        proof = self._add((start, answer), stays=True, restated=True)
        self._add((start, decoy), stays=False, restated=True)
        for other in others:
            self._add((start, other), stays=False)
        # All of those name the start, and the last event must not.
        self._events.append((_TIME_SPAN, self._terms.downwards, (pick(random, candidates), stray)))
        return self._world(start, candidates, answer, [proof])

    def braid(self, depth: int) -> LadderWorld:
        random, size = self._random, _size(depth)
        unused = iter(self._nodes(_CHAINS * (depth + 1 + size.dead_ends)))
        chains = [
            [self._place(next(unused), level) for level in range(depth + 1)] for _ in range(_CHAINS)
        ]
        proofs = []
        for chain in chains:
            edges = list(pairwise(chain))
            proofs.append(self._add_all(edges, size.restated, stays=True))
            self._add_dead_ends(chain, [next(unused) for _ in range(size.dead_ends)])
        # As many of these are stated twice as of the chains' own, so that it is no sign of staying.
        self._add_all(self._crossings(chains, size.crossings), _CHAINS * size.restated, stays=False)

        _, _, last_named = max(reversed(self._events), key=time_of)
        asked = pick(random, [n for n, chain in enumerate(chains) if chain[0] not in last_named])
        candidates = [chain[-1] for chain in chains]
        return self._world(chains[asked][0], candidates, candidates[asked], proofs[asked])

    def _nodes(self, count: int) -> list[str]:
        """The nodes in random order, so that a symbol says nothing about its part in the maze."""
        return shuffled(self._random, map(symbol, range(count)))

    def _crossings(self, chains: list[list[str]], count: int) -> list[_Edge]:
        random, depth = self._random, len(chains[0]) - 1
        edges, partners = [], pick(random, _PARTNERS)
        for level in sorted(shuffled(random, range(depth))[:count]):
            # Two different pairings in a row lead from any chain to all four.
            partners = pick(random, [other for other in _PARTNERS if other != partners])
            for chain, partner in zip(chains, partners, strict=True):
                edges.append((chain[level], chains[partner][level + 1]))
        return edges

    def _add_dead_ends(self, chain: list[str], nodes: list[str]) -> None:
        """Short branches, up and down, so that a search from either end meets them."""
        random = self._random
        tip, step = pick(random, chain[1:-1]), 1
        for node in nodes:
            self._place(node, self._level_of[tip] + step)
            self._add(self._edge_between(tip, node), stays=True)
            tip = node
            if random() < 0.5:
                tip, step = pick(random, chain), pick(random, (1, -1))

    def _world(
        self, start: str, candidates: list[str], answer: str, proof: list[Statement]
    ) -> LadderWorld:
        query = Query(self._terms.query, (start, *shuffled(self._random, candidates)))
        sorts = [self._terms.sort] * len(self._level_of)
        return LadderWorld(sorts, self._events, query, answer, proof, self._fillers())

    def _fillers(self) -> Iterator[Filler]:
        """More chains, of new nodes. Only edges that are withdrawn join them to the rest, so a
        longer context has more to read, but no more to search."""
        random, sort, levels = self._random, self._terms.sort, list(self._at_level)
        end = max(map(time_of, self._events))
        while True:
            top = pick(random, levels) - 1
            tip = self._new_node(top)
            newcomers = [sort]
            for level in range(top + 1, top + 1 + pick(random, _FILLER_LENGTHS)):
                node = self._new_node(level)
                newcomers.append(sort)
                yield from self._filler_edge((tip, node), end, newcomers, stays=True)
                if random() < _FILLER_CROSSED:
                    neighbours = self._at_level[level + pick(random, (1, -1))]
                    if neighbours and (other := pick(random, neighbours)) != tip:
                        edge = self._edge_between(node, other)
                        yield from self._filler_edge(edge, end, [], stays=False)
                tip, newcomers = node, []

    def _filler_edge(
        self, edge: _Edge, end: int, newcomers: list[str], *, stays: bool
    ) -> list[Filler]:
        """Restating is a filler of its own, so that a small context can be filled closely."""
        restated = self._random() < _FILLER_RESTATED
        events = self._life(edge, end, stays, restated)
        if restated:
            return [Filler(events[:-2], newcomers), Filler(events[-2:], [])]
        return [Filler(events, newcomers)]

    def _add_all(self, edges: list[_Edge], restated: int, *, stays: bool) -> list[Statement]:
        """Returns each edge's last event."""
        return [
            self._add(edge, stays=stays, restated=number < restated)
            for number, edge in enumerate(shuffled(self._random, edges))
        ]

    def _add(self, edge: _Edge, *, stays: bool, restated: bool = False) -> Statement:
        """Adds an edge's events, and returns the last."""
        self._events += self._life(edge, _TIME_SPAN, stays, restated)
        return self._events[-1]

    def _life(self, edge: _Edge, end: int, stays: bool, restated: bool) -> list[Statement]:
        """An edge's events, all before `end`. One that stays has a time drawn for its withdrawal
        too, or it would tend to be stated later than one that goes."""
        random, terms, (upper, lower) = self._random, self._terms, edge
        draws = [random(), random()]
        if restated:
            draws += [random(), random()]
        draws.sort()
        if stays:
            draws.pop()
        events: list[Statement] = []
        for number, draw in enumerate(draws, 1):
            time = int(draw * (end - _MAX_LIFETIME)) + number  # distinct, and after time 0
            if random() < 0.5:
                op, pair = terms.downwards, (upper, lower)
            else:
                op, pair = terms.upwards, (lower, upper)
            events.append((time, op if number % 2 else terms.withdrawal, pair))
        return events

    def _edge_between(self, one: str, other: str) -> _Edge:
        if self._level_of[one] < self._level_of[other]:
            return one, other
        return other, one

    def _new_node(self, level: int) -> str:
        return self._place(symbol(len(self._level_of)), level)

    def _place(self, node: str, level: int) -> str:
        self._level_of[node] = level
        self._at_level[level].append(node)
        return node

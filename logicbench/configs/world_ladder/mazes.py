"""The `connectivity` and `order` families: four chains, crossed by facts that are withdrawn.

Each chain runs from its own start to one candidate, one level at a step. At a crossing the chains
form two pairs, and each chain also has an edge to its partner's next node, which is withdrawn:

    a --- a'      With withdrawals ignored, nothing tells the two edges that stay from the two
       X          that go, and each start reaches all four candidates in `depth` steps.
    b --- b'

Every edge goes down exactly one level. So no chain is shorter than `depth`, and no ordering ever
has a circle. The edges that stay form a forest, so the proof is the only one.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from logicbench.configs.world_ladder.chronicles import PairChronicle
from logicbench.configs.world_ladder.names import symbol
from logicbench.configs.world_ladder.world import Filler, Outline, World
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query
from logicbench.worlds.vocabulary import PLACE, THING

_CHAINS = 4
_PARTNERS = ((1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0))
"""The three ways to pair the chains."""

_TIME_SPAN = 2**50
_LONGEST_LIFE = 4  # stated, withdrawn, stated and withdrawn
_FILLER_LENGTHS = range(2, 10)
_FILLER_CROSSED = 1 / 3
_FILLER_RESTATED = 1 / 16


class Terms(NamedTuple):
    """How a family speaks of an edge."""

    query: str
    sort: str
    downwards: str  # the operator that names the upper node first
    upwards: str
    withdrawal: str


PASSAGES = Terms("joined", PLACE, "link", "link", "unlink")
RECORDS = Terms("under", THING, "above", "below", "unfix")


_Edge: TypeAlias = tuple[int, int]
"""The numbers of the upper node and the lower. A plain tuple, as a maze has very many."""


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


def outline(terms: Terms, depth: int) -> Outline:
    if depth == 1:
        staying, going, restated = 2, _CHAINS - 1, 2
    else:
        size = _size(depth)
        staying = _CHAINS * (depth + size.dead_ends)
        going = _CHAINS * size.crossings
        restated = 2 * _CHAINS * size.restated
    events = {terms.downwards: staying + going + restated, terms.withdrawal: going + restated}
    return Outline(terms.query, Counter(), Counter(events))


def build(terms: Terms, depth: int, random: RandomStream) -> World:
    maze = _Maze(terms, random)
    return maze.fan() if depth == 1 else maze.braid(depth)


class _Maze:
    def __init__(self, terms: Terms, random: RandomStream) -> None:
        self._terms, self._random = terms, random
        self._events = PairChronicle()
        self._level_of = array("i")
        self._at_level: dict[int, list[int]] = defaultdict(list)

    def fan(self) -> World:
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
        self._events.extend(
            [(_TIME_SPAN, self._terms.downwards, (pick(random, candidates), stray))]
        )
        return self._world(start, candidates, answer, [proof])

    def braid(self, depth: int) -> World:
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

        _, _, last_named = self._events.last()
        asked = pick(random, [n for n, chain in enumerate(chains) if chain[0] not in last_named])
        candidates = [chain[-1] for chain in chains]
        return self._world(chains[asked][0], candidates, candidates[asked], proofs[asked])

    def _nodes(self, count: int) -> Sequence[int]:
        """In random order, so that a symbol says nothing about its part in the maze."""
        self._level_of.extend([0] * count)
        return array("i", shuffled(self._random, range(count)))

    def _crossings(self, chains: list[list[int]], count: int) -> list[_Edge]:
        random, depth = self._random, len(chains[0]) - 1
        edges, partners = [], pick(random, _PARTNERS)
        for level in sorted(shuffled(random, range(depth))[:count]):
            # Two different pairings in a row lead from any chain to all four.
            partners = pick(random, [other for other in _PARTNERS if other != partners])
            for chain, partner in zip(chains, partners, strict=True):
                edges.append((chain[level], chains[partner][level + 1]))
        return edges

    def _add_dead_ends(self, chain: list[int], nodes: list[int]) -> None:
        """Short branches, up and down, so that a search from either end meets them."""
        random = self._random
        tip, step = pick(random, chain[1:-1]), 1
        for node in nodes:
            self._place(node, self._level_of[tip] + step)
            self._add(self._edge_between(tip, node), stays=True)
            tip = node
            if random() < 0.5:
                tip, step = pick(random, chain), pick(random, (1, -1))

    def _world(self, start: int, candidates: list[int], answer: int, proof: Sequence[int]) -> World:
        asked = (start, *shuffled(self._random, candidates))
        query = Query(self._terms.query, tuple(map(symbol, asked)))
        sorts = [self._terms.sort] * len(self._level_of)
        return World(sorts, self._events, query, symbol(answer), set(proof), self._fillers())

    def _fillers(self) -> Iterator[Filler]:
        """More chains, of new nodes. Only edges that are withdrawn join them to the rest, so a
        longer context has more to read, but no more to search."""
        random, sort, levels = self._random, self._terms.sort, list(self._at_level)
        end = max(self._events.times)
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

    def _add_all(self, edges: list[_Edge], restated: int, *, stays: bool) -> Sequence[int]:
        """Returns the position of each edge's last event."""
        lasts = array("i")
        for number, edge in enumerate(shuffled(self._random, edges)):
            lasts.append(self._add(edge, stays=stays, restated=number < restated))
        return lasts

    def _add(self, edge: _Edge, *, stays: bool, restated: bool = False) -> int:
        """Adds an edge's events, and returns the position of the last."""
        self._events.extend(self._life(edge, _TIME_SPAN, stays, restated))
        return len(self._events.times) - 1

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
            time = int(draw * (end - _LONGEST_LIFE)) + number  # distinct, and after time 0
            if random() < 0.5:
                op, pair = terms.downwards, (upper, lower)
            else:
                op, pair = terms.upwards, (lower, upper)
            events.append((time, op if number % 2 else terms.withdrawal, pair))
        return events

    def _edge_between(self, one: int, other: int) -> _Edge:
        if self._level_of[one] < self._level_of[other]:
            return one, other
        return other, one

    def _new_node(self, level: int) -> int:
        self._level_of.append(level)
        return self._place(len(self._level_of) - 1, level)

    def _place(self, node: int, level: int) -> int:
        self._level_of[node] = level
        self._at_level[level].append(node)
        return node

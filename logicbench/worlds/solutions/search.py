"""Tells a breadth-first search through the facts, with its withdrawals and dead ends."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from logicbench.worlds.chains import MOVES, Move, Node
from logicbench.worlds.english import capitalised
from logicbench.worlds.history import withdrawals
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import FALSE, QUERIES, TRUE, Walk
from logicbench.worlds.reading import Record
from logicbench.worlds.solutions.told import Told

# The proof search goes from a group to its members. A reader starts from the person.
_MOVES = MOVES | {
    "member": (Move(0, TRUE, TRUE),),
    "subset": (Move(0, TRUE, TRUE), Move(1, FALSE, FALSE)),
    "disjoint": (Move(0, TRUE, FALSE), Move(1, TRUE, FALSE)),
}


class _Phrases(NamedTuple):
    """How one kind of chain is spoken of. `{0}` is its start, and `{1}` where it has got to."""

    openings: Mapping[str, str]  # for each phase in which a search sets out
    findings: Mapping[str, str]  # for each phase
    start: str
    entity: str
    withdrew: str


# By the first relation of a walk.
_PHRASES = {
    "above": _Phrases(
        openings={
            TRUE: "Search downwards from {0}, through the records in force.",
            FALSE: "Search upwards from {0}, through the records in force.",
        },
        findings={TRUE: "{1} is below {0}", FALSE: "{1} is above {0}"},
        start="the {}",
        entity="the {}",
        withdrew="withdrew",
    ),
    "member": _Phrases(
        openings={TRUE: "Search from {0} through the groups, by the statements in force."},
        findings={TRUE: "{0} is in {1}", FALSE: "{0} is not in {1}"},
        start="{}",
        entity="the {}",
        withdrew="withdrew",
    ),
    "link": _Phrases(
        openings={TRUE: "Search outwards from {0}, along the passages that are open at the end."},
        findings={TRUE: "{1} is joined to {0}", FALSE: "{1} is cut off from {0}"},
        start="{}",
        entity="{}",
        withdrew="closed",
    ),
}


class _Way(NamedTuple):
    """A statement that joins two nodes."""

    statement: Statement
    other_end: Node


class Search:
    """From `start` to the first of `goals` that some chain reaches."""

    def __init__(
        self, record: Record, names: Mapping[str, str], walk: Walk, start: str, goals: Sequence[str]
    ) -> None:
        self._record, self._names, self._start, self._goals = record, names, start, goals
        self._phrases = _PHRASES[walk.relations[0]]
        self._withdrawals = withdrawals(record.history)
        self._ways = _ways_out(record, walk.relations)

        # The direction that would prove a yes comes first. An open question has no other.
        phases = list(self._phrases.openings)
        if QUERIES[record.query.op].claim:
            phases = [TRUE]
        elif walk.backwards:
            phases.reverse()
        self._starts = [(start, phase) for phase in phases]

    def tell(self) -> Told:
        if self._start in self._goals:
            return Told([], [], "Both ends are the same")
        paragraphs = []
        for start in self._starts:
            _, phase = start
            lines = [self._phrases.openings[phase].format(self._name(self._start))]
            arrivals: dict[Node, _Way | None] = {start: None}
            waiting, goal = deque([start]), None
            while waiting and goal is None:
                line, reached = self._look_round(waiting.popleft(), arrivals)
                lines.append(line)
                waiting += reached
                goal = _first_of(self._goals, reached)
            paragraphs.append("\n".join(lines))
            if goal:
                return Told(paragraphs, _chain_to(goal, arrivals), capitalised(self._finding(goal)))
        missed = " or ".join(map(self._name, self._goals))
        return Told(paragraphs, [], f"No chain in force reaches {missed}")

    def findings(self, chain: Sequence[Statement]) -> dict[Statement, str]:
        """What each step of a chain establishes."""
        found, nodes = {}, self._starts
        for step in chain:
            ways = (way for node in nodes for way in self._ways[node])
            nodes = [way.other_end for way in ways if way.statement == step]
            found[step] = f"{capitalised(self._finding(nodes[0]))}."
        return found

    def _look_round(self, node: Node, arrivals: dict[Node, _Way | None]) -> tuple[str, list[Node]]:
        """A line on each way from `node` to somewhere new, and the nodes that it adds."""
        entity, _ = node
        said, reached = [], []
        for statement, target in self._ways[node]:
            if target in arrivals:
                continue
            id_ = self._record.id_of(statement)
            if withdrawal := self._withdrawals.get(statement):
                other, _ = target
                undoing = f"{self._record.id_of(withdrawal)} {self._phrases.withdrew} it"
                said.append(f"{id_} would lead to {self._name(other)}, but {undoing}.")
            else:
                said.append(f"By {id_}, {self._finding(target)}.")
                arrivals[target] = _Way(statement, node)
                reached.append(target)
        if not reached:
            said.append("Nothing leads anywhere new, so this is a dead end.")
        return f"From {self._name(entity)}: {' '.join(said)}", reached

    def _finding(self, node: Node) -> str:
        entity, phase = node
        return self._phrases.findings[phase].format(self._name(self._start), self._name(entity))

    def _name(self, entity: str) -> str:
        phrase = self._phrases.start if entity == self._start else self._phrases.entity
        return phrase.format(self._names[entity])


def _ways_out(record: Record, relations: Sequence[str]) -> dict[Node, list[_Way]]:
    """For each node, in the order of the history, and whether withdrawn or not."""
    ways: dict[Node, list[_Way]] = defaultdict(list)
    for relation in relations:
        for leaves, before, after in _MOVES[relation]:
            for pair, statements in record.history.ever[relation].items():
                target = pair[1 - leaves], after
                ways[pair[leaves], before] += [_Way(said, target) for said in statements]
    for found in ways.values():
        found.sort()
    return ways


def _first_of(goals: Collection[str], nodes: Sequence[Node]) -> Node | None:
    return next(((entity, phase) for entity, phase in nodes if entity in goals), None)


def _chain_to(node: Node, arrivals: Mapping[Node, _Way | None]) -> list[Statement]:
    backwards = []
    while way := arrivals[node]:
        backwards.append(way.statement)
        node = way.other_end
    return backwards[::-1]

"""The reasoning behind an answer, in words: a worked solution, and what each step establishes.

People fine-tune on solutions. So each is the record of a procedure that a reader of the prompt
could follow, and no line rests on anything that is found later.
"""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.worlds.history import Value, withdrawals
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import MOVES, Move, Node
from logicbench.worlds.queries import FALSE, QUERIES, TRUE, UNKNOWN, Walk, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.slices import values_behind
from logicbench.worlds.voices import Voice
from logicbench.worlds.writing import filled


class _Stage(NamedTuple):
    """One stage of a worked solution."""

    paragraphs: list[str]
    steps: list[Statement]  # what it adds to the proof
    result: str  # a sentence without its full stop


def worked_solution(
    record: Record,
    names: Mapping[str, str],
    sentences: Mapping[str, str],
    answer: str,
    voice: Voice,
) -> str:
    """`sentences` has the prompt's line for each id, and `answer` is as a reply gives it."""
    trace, search = _reasoning(record, names, voice)
    stages = []
    if trace:
        stages.append(trace.tell_tersely(sentences) if voice.is_terse else trace.tell(sentences))
    if search:
        stages.append(search.tell())
    # An unknown route has no proof, although both places were traced.
    steps = [] if answer == UNKNOWN else [step for stage in stages for step in stage.steps]
    reply = json.dumps({"answer": answer, "proof": record.ids_in_order(steps)})
    if voice.is_terse:
        return "\n".join([*(text for stage in stages for text in stage.paragraphs), reply])
    paragraphs = []
    for stage in stages:
        ending = f", so the answer is {answer}." if stage is stages[-1] else "."
        paragraphs += [*stage.paragraphs, stage.result + ending]
    return "\n\n".join([*paragraphs, reply])


def findings(record: Record, names: Mapping[str, str], voice: Voice) -> dict[str, str]:
    """What is known after each step of the gold proof, by id."""
    gold = record.gold
    if gold.label == UNKNOWN:
        return {}
    trace, search = _reasoning(record, names, voice)
    found = trace.findings() if trace else {}
    if search:
        found |= search.findings([step for step in gold.steps if step not in found])
    return {record.id_of(step): finding for step, finding in found.items()}


def _reasoning(
    record: Record, names: Mapping[str, str], voice: Voice
) -> "tuple[_ValueTrace | None, _FactSearch | None]":
    """A query takes a trace of values, a search through facts, or one and then the other."""
    definition, ends = QUERIES[record.query.op], record.query.args
    trace = search = None
    if definition.cell:
        values = [record.history.cells[definition.cell][owner] for owner in owners(record.query)]
        trace = _ValueTrace(record, names, voice, values)
        ends = tuple(content for content, _, _ in values)
    if definition.walk:
        start, *goals = ends
        search = _FactSearch(record, names, voice, definition.walk, start, goals)
    return trace, search


class _TracedWrite(NamedTuple):
    statement: Statement
    cell: str
    owner: str
    content: Any
    sources: tuple["_TracedWrite", ...]  # what the new value is made from, and then any condition


class _ValueTrace:
    """How some final values came about: back through their slices, and then forwards."""

    def __init__(
        self, record: Record, names: Mapping[str, str], voice: Voice, finals: Sequence[Value]
    ) -> None:
        self._record, self._names, self._voice = record, names, voice
        self._writes, self._finals = _writes_behind(record, finals)

    def tell(self, sentences: Mapping[str, str]) -> _Stage:
        found = self.findings()
        forwards = ["Now work forwards."]
        forwards += [f"{self._record.id_of(step)}: {finding}" for step, finding in found.items()]
        result = f"At the end {' and '.join(map(self._state, self._finals))}"
        return _Stage([self._backwards(sentences), "\n".join(forwards)], list(found), result)

    def tell_tersely(self, sentences: Mapping[str, str]) -> _Stage:
        """Quotes the trace, which ends in the answer if that is a place. A count is then worked out."""
        steps = list(dict.fromkeys(write.statement for write in reversed(self._writes)))
        ids = self._record.ids_in_order(steps)
        lines = [self._voice.layout.told(id_, sentences[id_]) for id_ in ids]
        if any(final.cell != "place" for final in self._finals):
            for write in self._writes:
                id_ = self._record.id_of(write.statement)
                lines.append(f"{id_} {self._names[write.owner]} {self._working(write)}")
        return _Stage(lines, steps, "")

    def findings(self) -> dict[Statement, str]:
        """In the order of time. A swap or a gift has two sentences if both its writes matter."""
        found: dict[Statement, list[str]] = defaultdict(list)
        for write in self._writes:
            found[write.statement].append(f"{_capitalised(self._finding(write))}.")
        return {statement: " ".join(said) for statement, said in found.items()}

    def _backwards(self, sentences: Mapping[str, str]) -> str:
        """Each line first names a value that an earlier line needs, and then looks it up."""
        lines = ["Trace back from the end, to the last statement that could change each value."]
        needed: dict[int, list[str]] = defaultdict(list)  # when, for each write
        for final in self._finals:
            needed[id(final)].append("at the end")
        for write in reversed(self._writes):
            id_ = self._record.id_of(write.statement)
            value = _capitalised(self._say(write, self._voice.cells[write.cell].name))
            line = self._voice.layout.told(id_, sentences[id_])
            lines.append(f"{value} {' and '.join(needed[id(write)])}: {line}")
            for source in write.sources:
                needed[id(source)].append(f"before {id_}")
        return "\n".join(lines)

    def _finding(self, write: _TracedWrite) -> str:
        if not write.sources:
            return self._state(write)
        phrases = self._voice.cells[write.cell]
        before, *conditions = write.sources
        if conditions:
            state = " and ".join(map(self._state, conditions))
            # No conditional that fires leaves its value as it was.
            if before.content == write.content:
                return f"{state}, so the condition fails and {self._say(write, phrases.unchanged)}"
            return f"{state}, so the condition holds and {self._change(before, write)}"
        if before.owner == write.owner:
            return self._change(before, write)
        return f"{self._say(before, phrases.past)}, so {self._say(write, phrases.changed)}"

    def _change(self, before: _TracedWrite, after: _TracedWrite) -> str:
        """Only a light or a count is ever made from its own earlier value."""
        phrases = self._voice.cells[after.cell]
        if after.cell == "switch":
            states = f"from {self._content(before)} to {self._content(after)}"
            return f"{self._say(after, phrases.name)} goes {states}"
        return filled(phrases.changed, (self._names[after.owner], self._working(after)))

    def _working(self, write: _TracedWrite) -> str:
        """A value in words, after the sum that gives it if there is one."""
        before = write.sources[0] if write.sources else write
        if write.cell != "count" or before.content == write.content:
            return self._content(write)
        sign = "-" if write.content < before.content else "+"
        amount = abs(write.content - before.content)
        return f"{before.content} {sign} {amount} = {self._content(write)}"

    def _state(self, write: _TracedWrite) -> str:
        return self._say(write, self._voice.cells[write.cell].present)

    def _say(self, write: _TracedWrite, phrase: str) -> str:
        return filled(phrase, (self._names[write.owner], self._content(write)))

    def _content(self, write: _TracedWrite) -> str:
        return self._voice.values.in_words(write.content, self._names)


def _writes_behind(
    record: Record, finals: Sequence[Value]
) -> tuple[list[_TracedWrite], list[_TracedWrite]]:
    """All the writes behind `finals` in the order of time, and then those of `finals` alone.

    Like values, writes nest deeply, and are told apart by `id`.
    """
    wanted = {id(value) for final in finals for value in values_behind(final)}
    logged = [
        (cell, owner, value)
        for cell, log in record.history.logs.items()
        for owner, value in log
        if id(value) in wanted
    ]

    def statement_of(entry: tuple[str, str, Value]) -> Statement:
        _, _, (_, statement, _) = entry
        return statement

    writes: dict[int, _TracedWrite] = {}
    for cell, owner, value in sorted(logged, key=statement_of):
        content, statement, sources = value
        read = tuple(writes[id(source)] for source in sources)
        writes[id(value)] = _TracedWrite(statement, cell, owner, content, read)
    return list(writes.values()), [writes[id(final)] for final in finals]


# The proof search goes from a group to its members. A reader starts from the person.
_MOVES = MOVES | {
    "member": (Move(0, TRUE, TRUE),),
    "subset": (Move(0, TRUE, TRUE), Move(1, FALSE, FALSE)),
    "disjoint": (Move(0, TRUE, FALSE), Move(1, TRUE, FALSE)),
}


class _Exit(NamedTuple):
    """A statement that joins two nodes."""

    statement: Statement
    other_end: Node


class _FactSearch:
    """A breadth-first search through the facts, with its withdrawals and dead ends.

    It runs from `start` to the first of `goals` that some chain reaches.
    """

    def __init__(
        self,
        record: Record,
        names: Mapping[str, str],
        voice: Voice,
        walk: Walk,
        start: str,
        goals: Sequence[str],
    ) -> None:
        self._record, self._names, self._start, self._goals = record, names, start, goals
        self._phrases, self._is_terse = voice.chains[walk.relations[0]], voice.is_terse
        self._withdrawals = withdrawals(record.history)
        self._ways = _ways_out(record, walk.relations)

        # The direction that would prove a yes comes first. An open question has no other.
        phases = list(self._phrases.openings)
        if QUERIES[record.query.op].claim:
            phases = [TRUE]
        elif walk.backwards:
            phases.reverse()
        self._starts = [(start, phase) for phase in phases]

    def tell(self) -> _Stage:
        if self._start in self._goals:
            return _Stage([], [], "Both ends are the same")
        paragraphs = []
        for start in self._starts:
            _, phase = start
            opening = filled(self._phrases.openings[phase], [self._name(self._start)])
            lines = [opening] if opening else []
            arrivals: dict[Node, _Exit | None] = {start: None}
            waiting, goal = deque([start]), None
            while waiting and goal is None:
                line, reached = self._look_round(waiting.popleft(), arrivals)
                lines.append(line)
                waiting += reached
                goal = _first_of(self._goals, reached)
            paragraphs.append("\n".join(lines))
            if goal:
                return _Stage(
                    paragraphs, _chain_to(goal, arrivals), _capitalised(self._finding(goal))
                )
        missed = " or ".join(map(self._name, self._goals))
        return _Stage(paragraphs, [], f"No chain in force reaches {missed}")

    def findings(self, chain: Sequence[Statement]) -> dict[Statement, str]:
        """What each step of a chain establishes."""
        found, nodes = {}, self._starts
        for step in chain:
            ways = (way for node in nodes for way in self._ways[node])
            nodes = [way.other_end for way in ways if way.statement == step]
            found[step] = f"{_capitalised(self._finding(nodes[0]))}."
        return found

    def _look_round(self, node: Node, arrivals: dict[Node, _Exit | None]) -> tuple[str, list[Node]]:
        """A line on each way from `node` to somewhere new, and the nodes that it adds."""
        entity, _ = node
        said, noted, reached = [], [], []  # in prose, and tersely
        for statement, target in self._ways[node]:
            if target in arrivals:
                continue
            id_, other = self._record.id_of(statement), self._name(target[0])
            if withdrawal := self._withdrawals.get(statement):
                undoing = self._record.id_of(withdrawal)
                verb = self._phrases.withdrew
                said.append(f"{id_} would lead to {other}, but {undoing} {verb} it.")
                noted.append(f"not {other} {undoing}")
            else:
                said.append(f"By {id_}, {self._finding(target)}.")
                noted.append(f"{other} {id_}")
                arrivals[target] = _Exit(statement, node)
                reached.append(target)
        if self._is_terse:
            return f" {self._name(entity)}: {', '.join(noted) or 'none'}", reached
        if not reached:
            said.append("Nothing leads anywhere new, so this is a dead end.")
        return f"From {self._name(entity)}: {' '.join(said)}", reached

    def _finding(self, node: Node) -> str:
        entity, phase = node
        return filled(self._phrases.findings[phase], [self._name(self._start), self._name(entity)])

    def _name(self, entity: str) -> str:
        phrase = self._phrases.start if entity == self._start else self._phrases.entity
        return filled(phrase, [self._names[entity]])


def _ways_out(record: Record, relations: Sequence[str]) -> dict[Node, list[_Exit]]:
    """The facts that lead out of each node, withdrawn or not, in the order of the history."""
    ways: dict[Node, list[_Exit]] = defaultdict(list)
    for relation in relations:
        for leaves, before, after in _MOVES[relation]:
            for pair, statements in record.history.ever[relation].items():
                target = pair[1 - leaves], after
                ways[pair[leaves], before] += [_Exit(said, target) for said in statements]
    for found in ways.values():
        found.sort()
    return ways


def _first_of(goals: Collection[str], nodes: Sequence[Node]) -> Node | None:
    return next(((entity, phase) for entity, phase in nodes if entity in goals), None)


def _chain_to(node: Node, arrivals: Mapping[Node, _Exit | None]) -> list[Statement]:
    backwards = []
    while way := arrivals[node]:
        backwards.append(way.statement)
        node = way.other_end
    return backwards[::-1]


def _capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves names as they are."""
    return text[:1].upper() + text[1:]

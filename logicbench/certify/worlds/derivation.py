"""What follows from a world's public statements and the vocabulary's laws."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from logicbench.certify.worlds.encoding import (
    QUERIES,
    Encoder,
    QueryEncoding,
    Written,
    atoms,
    grounded,
    source,
)
from logicbench.certify.worlds.walks import Hop, TimedFact, Walks, compile_walk
from logicbench.core.checks import one_of
from logicbench.worlds.ir import Vocabulary

_FACT = re.compile(r"fact\((\w+),(\d+),(\d+),(\d+),(\d+)\)")  # fact(link,4,9,120,388)
_SLICE = re.compile(r"slice\((\d+)\)")
_NO_STATEMENT = -1  # where a final value stands in a walk, for which its slice is cited


class _WalkGoal(NamedTuple):
    answer: str
    relation: str
    start: int
    end: int


class Derivation:
    """An answer is "true", "false", an integer as text, or an entity's symbol."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        statements: Sequence[Written],
        query: Written,
        cited: Collection[str] = (),
    ) -> None:
        self._vocabulary = vocabulary
        self._ids = [statement["id"] for statement in statements]
        asked = QUERIES[one_of("query", query.get("op"), QUERIES)]
        encoder, cited = Encoder(vocabulary), set(cited)
        self._control = grounded(
            _rules(vocabulary, asked),
            encoder.statements(statements),
            encoder.query(query, asked.sorts),
            " ".join(f"cite({at})." for at, id_ in enumerate(self._ids) if id_ in cited),
        )
        self.symbols = encoder.symbols()
        shown = _shown(self._control)
        self._slice = [int(position) for position in _SLICE.findall(shown)]
        self._facts = [
            TimedFact(relation, int(first), int(second), int(since), int(until))
            for relation, first, second, since, until in _FACT.findall(shown)
        ]

    def answers(self) -> list[str]:
        """Every answer that is proved."""
        return sorted(self._answer(answer) for [answer] in atoms(self._control, "proves", 1))

    def faults(self) -> list[str]:
        """Why the history cannot be so, if it cannot."""
        found = sorted((at.number, why.string) for at, why in atoms(self._control, "fault", 2))
        return [f"{self._ids[position]} {why}" for position, why in found] + [
            f"the history is inconsistent: {why}" for why in _clashes(self._vocabulary, self._facts)
        ]

    def cited_is_proof(self) -> bool:
        return bool(atoms(self._control, "cited_proves", 0))

    def shortest_proof(self, answer: str) -> list[str]:
        """A shortest proof of an answer that is proved.

        A proof is a set, so a walk that used one statement twice could make a smaller proof than a
        shorter walk does. But it would have to use that statement on both sides of an `apart` or a
        `disjoint`, which only an inconsistent history allows.
        """
        positions = {fact.since for fact in self.shortest_chain(answer)} - {_NO_STATEMENT}
        return [self._ids[position] for position in sorted(positions.union(self._slice))]

    def shortest_chain(self, answer: str) -> list[TimedFact]:
        """The facts and final values along a shortest walk to an answer that is proved."""
        values = [
            TimedFact(cell.name, owner.number, value.number, _NO_STATEMENT, len(self._ids))
            for cell, owner, value in atoms(self._control, "needs_value", 3)
        ]
        goals = [goal for goal in self._goals() if goal.answer == answer]
        return self._shortest_walks(goals, self.facts_in_force() + values)[answer]

    def facts_in_force(self) -> list[TimedFact]:
        return [fact for fact in self._facts if fact.until == len(self._ids)]

    def withdrawn_facts(self) -> list[TimedFact]:
        return [fact for fact in self._facts if fact.until < len(self._ids)]

    def lengths_ignoring_withdrawals(self) -> dict[str, int]:
        """How long a shortest chain to each answer would be, if no fact were withdrawn."""
        walks = self._shortest_walks(self._goals(), self._facts)
        return {answer: len(walk) for answer, walk in walks.items()}

    def _shortest_walks(
        self, goals: list[_WalkGoal], facts: list[TimedFact]
    ) -> dict[str, list[TimedFact]]:
        found = {}
        for relation, start in {(goal.relation, goal.start) for goal in goals}:
            answer_at = {
                goal.end: goal.answer
                for goal in goals
                if (goal.relation, goal.start) == (relation, start)
            }
            walks = Walks(compile_walk(self._vocabulary, Hop(relation)), facts)
            for end, walk in walks.shortest(start, answer_at).items():
                found[answer_at[end]] = walk
        return found

    def _goals(self) -> list[_WalkGoal]:
        return [
            _WalkGoal(self._answer(answer), relation.name, start.number, end.number)
            for answer, relation, start, end in atoms(self._control, "goal", 4)
        ]

    def _answer(self, term: Any) -> str:
        if term.match("entity", 1):
            return str(self.symbols[term.arguments[0].number])
        return str(term)


def _shown(control: Any) -> str:
    """The shown atoms as one text. That is five times as fast as asking for their arguments."""
    import clingo

    # No rule makes a choice, so there is exactly one model, and grounding has already found it.
    with control.solve(yield_=True) as models:
        return str(clingo.Tuple_(models.model().symbols(shown=True)))


@cache
def _rules(vocabulary: Vocabulary, query: QueryEncoding) -> str:
    rules = [source("statements.lp"), source("proofs.lp"), query.goals]
    for relation in query.relations:
        rules += _walk_rules(vocabulary, relation)
    return "\n".join([*rules, "#show fact/5. #show slice/1."])


def _walk_rules(vocabulary: Vocabulary, relation: str) -> Iterable[str]:
    """The automaton of one relation, as proofs.lp takes it."""
    automaton = compile_walk(vocabulary, Hop(relation))
    cells = {cell.name for cell in vocabulary.cells}
    for state in automaton.accepting:
        yield f"accepts({relation},{state})."
    for state, moves in automaton.moves.items():
        for hop, following in moves.items():
            here, there = f"at({relation},First,{state},X)", f"at({relation},First,{following},Y)"
            pair = "X,Y" if hop.forward else "Y,X"
            if hop.relation in cells:
                by, given = f"value({hop.relation},{pair})", f"final({hop.relation},{pair})"
            else:
                by, given = "I", f"in_force(I,{hop.relation},{pair})"
            yield f"step({here},{there},{by}) :- reached({here}), {given}."


# Each contradiction is a walk that ends where it began. The third reads: a group is disjoint from a
# second; a third is within the second; and that third is within the first.
CLASHES = {
    "an ordering runs in a circle": (Hop("over"),),
    "someone is in two disjoint groups": (
        Hop("disjoint"),
        Hop("inside", forward=False),
        Hop("inside"),
    ),
    "a group is provably empty": (Hop("disjoint"), Hop("within", forward=False), Hop("within")),
    "a route joins two places that are apart": (Hop("apart"), Hop("connected")),
}


def _clashes(vocabulary: Vocabulary, facts: list[TimedFact]) -> list[str]:
    """The ways in which the facts in force contradict each other, at any moment of a history."""
    # Between withdrawals facts only pile up, so look just before each, and at the end.
    moments = sorted({fact.until for fact in facts})
    return [why for why, hops in CLASHES.items() if _ever_closed(vocabulary, hops, facts, moments)]


def _ever_closed(
    vocabulary: Vocabulary, hops: tuple[Hop, ...], facts: list[TimedFact], moments: list[int]
) -> bool:
    """`facts` are those in force at any of `moments`. If all agree, so do those of each moment.

    That settles every generated world in one search. Otherwise each half is searched on its own.
    """
    if not Walks(compile_walk(vocabulary, *hops), facts).any_closed():
        return False
    if len(moments) == 1:
        return True
    middle = len(moments) // 2
    for half in (moments[:middle], moments[middle:]):
        in_force = [fact for fact in facts if fact.since < half[-1] and half[0] <= fact.until]
        if _ever_closed(vocabulary, hops, in_force, half):
            return True
    return False

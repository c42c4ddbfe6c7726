"""How close some cited ids come to an exact proof, for rewards that teach."""

from collections import defaultdict
from collections.abc import Sequence

from logicbench.worlds.history import Facts
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import prove
from logicbench.worlds.reading import Record


def closeness(record: Record, cited: Sequence[str]) -> float:
    """The share of a proof that is cited, times the share of the cited ids that are in it.

    That proof is the one that needs the fewest more ids, and of those the shortest. So another id
    raises the result if it brings some proof nearer to being whole, and otherwise it never does.
    Only a whole proof with nothing else gives 1.
    """
    ids = set(cited)
    statements = record.statements(ids)
    nearest = prove(
        record.history,
        record.query,
        _cited_first(record.history.in_force, statements),
        search=lambda chains, start: chains.nearest_from(start, statements),
    )
    right = len(nearest.statements & statements)
    if right == 0:
        return 0.0
    return (right / len(nearest.steps)) * (right / len(ids))


def _cited_first(facts: Facts, cited: set[Statement]) -> Facts:
    """Where two statements put one fact in force, a chain takes the first."""
    result: Facts = defaultdict(dict)
    for relation, pairs in facts.items():
        for pair, sources in pairs.items():
            result[relation][pair] = [source for source in sources if source in cited] or sources
    return result

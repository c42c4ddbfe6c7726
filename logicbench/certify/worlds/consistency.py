"""Checks that the facts in force never contradict each other, at any moment of a history."""

from logicbench.certify.worlds.laws import Hop, compile_walk
from logicbench.certify.worlds.walks import Fact, Walks
from logicbench.worlds.ir import Vocabulary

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


def clashes(vocabulary: Vocabulary, facts: list[Fact]) -> list[str]:
    # Between withdrawals facts only pile up, so look just before each, and at the end.
    moments = sorted({fact.until for fact in facts})
    return [why for why, hops in CLASHES.items() if _ever_closed(vocabulary, hops, facts, moments)]


def _ever_closed(
    vocabulary: Vocabulary, hops: tuple[Hop, ...], facts: list[Fact], moments: list[int]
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

"""What makes a `world-ladder` question as hard as its depth says, beyond a right answer."""

from collections.abc import Iterable, Iterator

from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.stored import StoredWorld, count_events
from logicbench.certify.worlds.walks import Fact
from logicbench.worlds.vocabulary import OPERATORS

_CANDIDATES = 4
_EVENTS_PER_PROOF_EVENT = 4
_BRANCHING_DEPTH = 8  # from here on, mazes have dead ends and conditions ask about places too


def broken_promises(
    world: StoredWorld, derivation: Derivation, answer: str, family: str, depth: int
) -> Iterator[str]:
    """`answer` is the derived one, and `world.proof` a shortest proof of it."""
    needed = count_events(world.proof)
    deepest = depth + depth // 10
    if not depth <= needed <= deepest:
        yield f"a shortest proof holds {needed} events, but depth is {depth}"

    ops = world.ops_of(world.proof)
    domains = {OPERATORS[op].domain for op in ops}
    alike = sum(OPERATORS[event["op"]].domain in domains for event in world.events)
    if alike < _EVENTS_PER_PROOF_EVENT * needed:
        yield (
            f"the proof's {needed} events hide among only {alike} of their domains; "
            f"there should be {_EVENTS_PER_PROOF_EVENT} times as many"
        )

    subject, *candidates = world.query["args"]
    if world.events and subject in world.events[-1]["args"]:
        yield "the last event names the subject of the question"

    if family == "number" and "copy" not in ops:
        yield "the proof never passes from one purse to another"
    if family == "conditional" and depth >= _BRANCHING_DEPTH and not ops >= {"add_if", "toggle_if"}:
        yield "the proof does not branch through both lights and places"
    if candidates:
        if len(set(candidates) - {subject}) < _CANDIDATES:
            yield f"the question does not offer {_CANDIDATES} different candidates"
        else:
            yield from _maze_faults(derivation, answer, depth)


def _maze_faults(derivation: Derivation, answer: str, depth: int) -> Iterator[str]:
    lengths = sorted(derivation.lengths_ignoring_withdrawals().values())
    if len(lengths) < _CANDIDATES:
        yield f"ignoring withdrawals, only {len(lengths)} of the candidates can be reached"
    elif len(set(lengths)) > 1:
        yield f"ignoring withdrawals, the chains to the candidates differ in length: {lengths}"

    chain = derivation.shortest_chain(answer)
    on_chain = {entity for fact in chain for entity in _pair(fact)}
    in_force = derivation.facts_in_force()
    withdrawn = {_pair(fact) for fact in derivation.withdrawn_facts()}
    gone_for_good = withdrawn - {_pair(fact) for fact in in_force}
    if not any(first in on_chain or second in on_chain for first, second in gone_for_good):
        yield "nothing beside the right chain is withdrawn"
    if not any(_pair(fact) in withdrawn for fact in chain):
        yield "no fact of the right chain was withdrawn and stated again"

    has_dead_end = any(fact.first in on_chain and fact.second not in on_chain for fact in in_force)
    if depth >= _BRANCHING_DEPTH and not has_dead_end:
        yield "no dead end leads off the right chain"


def _pair(fact: Fact) -> tuple[int, int]:
    return fact.first, fact.second


def confusable_names(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names whose first words are equal, or one letter apart.

    A reply may leave out a name's noun and ignore letter case, so only that word tells them apart.
    """
    owner_of: dict[str, str] = {}
    for name in names:
        word = name.partition(" ")[0].casefold()
        # "ana" and "ada" share "a*a". "ana" and "anna" share "an*a".
        changed = [f"{word[:at]}*{word[at + 1 :]}" for at in range(len(word))]
        lengthened = [f"{word[:at]}*{word[at:]}" for at in range(len(word) + 1)]
        for pattern in changed + lengthened:
            if pattern in owner_of:
                return owner_of[pattern], name
            owner_of[pattern] = name
    return None

"""The whole model input: the rules, the history, the question and the reply format."""

from collections.abc import Iterable

_RULES = """\
Read this history of a fictional town, then answer one question about how things stand at its \
end.

How the town works
- The observations (O1, O2, ...) describe the start. The events (E1, E2, ...) follow in time \
order.
- Lamps, lanterns and beacons hang at different heights, and never move. If one is above a \
second, and the second is above a third, then the first is above the third.
- People can belong to several groups. What is said of whole groups (all of one are in another; \
two share no member) holds for good.
- Passages between places run both ways. A route is a chain of open passages. Two places that \
are cut off from each other are never joined by any route.
- A record that is struck out or withdrawn, or a passage that closes, no longer counts, and nor \
does anything that rested only on it. That never proves the opposite. The same fact may be \
stated again later.
- The records are not complete: there may be passages, memberships and orderings that are never \
mentioned.
- People move without using passages, so a move proves no route. Going to where someone is \
happens once: it does not mean following them afterwards.
- Each lamp, lantern or beacon is either lit or dark, and flipping it changes it to the other \
state. Nobody ever has fewer than zero coins.
- Where someone is, how many coins they have and whether a light is lit stay as they are until \
a statement changes them. A statement that copies a value or tests a condition uses the value \
of that moment, and has no later effect."""

_PROOF = """\
Prove your answer by citing the ids of the statements that it rests on.
- For heights, memberships and routes, cite a whole chain of statements that are still in \
force. If a fact was stated again after being withdrawn, cite the later statement. You need not \
cite withdrawals.
- For a person's place, a number of coins or a light's state, cite the last statement that set \
or changed it, then in the same way the statements behind each value that this statement used, \
back to values that were stated outright. A gift does not use the other person's coins. Cite a \
conditional statement, and the statements behind its condition, whether or not the condition \
held.
- For a route between two people, cite the statements behind both places, and the chain between \
those places.
- A "false" needs a proof just as a "true" does. Cite only what is needed: a proof fails if \
more than half of its ids are unnecessary, or if one does not exist."""

_FORMAT = """\
Reply with one JSON object and nothing else, in this form:
{"answer": "<label>", "proof": ["<id>", "<id>"]}"""

_TWO_LABELS = "Use the label true if the history proves a yes, and false if it proves a no."
_THREE_LABELS = f"{_TWO_LABELS} If it proves neither, use the label unknown and an empty proof."


def assemble(
    observations: Iterable[str], events: Iterable[str], question: str, *, offer_unknown: bool
) -> str:
    return "\n\n".join(
        [
            _RULES,
            "\n".join(["Observations", *observations]),
            "\n".join(["Events", *events]),
            f"Question\n{question}",
            _PROOF,
            f"{_FORMAT}\n{_THREE_LABELS if offer_unknown else _TWO_LABELS}",
        ]
    )

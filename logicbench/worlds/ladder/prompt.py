"""The whole model input. It gives only the rules for the statements that its row holds."""

from collections.abc import Sequence

from logicbench.worlds.ladder.world import Outline

_OPENING = "Read this history, then answer one question about how things stand at its end."

# Each rule comes with the operators that call for it.
_RULES = (
    (
        "follow add_if copy",
        "The observations describe the start, and the events follow in time order. "
        "Nothing changes unless an event changes it.",
    ),
    ("link above", "The events are in time order."),
    ("follow", "Going to where someone is happens once. It does not mean staying with them."),
    ("swap", "When two people trade places, each goes to where the other was."),
    (
        "copy",
        "A person's coins are in their purse. A purse that is set to match another then holds as many coins "
        "as the other does at that moment. The other purse does not change.",
    ),
    ("add_if", "Each light (a lamp, lantern or beacon) is either lit or dark."),
    ("toggle", "Flipping a light turns it from lit to dark, or from dark to lit."),
    (
        "match oppose",
        "A light that is set to match another, or to its opposite, goes by the other's state at that moment. "
        "The other light does not change.",
    ),
    ("add_if", 'An "if" is checked once, at its event. If it is false, the event changes nothing.'),
    ("link", "A passage runs both ways. It is open until it closes, and it may open again later."),
    (
        "link",
        "A route is one open passage, or a chain of them. Use only passages that the history mentions.",
    ),
    (
        "above",
        "Each light (a lamp, lantern or beacon) hangs at its own height. "
        "If one is above a second, and the second is above a third, then the first is above the third.",
    ),
    (
        "above",
        "A record is in force until it is withdrawn. Then it says nothing either way, "
        "but the same thing may be recorded again later.",
    ),
)

_PROVE = "Prove your answer by citing the ids of the statements that it rests on."

_CITING = (
    (
        "follow add_if copy",
        "Cite the last statement that sets or could change the value asked about. "
        "Do the same for each earlier value that a cited event uses, back to the observations.",
    ),
    ("follow", "Going to where someone is uses only that other person's place."),
    (
        "swap",
        "In a trade of places, a person's new place uses only the other person's earlier place, not their own.",
    ),
    ("move", "An event that names a person's new place uses no earlier value."),
    ("add", "Gaining or losing coins uses that person's earlier number of coins."),
    (
        "give",
        "When coins pass between two people, each one's new number uses only their own earlier number.",
    ),
    ("copy", "Setting a purse to match another uses only the other purse's number of coins."),
    ("toggle", "Flipping a light uses its earlier state."),
    (
        "match oppose",
        "Setting a light to match another, or to its opposite, uses only the other's state.",
    ),
    (
        "add_if",
        'An "if" event uses both the value that it checks and the value that it could change. '
        'Cite it, and trace both, even when the "if" is false.',
    ),
    (
        "link",
        "For each passage on the route, cite the last event that opened it. You need not cite closings.",
    ),
    (
        "above",
        "For each record in the chain from the light asked about down to your answer, "
        "cite the last event that made it. You need not cite withdrawals.",
    ),
)

_PADDING = (
    "A proof fails if a needed id is missing, if an id does not exist, "
    "or if more than half of its ids are not needed."
)

_FORMAT = "You may reason first. End your reply with one JSON object in this form:"
_PLACEHOLDERS = {"where": "place", "count": "number", "joined": "place", "under": "light"}


def assemble(
    outline: Outline, observations: Sequence[str], events: Sequence[str], question: str
) -> str:
    parts = [_OPENING, _bullets("Rules", _needed(_RULES, outline))]
    if outline.observations:
        parts.append("\n".join(["Observations", *observations]))
    reply = f'{{"answer": "<{_PLACEHOLDERS[outline.query]}>", "proof": ["<id>", "<id>"]}}'
    parts += [
        "\n".join(["Events", *events]),
        f"Question\n{question}",
        _bullets(_PROVE, [*_needed(_CITING, outline), _PADDING]),
        f"{_FORMAT}\n{reply}",
    ]
    return "\n\n".join(parts)


def _needed(rules: Sequence[tuple[str, str]], outline: Outline) -> list[str]:
    return [rule for ops, rule in rules if any(op in outline.events for op in ops.split())]


def _bullets(heading: str, lines: Sequence[str]) -> str:
    return "\n- ".join([heading, *lines])

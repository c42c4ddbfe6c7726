"""The whole model input. It gives only the rules for the statements that its row holds."""

from collections.abc import Sequence
from typing import NamedTuple

from logicbench.configs.world_ladder.world import Outline

_OPENING = "Read this history, then answer one question about how things stand at its end."


class _Rule(NamedTuple):
    ops: str  # it is given if the history holds one of these operators
    text: str


_MEANINGS = (
    _Rule(
        "follow add_if copy",
        "The observations describe the start, and the events follow in time order. "
        "Nothing changes unless an event changes it.",
    ),
    _Rule("link above", "The events are in time order."),
    _Rule("follow", "A person who goes to where another is does not follow them afterwards."),
    _Rule("swap", "When two people trade places, each goes to where the other was."),
    _Rule(
        "copy",
        "A person's coins are in their purse. A purse that is set to match another then holds "
        "as many coins as the other does at that moment. The other purse does not change.",
    ),
    _Rule("add_if", "Each light (a lamp, lantern or beacon) is either lit or dark."),
    _Rule("toggle", "Flipping a light turns it from lit to dark, or from dark to lit."),
    _Rule(
        "match oppose",
        "A light that is set to match another, or to its opposite, goes by the other's state "
        "at that moment. The other light does not change.",
    ),
    _Rule(
        "add_if",
        'An "if" is checked once, at its event. If it is false, the event changes nothing.',
    ),
    _Rule(
        "link", "A passage runs both ways. It is open until it closes, and it may open again later."
    ),
    _Rule(
        "link",
        "A route is one open passage, or a chain of them. "
        "Use only passages that the history mentions.",
    ),
    _Rule(
        "above",
        "Each light (a lamp, lantern or beacon) hangs at its own height. If one is above a second, "
        "and the second is above a third, then the first is above the third.",
    ),
    _Rule(
        "above",
        "A record is in force until it is withdrawn. Then it says nothing either way, "
        "but the same thing may be recorded again later.",
    ),
)

_PROVE = "Prove your answer by citing the ids of the statements that it rests on."

# A slice is told as the steps that find it, as readers stumble on "the values that an event uses".
_CITING = (
    _Rule(
        "follow add_if copy",
        "Trace the answer backwards from the end. Cite each event that could change what you are "
        "tracing, and each observation that you arrive at.",
    ),
    _Rule(
        "add",
        "When a purse that you are tracing gains or loses coins, keep tracing that purse.",
    ),
    _Rule(
        "give",
        "When a purse that you are tracing gives or receives coins, do not trace the other purse.",
    ),
    _Rule(
        "copy",
        "When a purse that you are tracing is set to match another, "
        "trace only the other purse from there back.",
    ),
    _Rule(
        "add_if",
        'When an "if" event could change what you are tracing, cite it, even if false. '
        'From there back, trace both the same thing and what the "if" checks.',
    ),
    _Rule("toggle", "When a light that you are tracing is flipped, keep tracing that light."),
    _Rule(
        "match oppose",
        "When a light that you are tracing is set to match another, or to its opposite, "
        "trace only the other light from there back.",
    ),
    _Rule(
        "follow",
        "When you are tracing a person's place and they go to where another is, "
        "trace only the other person's place from there back.",
    ),
    _Rule(
        "swap",
        "When you are tracing a person's place and they trade places with another, "
        "trace only the other person's place from there back.",
    ),
    _Rule(
        "move",
        "When you are tracing a person's place and an event says that they are now at a named "
        "place, or turn up there, cite it and end that trace.",
    ),
    _Rule(
        "link",
        "For each passage on the route, cite the last event that opened it. "
        "You need not cite closings.",
    ),
    _Rule(
        "above",
        "For each record in the chain that leads down to your answer, cite the last event that "
        "made it. You need not cite withdrawals.",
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
    lines = [_OPENING, "", _bullets("Rules", _needed(_MEANINGS, outline)), ""]
    if outline.observations:
        lines += ["Observations", *observations, ""]
    lines += ["Events", *events, "", "Question", question, ""]
    lines += [_bullets(_PROVE, [*_needed(_CITING, outline), _PADDING]), ""]
    reply = f'{{"answer": "<{_PLACEHOLDERS[outline.query]}>", "proof": ["<id>", "<id>"]}}'
    return "\n".join([*lines, _FORMAT, reply])


def _needed(rules: Sequence[_Rule], outline: Outline) -> list[str]:
    return [text for ops, text in rules if any(op in outline.events for op in ops.split())]


def _bullets(heading: str, lines: Sequence[str]) -> str:
    return "\n- ".join([heading, *lines])

"""The certifier's own statement of the English of `world-ladder`.

It imports nothing of the generator's wording, so a change there shows up as a fault.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from logicbench.certify.worlds.read_back import Grammar

_SLOTS = {
    "person": r"(?P<{}>[A-Z][a-z]+)",
    "light": r"[Tt]he (?P<{}>[A-Z][a-z]+ (?:lamp|lantern|beacon))",
    "place": r"(?P<{}>[A-Z][a-z]+ (?:Hall|Court|Cove|Market|Mill|Yard|Abbey))",
    "coins": r"(?P<{}>1(?= coin\b)|\d+(?= coins\b)) coins?",
    "state": r"(?P<{}>lit|dark)",
}

_SENTENCES = (
    ("move", "<person1> (?:is at|starts at|is now at|turns up at) <place2>"),
    ("follow", "<person1> (?:goes|walks) to where <person2> is"),
    ("swap", "<person1> and <person2> trade places"),
    ("swap", "<person1> trades places with <person2>"),
    ("set", "<person1> (?:has|owns) <coins2>"),
    ("add", "<person1> (?:earns|finds) <coins2>"),
    ("-add", "<person1> (?:spends|loses) <coins2>"),
    ("give", "<person1> (?:gives|hands) <coins2> to <person3>"),
    ("give", "<person3> receives <coins2> from <person1>"),
    ("copy", "<person1>'s purse is set to match <person2>'s"),
    ("add_if", "If <light3> is lit, <person1> earns <coins2>"),
    ("add_if", "<person1> is paid <coins2> if <light3> is lit"),
    ("turn", "<light1> is <state2>"),
    ("toggle", "<light1> (?:is|gets) flipped"),
    ("match", "<light1> is set to match <light2>"),
    ("oppose", "<light1> is set to the opposite of <light2>"),
    ("toggle_if", "If <person2> is at <place3>, <light1> is flipped"),
    ("toggle_if", "<light1> is flipped if <person2> is at <place3>"),
    ("link", "A passage (?:opens between|now joins) <place1> and <place2>"),
    ("unlink", "The passage (?:between|joining) <place1> and <place2> closes"),
    ("above", "A record puts <light1> above <light2>"),
    ("above", "<light1> is recorded as above <light2>"),
    ("below", "A record puts <light1> below <light2>"),
    ("below", "<light1> is recorded as below <light2>"),
    ("unfix", "The record comparing <light1> (?:and|with) <light2> is withdrawn"),
)
_QUESTIONS = (
    ("where", "where is <person1>"),
    ("count", "how many coins does <person1> have"),
    (
        "joined",
        "which one of these places is joined to <place1> by a route: "
        "<place2>, <place3>, <place4> or <place5>",
    ),
    (
        "under",
        "which one of these lights do the records in force put below <light1>: "
        "<light2>, <light3>, <light4> or <light5>",
    ),
)
GRAMMAR = Grammar(_SLOTS, _SENTENCES, [(op, f"At the end, {text}") for op, text in _QUESTIONS])


class _RestatedRule(NamedTuple):
    needed_by: set[str]  # a prompt gives it just if one of its events has one of these operators
    text: str


_IFS = {"add_if", "toggle_if"}
_LIGHT_COPIES = {"match", "oppose"}
_ABOUT_LIGHTS = {"toggle"} | _LIGHT_COPIES | _IFS
_ABOUT_VALUES = {"move", "follow", "swap", "add", "give", "copy"} | _ABOUT_LIGHTS
_PASSAGES = {"link", "unlink"}
_RECORDS = {"above", "below", "unfix"}

EXPLAINED_EVENTS = _ABOUT_VALUES | _PASSAGES | _RECORDS
"""The operators that the rules explain. No event may have another."""

_INTRODUCTION = "Read this history, then answer one question about how things stand at its end."

# The English of `was`, `is`, `states` and `in_force` in statements.lp, and of the laws.
_MEANINGS = (
    _RestatedRule(
        _ABOUT_VALUES,
        "The observations describe the start, and the events follow in time order. Nothing "
        "changes unless an event changes it.",
    ),
    _RestatedRule(_PASSAGES | _RECORDS, "The events are in time order."),
    _RestatedRule(
        {"follow"}, "A person who goes to where another is does not follow them afterwards."
    ),
    _RestatedRule({"swap"}, "When two people trade places, each goes to where the other was."),
    _RestatedRule(
        {"copy"},
        "A person's coins are in their purse. A purse that is set to match another then holds as "
        "many coins as the other does at that moment. The other purse does not change.",
    ),
    _RestatedRule(_ABOUT_LIGHTS, "Each light (a lamp, lantern or beacon) is either lit or dark."),
    _RestatedRule(
        {"toggle", "toggle_if"}, "Flipping a light turns it from lit to dark, or from dark to lit."
    ),
    _RestatedRule(
        _LIGHT_COPIES,
        "A light that is set to match another, or to its opposite, goes by the other's state at "
        "that moment. The other light does not change.",
    ),
    _RestatedRule(
        _IFS, 'An "if" is checked once, at its event. If it is false, the event changes nothing.'
    ),
    _RestatedRule(
        _PASSAGES,
        "A passage runs both ways. It is open until it closes, and it may open again later.",
    ),
    _RestatedRule(
        _PASSAGES,
        "A route is one open passage, or a chain of them. Use only passages that the history "
        "mentions.",
    ),
    _RestatedRule(
        _RECORDS,
        "Each light (a lamp, lantern or beacon) hangs at its own height. If one is above a second, "
        "and the second is above a third, then the first is above the third.",
    ),
    _RestatedRule(
        _RECORDS,
        "A record is in force until it is withdrawn. Then it says nothing either way, but the same "
        "thing may be recorded again later.",
    ),
)

_PROVE = "Prove your answer by citing the ids of the statements that it rests on."

# The English of `reads` in statements.lp, and of `slice` and `step` in proofs.lp.
_WHAT_TO_CITE = (
    _RestatedRule(
        _ABOUT_VALUES,
        "Trace the answer backwards from the end. Cite each event that could change what you are "
        "tracing, and each observation that you arrive at.",
    ),
    _RestatedRule(
        {"add", "give"},
        "When a purse that you are tracing gains or loses coins, keep tracing that purse.",
    ),
    _RestatedRule(
        {"give"},
        "When a purse that you are tracing gives or receives coins, do not trace the other purse.",
    ),
    _RestatedRule(
        {"copy"},
        "When a purse that you are tracing is set to match another, trace only the other purse "
        "from there back.",
    ),
    _RestatedRule(
        _IFS,
        'When an "if" event could change what you are tracing, cite it, even if false. '
        'From there back, trace both the same thing and what the "if" checks.',
    ),
    _RestatedRule(
        {"toggle"}, "When a light that you are tracing is flipped, keep tracing that light."
    ),
    _RestatedRule(
        _LIGHT_COPIES,
        "When a light that you are tracing is set to match another, or to its opposite, trace "
        "only the other light from there back.",
    ),
    _RestatedRule(
        {"follow"},
        "When you are tracing a person's place and they go to where another is, trace only the "
        "other person's place from there back.",
    ),
    _RestatedRule(
        {"swap"},
        "When you are tracing a person's place and they trade places with another, trace only the "
        "other person's place from there back.",
    ),
    _RestatedRule(
        {"move"},
        "When you are tracing a person's place and an event says that they are now at a named "
        "place, or turn up there, cite it and end that trace.",
    ),
    _RestatedRule(
        _PASSAGES,
        "For each passage on the route, cite the last event that opened it. You need not cite "
        "closings.",
    ),
    _RestatedRule(
        _RECORDS,
        "For each record in the chain that leads down to your answer, cite the last event that "
        "made it. You need not cite withdrawals.",
    ),
)
_WHEN_A_PROOF_FAILS = (
    "A proof fails if a needed id is missing, if an id does not exist, or if more than half of its "
    "ids are not needed."
)

_REPLY_FORMAT = "You may reason first. End your reply with one JSON object in this form:"
_ANSWER_IS_A = {"where": "place", "count": "number", "joined": "place", "under": "light"}


def prompt(
    observations: list[str], events: list[str], question: str, *, query: str, ops: Collection[str]
) -> str:
    """`ops` are the operators of the events."""
    paragraphs = [[_INTRODUCTION], ["Rules", *_bullets(_MEANINGS, ops)]]
    if observations:
        paragraphs.append(["Observations", *observations])
    paragraphs += [
        ["Events", *events],
        ["Question", question],
        [_PROVE, *_bullets(_WHAT_TO_CITE, ops), f"- {_WHEN_A_PROOF_FAILS}"],
        [_REPLY_FORMAT, f'{{"answer": "<{_ANSWER_IS_A[query]}>", "proof": ["<id>", "<id>"]}}'],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _bullets(rules: Sequence[_RestatedRule], ops: Collection[str]) -> list[str]:
    return [f"- {rule.text}" for rule in rules if not rule.needed_by.isdisjoint(ops)]

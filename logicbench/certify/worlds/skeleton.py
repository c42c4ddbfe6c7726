"""Certifies a `logic-skeleton` row: its label, its proof, its history and its English."""

import re

from logicbench.certify.certificate import OTHER_WORDING, Certificate
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.encoding import roles
from logicbench.certify.worlds.read_back import Grammar, ReadBack, first_difference, is_retold
from logicbench.certify.worlds.stored import (
    StoredWorld,
    check_counts,
    count_events,
    proof_fault,
    read_world,
    whole_number,
)
from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, json_column
from logicbench.worlds.ir import Vocabulary
from logicbench.worlds.vocabulary import VOCABULARY

FAMILY_OF_QUERY = {
    "above": "order",
    "below": "order",
    "member": "sets",
    "connected": "connectivity",
    "at": "location",
    "holds": "number",
    "on": "switch",
    "reach": "route",
}
"""But a question whose proof holds a conditional statement is of the family `conditional`."""


@collector_paused()
def certify_world(row: Row, certificate: Certificate, vocabulary: Vocabulary = VOCABULARY) -> None:
    world = read_world(row)
    family = FAMILY_OF_QUERY[one_of("query", world.query.get("op"), FAMILY_OF_QUERY)]
    derivation = Derivation(vocabulary, world.statements, world.query, world.proof)
    certificate.faults += derivation.faults()

    # Only an inconsistent history proves both labels.
    labels = derivation.answers()
    shortest = derivation.shortest_proof(labels[0]) if labels else []
    label = " and ".join(labels) or "unknown"
    if str(row["answer"]).lower() != label:
        certificate.faults.append(f"the answer is {row['answer']}, but clingo derives {label}")
    elif not labels:
        certificate.expect("the proof", world.proof, [])
    elif fault := proof_fault(world, derivation, shortest) or _length_fault(row, world):
        certificate.faults.append(fault)

    if world.ops_of(shortest) & roles(vocabulary).conditional:
        family = "conditional"
    certificate.expect("family", row.get("family", family), family)
    check_counts(row, world, certificate)
    _check_english(row, world, certificate)


def _length_fault(row: Row, world: StoredWorld) -> str | None:
    if "length" not in row:
        return None
    length, events = whole_number(row, "length", 0), count_events(world.proof)
    if events in (length, length + 1):
        return None
    return f"the proof holds {events} events, but length is {length}"


def _check_english(row: Row, world: StoredWorld, certificate: Certificate) -> None:
    prompt, names = row.get("prompt"), json_column(row, "names")
    if not isinstance(prompt, str) or not isinstance(names, dict):
        certificate.skipped = "the row has no prompt, or no names"
        return
    english = ReadBack(_LINE.findall(prompt), GRAMMAR)
    if is_retold(row) or not english.is_mostly_readable():
        certificate.skipped = OTHER_WORDING
        return

    question = str(row.get("question"))
    certificate.faults += english.faults(world, names, question)
    expected = _expected_prompt(
        english.lines_of("O"),
        english.lines_of("E"),
        question,
        offers_unknown=bool(row.get("unknown_fraction")) or row["answer"] == "unknown",
    )
    if difference := first_difference(prompt, expected):
        certificate.faults.append(difference)


# The certifier's own statement of the English. It imports nothing of the generator's wording, so a
# change there shows up as a fault.

_SLOTS = {
    "person": r"(?P<{}>[A-Z][a-z]+)",
    "light": r"[Tt]he (?P<{}>[A-Z][a-z]+ (?:lamp|lantern|beacon))",
    "group": r"[Tt]he (?P<{}>[A-Z][a-z]+ (?:Guild|League|Circle|Society))",
    "place": r"(?P<{}>[A-Z][a-z]+ (?:Hall|Court|Cove|Market|Mill|Wharf|Yard|Abbey))",
    "coins": r"(?P<{}>1(?= coin\b)|\d+(?= coins\b)) coins?",
    "state": r"(?P<{}>lit|alight|dark|unlit)",
}
_ABOVE, _BELOW = "(?:above|higher than)", "(?:below|lower than)"
_HANGS = "(?:The lamplighter records that )?<light1> (?:hangs|is fixed|is found to hang somewhere)"
_SETTLED = "(?:It is settled for good that |From now on, )?"
_GETS, _PAYS = "(?:earns|finds|is paid)", "(?:spends|loses|pays a toll of)"
_NOW = "(?:just now|at this moment)"

_SENTENCES = (
    ("above", f"{_HANGS} {_ABOVE} <light2>"),
    ("below", f"{_HANGS} {_BELOW} <light2>"),
    ("unfix", "The record comparing the heights of <light1> and <light2> is struck out"),
    ("unfix", "The lamplighter withdraws the note on which of <light1> and <light2> hangs higher"),
    ("member", "<person1> (?:is (?:listed as )?a member of|belongs to|is enrolled in) <group2>"),
    ("member", "<group2> admits <person1>"),
    ("unlist", "The record that <person1> is in <group2> is struck out"),
    ("unlist", "The clerk withdraws the entry that lists <person1> in <group2>"),
    ("subset", f"{_SETTLED}[Ee]very member of <group1> is also in <group2>"),
    ("subset", f"{_SETTLED}[Ww]hoever belongs to <group1> belongs to <group2> too"),
    ("subset", "A charter places everyone in <group1> in <group2> as well"),
    ("disjoint", f"{_SETTLED}[Nn]obody is in both <group1> and <group2>"),
    ("disjoint", "<group1> and <group2> have no member in common"),
    ("disjoint", "A charter establishes that <group1> and <group2> never share a member"),
    ("link", "A passage (?:joins|opens between) <place1> and <place2>"),
    ("link", "There is an open passage between <place1> and <place2>"),
    ("link", "Workers clear a passage joining <place1> and <place2>"),
    ("link", "<place1> and <place2> are joined by a passage"),
    ("unlink", "The passage between <place1> and <place2> closes"),
    ("unlink", "Workers wall up the passage joining <place1> and <place2>"),
    (
        "apart",
        "(?:No|Surveyors establish that no) route joins <place1> and <place2>, and none ever will",
    ),
    ("apart", "<place1> and <place2> (?:are|prove to be) cut off from each other for good"),
    (
        "move",
        "(?:At dawn, )?<person1> (?:is at|starts out at|goes to|arrives at|turns up at) <place2>",
    ),
    ("follow", "<person1> (?:goes to|arrives at the place) where <person2> is(?: now)?"),
    ("follow", "<person1> joins <person2>, who stays put"),
    ("swap", "<person1> and <person2> (?:trade places|swap locations)"),
    ("swap", "<person1> changes places with <person2>"),
    ("turn", "(?:The keeper makes sure that )?<light1> is (?:set to |now )?<state2>"),
    ("toggle", "<light1> (?:is flipped|changes to its other state)"),
    ("toggle", "Someone flips <light1>"),
    ("match", "<light1> (?:is set to match|takes on the same state as) <light2>"),
    ("oppose", "<light1> is set to the opposite of <light2>"),
    ("oppose", "<light1> takes on the state that <light2> is not in"),
    ("toggle_if", f"If <person2> is at <place3> {_NOW}, <light1> is flipped"),
    ("toggle_if", f"<light1> is flipped if <person2> is at <place3> {_NOW}"),
    ("set", "<person1> (?:has|starts with|now has exactly) <coins2>"),
    ("set", "The treasurer resets <person1>'s purse to <coins2>"),
    ("add", f"<person1> {_GETS} <coins2>"),
    ("-add", f"<person1> {_PAYS} <coins2>"),
    ("give", "<person1> gives <coins2> to <person3>"),
    ("give", "<person1> hands <person3> <coins2>"),
    ("give", "<person3> receives <coins2> from <person1>"),
    ("copy", "The treasurer resets <person1>'s purse to the amount that <person2> has now"),
    ("copy", "<person1>'s purse is adjusted to hold as many coins as <person2>'s"),
    ("add_if", f"If <light3> is lit {_NOW}, <person1> {_GETS} <coins2>"),
    ("add_if", f"<person1> {_GETS} <coins2> if <light3> is lit {_NOW}"),
    ("-add_if", f"If <light3> is lit {_NOW}, <person1> {_PAYS} <coins2>"),
    ("-add_if", f"<person1> {_PAYS} <coins2> if <light3> is lit {_NOW}"),
)
_QUESTIONS = (
    ("above", "does <light1> hang above <light2>"),
    ("below", "does <light1> hang below <light2>"),
    ("member", "is <person1> a member of <group2>"),
    ("connected", "does a route join <place1> and <place2>"),
    ("at", "is <person1> at <place2>"),
    ("holds", "does <person1> have exactly <coins2>"),
    ("on", "is <light1> lit"),
    ("reach", "does a route join the place where <person1> is and the place where <person2> is"),
)
GRAMMAR = Grammar(
    _SLOTS,
    [(op, rf"{text}\.") for op, text in _SENTENCES],
    [(op, rf"At the end, {text}\?") for op, text in _QUESTIONS],
    on=("lit", "alight"),
)
_LINE = re.compile(r"^\[([OE]\d+)\] (.*)$", re.MULTILINE)  # [E12] Ana goes to Toruba Yard.

_INTRODUCTION = (
    "Read this history of a fictional town, then answer one question about how things stand at "
    "its end."
)

# Each rule is the English of something that the certifier assumes, which its comment names.
_RULES = (
    "How the town works",
    # Positions in the history.
    "- The observations (O1, O2, ...) describe the start. The events (E1, E2, ...) follow in time "
    "order.",
    # The laws of `over`.
    "- Lamps, lanterns and beacons hang at different heights, and never move. If one is above a "
    "second, and the second is above a third, then the first is above the third.",
    # Nothing withdraws a `subset` or a `disjoint`.
    "- People can belong to several groups. What is said of whole groups (all of one are in "
    "another; two share no member) holds for good.",
    # A `link` states both directions; the laws of `connected` and `separated`.
    "- Passages between places run both ways. A route is a chain of open passages. Two places "
    "that are cut off from each other are never joined by any route.",
    # `in_force`.
    "- A record that is struck out or withdrawn, or a passage that closes, no longer counts, and "
    "nor does anything that rested only on it. That never proves the opposite. The same fact may "
    "be stated again later.",
    # What is not proved true is not thereby false.
    "- The records are not complete: there may be passages, memberships and orderings that are "
    "never mentioned.",
    # `move` and `follow` write a place, and state no fact.
    "- People move without using passages, so a move proves no route. Going to where someone is "
    "happens once: it does not mean following them afterwards.",
    # `toggle`, and the fault of a negative count.
    "- Each lamp, lantern or beacon is either lit or dark, and flipping it changes it to the other "
    "state. Nobody ever has fewer than zero coins.",
    # `was` and `is`.
    "- Where someone is, how many coins they have and whether a light is lit stay as they are "
    "until a statement changes them. A statement that copies a value or tests a condition uses "
    "the value of that moment, and has no later effect.",
)
_WHAT_TO_CITE = (
    "Prove your answer by citing the ids of the statements that it rests on.",
    # `step`.
    "- For heights, memberships and routes, cite a whole chain of statements that are still in "
    "force. If a fact was stated again after being withdrawn, cite the later statement. You need "
    "not cite withdrawals.",
    # `reads` and `slice`.
    "- For a person's place, a number of coins or a light's state, cite the last statement that "
    "set or changed it, then in the same way the statements behind each value that this statement "
    "used, back to values that were stated outright. A gift does not use the other person's "
    "coins. Cite a conditional statement, and the statements behind its condition, whether or not "
    "the condition held.",
    # The laws of `reaches` and `cut_off`.
    "- For a route between two people, cite the statements behind both places, and the chain "
    "between those places.",
    '- A "false" needs a proof just as a "true" does. Cite only what is needed: a proof fails if '
    "more than half of its ids are unnecessary, or if one does not exist.",
)
_REPLY_FORMAT = (
    "Reply with one JSON object and nothing else, in this form:",
    '{"answer": "<label>", "proof": ["<id>", "<id>"]}',
)


def _expected_prompt(
    observations: list[str], events: list[str], question: str, *, offers_unknown: bool
) -> str:
    labels = "Use the label true if the history proves a yes, and false if it proves a no."
    if offers_unknown:
        labels += " If it proves neither, use the label unknown and an empty proof."
    paragraphs = (
        [_INTRODUCTION],
        _RULES,
        ["Observations", *observations],
        ["Events", *events],
        ["Question", question],
        _WHAT_TO_CITE,
        [*_REPLY_FORMAT, labels],
    )
    return "\n\n".join("\n".join(lines) for lines in paragraphs)

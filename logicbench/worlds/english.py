"""Statements and questions in English. `{0}`, `{1}` and `{2}` stand for the arguments."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.core.randomness import RandomStream
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query

# A form is an operator, with "-" added if its number is negative or its flag is off.
OBSERVATIONS = {
    "above": ("The {0} hangs above the {1}.", "The {0} hangs higher than the {1}."),
    "below": ("The {0} hangs below the {1}.", "The {0} hangs lower than the {1}."),
    "member": ("{0} is a member of the {1}.", "{0} belongs to the {1}."),
    "subset": (
        "Every member of the {0} is also in the {1}.",
        "Whoever belongs to the {0} belongs to the {1} too.",
    ),
    "disjoint": (
        "Nobody is in both the {0} and the {1}.",
        "The {0} and the {1} have no member in common.",
    ),
    "link": ("A passage joins {0} and {1}.", "There is an open passage between {0} and {1}."),
    "apart": (
        "No route joins {0} and {1}, and none ever will.",
        "{0} and {1} are cut off from each other for good.",
    ),
    "move": ("{0} is at {1}.", "{0} starts out at {1}.", "At dawn, {0} is at {1}."),
    "turn": ("The {0} is lit.", "The {0} is alight."),
    "turn-": ("The {0} is dark.", "The {0} is unlit."),
    "set": ("{0} has {1}.", "{0} starts with {1}."),
}

EVENTS = {
    "above": (
        "The {0} is fixed above the {1}.",
        "The lamplighter records that the {0} hangs higher than the {1}.",
        "The {0} is found to hang somewhere above the {1}.",
    ),
    "below": (
        "The {0} is fixed below the {1}.",
        "The lamplighter records that the {0} hangs lower than the {1}.",
        "The {0} is found to hang somewhere below the {1}.",
    ),
    "unfix": (
        "The record comparing the heights of the {0} and the {1} is struck out.",
        "The lamplighter withdraws the note on which of the {0} and the {1} hangs higher.",
    ),
    "member": (
        "{0} is enrolled in the {1}.",
        "{0} is listed as a member of the {1}.",
        "The {1} admits {0}.",
    ),
    "unlist": (
        "The record that {0} is in the {1} is struck out.",
        "The clerk withdraws the entry that lists {0} in the {1}.",
    ),
    "subset": (
        "It is settled for good that every member of the {0} is also in the {1}.",
        "A charter places everyone in the {0} in the {1} as well.",
        "From now on, whoever belongs to the {0} belongs to the {1} too.",
    ),
    "disjoint": (
        "It is settled for good that nobody is in both the {0} and the {1}.",
        "A charter establishes that the {0} and the {1} never share a member.",
    ),
    "link": (
        "A passage opens between {0} and {1}.",
        "Workers clear a passage joining {0} and {1}.",
        "{0} and {1} are joined by a passage.",
    ),
    "unlink": (
        "The passage between {0} and {1} closes.",
        "Workers wall up the passage joining {0} and {1}.",
    ),
    "apart": (
        "Surveyors establish that no route joins {0} and {1}, and none ever will.",
        "{0} and {1} prove to be cut off from each other for good.",
    ),
    "move": ("{0} goes to {1}.", "{0} arrives at {1}.", "{0} turns up at {1}."),
    "follow": (
        "{0} goes to where {1} is now.",
        "{0} joins {1}, who stays put.",
        "{0} arrives at the place where {1} is.",
    ),
    "swap": (
        "{0} and {1} trade places.",
        "{0} changes places with {1}.",
        "{0} and {1} swap locations.",
    ),
    "turn": (
        "The {0} is set to lit.",
        "The keeper makes sure that the {0} is lit.",
        "The {0} is now alight.",
    ),
    "turn-": (
        "The {0} is set to dark.",
        "The keeper makes sure that the {0} is dark.",
        "The {0} is now unlit.",
    ),
    "toggle": (
        "The {0} is flipped.",
        "Someone flips the {0}.",
        "The {0} changes to its other state.",
    ),
    "match": ("The {0} is set to match the {1}.", "The {0} takes on the same state as the {1}."),
    "oppose": (
        "The {0} is set to the opposite of the {1}.",
        "The {0} takes on the state that the {1} is not in.",
    ),
    "toggle_if": (
        "If {1} is at {2} just now, the {0} is flipped.",
        "The {0} is flipped if {1} is at {2} at this moment.",
    ),
    "set": ("{0} now has exactly {1}.", "The treasurer resets {0}'s purse to {1}."),
    "add": ("{0} earns {1}.", "{0} finds {1}.", "{0} is paid {1}."),
    "add-": ("{0} spends {1}.", "{0} loses {1}.", "{0} pays a toll of {1}."),
    "give": ("{0} gives {1} to {2}.", "{0} hands {2} {1}.", "{2} receives {1} from {0}."),
    "copy": (
        "The treasurer resets {0}'s purse to the amount that {1} has now.",
        "{0}'s purse is adjusted to hold as many coins as {1}'s.",
    ),
    "add_if": (
        "If the {2} is lit just now, {0} earns {1}.",
        "{0} is paid {1} if the {2} is lit at this moment.",
    ),
    "add_if-": (
        "If the {2} is lit just now, {0} spends {1}.",
        "{0} loses {1} if the {2} is lit at this moment.",
    ),
}

QUESTIONS = {
    "above": "At the end, does the {0} hang above the {1}?",
    "below": "At the end, does the {0} hang below the {1}?",
    "member": "At the end, is {0} a member of the {1}?",
    "connected": "At the end, does a route join {0} and {1}?",
    "at": "At the end, is {0} at {1}?",
    "holds": "At the end, does {0} have exactly {1}?",
    "on": "At the end, is the {0} lit?",
    "reach": "At the end, does a route join the place where {0} is and the place where {1} is?",
}


class Wording(NamedTuple):
    """The sentences to choose from for each form of statement, and the question for each query."""

    observations: Mapping[str, Sequence[str]]
    events: Mapping[str, Sequence[str]]
    questions: Mapping[str, str]


SKELETON_WORDING = Wording(OBSERVATIONS, EVENTS, QUESTIONS)


class Words(dict[str | int, str]):
    """The name of each symbol, and the words for each number of coins."""

    def __missing__(self, number: object) -> str:
        if not isinstance(number, int):
            raise KeyError(number)
        words = self[number] = "1 coin" if number in (1, -1) else f"{abs(number)} coins"
        return words


def sentences(
    statements: Iterable[Statement],
    word: Callable[[Any], str],
    random: RandomStream,
    wording: Wording = SKELETON_WORDING,
) -> Iterator[str]:
    """One sentence for each statement, at one draw from `random` each. `word` spells an argument."""
    observations, events, _ = wording
    signed = {form.removesuffix("-") for form in (*observations, *events) if form.endswith("-")}
    for time, form, arguments in statements:
        if form in signed and (arguments[1] is False or arguments[1] < 0):
            form += "-"
        choices = events[form] if time > 0 else observations[form]
        yield choices[int(random() * len(choices))].format(*map(word, arguments))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves names as they are."""
    return text[:1].upper() + text[1:]


def question(query: Query, names: Mapping[str, str], wording: Wording = SKELETON_WORDING) -> str:
    words = Words(names.items())
    return wording.questions[query.op].format(*(words[argument] for argument in query.args))

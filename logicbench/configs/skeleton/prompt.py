"""All the English of `logic-skeleton`: its sentences, its rules and its names."""

from collections.abc import Iterable, Iterator, Mapping

from logicbench.core.randomness import RandomStream, pick
from logicbench.worlds.ir import Pool
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, THING
from logicbench.worlds.writing import WorldWording

_OBSERVATIONS = {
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

_EVENTS = {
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

_QUESTIONS = {
    "above": "At the end, does the {0} hang above the {1}?",
    "below": "At the end, does the {0} hang below the {1}?",
    "member": "At the end, is {0} a member of the {1}?",
    "connected": "At the end, does a route join {0} and {1}?",
    "at": "At the end, is {0} at {1}?",
    "holds": "At the end, does {0} have exactly {1}?",
    "on": "At the end, is the {0} lit?",
    "reach": "At the end, does a route join the place where {0} is and the place where {1} is?",
}


WORDING = WorldWording(_OBSERVATIONS, _EVENTS, _QUESTIONS)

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


def assemble(sentences: Mapping[str, str], question: str, *, offer_unknown: bool) -> str:
    """`sentences` has the sentence of each id, in the order of the history."""
    observations = [f"[{id_}] {text}" for id_, text in sentences.items() if id_.startswith("O")]
    events = [f"[{id_}] {text}" for id_, text in sentences.items() if id_.startswith("E")]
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


# Parts of fixed width make every combination a different word, and no name the start of another.
_HEADS = """
    Bal Bel Bor Cal Cam Cor Dal Dar Del Dov Eld Elm Fal Fen Fir Gal Gar Gil Hal Har Hes Isk Jal Jor
    Jun Kal Kel Kor Lan Lem Lor Mal Mer Mir Nal Ner Nov Olm Orr Pal Pel Rav Ren Ros Sal Sel Sor Tal
    Tam Tev Tor Ulm Val Ven Vor Wen Wil Yar Yel Zan Zel Zor
""".split()
_MIDDLES = """
    ab ad ak al am ar av eb ed ek el em en er ev ib id ik il im in ir iv ob od ok ol om on or ov ub
    ud uk ul um un ur uv az
""".split()
_TAILS = """
    ada ain ako ami and ara ash avo eda eko eli ent era eth evi ian ick ido ika ilo ina ion iri ish
    iva oba odi oki ola ond ora oth ovi uba udo uki ula und uri ush uvo aze ezo
""".split()

_NOUNS = {
    PERSON: [""],
    THING: [" lamp", " lantern", " beacon"],
    PLACE: [" Hall", " Court", " Cove", " Market", " Mill", " Wharf", " Yard", " Abbey"],
    GROUP: [" Guild", " League", " Circle", " Society"],
}


def draw_names(random: RandomStream, entities: Iterable[Pool]) -> dict[str, str]:
    """Distinct, pronounceable names that say nothing about an entity's part in the world."""
    sorts = {symbol: pool.sort for pool in entities for symbol in pool.symbols()}
    short_names = len(_HEADS) * len(_TAILS)
    # Names get a middle part once the short ones would be crowded.
    middles = [""] if len(sorts) <= short_names // 4 else _MIDDLES
    numbers = _distinct_numbers(random, short_names * len(middles))
    names = {}
    for (symbol, sort), number in zip(sorts.items(), numbers, strict=False):
        middle, rest = divmod(number, short_names)
        head, tail = divmod(rest, len(_TAILS))
        names[symbol] = _HEADS[head] + middles[middle] + _TAILS[tail] + pick(random, _NOUNS[sort])
    return names


def _distinct_numbers(random: RandomStream, total: int) -> Iterator[int]:
    """The numbers below `total` in random order: a Fisher-Yates shuffle that never lists them."""
    moved: dict[int, int] = {}
    for position in range(total):
        chosen = position + int(random() * (total - position))
        number = moved.get(chosen, chosen)
        moved[chosen] = moved.get(position, position)
        yield number

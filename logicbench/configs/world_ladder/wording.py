"""All the English of `world-ladder`: its sentences, its rules, its layout and its names."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logicbench.configs.world_ladder.family import Outline, Syllables, symbol
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.vocabulary import PERSON, PLACE, THING
from logicbench.worlds.writing import WorldWording

LINE = "[{id}] {sentence}"

# The sentences of one operator differ by one token at most, so that a world's size is known closely
# before its wording is drawn.
_OBSERVATIONS = {
    "move": ("{0} is at {1}.", "{0} starts at {1}."),
    "set": ("{0} has {1}.", "{0} owns {1}."),
    "turn": ("The {0} is lit.",),
    "turn-": ("The {0} is dark.",),
}

_EVENTS = {
    "move": ("{0} is now at {1}.", "{0} turns up at {1}."),
    "follow": ("{0} goes to where {1} is.", "{0} walks to where {1} is."),
    "swap": ("{0} and {1} trade places.", "{0} trades places with {1}."),
    "add": ("{0} earns {1}.", "{0} finds {1}."),
    "add-": ("{0} spends {1}.", "{0} loses {1}."),
    "give": ("{0} gives {1} to {2}.", "{0} hands {1} to {2}.", "{2} receives {1} from {0}."),
    "copy": ("{0}'s purse is set to match {1}'s.",),
    "add_if": ("If the {2} is lit, {0} earns {1}.", "{0} is paid {1} if the {2} is lit."),
    "toggle": ("The {0} is flipped.", "The {0} gets flipped."),
    "match": ("The {0} is set to match the {1}.",),
    "oppose": ("The {0} is set to the opposite of the {1}.",),
    "toggle_if": ("If {1} is at {2}, the {0} is flipped.", "The {0} is flipped if {1} is at {2}."),
    "link": ("A passage opens between {0} and {1}.", "A passage now joins {0} and {1}."),
    "unlink": (
        "The passage between {0} and {1} closes.",
        "The passage joining {0} and {1} closes.",
    ),
    "above": ("A record puts the {0} above the {1}.", "The {0} is recorded as above the {1}."),
    "below": ("A record puts the {0} below the {1}.", "The {0} is recorded as below the {1}."),
    "unfix": (
        "The record comparing the {0} and the {1} is withdrawn.",
        "The record comparing the {0} with the {1} is withdrawn.",
    ),
}

_QUESTIONS = {
    "where": "At the end, where is {0}?",
    "count": "At the end, how many coins does {0} have?",
    "joined": "At the end, which one of these places is joined to {0} by a route: {1}, {2}, {3} or {4}?",
    "under": (
        "At the end, which one of these lights do the records in force put below the {0}: "
        "the {1}, the {2}, the {3} or the {4}?"
    ),
}

WORDING = WorldWording(_OBSERVATIONS, _EVENTS, _QUESTIONS)


class _PromptRule(NamedTuple):
    ops: set[str]  # it is given if some event has one of these operators
    text: str


_OPENING = "Read this history, then answer one question about how things stand at its end."

_MEANINGS = (
    _PromptRule(
        {"follow", "add_if", "copy"},
        "The observations describe the start, and the events follow in time order. "
        "Nothing changes unless an event changes it.",
    ),
    _PromptRule({"link", "above"}, "The events are in time order."),
    _PromptRule(
        {"follow"}, "A person who goes to where another is does not follow them afterwards."
    ),
    _PromptRule({"swap"}, "When two people trade places, each goes to where the other was."),
    _PromptRule(
        {"copy"},
        "A person's coins are in their purse. A purse that is set to match another then holds "
        "as many coins as the other does at that moment. The other purse does not change.",
    ),
    _PromptRule({"add_if"}, "Each light (a lamp, lantern or beacon) is either lit or dark."),
    _PromptRule({"toggle"}, "Flipping a light turns it from lit to dark, or from dark to lit."),
    _PromptRule(
        {"match", "oppose"},
        "A light that is set to match another, or to its opposite, goes by the other's state "
        "at that moment. The other light does not change.",
    ),
    _PromptRule(
        {"add_if"},
        'An "if" is checked once, at its event. If it is false, the event changes nothing.',
    ),
    _PromptRule(
        {"link"},
        "A passage runs both ways. It is open until it closes, and it may open again later.",
    ),
    _PromptRule(
        {"link"},
        "A route is one open passage, or a chain of them. "
        "Use only passages that the history mentions.",
    ),
    _PromptRule(
        {"above"},
        "Each light (a lamp, lantern or beacon) hangs at its own height. If one is above a second, "
        "and the second is above a third, then the first is above the third.",
    ),
    _PromptRule(
        {"above"},
        "A record is in force until it is withdrawn. Then it says nothing either way, "
        "but the same thing may be recorded again later.",
    ),
)

_PROVE = "Prove your answer by citing the ids of the statements that it rests on."

# A slice is told as the steps that find it, as readers stumble on "the values that an event uses".
_CITING = (
    _PromptRule(
        {"follow", "add_if", "copy"},
        "Trace the answer backwards from the end. Cite each event that could change what you are "
        "tracing, and each observation that you arrive at.",
    ),
    _PromptRule(
        {"add"},
        "When a purse that you are tracing gains or loses coins, keep tracing that purse.",
    ),
    _PromptRule(
        {"give"},
        "When a purse that you are tracing gives or receives coins, do not trace the other purse.",
    ),
    _PromptRule(
        {"copy"},
        "When a purse that you are tracing is set to match another, "
        "trace only the other purse from there back.",
    ),
    _PromptRule(
        {"add_if"},
        'When an "if" event could change what you are tracing, cite it, even if false. '
        'From there back, trace both the same thing and what the "if" checks.',
    ),
    _PromptRule(
        {"toggle"}, "When a light that you are tracing is flipped, keep tracing that light."
    ),
    _PromptRule(
        {"match", "oppose"},
        "When a light that you are tracing is set to match another, or to its opposite, "
        "trace only the other light from there back.",
    ),
    _PromptRule(
        {"follow"},
        "When you are tracing a person's place and they go to where another is, "
        "trace only the other person's place from there back.",
    ),
    _PromptRule(
        {"swap"},
        "When you are tracing a person's place and they trade places with another, "
        "trace only the other person's place from there back.",
    ),
    _PromptRule(
        {"move"},
        "When you are tracing a person's place and an event says that they are now at a named "
        "place, or turn up there, cite it and end that trace.",
    ),
    _PromptRule(
        {"link"},
        "For each passage on the route, cite the last event that opened it. "
        "You need not cite closings.",
    ),
    _PromptRule(
        {"above"},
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


def assemble(outline: Outline, sentences: Mapping[str, str], question: str) -> str:
    """The whole model input. `sentences` has each id's sentence, in the order of the history."""
    observations: list[str] = []
    events: list[str] = []
    for id_, sentence in sentences.items():
        section = observations if id_.startswith("O") else events
        section.append(LINE.format(id=id_, sentence=sentence))

    reply = f'{{"answer": "<{_PLACEHOLDERS[outline.query]}>", "proof": ["<id>", "<id>"]}}'
    paragraphs = [[_OPENING], ["Rules", *_needed(_MEANINGS, outline)]]
    if outline.observations:
        paragraphs.append(["Observations", *observations])
    paragraphs += [
        ["Events", *events],
        ["Question", question],
        [_PROVE, *_needed(_CITING, outline), f"- {_PADDING}"],
        [_FORMAT, reply],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _needed(rules: Sequence[_PromptRule], outline: Outline) -> list[str]:
    return [f"- {rule.text}" for rule in rules if not rule.ops.isdisjoint(outline.events)]


# The syllables of one list have three letters and differ in at least two, so no two names are one
# letter apart. They were also chosen for how GPT-2 and SmolLM2 split them, which a test checks for
# every name.
_SHORT_HEADS = """Dav Des Far Fil Gad Gem Hol Hun Jon Kas Kod Los Lud Mor Nov Num Pel Rom Sam Ser
Sid Tin Tus Val Wen""".split()
_SHORT_TAILS = "abi amo ana ian ilo imi ish odo oli ota udi uma".split()

_LONG_HEADS = """Bas Ben Bot Buk Cav Con Cul Dar Dev Dis Dub Fib Gad Gir Gum Hat Hol Hud Jam Jet Jos
Jun Kel Kin Kur Lab Lem Liv Lok Mal Mek Mit Nor Pan Per Pod Res Rid Rog Rut Seb Sim Sov Sug Tom Veg
Vil Wak Zed""".split()
_LONG_MIDDLES = """bor cal ced com cut deb dir dos ful gan gel gov hak hen hib hol hus jam jit jug
kil lab lev lim mag mes min mot mur nas pad per pun rav ret rid rog rum ton tub var vis wik zek
zig""".split()
_LONG_TAILS = """abo ael aki ald ary asu ata ave edu ema ent ere esi eto ili imo ina ion ish itu ius
obi odo oku orn ose oth ova uda ulu umi und uro ute""".split()

SHORT_NAMES = Syllables((_SHORT_HEADS, _SHORT_TAILS), most_tokens=2)
LONG_NAMES = Syllables((_LONG_HEADS, _LONG_MIDDLES, _LONG_TAILS), most_tokens=4)

NOUNS = {
    PERSON: [""],
    THING: [" lamp", " lantern", " beacon"],
    PLACE: [" Hall", " Court", " Cove", " Market", " Mill", " Yard", " Abbey"],
}


def draw_names(random: RandomStream, sorts: Sequence[str], syllables: Syllables) -> dict[str, str]:
    """A name for each entity, of the given sorts. None depends on the entities after it.

    The lists turn together, like gears. So a syllable comes again only when all of its list have
    been used, and a word only when every combination has.
    """
    gears = [shuffled(random, choices) for choices in syllables.lists]
    names = {}
    for number, sort in enumerate(sorts):
        word = "".join([gear[number % len(gear)] for gear in gears])
        names[symbol(number)] = word + pick(random, NOUNS[sort])
    return names

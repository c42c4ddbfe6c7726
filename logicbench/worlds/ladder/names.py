"""Names that are easy to tell apart, and whose length in tokens is known.

The syllables of one list have three letters and differ in at least two, so no two names are one
letter apart. They were also chosen for how GPT-2 and SmolLM2 split them, which a test checks for
every name.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from logicbench.core.streams import Stream, pick, shuffled
from logicbench.worlds.names import distinct_numbers
from logicbench.worlds.vocabulary import PERSON, PLACE, THING

SHORT_HEADS = """Dav Des Far Fil Gad Gem Hol Hun Jon Kas Kod Los Lud Mor Nov Num Pel Rom Sam Ser Sid
Tin Tus Val Wen Wis""".split()
SHORT_TAILS = """abi amo ana ian ick ilo imi ish odo oli ota udi uma""".split()

LONG_HEADS = """Bas Ben Bot Buk Cav Con Cul Dar Dev Dis Dub Fib Gad Gir Gum Hat Hol Hud Jam Jet Jos
Jun Kel Kin Kur Lab Lem Liv Lok Mal Mek Mit Nag Nor Pan Per Pod Res Rid Rog Rut Seb Sim Sov Sug Tom
Veg Vil Wak Zed""".split()
LONG_MIDDLES = """bor cal ced com cut deb dir dos ful gan gel gov hak hen hib hol hus jam jit jug
kil lab lev lim mag mes min mot mur nas pad per pun rav ret rid rog rum ton tub var vis wik zek
zig""".split()
LONG_TAILS = """abo ael aki ald asu ata ave edu ema ent ere esi eto ick ili imo ina ion ish itu ius
obi odo oku orn ose oth ova uda ulu umi und uro ute""".split()

NOUNS = {
    PERSON: [""],
    THING: [" lamp", " lantern", " beacon"],
    PLACE: [" Hall", " Court", " Cove", " Market", " Mill", " Yard", " Abbey"],
}


class Style(NamedTuple):
    """How the first words of one world's names are made."""

    words: Callable[[Stream], Iterator[str]]
    most_tokens: int


def _short_words(random: Stream) -> Iterator[str]:
    """For a small cast, in which no two names start alike."""
    for head in shuffled(random, SHORT_HEADS):
        yield head + pick(random, SHORT_TAILS)


def _long_words(random: Stream) -> Iterator[str]:
    for number in distinct_numbers(random, len(LONG_HEADS) * len(LONG_MIDDLES) * len(LONG_TAILS)):
        number, head = divmod(number, len(LONG_HEADS))
        tail, middle = divmod(number, len(LONG_MIDDLES))
        yield LONG_HEADS[head] + LONG_MIDDLES[middle] + LONG_TAILS[tail]


SHORT = Style(_short_words, most_tokens=2)
LONG = Style(_long_words, most_tokens=4)


def draw_names(random: Stream, sorts: Mapping[str, str], style: Style) -> dict[str, str]:
    """A symbol's name does not depend on the symbols after it."""
    words = style.words(random)
    return {symbol: next(words) + pick(random, NOUNS[sort]) for symbol, sort in sorts.items()}

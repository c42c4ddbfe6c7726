"""Names that are easy to tell apart, and whose length in tokens is known.

The syllables of one list have three letters and differ in at least two, so no two names are one
letter apart. They were also chosen for how GPT-2 and SmolLM2 split them, which a test checks for
every name.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from logicbench.core.streams import Stream, pick, shuffled
from logicbench.worlds.vocabulary import PERSON, PLACE, THING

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

NOUNS = {
    PERSON: [""],
    THING: [" lamp", " lantern", " beacon"],
    PLACE: [" Hall", " Court", " Cove", " Market", " Mill", " Yard", " Abbey"],
}


class Style(NamedTuple):
    """A name's first word is one syllable from each list. No two lengths share a factor."""

    syllables: Sequence[Sequence[str]]
    most_tokens: int


SHORT = Style((_SHORT_HEADS, _SHORT_TAILS), most_tokens=2)
LONG = Style((_LONG_HEADS, _LONG_MIDDLES, _LONG_TAILS), most_tokens=4)


def draw_names(random: Stream, sorts: Mapping[str, str], style: Style) -> dict[str, str]:
    """A symbol's name does not depend on the symbols after it.

    The lists turn together, like gears. So a syllable comes again only when all of its list have
    been used, and a word only when every combination has.
    """
    gears = [cycle(shuffled(random, syllables)) for syllables in style.syllables]
    words = map("".join, zip(*gears, strict=True))
    return {symbol: next(words) + pick(random, NOUNS[sort]) for symbol, sort in sorts.items()}

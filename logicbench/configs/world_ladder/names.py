"""Names that are easy to tell apart, and whose length in tokens is known.

The syllables of one list have three letters and differ in at least two, so no two names are one
letter apart. They were also chosen for how GPT-2 and SmolLM2 split them, which a test checks for
every name.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicbench.core.randomness import RandomStream, pick, shuffled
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
    """A name's first word is a syllable from each of two or three lists, of coprime lengths."""

    syllables: Sequence[Sequence[str]]
    most_tokens: int


SHORT = Style((_SHORT_HEADS, _SHORT_TAILS), most_tokens=2)
LONG = Style((_LONG_HEADS, _LONG_MIDDLES, _LONG_TAILS), most_tokens=4)


def symbol(number: int) -> str:
    """Entities are numbered from 0."""
    return f"e{number + 1}"


class Names:
    """The names of entities of the given sorts. None depends on the entities after it.

    The lists turn together, like gears. So a syllable comes again only when all of its list have
    been used, and a word only when every combination has. A name is put together whenever it is
    needed, as looking one up among 70,000 would miss the processor's caches.
    """

    def __init__(self, random: RandomStream, sorts: Sequence[str], style: Style) -> None:
        heads, *middles, tails = [shuffled(random, syllables) for syllables in style.syllables]
        self._gears = heads, middles[0] if middles else [""], tails
        self._nouns = [pick(random, NOUNS[sort]) for sort in sorts]

    def of_number(self, number: int) -> str:
        heads, middles, tails = self._gears
        head, middle = heads[number % len(heads)], middles[number % len(middles)]
        return f"{head}{middle}{tails[number % len(tails)]}{self._nouns[number]}"

    def of_symbol(self, symbol: str) -> str:
        return self.of_number(int(symbol[1:]) - 1)

    def items(self) -> Iterator[tuple[str, str]]:
        numbers = range(len(self._nouns))
        return zip(map(symbol, numbers), map(self.of_number, numbers), strict=True)

    def as_json(self) -> str:
        """What `json.dumps` gives for a dict of the items. No name needs escaping."""
        return "{" + ", ".join([f'"{key}": "{name}"' for key, name in self.items()]) + "}"

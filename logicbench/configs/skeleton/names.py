"""Distinct, pronounceable names that say nothing about an entity's part in the world."""

from collections.abc import Iterable, Iterator

from logicbench.core.randomness import RandomStream, pick
from logicbench.worlds.ir import Pool
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, THING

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

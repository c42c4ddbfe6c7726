"""An upper bound on a prompt's tokens, from no tokenizer.

GPT-2 and SmolLM2 both cut text into words, digits and marks before they look anything up, so the
bounds of the parts add up. Names, amounts and sentences are counted at their longest, which makes
the bound the same for every row of one family, depth and style.
"""

import re
from functools import cache

from logicbench.configs.world_ladder.family import Outline
from logicbench.configs.world_ladder.style import PLAIN, Style, built_in, forms_of
from logicbench.worlds.ir import FLAG, NUMBER
from logicbench.worlds.queries import QUERIES
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, THING
from logicbench.worlds.writing import filled

_PIECE = re.compile(
    r"""
      's | [A-Za-z]+    # a word, with the space before it: "purse", "'s"
    | \ (?=[0-9])       # SmolLM2 does not join a space to a digit
    | [^ ]              # a digit, a mark or a line break
    """,
    re.VERBOSE,
)

_QUERY_SORTS = {"where": PERSON, "count": PERSON, "joined": PLACE, "under": THING}
_MAX_AMOUNT = 99


def max_tokens(style: Style, text: str) -> int:
    """A word is one token, unless the style says otherwise."""
    longer = style.definition.get("tokens", {}).get("words", {})
    return sum(longer.get(piece, 1) for piece in _PIECE.findall(text))


def name_tokens(style: Style, key: str) -> int:
    """The most tokens in the first word of a name from these lists. A guess, if the style has none."""
    if key not in style.definition.get("names", {}):
        return name_tokens(built_in(PLAIN), key)
    guess = 1 + sum(
        max(max_tokens(style, entry) for entry in entries) for entries in style.name_lists(key)
    )
    return int(style.definition.get("tokens", {}).get("names", {}).get(key, guess))


def outline_tokens(style: Style, outline: Outline, source: str) -> int:
    """The most tokens in the prompt of a world with no filler, whose names are from `source`."""
    asked = [_stand_in(style, _QUERY_SORTS[outline.query], source)] * QUERIES[outline.query].arity
    question = filled(style.wording.questions[outline.query], asked)
    total = max_tokens(style, style.prompt(outline, {}, question))
    for counts, observed in ((outline.observations, True), (outline.events, False)):
        for op, count in counts.items():
            total += count * line_tokens(style, op, source, observed=observed)
        total += _digits_up_to(counts.total())  # in the ids
    return total


@cache
def line_tokens(style: Style, op: str, source: str, *, observed: bool = False) -> int:
    """The most tokens in a line of this operator, less the digits of its id.

    That has one for its line break, which also covers the gaps between paragraphs.
    """
    sentences = style.wording.observations if observed else style.wording.events
    lines = []
    for form in forms_of([op]):
        sorts = OPERATORS[form.removesuffix("-")].sorts
        words = [_stand_in(style, sort, source) for sort in sorts]
        lines += [style.layout.told("E", filled(text, words)) for text in sentences[form]]
    return 1 + max(max_tokens(style, line) for line in lines)


@cache
def _stand_in(style: Style, sort: str, source: str) -> str:
    """Text with as many tokens as the longest argument of this sort."""
    values = style.wording.values
    if sort == NUMBER:
        choices = [values.in_words(_MAX_AMOUNT, {}), values.in_words(1, {})]
    elif sort == FLAG:
        choices = list(values.states)
    else:
        word = " ".join(["name"] * name_tokens(style, style.names_key(source, sort)))
        choices = [word + noun for noun in style.nouns(sort)]
    return max(choices, key=lambda text: max_tokens(style, text))


def _digits_up_to(last: int) -> int:
    """The digits of all the numbers from 1 to `last`."""
    powers = [10**exponent for exponent in range(len(str(last)))]
    return sum(last - power + 1 for power in powers)

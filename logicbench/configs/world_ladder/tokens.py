"""An upper bound on a prompt's tokens, from no tokenizer.

GPT-2 and SmolLM2 both cut text into words, digits and marks before they look anything up, so the
bounds of the parts add up. Names, amounts and sentences are counted at their longest, which makes
the bound the same for every row of one family and depth.
"""

import re
from functools import cache

from logicbench.configs.world_ladder.family import Outline
from logicbench.configs.world_ladder.wording import LINE, NOUNS, WORDING, assemble
from logicbench.worlds.ir import NUMBER
from logicbench.worlds.queries import QUERIES
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, THING
from logicbench.worlds.writing import in_words

_PIECE = re.compile(
    r"""
      's | [A-Za-z]+    # a word, with the space before it: "purse", "'s"
    | \ (?=[0-9])       # SmolLM2 does not join a space to a digit
    | [^ ]              # a digit, a mark or a line break
    """,
    re.VERBOSE,
)

_SPLIT_WORDS = {
    **dict.fromkeys(["Cite", "Gaining", "Prove", "closings", "ids", "withdrawals"], 2),
    **dict.fromkeys(["Flipping", "Observations"], 3),
}
"""The words of the prompt that take more than one token. A test finds any that is missing here."""

_QUERY_SORTS = {"where": PERSON, "count": PERSON, "joined": PLACE, "under": THING}
_LARGEST_AMOUNT = 99


def most_tokens(text: str) -> int:
    """Holds only for the prompt's own words."""
    return sum(_SPLIT_WORDS.get(piece, 1) for piece in _PIECE.findall(text))


def outline_tokens(outline: Outline, name_tokens: int) -> int:
    """The most tokens in the prompt of a world with no filler."""
    asked = _stand_in(_QUERY_SORTS[outline.query], name_tokens)
    question = WORDING.questions[outline.query].format(*[asked] * QUERIES[outline.query].arity)
    total = most_tokens(assemble(outline, {}, question))
    for counts, observed in ((outline.observations, True), (outline.events, False)):
        for op, count in counts.items():
            total += count * line_tokens(op, name_tokens, observed=observed)
        total += _digits_up_to(counts.total())  # in the ids
    return total


@cache
def line_tokens(op: str, name_tokens: int, *, observed: bool = False) -> int:
    """The most tokens in a line of this operator, less the digits of its id."""
    forms = WORDING.observations if observed else WORDING.events
    words = [_stand_in(sort, name_tokens) for sort in OPERATORS[op].sorts]
    sentences = [template.format(*words) for template in (*forms[op], *forms.get(f"{op}-", ()))]
    return max(most_tokens(LINE.format(id="E", sentence=text) + "\n") for text in sentences)


def _stand_in(sort: str, name_tokens: int) -> str:
    """Text with as many tokens as the longest argument of this sort."""
    if sort == NUMBER:
        return in_words(_LARGEST_AMOUNT, {})
    noun = NOUNS[sort][0] if sort in NOUNS else ""  # each noun is one token
    return " ".join(["name"] * name_tokens) + noun


def _digits_up_to(last: int) -> int:
    """The digits of all the numbers from 1 to `last`."""
    powers = [10**exponent for exponent in range(len(str(last)))]
    return sum(last - power + 1 for power in powers)

"""An upper bound on a prompt's tokens, from no tokenizer.

GPT-2 and SmolLM2 both cut text into words, digits and marks before they look anything up, so the
bounds of the parts add up. Names, amounts and sentences are counted at their longest, which makes
the bound the same for every row of one family and depth.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from logicbench.configs.world_ladder.names import NOUNS, Style
from logicbench.configs.world_ladder.prompt import assemble
from logicbench.configs.world_ladder.wording import WORDING
from logicbench.configs.world_ladder.world import Outline
from logicbench.worlds.ir import NUMBER
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, THING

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
_LONGEST_AMOUNT = "99 coins"
_LINE_FRAME = 4  # "[", "E", "]" and the line break


class Costs(NamedTuple):
    """The most tokens in a line of each operator, less the digits of its id."""

    observations: Mapping[str, int]
    events: Mapping[str, int]


def most_tokens(text: str) -> int:
    """Holds only for the prompt's own words."""
    return sum(_SPLIT_WORDS.get(piece, 1) for piece in _PIECE.findall(text))


def outline_tokens(outline: Outline, style: Style) -> int:
    """The most tokens in the prompt of a world with no filler."""
    asked = _stand_in(_QUERY_SORTS[outline.query], style.most_tokens)
    question = WORDING.questions[outline.query].format(*[asked] * 5)
    total = most_tokens(assemble(outline, [], [], question))
    costs = line_costs(style.most_tokens)
    for counts, cost in (
        (outline.observations, costs.observations),
        (outline.events, costs.events),
    ):
        total += sum(cost[op] * count for op, count in counts.items())
        total += _digits_up_to(counts.total())
    return total


@cache
def line_costs(name_tokens: int) -> Costs:
    return Costs(_costs(WORDING.observations, name_tokens), _costs(WORDING.events, name_tokens))


def _costs(forms: Mapping[str, Sequence[str]], name_tokens: int) -> dict[str, int]:
    costs: dict[str, int] = {}
    for form, sentences in forms.items():
        op = form.removesuffix("-")
        words = [_stand_in(sort, name_tokens) for _, sort in OPERATORS[op].parameters]
        longest = max(most_tokens(sentence.format(*words)) for sentence in sentences)
        costs[op] = max(costs.get(op, 0), _LINE_FRAME + longest)
    return costs


def _stand_in(sort: str, name_tokens: int) -> str:
    """Text with as many tokens as the longest argument of this sort."""
    if sort == NUMBER:
        return _LONGEST_AMOUNT
    noun = NOUNS.get(sort, [""])[0]
    return " ".join(["name"] * name_tokens) + noun


def _digits_up_to(last: int) -> int:
    """The digits of all the numbers from 1 to `last`."""
    powers = [10**exponent for exponent in range(len(str(last)))]
    return sum(last - power + 1 for power in powers)

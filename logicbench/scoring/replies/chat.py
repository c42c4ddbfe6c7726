"""Removes the tokens of chat formats, and the reasoning that they enclose."""

import re
from itertools import groupby
from typing import NamedTuple

from logicbench.scoring.replies.limits import Budget, Unreadable

ANSWER_OPENS, ANSWER_CLOSES = "<answer>", "</answer>"


class _Format(NamedTuple):
    """The tokens of one format: patterns in lower case, with spaces between them."""

    opens_reasoning: str = ""
    closes_reasoning: str = ""
    opens_answer: str = ""
    closes_answer: str = ""
    other: str = ""  # these say nothing, and are dropped


_TAGS = "(?:think|thinking|thought|reasoning|scratchpad|reflection|analysis|seed:think)"

_FORMATS = {
    "tags": _Format(
        opens_reasoning=rf"<{_TAGS}(?:[^\S\n][^<>]{{0,80}}+)?>",
        closes_reasoning=rf"</{_TAGS}>",
        opens_answer="<answer> <final_answer>",
        closes_answer="</answer> </final_answer>",
    ),
    "Harmony": _Format(
        opens_reasoning=r"<\|channel\|>analysis <\|channel\|>commentary",
        closes_reasoning=r"<\|channel\|>final",
        other=r"<\|start\|>(?:assistant)? <\|constrain\|>\w*+ <\|message\|> <\|end\|> <\|return\|>",
    ),
    # A server that drops special tokens leaves "analysisWe need to...assistantfinalTrue".
    "Harmony without markers": _Format(
        opens_reasoning=r"""analysis(?<=\Aanalysis)(?=[\w{\["]) assistantanalysis""",
        closes_reasoning="assistantfinal",
    ),
    "Gemma": _Format(r"<\|channel>thought", r"<channel\|>", other=r"<end_of_turn> <turn\|>"),
    "GLM": _Format(opens_answer=r"<\|begin_of_box\|>", closes_answer=r"<\|end_of_box\|>"),
    "Magistral": _Format(r"\[think\]", r"\[/think\]"),
    "Kimi": _Format("◁think▷", "◁/think▷"),
    "Command": _Format(
        r"<\|start_thinking\|>", r"<\|end_thinking\|>", other=r"<\|(?:start|end)_response\|>"
    ),
    "OpenThoughts": _Format(
        r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>", other=r"<\|(?:begin|end)_of_solution\|>"
    ),
    "end tokens": _Format(
        other=r"</s> <eos> <pad> <\|im_end\|> <\|eo[tm]_id\|> <\|endoftext\|> <\|end_of_text\|> "
        r"<\|user\|> <\uff5cend▁of▁sentence\uff5c>"
    ),
}


def _tokens(role: str) -> list[str]:
    return [token for tokens in _FORMATS.values() for token in getattr(tokens, role).split()]


def _any_token(tokens: list[str]) -> re.Pattern[str]:
    """Tokens that start alike share that character, so that text is passed over quickly."""

    def first(token: str) -> str:
        return token[:2] if token.startswith("\\") else token[0]

    branches = []
    for start, alike in groupby(sorted(tokens), first):
        rests = "|".join(token.removeprefix(start) for token in alike)
        branches.append(f"{start}(?:{rests})")
    return re.compile("|".join(branches))


_ROLES = {role: _any_token(_tokens(role)) for role in _Format._fields}
_TOKEN = _any_token([token for role in _Format._fields for token in _tokens(role)])

# Answer tags stand on lines of their own, so that no layout runs on from a draft into the answer.
_WRITTEN_AS = {
    "opens_answer": f"\n{ANSWER_OPENS}\n",
    "closes_answer": f"\n{ANSWER_CLOSES}\n",
    "other": "\n",
}


def lowered(text: str) -> str:
    """`text` in lower case, with every character where it was."""
    return text.replace("İ", "I").lower()  # the one letter whose lower case is two characters


def without_chat_format(text: str, budget: Budget) -> str:
    """What the model meant to be read, with each way to enclose an answer written as <answer>."""
    searched, pieces, position = lowered(text), list[str](), 0
    while token := _TOKEN.search(searched, position):
        budget.spend()
        role = next(role for role in _ROLES if _ROLES[role].match(searched, token.start()))
        pieces.append(text[position : token.start()])
        position = token.end()
        if role == "closes_reasoning":  # the server dropped the token that opened it
            pieces = []
        elif role == "opens_reasoning":  # a block that was cut off never closes
            closing = _ROLES["closes_reasoning"].search(searched, position)
            position = closing.end() if closing else len(text)
            pieces.append("\n")
        else:
            pieces.append(_WRITTEN_AS[role])
    shown = "".join([*pieces, text[position:]]).strip()
    if not shown:
        raise Unreadable("it has nothing outside its reasoning block")
    return shown

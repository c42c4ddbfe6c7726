"""The text that a model meant to be read, without chat tokens or the reasoning that they enclose."""

import contextlib
import json
import re
from collections import deque
from itertools import groupby
from typing import NamedTuple

from logicbench.replies.scanning import MASK, MAX_REPLY_LENGTH, Budget, Unreadable, lowered

ANSWER_OPENS, ANSWER_CLOSES = "<answer>", "</answer>"

_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)```", re.DOTALL | re.IGNORECASE)
_INVISIBLE = "\ufeff\u200b"  # the byte order mark, and the space of no width


class _ChatFormat(NamedTuple):
    """The tokens of one format: patterns in lower case, with spaces between them."""

    opens_reasoning: str = ""
    closes_reasoning: str = ""
    opens_answer: str = ""
    closes_answer: str = ""
    opens_prompt: str = ""  # a turn that is not the model's
    opens_reply: str = ""
    other: str = ""  # these say nothing, and are dropped


_TAGS = "(?:think|thinking|thought|reasoning|scratchpad|reflection|analysis|seed:think)"
_NOT_THE_MODEL = "(?:user|system|developer)"

_FORMATS = {
    "tags": _ChatFormat(
        opens_reasoning=rf"<{_TAGS}(?:[^\S\n][^<>]{{0,80}}+)?>",
        closes_reasoning=rf"</{_TAGS}>",
        opens_answer="<answer> <final_answer>",
        closes_answer="</answer> </final_answer>",
    ),
    "Harmony": _ChatFormat(
        opens_reasoning=r"<\|channel\|>analysis <\|channel\|>commentary",
        closes_reasoning=r"<\|channel\|>final",
        opens_prompt=rf"<\|start\|>{_NOT_THE_MODEL}",
        opens_reply=r"<\|start\|>assistant",
        other=r"<\|start\|>(?!\w) <\|constrain\|>\w*+ <\|message\|> <\|end\|> <\|return\|>",
    ),
    # A server that drops special tokens leaves "analysisWe need to...assistantfinalTrue".
    "Harmony without markers": _ChatFormat(
        opens_reasoning=r"""analysis(?<=\Aanalysis)(?=[\w{\["]) assistantanalysis""",
        closes_reasoning="assistantfinal",
        other=r"final(?<=\Afinal)(?=true|false|un|\d)",
    ),
    "Gemma": _ChatFormat(
        opens_reasoning=r"<\|channel>thought",
        closes_reasoning=r"<channel\|>",
        opens_prompt=rf"<start_of_turn>user <\|turn>{_NOT_THE_MODEL}",
        opens_reply=r"<start_of_turn>model <\|turn>model",
        other=r"<end_of_turn> <turn\|>",
    ),
    "GLM": _ChatFormat(
        opens_answer=r"<\|begin_of_box\|>",
        closes_answer=r"<\|end_of_box\|>",
        opens_prompt=rf"<\|{_NOT_THE_MODEL}\|>",
        opens_reply=r"<\|assistant\|>",
        other=r"\[gmask\] <sop>",
    ),
    "ChatML": _ChatFormat(
        opens_prompt=rf"<\|im_start\|>{_NOT_THE_MODEL}",
        opens_reply=r"<\|im_start\|>assistant",
        other=r"<\|im_end\|>",
    ),
    "Llama": _ChatFormat(
        opens_prompt=rf"<\|(?:start_header_id|header_start)\|>{_NOT_THE_MODEL}",
        opens_reply=r"<\|(?:start_header_id|header_start)\|>assistant",
        other=r"<\|(?:end_header_id|header_end|eo[tm](?:_id)?)\|> <\|(?:begin|end)_of_text\|>",
    ),
    "Mistral, and Llama 2": _ChatFormat(
        opens_reasoning=r"\[think\]",
        closes_reasoning=r"\[/think\]",
        opens_prompt=r"\[inst\] \[system_prompt\]",
        opens_reply=r"\[/inst\]",
    ),
    "DeepSeek": _ChatFormat(
        opens_prompt=r"<\uff5cuser\uff5c>", opens_reply=r"<\uff5cassistant\uff5c>"
    ),
    "Kimi": _ChatFormat(opens_reasoning="◁think▷", closes_reasoning="◁/think▷"),
    "Command": _ChatFormat(
        opens_reasoning=r"<\|start_thinking\|>",
        closes_reasoning=r"<\|end_thinking\|>",
        other=r"<\|(?:start|end)_response\|>",
    ),
    "OpenThoughts": _ChatFormat(
        opens_reasoning=r"<\|begin_of_thought\|>",
        closes_reasoning=r"<\|end_of_thought\|>",
        other=r"<\|(?:begin|end)_of_solution\|>",
    ),
    "start and end tokens": _ChatFormat(
        other=r"</?s> <[be]os> <pad> <\|endoftext\|> <\uff5c(?:begin|end)▁of▁sentence\uff5c>"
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
        # No token starts with a double character, so a flood such as "<<<" skips the alternatives.
        branches.append(f"{start}(?!{start})(?:{rests})")
    return re.compile("|".join(branches))


_ROLES = {role: _any_token(_tokens(role)) for role in _ChatFormat._fields}
_TOKEN = _any_token([token for role in _ChatFormat._fields for token in _tokens(role)])

# Answer tags stand on lines of their own, so that no layout runs on from a draft into the answer.
_WRITTEN_AS = {
    "opens_answer": f"\n{ANSWER_OPENS}\n",
    "closes_answer": f"\n{ANSWER_CLOSES}\n",
    "opens_reply": "\n",
    "other": "\n",
}


def checked_text(reply: str) -> str:
    if len(reply) > MAX_REPLY_LENGTH:
        raise Unreadable(f"it is longer than {MAX_REPLY_LENGTH:,} characters")
    text = reply.strip().strip(_INVISIBLE).strip()
    if not text:
        raise Unreadable("it is empty")
    return text


def unquoted(text: str) -> str:
    """A script may have encoded the reply as JSON once too often."""
    if text.startswith('"') and text.endswith('"'):
        with contextlib.suppress(ValueError):
            return str(json.loads(text))
    return text


def unfenced(text: str) -> str:
    fenced = _FENCE.fullmatch(text)
    return fenced[1].strip() if fenced else text


def visible(text: str, budget: Budget) -> str:
    """`text` without reasoning or chat tokens, and with one kind of line end and of colon."""
    shown = _without_chat_format(text, budget)
    return shown.replace("\r\n", "\n").replace("\r", "\n").replace("\uff1a", ":").replace(MASK, " ")


def visible_or_nothing(reply: str | None) -> str:
    try:
        return visible(checked_text(reply or ""), Budget())
    except Unreadable:
        return ""


def ends_in_a_thought(text: str) -> bool:
    """Whether its last reasoning block is never closed."""
    searched = lowered(text)
    last = deque(_ROLES["opens_reasoning"].finditer(searched), maxlen=1)
    return bool(last) and not _ROLES["closes_reasoning"].search(searched, last[0].end())


def _without_chat_format(text: str, budget: Budget) -> str:
    """What the model meant to be read, with each way to enclose an answer written as <answer>."""
    searched, position = lowered(text), 0
    pieces: list[str] = []
    while token := _TOKEN.search(searched, position):
        budget.spend()
        role = next(role for role in _ROLES if _ROLES[role].match(searched, token.start()))
        pieces.append(text[position : token.start()])
        position = token.end()
        if role == "closes_reasoning":  # the server dropped the token that opened it
            pieces = []
        elif role == "opens_reasoning":
            position = _past_next("closes_reasoning", searched, position)
            pieces.append("\n")
        elif role == "opens_prompt" and "".join(pieces).strip():
            position = len(text)  # the model ran on, into a conversation of its own making
        elif role == "opens_prompt":  # the prompt was saved with the reply
            position, pieces = _past_next("opens_reply", searched, position), []
        else:
            pieces.append(_WRITTEN_AS[role])
    shown = "".join([*pieces, text[position:]]).strip()
    if not shown:
        raise Unreadable("it has nothing outside its reasoning block")
    return shown


def _past_next(role: str, searched: str, position: int) -> int:
    """A block that was cut off never closes, so it runs to the end."""
    token = _ROLES[role].search(searched, position)
    return token.end() if token else len(searched)

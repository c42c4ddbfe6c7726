"""Reads English sentences back into statements, from the text alone."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

Meaning: TypeAlias = tuple[str, list[Any]]
"""An operator and its arguments, with names in place of symbols."""

_SLOT = re.compile(r"<([a-z]+)(\d)>")  # <place2> is the second argument, and a place
_NAME_OR_NUMBER = re.compile(r"[A-Z0-9]\w*")
_LIT = ("lit", "alight")
_MOST_DIGITS = 18  # more than any count has, and too few for `int` to refuse


class _Form(NamedTuple):
    op: str
    sign: int  # of its number
    pattern: re.Pattern[str]
    slots: list[tuple[str, str]]  # each argument's group in the pattern, and its kind

    def read(self, text: str) -> Meaning | None:
        if not (match := self.pattern.fullmatch(text)):
            return None
        return self.op, [_argument(match[group], kind, self.sign) for group, kind in self.slots]


class Grammar:
    def __init__(
        self,
        slots: Mapping[str, str],
        sentences: Iterable[tuple[str, str]],
        questions: Iterable[tuple[str, str]],
    ) -> None:
        """Sentences and questions are (operator, pattern), with no closing mark.

        A minus before an operator negates its number. `slots` gives the pattern of each kind of
        argument, with `{}` for the name of the group that holds it.
        """
        self._sentences = [_form(op, rf"{text}\.", slots) for op, text in sentences]
        self._questions = [_form(op, rf"{text}\?", slots) for op, text in questions]
        self._likely_form: dict[str, _Form] = {}

    def read_sentence(self, text: str) -> Meaning | None:
        # Trying every form is slow, so first try the one that last read a sentence of this shape.
        shape = _NAME_OR_NUMBER.sub("", text)
        if shape in self._likely_form and (meaning := self._likely_form[shape].read(text)):
            return meaning
        for form in self._sentences:
            if meaning := form.read(text):
                self._likely_form[shape] = form
                return meaning
        return None

    def read_question(self, text: str) -> Meaning | None:
        return next(filter(None, (form.read(text) for form in self._questions)), None)


def _form(op: str, text: str, slots: Mapping[str, str]) -> _Form:
    pattern = _SLOT.sub(lambda slot: slots[slot[1]].format(f"argument{slot[2]}"), text)
    groups = sorted((f"argument{position}", kind) for kind, position in _SLOT.findall(text))
    sign = -1 if op.startswith("-") else 1
    return _Form(op.removeprefix("-"), sign, re.compile(pattern), groups)


def _argument(words: str, kind: str, sign: int) -> object:
    if kind == "coins":
        return sign * int(words[:_MOST_DIGITS])
    if kind == "state":
        return words in _LIT
    return words

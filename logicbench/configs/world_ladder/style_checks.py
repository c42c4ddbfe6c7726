"""Refuses a style that could not tell every row, or whose lines could be read in two ways."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.family import CAST, MAZE
from logicbench.configs.world_ladder.style import (
    CELLS,
    CHAINS,
    IN_LINE,
    IN_PHRASE,
    IN_QUESTION,
    PLACEHOLDER,
    SUBTRACT,
    Style,
    first_words,
    forms_of,
    key_of,
    one_or_several,
    op_of,
)
from logicbench.core.checks import listed, one_of, shown
from logicbench.core.errors import InputError, naming
from logicbench.worlds.ir import FLAG, NUMBER
from logicbench.worlds.queries import QUERIES
from logicbench.worlds.vocabulary import OPERATORS, PERSON, PLACE, THING

_MAX_TEXT_LENGTH = 300
_MAX_WORD_LENGTH = 40
_MAX_NAMES = 200_000
_MIN_NAMES = {PERSON: 10, PLACE: 6, THING: 8, CAST: 18, MAZE: 74_000}
"""What the largest world needs of each."""

_FULL_DEPTH = 32  # by which a family has used all of its statements

_OBSERVATIONS = ("move", "set", "turn")
_EVENTS = (
    *("move", "follow", "swap", "add", SUBTRACT, "give", "copy", "add_if"),
    *("toggle", "match", "oppose", "toggle_if", "link", "unlink", "above", "below", "unfix"),
)
_QUESTIONS = tuple(op for op, query in QUERIES.items() if query.claim)
_PARTS = ("{observations}", "{events}", "{question}")

_WORD = re.compile(r"[^\W\d_]+")
_TOUCHING = re.compile(r"[\w}]\{|\}\w")  # a placeholder that runs into a word, or into another
_ID = re.compile(r"[OE]\d")


class _Shape(NamedTuple):
    accepted: str
    fits: Callable[[Any], object]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_number(value: object) -> bool:
    return type(value) is int and 1 <= value <= 100


def _texts(least: int, most: int) -> _Shape:
    def fits(value: object) -> bool:
        texts = [value] if isinstance(value, str) else value
        return isinstance(texts, list) and least <= len(texts) <= most and all(map(_is_text, texts))

    return _Shape(
        f"a list of {most} texts" if least > 1 else f"a text, or up to {most} of them", fits
    )


_TEXT = _Shape("a text", _is_text)
_NUMBER = _Shape("an integer from 1 to 100", _is_number)
_SHAPES = {
    "name": _Shape(
        "up to 30 letters, digits, - and _",
        lambda value: isinstance(value, str) and re.fullmatch(r"\w[\w-]{0,29}", value, re.ASCII),
    ),
    "held_out": _Shape("true or false", lambda value: isinstance(value, bool)),
    "line": _TEXT,
    "paragraph": _NUMBER,
    "unit": _texts(2, 2),
    "states": _texts(2, 2),
    "prompt": _TEXT,
    "observations": dict.fromkeys(_OBSERVATIONS, _texts(1, 20)),
    "events": dict.fromkeys(_EVENTS, _texts(1, 20)),
    "questions": dict.fromkeys(_QUESTIONS, _TEXT),
    "solution": dict.fromkeys(CELLS, _texts(5, 5)) | dict.fromkeys(CHAINS, _texts(4, 4)),
    "nouns": dict.fromkeys((PERSON, PLACE, THING), _TEXT),
    "names": dict.fromkeys(_MIN_NAMES, _texts(1, 4)),
    "tokens": {
        "names": dict.fromkeys(_MIN_NAMES, _NUMBER),
        "words": _Shape(
            "a table of integers from 1 to 100",
            lambda value: isinstance(value, dict) and all(map(_is_number, value.values())),
        ),
    },
}


class _Sentence(NamedTuple):
    """A sentence or a question, as its file has it."""

    table: str
    key: str
    text: str
    sorts: Mapping[str, str]  # of each placeholder

    def __str__(self) -> str:
        return f"{self.table}.{self.key} = {self.text!r}"


def check_definition(definition: Any) -> None:
    _check_shape(definition, _SHAPES, "")
    if missing := [key for key in ("name", "prompt") if key not in definition]:
        raise InputError(f"a style needs {' and '.join(missing)}, before its first [table]")

    style = Style(definition["name"], definition)
    sentences = list(_sentences(definition))
    for sentence in sentences:
        with naming(f"{sentence.table}.{sentence.key}"):
            _check_text(sentence.text, list(sentence.sorts))
    for key, placeholders in (("line", IN_LINE), ("unit", ()), ("states", ())):
        with naming(key):
            for text in one_or_several(definition.get(key, [])):
                _check_text(text, placeholders)
    if "solution" in definition:
        _check_solution(definition["solution"])
    with naming("prompt"):
        _check_prompt(style)
    if style.layout.paragraph > 1:
        _check_paragraphs(style, sentences)
    _check_names(style, sentences)
    _check_readings(style, sentences)


def check_covers(style: Style, family: str) -> None:
    """A user's style need tell only the families that it is asked for."""
    outline = FAMILIES[family].outline(_FULL_DEPTH)
    needed = [
        *(("observations", op) for op in outline.observations),
        *(("events", key_of(form)) for form in dict.fromkeys(forms_of(outline.events))),
        ("questions", outline.query),
    ]
    if missing := [
        f"{table}.{key}" for table, key in needed if key not in style.definition.get(table, {})
    ]:
        raise InputError(
            f"the style {style.name} lacks {listed(missing)}, which the family {family} needs; "
            "add what it lacks, or choose other families"
        )


def _check_shape(value: object, shape: object, where: str) -> None:
    if isinstance(shape, _Shape):
        if not shape.fits(value):
            raise InputError(f"{where} must be {shape.accepted}; got {shown(value)}")
    elif isinstance(shape, dict) and isinstance(value, dict):
        for key, inner in value.items():
            one_of(f"key in [{where}]:" if where else "key", key, shape, most=len(shape))
            _check_shape(inner, shape[key], f"{where}.{key}" if where else key)
    else:
        raise InputError(f"{where or 'a style'} must be a table; got {shown(value)}")


def _sentences(definition: Mapping[str, Any]) -> Iterator[_Sentence]:
    for table in ("observations", "events"):
        for key, texts in definition.get(table, {}).items():
            sorts = dict(OPERATORS[op_of(key)].parameters)
            yield from (_Sentence(table, key, text, sorts) for text in one_or_several(texts))
    for key, text in definition.get("questions", {}).items():
        yield _Sentence(
            "questions", key, text, dict.fromkeys(IN_QUESTION[: QUERIES[key].arity], "")
        )


def _check_text(text: str, placeholders: Sequence[str], *, each_once: bool = True) -> None:
    if len(text) > _MAX_TEXT_LENGTH or not text.isprintable():
        raise InputError(
            f"{shown(text)} must be one line of at most {_MAX_TEXT_LENGTH} characters, with only plain spaces"
        )
    found, words = PLACEHOLDER.findall(text), PLACEHOLDER.sub(" ", text)
    accepted = " ".join(f"{{{name}}}" for name in placeholders) or "none"
    for name in found:
        if name not in placeholders:
            raise InputError(f"unknown placeholder {{{name}}} in {text!r}; accepted: {accepted}")
    if re.search(r"[\d{}]", words):
        raise InputError(f"{text!r} must hold no digit, and no brace but a placeholder's")
    if each_once and sorted(found) != sorted(placeholders):
        raise InputError(f"{text!r} must hold each of these once: {accepted}")
    if _TOUCHING.search(text):
        raise InputError(f"{text!r} needs a space or a mark on each side of a placeholder")


def _check_solution(phrases: Mapping[str, list[str]]) -> None:
    for key in (*CELLS, *CHAINS):
        if key not in phrases:
            raise InputError(f"[solution] lacks {key}; for terse solutions, leave out the table")
        with naming(f"solution.{key}"):
            for text in phrases[key]:
                _check_text(text, IN_PHRASE, each_once=False)
            if key in CHAINS:  # only a finding has two ends
                name, opening, _, withdrew = phrases[key]
                _check_text(name, ["x"])
                _check_text(opening, ["x"])
                _check_text(withdrew, [])


def _check_prompt(style: Style) -> None:
    for needs, text in style.lines:
        for word in needs:
            one_of("condition", word, (*_EVENTS, *_QUESTIONS), most=30)
        if found := _ID.search(text):
            raise InputError(f"{shown(text)} holds {found[0]}, which could be taken for an id")
        for placeholder in re.findall(
            r"\{\w[^{}]*\}", text
        ):  # the JSON has a quote after its brace
            one_of("placeholder", placeholder, _PARTS)

    always, whole = style.lines_for(set()), style.definition["prompt"]
    history = [line for line in always if line in _PARTS[:2]]
    is_asked = any("{question}" in line for line in always)
    if history != list(_PARTS[:2]) or not is_asked or sum(map(whole.count, _PARTS)) > len(_PARTS):
        raise InputError(
            "it must hold {observations} and then {events}, each alone on its line, and {question}: "
            "each once, and with no {if ...}"
        )
    for query in style.wording.questions:
        text = " ".join(style.lines_for({query}))
        if '"answer"' not in text or '"proof"' not in text:
            raise InputError(f'for {query}, it must ask for JSON with "answer" and "proof"')


def _check_paragraphs(style: Style, sentences: Sequence[_Sentence]) -> None:
    values = " ".join([*style.wording.values.unit, *style.wording.values.states])
    for sentence in sentences:
        told = style.layout.told("E1", sentence.text)
        has_one_stop = told.endswith(".") and "." not in told[:-1] + values
        if sentence.table != "questions" and not has_one_stop:
            raise InputError(
                f"in paragraphs, a statement must have one full stop, at its end; got {told!r}"
            )


def _check_names(style: Style, sentences: Sequence[_Sentence]) -> None:
    """A reply may leave out a name's noun and ignore letter case, so first words must differ."""
    texts = [PLACEHOLDER.sub(" ", sentence.text) for sentence in sentences]
    values = style.wording.values
    other_words = set(_WORD.findall(" ".join([*texts, *values.unit, *values.states])))
    sorts = (PERSON, PLACE, THING)
    for sort in sorts:
        _check_words(f"nouns.{sort}", "".join(style.nouns(sort)).split())
    for source in (CAST, MAZE):
        taken = set()
        for key in dict.fromkeys(style.names_key(source, sort) for sort in sorts):
            lists, least = style.name_lists(key), _MIN_NAMES[key]
            if not least <= (count := math.prod(map(len, lists))) <= _MAX_NAMES:
                raise InputError(
                    f"names.{key} must give from {least:,} to {_MAX_NAMES:,} names; it gives {count:,}"
                )
            _check_words(f"names.{key}", [entry for entries in lists for entry in entries])
            for word in first_words(lists):
                if word in other_words:
                    raise InputError(f"{word!r} of names.{key} is also a word of the sentences")
                if word.casefold() in taken:
                    hint = "; the lengths of its lists must share no factor" if lists[1:] else ""
                    raise InputError(f"names.{key} gives the name {word!r} a second time{hint}")
                taken.add(word.casefold())


def _check_words(where: str, words: Sequence[str]) -> None:
    for word in words:
        if not _WORD.fullmatch(word) or len(word) > _MAX_WORD_LENGTH:
            raise InputError(
                f"{where} must be words of up to {_MAX_WORD_LENGTH} letters, with spaces between; got {shown(word)}"
            )


def _check_readings(style: Style, sentences: Sequence[_Sentence]) -> None:
    """No other word is a name or a number. So two sentences can give one line only if they are the
    same with those blanked out. A name's sort does not count, as a reader may not know it."""
    nouns = {noun for sort in (PERSON, PLACE, THING) for noun in style.nouns(sort)}
    readings: dict[str, tuple[object, _Sentence]] = {}
    for sentence in sentences:
        has_state = FLAG in sentence.sorts.values()
        for is_off, state in enumerate(style.wording.values.states if has_state else [""]):
            line = sentence.text
            for placeholder, sort in sentence.sorts.items():
                blank = {NUMBER: "0", FLAG: state}.get(sort, "{}")
                line = line.replace(f"{{{placeholder}}}", blank)
            line = re.sub(r"\{\}( \w+)", lambda name: "{}" if name[1] in nouns else name[0], line)
            meaning = sentence.key, PLACEHOLDER.findall(sentence.text), is_off
            known, other = readings.setdefault(
                " ".join(line.casefold().split()), (meaning, sentence)
            )
            if known != meaning:
                raise InputError(f"one line could be read as {other} or as {sentence}; reword one")

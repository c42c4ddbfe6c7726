"""The certifier's own reader of a style's English.

It takes the style's definition as data, and shares no code with what writes a prompt from it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from logicbench.certify.worlds.read_back import Grammar
from logicbench.configs.world_ladder.style import Style

# The placeholder and the kind of each argument.
_PEOPLE, _THINGS, _PLACES = "x:person y:person", "x:thing y:thing", "p:place q:place"
_ARGUMENTS = {
    **dict.fromkeys(["follow", "swap", "copy"], _PEOPLE),
    **dict.fromkeys(["match", "oppose", "above", "below", "unfix"], _THINGS),
    **dict.fromkeys(["link", "unlink"], _PLACES),
    **dict.fromkeys(["set", "add", "subtract"], "x:person n:coins"),
    **dict.fromkeys(["where", "count"], "x:person"),
    "move": "x:person p:place",
    "give": "x:person n:coins y:person",
    "add_if": "x:person n:coins y:thing",
    "turn": "x:thing b:state",
    "toggle": "x:thing",
    "toggle_if": "x:thing y:person p:place",
    "joined": "x:place a:place b:place c:place d:place",
    "under": "x:thing a:thing b:thing c:thing d:thing",
}

_WORD = r"[^\W\d_]+"
_PLACEHOLDER = re.compile(r"\{\w+\}")
_CONDITION = re.compile(r"\{if ([^}]*)\}")


class StyleReader:
    def __init__(self, definition: Mapping[str, Any]) -> None:
        self._prompt: list[str] = definition["prompt"].rstrip("\n").split("\n")
        self._paragraph: int = definition.get("paragraph", 1)
        line = re.escape(definition.get("line", "[{id}] {sentence}"))
        line = line.replace(re.escape("{id}"), r"(?P<id>[OE]\d+)")
        self._line = re.compile(line.replace(re.escape("{sentence}"), r"(?P<sentence>.*)"))

        sentences = [*_texts(definition, "observations"), *_texts(definition, "events")]
        questions = list(_texts(definition, "questions"))
        states = definition.get("states", ["on", "off"])
        self.grammar = Grammar(
            _slots(definition, states, [text for _, text in sentences + questions]),
            [
                ("-add" if key == "subtract" else key, _pattern(key, text))
                for key, text in sentences
            ],
            [(key, _pattern(key, text)) for key, text in questions],
            on=states[:1],
        )

    def statements_in(self, prompt: str) -> list[re.Match[str]]:
        """A match for each statement, with the groups `id` and `sentence`."""
        pieces = re.split(r"\n|(?<=\.) " if self._paragraph > 1 else r"\n", prompt)
        return [found for piece in pieces if (found := self._line.fullmatch(piece))]

    def prompt(self, statements: Sequence[re.Match[str]], question: str, present: set[str]) -> str:
        """What the prompt must be. `present` holds the query, and the operators of the events."""
        # A rule for either way of telling a change, or a height, is given with both.
        for alike in ({"add", "subtract"}, {"above", "below"}):
            if present & alike:
                present = present | alike
        lines = []
        for line in self._prompt:
            if condition := _CONDITION.match(line):
                if present.isdisjoint(condition[1].split()):
                    continue
                line = line[condition.end() :]
            if line in ("{observations}", "{events}"):
                letter = line[1].upper()
                lines += self._laid_out([told[0] for told in statements if told["id"][0] == letter])
            else:
                lines.append(line.replace("{question}", question))
        return "\n".join(lines)

    def _laid_out(self, told: list[str]) -> list[str]:
        if self._paragraph == 1:
            return told
        lines = []
        for start in range(0, len(told), self._paragraph):
            lines += ["", " ".join(told[start : start + self._paragraph])]
        return lines[1:]


@lru_cache(maxsize=32)
def reader_of(style: Style) -> StyleReader:
    return StyleReader(style.definition)


def _texts(definition: Mapping[str, Any], table: str) -> Iterator[tuple[str, str]]:
    for key, texts in definition.get(table, {}).items():
        for text in [texts] if isinstance(texts, str) else texts:
            yield key, text


def _pattern(key: str, text: str) -> str:
    pattern = re.escape(text)
    for position, argument in enumerate(_ARGUMENTS[key].split(), 1):
        placeholder, kind = argument.split(":")
        pattern = pattern.replace(re.escape(f"{{{placeholder}}}"), f"<{kind}{position}>")
    return pattern


def _slots(definition: Mapping[str, Any], states: list[str], texts: list[str]) -> dict[str, str]:
    """A name is any word that the sentences do not use, with a noun if its sort has any."""
    unit = definition.get("unit", [])
    used = re.findall(_WORD, _PLACEHOLDER.sub(" ", " ".join([*texts, *states, *unit])))
    word = rf"(?!{_any_of(sorted(set(used)))}\b){_WORD}"
    slots = {"state": f"(?P<{{}}>{_any_of(states)})", "coins": r"(?P<{}>\d+)"}
    if unit:
        one, several = map(re.escape, unit)
        slots["coins"] += rf"(?:(?<=\b1) {one}|(?<!\b1) {several})"
    for sort in ("person", "place", "thing"):
        nouns = definition.get("nouns", {}).get(sort, "").split()
        slots[sort] = f"(?P<{{}}>{word} {_any_of(nouns)})" if nouns else f"(?P<{{}}>{word})"
    return slots


def _any_of(texts: Sequence[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, texts))})"

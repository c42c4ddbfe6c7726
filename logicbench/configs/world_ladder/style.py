"""A style: all the words of a prompt and of its solution. It is data, from one TOML file."""

import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from logicbench.configs.world_ladder.family import CAST, Outline, symbol
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.queries import TRUE
from logicbench.worlds.vocabulary import OPERATORS, VOCABULARY
from logicbench.worlds.voices import TERSE, CellPhrases, ChainPhrases, Voice
from logicbench.worlds.writing import Layout, ValueWords, WorldWording

FOLDER = Path(__file__).parent / "styles"

PLAIN = "plain"
BUILT_IN = (PLAIN, "brief", "depot", "network", "railway", "theatre")

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_PROMPT_LINE = re.compile(r"^(?:\{if (\w[\w ]*)\})?(.*)", re.M)  # {if follow swap}Some rule.

CELLS = tuple(cell.name for cell in VOCABULARY.cells)
CHAINS = ("link", "above")

# The placeholders of each kind of text, in the order of its arguments.
IN_LINE = ("id", "sentence")
IN_QUESTION = ("x", "a", "b", "c", "d")
IN_PHRASE = ("x", "y")

SUBTRACT = "subtract"
"""What a file calls an `add` of a negative number."""

# An outline does not tell these apart, so an event that it counts may be told as any of them.
_TOLD_AS = {
    "add": ("add", "add-"),
    "give": ("give", "add", "add-"),  # if nobody can pay
    "above": ("above", "below"),
}


@dataclass(frozen=True)
class Style:
    """Its `name` tells it from every other, as that of a user's ends in a hash of its definition."""

    name: str
    definition: Mapping[str, Any] = field(compare=False, repr=False)  # the TOML, as it was parsed
    file: bytes = field(default=b"", compare=False, repr=False)

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_IN

    @cached_property
    def wording(self) -> WorldWording:
        observations, events, questions = (
            self.definition.get(table, {}) for table in ("observations", "events", "questions")
        )
        unit = self.definition.get("unit", TERSE.values.unit)
        states = self.definition.get("states", TERSE.values.states)
        return WorldWording(
            _sentences(observations),
            _sentences(events),
            {query: _numbered(text, IN_QUESTION) for query, text in questions.items()},
            ValueWords(unit, states),
        )

    @cached_property
    def layout(self) -> Layout:
        line = _numbered(self.definition.get("line", "[{id}] {sentence}"), IN_LINE)
        return Layout(line, self.definition.get("paragraph", 1))

    @cached_property
    def voice(self) -> Voice:
        """The phrases of a worked solution. They are terse if the style defines none."""
        if "solution" not in self.definition:
            return TERSE._replace(values=self.wording.values, layout=self.layout)
        phrases = {
            key: [_numbered(text, IN_PHRASE) for text in texts]
            for key, texts in self.definition["solution"].items()
        }
        chains = {}
        for relation in CHAINS:
            name, opening, finding, withdrew = phrases[relation]
            chains[relation] = ChainPhrases({TRUE: opening}, {TRUE: finding}, name, name, withdrew)
        cells = {cell: CellPhrases(*phrases[cell]) for cell in CELLS}
        return Voice(cells, chains, self.wording.values, self.layout)

    def prompt(self, outline: Outline, sentences: Mapping[str, str], question: str) -> str:
        """The whole model input. `sentences` has each id's sentence, in the order of the history."""
        history: dict[str, list[str]] = {"{observations}": [], "{events}": []}
        for id_, sentence in sentences.items():
            part = "{observations}" if id_.startswith("O") else "{events}"
            history[part].append(self.layout.told(id_, sentence))

        lines = []
        for line in self.lines_for({outline.query, *map(key_of, forms_of(outline.events))}):
            if line not in history:
                lines.append(line.replace("{question}", question))
            elif history[line]:
                lines.append(self.layout.text(history[line]))
        return "\n".join(lines)

    def lines_for(self, present: set[str]) -> list[str]:
        """The lines of the prompt for a row with these events and this query."""
        return [text for needs, text in self.lines if not needs or not present.isdisjoint(needs)]

    @cached_property
    def lines(self) -> list[tuple[list[str], str]]:
        """Each line of the prompt, after the events and queries that need it."""
        lines = _PROMPT_LINE.findall(self.definition["prompt"].rstrip("\n"))
        return [(needs.split(), text) for needs, text in lines]

    def names_key(self, source: str, sort: str) -> str:
        """Which lists name an entity of a family's CAST or MAZE. In a cast, a sort may have its own."""
        return sort if source == CAST and sort in self.definition.get("names", {}) else source

    def name_lists(self, key: str) -> list[list[str]]:
        """A name's first word is one entry from each. `plain` lends those that a style lacks."""
        if key not in self.definition.get("names", {}):
            return built_in(PLAIN).name_lists(key)
        return [text.split() for text in one_or_several(self.definition["names"][key])]

    def nouns(self, sort: str) -> list[str]:
        """What may follow the first word of a name, with the space between."""
        return [f" {noun}" for noun in self.definition.get("nouns", {}).get(sort, "").split()] or [
            ""
        ]

    def draw_names(self, random: RandomStream, sorts: Sequence[str], source: str) -> dict[str, str]:
        """A name for each entity, of the given sorts. None depends on the entities after it."""
        keys = {sort: self.names_key(source, sort) for sort in dict.fromkeys(sorts)}
        words = {
            key: first_words([shuffled(random, entries) for entries in self.name_lists(key)])
            for key in dict.fromkeys(keys.values())
        }
        nouns = {sort: self.nouns(sort) for sort in keys}
        return {
            symbol(number): next(words[keys[sort]]) + pick(random, nouns[sort])
            for number, sort in enumerate(sorts)
        }


@cache
def built_in(name: str) -> Style:
    return Style(name, tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")))


def first_words(lists: Sequence[Sequence[str]]) -> Iterator[str]:
    """The lists turn together, like gears. So an entry comes again only when all of its list have
    been used, and if their lengths are coprime, a word only when every combination has."""
    words = map("".join, zip(*map(cycle, lists), strict=True))
    return islice(words, math.prod(map(len, lists)))


def forms_of(ops: Iterable[str]) -> list[str]:
    """The forms of statement that an outline's operators stand for."""
    return [form for op in ops for form in _TOLD_AS.get(op, [op])]


def key_of(form: str) -> str:
    return SUBTRACT if form == "add-" else form


def op_of(key: str) -> str:
    return "add" if key == SUBTRACT else key


def one_or_several(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def _sentences(table: Mapping[str, Any]) -> dict[str, list[str]]:
    by_form = {}
    for key, texts in table.items():
        variables = OPERATORS[op_of(key)].variables
        form = "add-" if key == SUBTRACT else key
        by_form[form] = [_numbered(text, variables) for text in one_or_several(texts)]
    return by_form


def _numbered(text: str, placeholders: Sequence[str]) -> str:
    """From "{y} pays {x}" to "{1} pays {0}"."""
    return PLACEHOLDER.sub(lambda found: f"{{{placeholders.index(found[1])}}}", text)

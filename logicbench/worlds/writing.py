"""Writes a history and its query for a row: as ids, as English and as JSON."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from logicbench.core.randomness import RandomStream, pick
from logicbench.worlds.history import events_in
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query

_ARGUMENT = re.compile(r"\{([0-9])\}")


def filled(template: str, words: Sequence[str]) -> str:
    """Puts `words` in place of `{0}`, `{1}` and so on. Users write templates, so it is no `format`."""
    text, rest = _parts(template)
    for position, following in rest:
        text += words[position] + following
    return text


@lru_cache(maxsize=4096)
def _parts(template: str) -> tuple[str, list[tuple[int, str]]]:
    """The text before the first argument, and each argument with the text after it."""
    first, *rest = _ARGUMENT.split(template)
    return first, list(zip(map(int, rest[::2]), rest[1::2], strict=True))


class ValueWords(NamedTuple):
    unit: Sequence[str] = ("coin", "coins")  # of one and of several; empty for bare numbers
    states: Sequence[str] = ("lit", "dark")  # of a switch that is on, and off

    def in_words(self, argument: str | int, names: Mapping[str, str]) -> str:
        """A symbol's name, a state or an amount. The sentence tells an amount's sign."""
        if isinstance(argument, str):
            return names[argument]
        if isinstance(argument, bool):
            return self.states[0 if argument else 1]
        amount = abs(argument)
        return f"{amount} {self.unit[0 if amount == 1 else 1]}" if self.unit else str(amount)


class WorldWording(NamedTuple):
    """The sentences to choose from for each form of statement, and the question for each query.

    A form is an operator, with "-" added if its number is negative or its flag is off. `{0}`, `{1}`
    and so on stand for the arguments.
    """

    observations: Mapping[str, Sequence[str]]
    events: Mapping[str, Sequence[str]]
    questions: Mapping[str, str]
    values: ValueWords = ValueWords()

    def sentences(
        self, statements: Iterable[Statement], names: Mapping[str, str], random: RandomStream
    ) -> list[str]:
        """One for each statement, at one draw from `random` each."""
        forms = (*self.observations, *self.events)
        signed = {form.removesuffix("-") for form in forms if form.endswith("-")}
        sentences = []
        for time, form, arguments in statements:
            if form in signed and (arguments[1] is False or arguments[1] < 0):
                form += "-"
            choices = self.events[form] if time > 0 else self.observations[form]
            sentences.append(self.say(pick(random, choices), arguments, names))
        return sentences

    def question(self, query: Query, names: Mapping[str, str]) -> str:
        return self.say(self.questions[query.op], query.args, names)

    def say(self, template: str, arguments: Iterable[Any], names: Mapping[str, str]) -> str:
        in_words = self.values.in_words
        return filled(template, [in_words(argument, names) for argument in arguments])


class Layout(NamedTuple):
    """How statements stand in a prompt. In paragraphs, each has one full stop, at its end."""

    line: str = "[{0}] {1}"  # an id and its sentence
    paragraph: int = 1  # statements in each; with 1, they are lines with no gap between

    def told(self, id_: str, sentence: str) -> str:
        return filled(self.line, (id_, sentence))

    def text(self, told: Sequence[str]) -> str:
        if self.paragraph == 1:
            return "\n".join(told)
        starts = range(0, len(told), self.paragraph)
        return "\n\n".join(" ".join(told[start : start + self.paragraph]) for start in starts)

    def sentences_in(self, prompt: str) -> dict[str, str]:
        """The sentence of each id."""
        if self.paragraph > 1:
            prompt = prompt.replace(". ", ".\n")
        line = re.escape(self.line).replace(r"\{0\}", r"(?P<id>[OE]\d+)")
        line = line.replace(r"\{1\}", r"(?P<sentence>.*)")
        return {told["id"]: told["sentence"] for told in re.finditer(f"^{line}$", prompt, re.M)}


def statement_ids(statements: Sequence[Statement]) -> list[str]:
    """O1, O2 and so on for the observations, which come first, and E1, E2 for the events."""
    n_events = events_in(statements)
    observations = [f"O{number + 1}" for number in range(len(statements) - n_events)]
    return observations + [f"E{number + 1}" for number in range(n_events)]


def json_columns(
    ids: Sequence[str], statements: Sequence[Statement], query: Query, names: Mapping[str, str]
) -> dict[str, str]:
    entries = [
        {"id": id_, "op": op, "args": arguments}
        for id_, (_, op, arguments) in zip(ids, statements, strict=True)
    ]
    return {
        "statements": json.dumps(entries),
        "query": json.dumps({"op": query.op, "args": query.args}),
        "names": json.dumps(names),
    }

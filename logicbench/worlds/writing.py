"""Writes a history and its query for a row: as ids, as English and as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.core.randomness import RandomStream, pick
from logicbench.worlds.history import events_in
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query


class WorldWording(NamedTuple):
    """The sentences to choose from for each form of statement, and the question for each query.

    A form is an operator, with "-" added if its number is negative or its flag is off. `{0}`, `{1}`
    and so on stand for the arguments.
    """

    observations: Mapping[str, Sequence[str]]
    events: Mapping[str, Sequence[str]]
    questions: Mapping[str, str]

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
            sentences.append(filled(pick(random, choices), arguments, names))
        return sentences

    def question(self, query: Query, names: Mapping[str, str]) -> str:
        return filled(self.questions[query.op], query.args, names)


def filled(template: str, arguments: Iterable[Any], names: Mapping[str, str]) -> str:
    return template.format(*[in_words(argument, names) for argument in arguments])


def in_words(argument: str | int, names: Mapping[str, str]) -> str:
    """A symbol's name, or a number of coins. The sentence tells a number's sign."""
    if not isinstance(argument, int):
        return names[argument]
    return "1 coin" if abs(argument) == 1 else f"{abs(argument)} coins"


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

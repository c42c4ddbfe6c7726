"""The rows of `world-ladder`: an open question, with a name or a count and a proof."""

import re
from collections.abc import Iterator, Sequence

from logicbench.configs import world_ladder as ladder
from logicbench.configs.proved import PROOF_ACCURACY, Key, ProvedKind, proof_paragraph
from logicbench.configs.world_ladder.excerpts import read_excerpt
from logicbench.core.checks import shown
from logicbench.core.columns import Row, describe, need_columns
from logicbench.core.errors import InputError
from logicbench.replies import Reading, read_count, read_name
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.worlds.queries import QUERIES, Query
from logicbench.worlds.reading import Record, each_name, read_opening, read_query, read_record

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


class WorldLadderKind(ProvedKind):
    name = "world_ladder"
    marks = {"benchmark": "world-ladder"}
    graded_columns = ("answer", "statements", "query", "names", "generator_version")
    groups = ("family", "depth", "context")
    rung = "depth"
    # A larger context only adds to the same world, so `context` is not among these.
    puzzle_columns = ("family", "depth", "seed", "split", "index")
    rates = (SOLVED, ACCURACY, PROOF_ACCURACY, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (SOLVED, ACCURACY)
    sizes = {"tokens_per_prompt": "tokens"}

    def key(self, row: Row) -> Key:
        need_columns(row, ("answer", "statements", "query", "names"))
        query, answer = read_query(row, ladder.VERSION), self.target(row)
        if QUERIES[query.op].claim is None:
            raise InputError(f"{describe(row)}: world-ladder never asks the query {query.op}")
        if _asks_a_count(query):
            if not _INTEGER.fullmatch(answer):
                raise InputError(f"{describe(row)}: answer must be an integer; got {shown(answer)}")
            return Key(query, answer, answer)

        label, choices = None, []
        for symbol, name in _possible_answers(row, query):
            choices.append(name)
            if name == answer:
                label = symbol
        if label is None:
            raise InputError(
                f"{describe(row)}: answer must be the name of a place or a light in names; "
                f"got {shown(answer)}"
            )
        return Key(query, answer, label, choices)

    def record(self, row: Row) -> Record:
        return read_record(row, ladder.VERSION)

    def record_to_review(self, row: Row, key: Key, cited: Sequence[str]) -> Record:
        return read_excerpt(row, key.query, key.label, cited) or self.record(row)

    def read(self, key: Key, reply: object) -> Reading:
        return read_count(reply) if _asks_a_count(key.query) else read_name(reply, key.choices)

    def target(self, row: Row) -> str:
        need_columns(row, ("answer",))
        # Spreadsheets and pandas turn a column of counts into integers or floats.
        return str(row["answer"]).removesuffix(".0")

    def describe(self, row: Row) -> list[str]:
        need_columns(row, ("id", "family", "depth", "tokens", "question", "prompt"))
        key, record = self.key(row), self.record(row)
        size = f"{len(record.by_id)} statements, at most {row['tokens']} tokens"
        return [
            f"{row['id']}: {row['family']}, depth {row['depth']}, {size}",
            f"Question: {row['question']}\nAnswer: {key.answer}",
            proof_paragraph(row, record.ids_in_order(record.gold.steps)),
        ]


def _asks_a_count(query: Query) -> bool:
    return QUERIES[query.op].cell == "count"


def _possible_answers(row: Row, query: Query) -> Iterator[tuple[str, str]]:
    """The symbol and the name of each entity of the asked sort.

    The subject and other people are left out, so that "Toruba Yard (Ana)" is one answer, not two.
    """
    left_out = {query.args[0], *read_opening(row).cells["place"]}
    return ((symbol, name) for symbol, name in each_name(row) if symbol not in left_out)


WORLD_LADDER_KIND = WorldLadderKind()

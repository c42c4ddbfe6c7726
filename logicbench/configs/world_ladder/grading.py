"""The rows of `world-ladder`: an open question, with a name or a count and a proof."""

import re
from collections.abc import Mapping

from logicbench.configs.proved import PROOF_ACCURACY, AnswerKey, ProvedKind, proof_paragraph
from logicbench.configs.world_ladder.generator import CONFIG, VERSION
from logicbench.configs.world_ladder.style import PLAIN
from logicbench.configs.world_ladder.style_files import style_of
from logicbench.core.checks import shown
from logicbench.core.columns import Row, describe, need_columns
from logicbench.core.errors import InputError
from logicbench.replies import Reading, read_count, read_name
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.worlds.queries import QUERIES, Query
from logicbench.worlds.reading import read_names
from logicbench.worlds.voices import Voice

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


class WorldLadderKind(ProvedKind):
    name = "world_ladder"
    version = VERSION
    grader_version = 2
    marks = {"benchmark": CONFIG}
    graded_columns = ("answer", "statements", "query", "names", "generator_version")
    groups = ("family", "depth", "context", "style")
    rung = "depth"
    # A larger context only adds to the same world, and a style retells it, so neither is here.
    question_columns = ("family", "depth", "seed", "split", "index")
    paired_groups = {"context": None, "style": PLAIN}
    rates = (SOLVED, ACCURACY, PROOF_ACCURACY, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (SOLVED, ACCURACY)
    setting_columns = (*ProvedKind.setting_columns, "style")
    sizes = {"tokens_per_prompt": "tokens"}

    def key(self, row: Row) -> AnswerKey:
        need_columns(row, ("answer", "statements", "query", "names"))
        record, answer = self.record(row), self.target(row)
        query = record.query
        if QUERIES[query.op].claim is None:
            raise InputError(f"{describe(row)}: world-ladder never asks the query {query.op}")
        if _asks_a_count(query):
            if not _INTEGER.fullmatch(answer):
                raise InputError(f"{describe(row)}: answer must be an integer; got {shown(answer)}")
            return AnswerKey(record, answer, answer)

        # The subject and other people are left out, so that "Toruba Yard (Ana)" is one answer.
        left_out = {query.args[0], *record.history.cells["place"]}
        symbols = {
            name: symbol for symbol, name in read_names(row).items() if symbol not in left_out
        }
        if answer not in symbols:
            raise InputError(
                f"{describe(row)}: answer must be the name of a place or a light in names; "
                f"got {shown(answer)}"
            )
        return AnswerKey(record, answer, symbols[answer], choices=list(symbols))

    def read(self, key: AnswerKey, reply: object) -> Reading:
        if _asks_a_count(key.record.query):
            return read_count(reply)
        return read_name(reply, key.choices)

    def voice(self, row: Row) -> Voice:
        return style_of(row).voice

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        need_columns(row, ("family",))
        style = style_of(row)
        told_in = PLAIN if style.definition.get("held_out") else style  # it has no train rows
        return CONFIG, {"families": row["family"], "depth": (1, 2), "style": [told_in]}

    def target(self, row: Row) -> str:
        need_columns(row, ("answer",))
        # Spreadsheets and pandas turn a column of counts into integers or floats.
        return str(row["answer"]).removesuffix(".0")

    def describe(self, row: Row) -> list[str]:
        need_columns(row, ("id", "family", "depth", "tokens", "question", "prompt"))
        key = self.key(row)
        record = key.record
        size = f"{len(record.by_id)} statements, at most {row['tokens']} tokens"
        return [
            f"{row['id']}: {row['family']}, depth {row['depth']}, {size}",
            f"Question: {row['question']}\nAnswer: {key.answer}",
            proof_paragraph(row, record.ids_in_order(record.gold.steps), self.voice(row)),
        ]


def _asks_a_count(query: Query) -> bool:
    return QUERIES[query.op].cell == "count"


WORLD_LADDER_KIND = WorldLadderKind()

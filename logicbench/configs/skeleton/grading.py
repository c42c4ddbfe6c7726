"""The rows of `logic-skeleton`: a claim about a world, with a label and a proof."""

from collections.abc import Mapping

from logicbench.configs.proved import PROOF_ACCURACY, AnswerKey, ProvedKind, proof_paragraph
from logicbench.configs.skeleton.generator import GENERATOR_VERSION
from logicbench.core.checks import one_of
from logicbench.core.columns import Row, describe, need_columns, optional
from logicbench.core.parameters import split_in
from logicbench.replies import Reading, read_label
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, SOLVED, UNREADABLE_RATE
from logicbench.worlds.queries import LABELS


class SkeletonKind(ProvedKind):
    name = "logic_skeleton"
    version = GENERATOR_VERSION
    graded_columns = ("answer", "statements", "query", "generator_version", "entity_count")
    groups = ("family", "length")
    rates = (SOLVED, ACCURACY, PROOF_ACCURACY, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    compared = (SOLVED, ACCURACY, PROOF_ACCURACY)
    answer_noun = "label"
    setting_columns = (
        "generator_version",
        "seed",
        "length",
        "entity_count",
        "simulation_steps",
        "unknown_fraction",
        "renderer",
    )
    asks_answer_only = True
    modes = ("direct", "reasoned")
    renderers = ("model", "template")
    sizes = {"events_per_world": "n_events"}

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        need_columns(row, ("family",))
        small = {"length": 3, "entity_count": 16, "simulation_steps": 100}
        return "logic-skeleton", {"families": row["family"], **small}

    def settings(self, row: Row) -> Mapping[str, object]:
        """Only a retold world names its renderer, so that a run and `score` sign ours alike."""
        settings = {**super().settings(row), "split": split_in(str(row.get("id")))}
        return {name: value for name, value in settings.items() if value != "template"}

    def holds_unmarked(self, row: Row) -> bool:
        return any(optional(row, name) is not None for name in ("statements", "query", "family"))

    def key(self, row: Row) -> AnswerKey:
        need_columns(row, ("answer", "statements", "query"))
        label = gold_label(row)
        return AnswerKey(self.record(row), label, label)

    def read(self, key: AnswerKey, reply: object) -> Reading:
        return read_label(reply)

    def target(self, row: Row) -> str:
        return gold_label(row)

    def describe(self, row: Row) -> list[str]:
        shown = ("id", "family", "length", "n_observations", "n_events", "question", "answer")
        need_columns(row, (*shown, "proof", "prompt"))
        size = f"{row['n_observations']} observations and {row['n_events']} events"
        return [
            f"{row['id']}: {row['family']}, length {row['length']}, {size}",
            f"Question: {row['question']}\nAnswer: {row['answer']}",
            proof_paragraph(row, list(row["proof"])),
        ]


def gold_label(row: Row) -> str:
    need_columns(row, ("answer",))
    # Spreadsheets and pandas turn a column of true and false into booleans.
    return one_of(f"answer in {describe(row)}:", str(row["answer"]).lower(), LABELS)


SKELETON_KIND = SkeletonKind()

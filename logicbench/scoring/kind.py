"""How each kind of row is graded and explained, so that no other code asks which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypedDict

from logicbench.core.columns import Row, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.scoring.rates import ACCURACY, FORMAT_COMPLIANCE, UNREADABLE_RATE, Rate
from logicbench.scoring.scores import Score

Line = tuple[str, str | None]
"""An id and its sentence in the prompt, or None if the prompt has no such id."""


class Grid(TypedDict):
    """A Latin square as a reply leaves it. A cell is known by its row and column, from 0."""

    values: list[list[str | None]]  # None where it is still empty
    filled: list[tuple[int, int]]  # by the reply; the others are clues
    clashing: list[tuple[int, int]]
    clash: str | None  # the first one, in words


class Explanation(TypedDict, total=False):
    """All that a report shows of a failure, so that it needs no rows. It shows the keys that are set."""

    question: str | None  # the question, or the whole problem
    answered: str  # what the model answered, in plain words
    gold: list[Line]  # the gold proof or conflict, in the order of the reasoning
    cited: list[Line]  # what the reply cites
    notes: dict[str, str]  # by id: the value after that step, or what is wrong with citing it
    withdrawals: list[Line]  # the statements that withdraw what the reply cites
    slip: Line | None  # the statement of the gold proof at which the reply's chain leaves it
    grid: Grid
    prompt: str  # the whole of it, unless it is very long
    violations: list[str]
    more: int  # cited lines or violations that were left out
    witness: dict[str, Any] | None  # a right assignment
    core: str | None  # why there is no solution
    sections: list[tuple[str, str]]  # anything else, as a heading and plain text


class RewardTerms(NamedTuple):
    """How a reward is paid; see `make_reward`."""

    partial: bool
    label_only: float
    unknown: float


class Kind(ABC):
    """A new kind defines `name`, `marks`, `graded_columns`, `grade` and `target`. The rest has defaults."""

    name: ClassVar[str]
    """Stored in results, so it never changes."""

    marks: ClassVar[Mapping[str, str]] = {}
    """The columns by which its rows name it, such as {"benchmark": "world-ladder"}."""

    graded_columns: ClassVar[tuple[str, ...]]
    """All that `grade` and `reward` read. A trainer carries these, and the marks."""

    groups: ClassVar[tuple[str, ...]] = ()
    """The columns that a summary is split by. The first is the family or domain."""

    rung: ClassVar[str | None] = None
    """On a ladder, the group whose values are the rungs. Its rates must include SOLVED."""

    question_columns: ClassVar[tuple[str, ...]] = ()
    """Rows that agree in these ask the same question, so a horizon counts them as one."""

    paired_groups: ClassVar[Mapping[str, str | None]] = {}
    """The groups in which those rows differ, such as the context. Horizons are never pooled over
    them. Each maps to its baseline value; if the rows lack that, the first value is the baseline."""

    rates: ClassVar[tuple[Rate, ...]] = (ACCURACY, UNREADABLE_RATE, FORMAT_COMPLIANCE)
    """In the order that tables show them. The first is the headline."""

    further_headlines: ClassVar[tuple[Rate, ...]] = ()
    """Other rates that a one-line result must show."""

    compared: ClassVar[tuple[Rate, ...]] = (ACCURACY,)
    """The rates that `compare` tests."""

    setting_columns: ClassVar[tuple[str, ...]] = ("generator_version", "seed", "split")
    """The columns that a signature quotes."""

    grader_version: ClassVar[int] = 1
    """Part of a signature. Raise it whenever some answer would get another score."""

    asks_answer_only: ClassVar[bool] = False
    """Whether the prompt forbids reasoning. A well formed reply then counts even if it is truncated."""

    renderers: ClassVar[tuple[str, ...]] = ("template",)
    """Who may write its English in a run. The first is a task file's default."""

    modes: ClassVar[tuple[str, ...]] = ("direct",)
    """How a run may ask. With "asp", a row needs `nl_description` and a spec."""

    sizes: ClassVar[Mapping[str, str]] = {}
    """For a run's summary: each key, and the column whose mean and range it gives."""

    evidence: ClassVar[str] = "proof"
    """What a report calls the lines that a reply cites."""

    @property
    def metric(self) -> str:
        """What `load_metric` calls it. Kinds may share one."""
        return self.name

    def config_name(self, settings: Mapping[str, str]) -> str:
        """The config that makes rows with these `settings`."""
        return self.name.replace("_", "-")

    def holds_unmarked(self, row: Row) -> bool:
        """Rows of the first release name no kind, and are known by their columns."""
        return False

    def prompt(self, row: Row) -> str:
        """The whole model input."""
        need_columns(row, ("prompt",))
        return str(row["prompt"])

    @abstractmethod
    def grade(self, row: Row, reply: object) -> Score:
        """`reply` is text, an answer that is already a dict or a list, or None. Only a bad row raises."""

    @abstractmethod
    def target(self, row: Row) -> str:
        """A right answer as short text, for harnesses and datasets that store one."""

    def is_one_answer(self, row: Row, items: Sequence[object]) -> bool:
        """Whether this list is a single answer, and not several samples."""
        return False

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        """What a reply adds to each rate of the kind's own. None leaves the row out of that rate."""
        return {}

    def truth(self, row: Row) -> str:
        """All that a reply is graded against. Its hash pairs the rows of two models."""
        return repr([optional(row, column) for column in self.graded_columns])

    def text(self, row: Row) -> str:
        """The wording, whose hash is part of a signature."""
        return str(row.get("prompt"))

    def settings(self, row: Row) -> Mapping[str, object]:
        """The fields that the row adds to a signature."""
        return {column: row[column] for column in self.setting_columns if column in row}

    def expected(self, row: Row) -> str:
        """What was expected, in a few words."""
        return self.target(row)

    def explain(self, row: Row, score: Score) -> Explanation:
        return {"question": row.get("question") or self.text(row)}

    def describe(self, row: Row) -> list[str]:
        """The paragraphs that `show` prints before the solution."""
        return [f"{row.get('id')}: {self.name}", f"Answer: {self.expected(row)}"]

    def solution(self, row: Row) -> str:
        """A reply that is fully right, with its working if the kind has any."""
        return self.target(row)

    def examples_like(self, row: Row) -> tuple[str, Mapping[str, object]]:
        """The config and the parameters of easy rows like this one, for a few-shot prompt."""
        raise InputError(f"{self.name} rows have no worked examples, so they take no shots")

    def reward(self, row: Row, score: Score, terms: RewardTerms) -> float:
        return float(score.solved)


MAX_LINES = 1000
"""The cited sentences or violations that an explanation keeps."""

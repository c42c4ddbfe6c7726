"""Both ladders as Reasoning Gym datasets. There, `size` is the number of items."""

from dataclasses import dataclass
from typing import Any, ClassVar

from reasoning_gym.coaching import BaseCurriculum, RangeAttributeDefinition
from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import DATASETS, register_dataset

from logicbench.configs.constraint_ladder.config import ConstraintLadderSource
from logicbench.configs.ladder import Ladder
from logicbench.configs.world_ladder.config import WorldLadderSource
from logicbench.core.checks import integer
from logicbench.core.columns import Row
from logicbench.core.parameters import TRAIN
from logicbench.integrations.examples import reward_columns
from logicbench.integrations.rewards import reward_of, reward_terms
from logicbench.results.grading import solution


@dataclass(kw_only=True)
class _GymConfig:
    ladder: ClassVar[type[Ladder]]

    seed: int | None = None
    size: int = 500
    split: str = TRAIN
    partial: bool = False

    def open(self, seed: int) -> Ladder:
        shared = {"seed": seed, "count": self.size, "split": self.split}
        return self.ladder({**shared, **self.own_parameters()})

    def own_parameters(self) -> dict[str, Any]:
        raise NotImplementedError

    def validate(self) -> None:
        reward_terms(partial=self.partial)
        self.open(self.seed or 0)


@dataclass(kw_only=True)
class WorldConfig(_GymConfig):
    ladder = WorldLadderSource

    min_depth: int = 1
    max_depth: int = 16
    context: int | str | None = None
    families: list[str] | None = None
    style: str | list[str] | None = None

    def own_parameters(self) -> dict[str, Any]:
        depth = _doubling("depth", self.min_depth, self.max_depth)
        return {
            "depth": depth,
            "context": self.context,
            "families": self.families,
            "style": self.style,
        }


@dataclass(kw_only=True)
class ConstraintConfig(_GymConfig):
    ladder = ConstraintLadderSource

    min_size: int = 10
    max_size: int = 40
    task: str = "solve"
    domains: list[str] | None = None

    def own_parameters(self) -> dict[str, Any]:
        size = _doubling("size", self.min_size, self.max_size)
        return {"size": size, "task": self.task, "domains": self.domains}


class LadderDataset(ProceduralDataset):
    def __init__(self, config: _GymConfig) -> None:
        super().__init__(config, seed=config.seed, size=config.size)
        self._ladder = config.open(self.seed)
        self._terms = reward_terms(partial=config.partial)

    def __getitem__(self, index: int) -> dict[str, Any]:
        row, rung = self._ladder.row(integer("index", index, 0)), self._ladder.rung_name
        metadata = {
            "source_dataset": _gym_name(self.config.ladder),
            "source_index": index,
            "difficulty": {rung: row[rung]},
            "row": reward_columns(row),
        }
        return {"question": row["prompt"], "answer": solution(row), "metadata": metadata}

    def score_answer(self, answer: str | None, entry: Row) -> float:
        return reward_of(entry["metadata"]["row"], answer, self._terms)


class _GymCurriculum(BaseCurriculum):
    """Its levels are the ladder's default rungs."""

    config: ClassVar[type[_GymConfig]]

    def __init__(self) -> None:
        super().__init__(type(self).__name__, self.config)
        ladder = self.config.ladder({})
        self._define_attributes(
            RangeAttributeDefinition(
                name=ladder.rung_name,
                levels=sorted({cell.rung for cell in ladder.cells}),
                lower_field_name=f"min_{ladder.rung_name}",
                upper_field_name=f"max_{ladder.rung_name}",
            )
        )


class WorldCurriculum(_GymCurriculum):
    config = WorldConfig


class ConstraintCurriculum(_GymCurriculum):
    config = ConstraintConfig


def register() -> None:
    for curriculum in (WorldCurriculum, ConstraintCurriculum):
        name = _gym_name(curriculum.config.ladder)
        if name not in DATASETS:
            register_dataset(name, LadderDataset, curriculum.config, curriculum)


def _gym_name(ladder: type[Ladder]) -> str:
    return ladder.name.replace("-", "_")


def _doubling(name: str, low: int, high: int) -> list[int]:
    rungs = [integer(f"min_{name}", low, 1)]
    highest = integer(f"max_{name}", high, low)
    while rungs[-1] < highest:
        rungs.append(min(2 * rungs[-1], highest))
    return rungs

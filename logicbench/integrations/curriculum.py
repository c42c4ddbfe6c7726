"""An endless stream of a ladder's `train` rows, which climbs as the rewards rise."""

import json
import math
import numbers
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NoReturn

from logicbench.configs import CONFIGS, open_config
from logicbench.configs.ladder import Ladder, LadderCell
from logicbench.core.checks import fraction, integer, listed, shown
from logicbench.core.columns import Row, as_row, need_columns
from logicbench.core.errors import InputError, require
from logicbench.core.files import check_version
from logicbench.core.parameters import TRAIN
from logicbench.core.randomness import pick, stream
from logicbench.integrations.examples import chat_prompt
from logicbench.integrations.rewards import RewardFunction, reward

STATE_VERSION = 1

RungReward = tuple[int, float]
"""A row's rung, and the reward of one reply to it."""


class Curriculum:
    """Iterate over it for rows, and `record` their rewards. No row comes twice.

    It moves up a rung once the mean of the last `window` rewards on this rung reaches `threshold`. The
    share `easier` of its rows come from lower rungs. Other `parameters` go to the ladder.
    """

    def __init__(
        self,
        name: str = "world-ladder",
        *,
        threshold: float = 0.7,
        window: int = 128,
        easier: float = 0.2,
        **parameters: Any,
    ) -> None:
        self._ladder = _endless(name, parameters)
        self._threshold = fraction("threshold", threshold)
        self._easier = fraction("easier", easier)
        if self._easier == 1:
            raise InputError("easier must be below 1, or no row would come from the present rung")
        self._recent: deque[float] = deque(maxlen=integer("window", window, 1, 10**9))
        self._cells: dict[int, list[LadderCell]] = {}
        for cell in self._ladder.cells:
            self._cells.setdefault(cell.rung, []).append(cell)
        self._drawn = dict.fromkeys(self.rungs, 0)
        self._rung = self.rungs[0]

    @property
    def rungs(self) -> list[int]:
        return sorted(self._cells)

    @property
    def rung(self) -> int:
        """The depth or size that it has reached."""
        return self._rung

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self

    def __next__(self) -> dict[str, Any]:
        rung = self._next_rung()
        cells = self._cells[rung]
        index, number = divmod(self._drawn[rung], len(cells))
        row = self._ladder.row_in(cells[number], index)
        self._drawn[rung] += 1
        return row

    def record(self, row: Row, reward: float) -> None:
        """Note the reward of one reply. Only rows of the present rung count towards moving up."""
        row, column = as_row(row), self._ladder.rung_name
        need_columns(row, (column,))
        self._record([(row[column], reward)])

    def recording(
        self,
        function: RewardFunction = reward,
        gather: Callable[[list[RungReward]], Sequence[RungReward]] = list,
    ) -> RewardFunction:
        """A TRL reward function that pays as `function` does, and records each reward.

        On several processes, pass `gather=accelerate.utils.gather_object`, so that all climb together.
        """
        return _Recorder(self._ladder, function, lambda results: self._record(gather(results)))

    def dataset(self, system: str | None = None) -> Any:
        """The stream as a `datasets.IterableDataset`, with each prompt as chat messages."""
        require("datasets")
        from logicbench.hub.builder import live_dataset

        def rows() -> Iterator[dict[str, Any]]:
            for row in self:
                yield {**row, "prompt": chat_prompt(row, system)}

        return live_dataset(rows, {**self._ladder.columns, "prompt": "messages"})

    def state_dict(self) -> dict[str, Any]:
        """All that `load_state_dict` needs to go on with the same rows. JSON can hold it."""
        return {
            "format_version": STATE_VERSION,
            "ladder": self._identity(),
            "rung": self._rung,
            "drawn": list(self._drawn.values()),
            "recent": list(self._recent),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The ladder's parameters must be those that were saved. The others may change."""
        check_version("the curriculum's state", state, STATE_VERSION)
        saved, drawn, recent = state.get("ladder"), state.get("drawn"), state.get("recent")
        if (
            not isinstance(saved, dict)
            or not isinstance(drawn, list)
            or not isinstance(recent, list)
        ):
            raise InputError(
                "the curriculum's state is damaged; give all that state_dict() returned"
            )
        identity = self._identity()
        for name in identity | saved:
            if saved.get(name) != (value := identity.get(name)):
                raise InputError(
                    f"the state is of a curriculum with {name}={shown(saved.get(name))}, "
                    f"and this one has {shown(value)}"
                )
        if state.get("rung") not in self.rungs or len(drawn) != len(self.rungs):
            raise InputError("the curriculum's state is damaged: its rungs are not the ladder's")
        counts = [integer("each count in the state", count, 0) for count in drawn]
        rewards = [_checked_reward(value) for value in recent]

        self._rung = int(state["rung"])
        self._drawn = dict(zip(self.rungs, counts, strict=True))
        self._recent = deque(rewards, self._recent.maxlen)

    def _next_rung(self) -> int:
        # Each draw has a stream of its own, so the state need hold no random numbers.
        random = stream("curriculum", self._ladder.seed, sum(self._drawn.values()))
        lower = [rung for rung in self.rungs if rung < self._rung]
        if lower and random() < self._easier:
            return pick(random, lower)
        return self._rung

    def _record(self, results: Sequence[RungReward]) -> None:
        checked = [(rung, _checked_reward(value)) for rung, value in results]
        self._recent.extend(value for rung, value in checked if rung == self._rung)
        higher = [rung for rung in self.rungs if rung > self._rung]
        is_full = len(self._recent) == self._recent.maxlen
        if higher and is_full and fmean(self._recent) >= self._threshold:
            self._rung = higher[0]
            self._recent.clear()

    def _identity(self) -> dict[str, Any]:
        identity = {"name": self._ladder.name, **self._ladder.identity()}
        return dict(json.loads(json.dumps(identity)))  # as it is after a trip through a file


class _Recorder:
    def __init__(
        self, ladder: Ladder, function: RewardFunction, record: Callable[[list[RungReward]], None]
    ) -> None:
        self._ladder, self._function, self._record = ladder, function, record
        self.__name__ = getattr(function, "__name__", "reward")  # TRL logs it by this name

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        column, own = self._ladder.rung_name, {"split": TRAIN, **self._ladder.kind.marks}
        rewards = self._function(completions, **columns)
        if column not in columns:
            raise InputError(f"a curriculum needs the column {column}; keep it in the dataset")
        # A trainer scores its evaluation rows, and other tasks' rows, with the same function.
        results = [
            (rung, paid)
            for number, (rung, paid) in enumerate(zip(columns[column], rewards, strict=True))
            if paid is not None
            and all(columns[key][number] == own[key] for key in own if key in columns)
        ]
        self._record(results)
        return rewards

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "Curriculum.recording must run in the trainer's own process, as a copy in another "
            "process would never move the curriculum up. With a trainer that pickles its reward "
            "function, such as AsyncGRPOTrainer, use logicbench.reward and Curriculum.record"
        )


def _endless(name: str, parameters: Mapping[str, Any]) -> Ladder:
    fixed = {"split": TRAIN, "count": None}
    for key, value in fixed.items():
        if parameters.get(key, value) != value:
            raise InputError(
                f"a curriculum is an endless stream of train rows, so it takes no {key}"
            )
    ladders = [known for known, config in CONFIGS.items() if issubclass(config, Ladder)]
    ladder = open_config(name, {**parameters, **fixed}) if name in ladders else None
    if not isinstance(ladder, Ladder):
        raise InputError(
            f"a curriculum needs a ladder; got {shown(name)}; accepted: {listed(ladders)}"
        )
    return ladder


def _checked_reward(value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"a reward must be a finite number; got {shown(value)}")
    return float(value)

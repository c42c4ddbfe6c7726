"""The `datasets` builder behind every loading route that takes parameters."""

import hashlib
import inspect
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import datasets

from logicbench.configs import CONFIGS, open_config
from logicbench.configs.source import ENDLESS
from logicbench.core.errors import InputError, LogicbenchError
from logicbench.core.parameters import TRAIN
from logicbench.core.version import __version__, code_hash
from logicbench.hub.parquet import Columns, arrow_schema

_MAX_SHARDS = 256
_BUILDER_OPTIONS = inspect.signature(datasets.DatasetBuilder.__init__).parameters
_REMOTE_ERROR = re.compile(r"^logicbench\.core\.errors\.InputError: (.*)$", re.M)


@dataclass
class FingerprintedConfig(datasets.BuilderConfig):
    """Names a cache after all that its rows depend on, or `datasets` would return stale ones."""

    fingerprint: str = ""

    def create_config_id(
        self, config_kwargs: dict[str, Any], custom_features: object = None
    ) -> str:
        return str(super().create_config_id({"rows": self.fingerprint}, custom_features))


class Logicbench(datasets.GeneratorBasedBuilder):
    BUILDER_CONFIG_CLASS = FingerprintedConfig
    BUILDER_CONFIGS = [
        FingerprintedConfig(name=name, version=datasets.Version("1.0.0")) for name in CONFIGS
    ]
    DEFAULT_CONFIG_NAME = "default"

    def __init__(
        self, *, config_name: str | None = None, only_splits: Sequence[str] = (), **given: Any
    ) -> None:
        """`datasets` tells a builder nothing of the split, so without `only_splits` it makes all."""
        # The parameters are taken out here because `datasets` would drop each None, and check none.
        for name in ("config_id", "data_files", "data_dir"):
            if given.pop(name, None) is not None:
                raise InputError(
                    f"logicbench takes no {name}; to load your own problem files, pass problems=FOLDER"
                )
        options = {name: given.pop(name) for name in list(given) if name in _BUILDER_OPTIONS}
        options.pop("info", None)  # a dataset card describes its static rows, not these
        given.pop("trust_remote_code", None)
        name = self.DEFAULT_CONFIG_NAME if config_name is None else config_name
        is_endless = "count" in given and given["count"] is None
        if is_endless and not only_splits:
            only_splits = [TRAIN]  # no other can be endless
        self.source = open_config(name, given | {"split": only_splits[0]} if only_splits else given)
        # A style that is held out leaves a ladder with no train split.
        self.splits = [
            self.source.in_split(split).split for split in only_splits or self.source.splits
        ]
        if options.get("writer_batch_size") is None:
            options["writer_batch_size"] = self.source.rows_in_memory
        identity = json.dumps([self.source.identity(), self.splits, code_hash()])
        super().__init__(
            **options | {"dataset_name": "logicbench"},
            config_name=self.source.name,
            fingerprint=hashlib.sha256(identity.encode()).hexdigest()[:24],
        )

    def download_and_prepare(self, *arguments: Any, **options: Any) -> None:
        if self.source.count is None:
            raise InputError(
                "count=None has no end, so it needs streaming=True; or pass a count of 1 or more"
            )
        try:
            super().download_and_prepare(*arguments, **options)
        except datasets.exceptions.DatasetGenerationError as error:
            # The wrapper hides the cause. From a worker process, that arrives only as text.
            if isinstance(error.__cause__, LogicbenchError):
                raise error.__cause__ from None
            if remote := _REMOTE_ERROR.search(str(error.__cause__)):
                raise InputError(remote[1]) from None
            raise

    def _info(self) -> datasets.DatasetInfo:
        description = f"The {self.source.name} config of logicbench {__version__}."
        return datasets.DatasetInfo(
            description=description, features=features(self.source.columns), license="MIT"
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        self.source.prepare()
        if not dl_manager.is_streaming:  # a stream's reader may want only the first rows
            self.source.check_ahead()
        # Contiguous spans keep the order, however many processes share them.
        count = self.source.count or ENDLESS
        shards = min(count, _MAX_SHARDS)
        spans = [
            range(count * shard // shards, count * (shard + 1) // shards) for shard in range(shards)
        ]
        return [
            datasets.SplitGenerator(name=split, gen_kwargs={"split": split, "spans": spans})
            for split in self.splits
        ]

    def _generate_examples(
        self, split: str, spans: list[range]
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        source = self.source.in_split(split)
        for span in spans:
            for index in span:
                yield index, source.row(index)


def features(columns: Columns) -> datasets.Features:
    return datasets.Features.from_arrow_schema(arrow_schema(columns))


def live_dataset(rows: Callable[[], Iterator[dict[str, Any]]], columns: Columns) -> Any:
    """A stream that asks `rows` for each row only when it is read."""
    return datasets.IterableDataset.from_generator(rows, features=features(columns))

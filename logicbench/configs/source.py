"""A config as a source of rows, which any process can rebuild from its parameters."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from logicbench.configs import KINDS
from logicbench.core.parameters import TRAIN, Parameter, split_in

if TYPE_CHECKING:
    from logicbench.scoring.kind import Kind

ENDLESS = 2**62


class Source(ABC):
    name: ClassVar[str]
    accepted: ClassVar[Mapping[str, Parameter]]
    version: ClassVar[int] = 1

    kind_name: str
    columns: Mapping[str, str]
    splits: Sequence[str] = (TRAIN,)
    count: int | None
    split: str = TRAIN
    rows_in_memory: int = 100
    """How many rows to hold while writing. A default world's row has some 60 kB."""

    @abstractmethod
    def __init__(self, given: Mapping[str, Any]) -> None: ...

    @property
    def kind(self) -> "Kind":
        return KINDS[self.kind_name]

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All that decides the rows, apart from the code."""

    def files(self) -> dict[str, bytes]:
        """The user's files that `identity` names, for a folder to keep under those names."""
        return {}

    @abstractmethod
    def row(self, position: int) -> dict[str, Any]: ...

    def index_of(self, id_: str) -> int | None:
        """The position of the one row that could have this id. A generated id ends in seed, index and hash."""
        found = re.fullmatch(rf".*-{self.identity()['seed']}-([0-9]{{1,19}})-[0-9a-f]+", id_)
        if not found or split_in(id_) != self.split:
            return None
        return int(found[1]) if int(found[1]) < (self.count or ENDLESS) else None

    @classmethod
    def parameters_in(cls, ids: Sequence[str]) -> dict[str, Any]:
        """What the ids of its rows tell of its parameters, for a user who did not give those."""
        return {"split": split_in(ids[0])} if len(cls.splits) > 1 else {}

    def in_split(self, split: str) -> Self:
        """The same parameters in another of `splits`."""
        return self if split == self.split else type(self)(self.identity() | {"split": split})

    def prepare(self) -> None:  # noqa: B027
        """Do the work that all rows share, before they are dealt out to processes."""

    def check_ahead(self) -> None:  # noqa: B027
        """Before long work that needs every row: raise now what one of them would raise later."""

    def rows(self) -> Iterator[dict[str, Any]]:
        return map(self.row, range(self.count or ENDLESS))

    def skeleton(self, position: int) -> dict[str, Any]:
        """The row, with anything that it hides."""
        return self.row(position)

    def max_shard_size(self) -> int:
        return 10 * self.rows_in_memory

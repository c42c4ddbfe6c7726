"""The step before the solver, which gives a row the English that the solver will see."""

from collections.abc import Mapping, Sequence
from typing import Any

from logicbench.core.columns import Row
from logicbench.models.endpoint import EndpointSettings
from logicbench.models.session import Session
from logicbench.replies.reply import Reply, Usage
from logicbench.runs.folder import RunFolder
from logicbench.runs.settings import TEMPLATE


class NotWorded(Exception):
    """The row could not be put into words, so the solver was not asked. The next run tries again."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.error)
        self.reply = reply


class Wording:
    """Keeps our own English. The classes in `retelling` have a model retell it."""

    endpoints: Sequence[EndpointSettings] = ()
    """Those that it sends requests to."""

    def identities(self) -> Mapping[str, Mapping[str, Any] | None]:
        """For `run.json`."""
        return {"renderer": None}

    def open(self, folder: RunFolder, session: Session) -> None:
        """Called once, before any row."""

    async def word(self, row: Row) -> dict[str, Any]:
        return {**row, "renderer": row.get("renderer") or TEMPLATE}

    async def close(self) -> None:
        """Called once, after the last row."""

    def forecast(self, row: Row, folder: RunFolder | None) -> Usage:
        """What wording this row would still take."""
        return Usage()

    def summary(self) -> dict[str, Any]:
        """What it adds to the run's summary. `tokens` and `served_as` are by role."""
        return {"renderer": TEMPLATE, "rendering": None}

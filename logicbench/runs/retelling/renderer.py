"""Worlds in a renderer's words: retold in this run, or taken from another run's folder."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.core.status import Status
from logicbench.models.base import Request
from logicbench.models.endpoint import (
    COMPLETIONS,
    Endpoint,
    EndpointSettings,
    describe_model,
)
from logicbench.models.session import Session
from logicbench.replies.reply import Reply, Usage
from logicbench.runs.budget import Ledger
from logicbench.runs.client import Client, Connection
from logicbench.runs.folder import RENDERED, RunFolder
from logicbench.runs.resuming import task_changes
from logicbench.runs.retelling.chunks import Retelling
from logicbench.runs.settings import TEMPLATE
from logicbench.runs.tasks import Task
from logicbench.runs.wording import NotWorded, Wording

RENDERER = "renderer"

_MAX_FALLBACK_SHARE = 0.1


def open_wording(task: Task, rendered_from: Path | None, earlier: RunFolder | None) -> Wording:
    if rendered_from:
        return BorrowedWording(task, RunFolder.open(rendered_from))
    if task.retelling.renderer == TEMPLATE:
        return Wording()
    stored = earlier.manifest.get(RENDERER) if earlier and earlier.paid_roles else None
    return ModelWording(task, EndpointSettings.read(RENDERER, Endpoint(), stored))


def saved_wording(task: Task, folder: RunFolder) -> Wording:
    """For grading a folder's responses again."""
    identity = folder.manifest.get(RENDERER)
    if identity is None or identity["model"] == TEMPLATE:
        return Wording()
    if not (folder.path / RENDERED).is_file():
        raise InputError(f"a model retold this run's worlds, so {folder.path} needs its {RENDERED}")
    return SavedWording(task, folder, identity)


class SavedWording(Wording):
    """Takes each world's words from a folder. What was retold once stands, as a solver has seen it."""

    def __init__(self, task: Task, source: RunFolder | None, identity: Mapping[str, Any]) -> None:
        self._task, self._source, self._identity = task, source, identity
        self._connection: Connection | None = None
        self._counts = Counter[str]()

    def identities(self) -> Mapping[str, Mapping[str, Any] | None]:
        return {RENDERER: self._identity}

    def open(self, folder: RunFolder, session: Session) -> None:
        self._source = self._source or folder
        sampling = self._task.renderer_sampling
        self._client = Client(RENDERER, folder, sampling, None, self._connection)

    async def word(self, row: Row) -> dict[str, Any]:
        worded = self._saved(row) or await self._retell(row)
        if rendering := worded.get("rendering"):
            self._counts.update(
                chunks=rendering["chunks"],
                retried=rendering["retried"],
                replaced=len(rendering["replaced"]),
                lines=rendering.get("lines", 0),
                lines_replaced=rendering.get("lines_replaced", 0),
            )
        return worded

    def summary(self) -> dict[str, Any]:
        warnings = list(self._client.warnings())
        lines, replaced = self._counts["lines"], self._counts["lines_replaced"]
        if replaced > _MAX_FALLBACK_SHARE * lines:
            warnings.append(
                f"the renderer's version of {replaced:,} of {lines:,} lines failed our checks, so "
                "the solver saw those in our own English"
            )
        return {
            "renderer": describe_model(self._identity),
            "rendering": dict(self._counts) or None,
            "tokens": {RENDERER: self._client.usage.as_summary()},
            "served_as": {RENDERER: sorted(self._client.served_as)},
            "warnings": warnings,
        }

    def _saved(self, row: Row) -> dict[str, Any] | None:
        if self._identity["model"] == TEMPLATE:
            return {**row, "renderer": TEMPLATE}
        if self._source is None or (saved := self._source.rendered.latest(row["id"])) is None:
            return None
        return {**row, **{name: saved[name] for name in ("prompt", "rendering", "renderer")}}

    async def _retell(self, row: Row) -> dict[str, Any]:
        raise NotWorded(Reply(None, Status.FAILED, "the renderer did not retell this world"))


class BorrowedWording(SavedWording):
    def __init__(self, task: Task, source: RunFolder) -> None:
        """Refuses a folder that has not rendered all of the task's rows."""
        super().__init__(task, source, source.manifest.get(RENDERER) or {"model": TEMPLATE})
        wanted = {"name": task.source.name, **task.source.identity()}
        if change := next(task_changes(source.manifest["task"], wanted), None):
            raise InputError(f"{source.path} holds other rows than the task asks for ({change})")
        digest = hashlib.sha256()
        for row in task.source.rows():
            if (saved := self._saved(row)) is None:
                raise InputError(
                    f"{source.path} has not rendered {row['id']}; run its task again to finish it"
                )
            digest.update(json.dumps([row["id"], saved.get("prompt")]).encode())
        self._identity = {**self._identity, "borrowed_text": digest.hexdigest()[:16]}


class ModelWording(SavedWording):
    def __init__(self, task: Task, endpoint: EndpointSettings) -> None:
        if endpoint.api_style == COMPLETIONS:
            raise InputError("the renderer must be a chat model, so it cannot use completions")
        super().__init__(task, None, endpoint.identity())
        self.endpoints = [endpoint]
        self._account = Ledger(None).open_account()  # a budget is the solver's

    def open(self, folder: RunFolder, session: Session) -> None:
        self._connection = Connection.to_endpoint(self.endpoints[0], session)
        super().open(folder, session)
        folder.responses(RENDERER).repair()

    async def close(self) -> None:
        if self._connection:
            await self._connection.model.close()

    def forecast(self, row: Row, folder: RunFolder | None) -> Usage:
        if folder and folder.rendered.has(row["id"]):
            return Usage()
        return Retelling(row, self._task.retelling.render_chunk_size).forecast()

    async def _retell(self, row: Row) -> dict[str, Any]:
        retelling = Retelling(row, self._task.retelling.render_chunk_size)
        retold = await retelling.render(partial(self._ask, row))
        return {**row, **retold, "renderer": self._identity["model"]}

    async def _ask(self, row: Row, name: str, prompt: str) -> Reply:
        sampling = self._task.renderer_sampling.for_one_choice()
        request = Request(name, [{"role": "user", "content": prompt}], sampling)
        reply, *_ = await self._client.ask(row, self._account, request)
        if reply.is_unknown:
            raise NotWorded(Reply(None, Status.FAILED, f"{reply.error} (from the renderer)"))
        return reply

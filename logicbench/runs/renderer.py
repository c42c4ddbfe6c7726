"""The step before the solver, which gives a row the English that the solver will see."""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.configs.source import Source
from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.models.endpoint import RENDERER
from logicbench.runs.asking import Asker
from logicbench.runs.folder import RENDERED, changes_between, read_manifest
from logicbench.runs.journal import Journal
from logicbench.runs.retelling import Retelling
from logicbench.runs.tasks import TEMPLATE


class Renderer:
    """Keeps our own English."""

    async def render(self, row: Row) -> dict[str, Any]:
        return {**row, "renderer": row.get("renderer") or TEMPLATE}


class ModelRenderer(Renderer):
    """Has a model retell each world. What it has retold once stands, as the solver has seen it."""

    def __init__(self, name: str, asker: Asker, chunk_size: int, saved: Journal) -> None:
        self._name, self._asker, self._chunk_size, self._saved = name, asker, chunk_size, saved

    async def render(self, row: Row) -> dict[str, Any]:
        if saved := self._saved.get(row["id"]):
            return saved
        retold = await Retelling(row, self._chunk_size).render(partial(self._asker.ask, row["id"]))
        return {**row, **retold, "renderer": self._name}


class RenderedFrom(Renderer):
    """Takes the English from another run's folder, which must have rendered all of the rows."""

    def __init__(self, path: Path, source: Source) -> None:
        theirs = read_manifest(path)
        wanted = {"task": {"name": source.name, **source.identity()}}
        if change := next(changes_between(theirs, wanted), None):
            raise InputError(f"{path} holds other rows than the task asks for ({change})")
        self._path, self._rendered = path, Journal(path / RENDERED)
        self._is_retold = theirs[RENDERER] is not None

        digest = hashlib.sha256()
        for row in source.rows():
            digest.update(json.dumps([row["id"], self.lookup(row).get("prompt")]).encode())
        renderer = theirs[RENDERER] or {"model": TEMPLATE}
        self.identity = {**renderer, "borrowed_text": digest.hexdigest()[:16]}

    async def render(self, row: Row) -> dict[str, Any]:
        return self.lookup(row)

    def lookup(self, row: Row) -> dict[str, Any]:
        rendered = self._rendered.get(row["id"])
        if rendered is None and self._is_retold:
            raise InputError(
                f"{self._path} has not rendered {row['id']}; run its task again to finish it"
            )
        return rendered or {**row, "renderer": TEMPLATE}  # a climb stores no row that it skips

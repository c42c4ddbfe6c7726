"""The step before the solver, which gives a row the English that the solver will see."""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Any

from logicbench.configs.source import Source
from logicbench.core.columns import Row
from logicbench.core.errors import InputError
from logicbench.models.base import Unanswered
from logicbench.models.endpoint import RENDERER
from logicbench.runs.asking import Asker
from logicbench.runs.folder import RENDERED, changes_between, read_manifest
from logicbench.runs.journal import Journal
from logicbench.runs.retelling import Retelling
from logicbench.runs.tasks import TEMPLATE


class Renderer:
    """Keeps our own English."""

    async def render(self, row: Row) -> dict[str, Any]:
        return _in_our_words(row)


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
    """Takes the English from a run's folder."""

    def __init__(self, path: Path) -> None:
        self._path, self._manifest = path, read_manifest(path)
        self._rendered = Journal(path / RENDERED)

    def identity(self, source: Source) -> dict[str, Any]:
        """Refuses a folder that has not rendered all of these rows."""
        wanted = {"task": {"name": source.name, **source.identity()}}
        if change := next(changes_between(self._manifest, wanted), None):
            raise InputError(f"{self._path} holds other rows than the task asks for ({change})")
        digest = hashlib.sha256()
        for row in source.rows():
            try:
                digest.update(json.dumps([row["id"], self.lookup(row).get("prompt")]).encode())
            except Unanswered as reason:
                raise InputError(f"{reason}; run its task again to finish it") from None
        renderer = self._manifest[RENDERER] or {"model": TEMPLATE}
        return {**renderer, "borrowed_text": digest.hexdigest()[:16]}

    async def render(self, row: Row) -> dict[str, Any]:
        return self.lookup(row)

    def lookup(self, row: Row) -> dict[str, Any]:
        if (self._manifest[RENDERER] or {}).get("model", TEMPLATE) == TEMPLATE:
            return _in_our_words(row)
        if (rendered := self._rendered.get(row["id"])) is None:
            raise Unanswered(f"{self._path} has not rendered {row['id']}")
        return {**row, **{name: rendered[name] for name in ("prompt", "rendering", "renderer")}}


def _in_our_words(row: Row) -> dict[str, Any]:
    return {**row, "renderer": row.get("renderer") or TEMPLATE}

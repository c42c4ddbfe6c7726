"""Updates a package's folder, and never deletes or overwrites a file that an earlier build did not write."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logicbench.core.checks import listed
from logicbench.core.errors import InputError
from logicbench.core.files import read_versioned, write_whole

PACKAGE_VERSION = 1
_MANIFEST = ".logicbench-package.json"


def origin_of(folder: Path) -> str | None:
    """Whose problems the package in `folder` holds, or None if no build wrote it."""
    return _manifest(folder).get("origin")


def update_folder(folder: Path, files: Mapping[str, bytes], origin: str) -> int:
    """Returns the number of files written or removed. A file that was edited since the last build is not ours."""
    before: dict[str, str] = _manifest(folder).get("files", {})

    def is_linked(name: str) -> bool:
        return (folder / name).resolve() != folder.resolve() / name

    def content_of(name: str) -> bytes | None:
        return (folder / name).read_bytes() if (folder / name).is_file() else None

    def is_ours(name: str) -> bool:
        content = content_of(name)
        return content is not None and not is_linked(name) and _hash(content) == before.get(name)

    def is_free(name: str) -> bool:
        is_under_a_file = any(parent.is_file() for parent in (folder / name).parents)
        return not ((folder / name).exists() or is_linked(name) or is_under_a_file)

    changed = [name for name, content in files.items() if content_of(name) != content]
    if clashes := [name for name in changed if not is_free(name) and not is_ours(name)]:
        raise InputError(
            f"{folder} holds files that this would overwrite: {listed(clashes, 5)}; move them, or choose another OUT"
        )
    stale = [name for name in before if name not in files and is_ours(name)]
    for name in changed:
        write_whole(folder / name, [files[name]])
    for name in stale:
        (folder / name).unlink()
    hashes = {name: _hash(files[name]) for name in sorted(files)}
    manifest = {"format_version": PACKAGE_VERSION, "origin": origin, "files": hashes}
    write_whole(folder / _MANIFEST, [json.dumps(manifest, indent=1)])
    return len(changed) + len(stale)


def _manifest(folder: Path) -> dict[str, Any]:
    path = folder / _MANIFEST
    return read_versioned(path, PACKAGE_VERSION) if path.exists() else {}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

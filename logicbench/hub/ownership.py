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

    def is_ours(name: str) -> bool:
        path = folder / name
        return (
            path.is_file()
            and path.resolve() == folder.resolve() / name
            and _hash(path.read_bytes()) == before.get(name)
        )

    def is_free(name: str) -> bool:
        path = folder / name
        return (
            not path.exists()
            and path.resolve() == folder.resolve() / name
            and not any(p.is_file() for p in path.parents)
        )

    changed = [
        name
        for name, content in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    ]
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
    write_whole(
        folder / _MANIFEST,
        [
            json.dumps(
                {"format_version": PACKAGE_VERSION, "origin": origin, "files": hashes}, indent=1
            )
        ],
    )
    return len(changed) + len(stale)


def _manifest(folder: Path) -> dict[str, Any]:
    return (
        read_versioned(folder / _MANIFEST, PACKAGE_VERSION) if (folder / _MANIFEST).exists() else {}
    )


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

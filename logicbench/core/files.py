"""Reading and writing files without losing anything."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError, naming, require


def json_line(row: object) -> str:
    return json.dumps(row) + "\n"


def write_whole(path: Path, pieces: Iterable[str | bytes]) -> None:
    """Write to `path`, which keeps its old content unless every piece is written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file")
    content = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("wb") as stream:
            stream.writelines(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            stream.writelines(content)
            stream.flush()
            os.fsync(stream.fileno())  # some file systems report a full disk only now
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def parse_json(content: str | bytes, *, repeats_matter: bool = True) -> Any:
    """Parse JSON text, or bytes in any UTF encoding. A repeated key is an error, as one value would be lost."""
    try:
        return json.loads(content, object_pairs_hook=_without_repeats if repeats_matter else None)
    except UnicodeDecodeError as error:
        raise InputError(
            f"not UTF-8 or UTF-16 text (byte {error.start}); save it as UTF-8"
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {shown(key)} appears twice in one object")
    return result


def check_version(where: str, stored: object, newest: int) -> None:
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(
            f"{where}: format_version must be a whole number, as logicbench writes it; got {shown(version)}"
        )
    if version > newest:
        raise InputError(
            f"{where}: format version {version} is newer than this logicbench reads ({newest}); upgrade it"
        )


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """The JSON object in a file that logicbench stored, if its format is no newer than `newest`."""
    with naming(path):
        stored: dict[str, Any] = parse_json(path.read_bytes())
    check_version(str(path), stored, newest)
    return stored


@contextmanager
def locked(folder: Path, holder: str) -> Iterator[None]:
    """Keeps other processes out of `folder`. The system lifts the lock if this one dies."""
    require("filelock")
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(
            f"another {holder} is using {folder}; wait for it, or choose another --out"
        ) from None
    with lock:
        for leftover in folder.glob(".*.[0-9]*.partial"):
            leftover.unlink()
        yield

"""Reading and writing files without losing anything."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from logicbench.core.checks import shown
from logicbench.core.errors import InputError


def json_line(row: object) -> str:
    return json.dumps(row) + "\n"


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    """Write text to `path`, which keeps its old content unless every piece is written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file")
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(pieces)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(pieces)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def parse_json(content: str | bytes, *, repeats_matter: bool = True) -> Any:
    """Parse JSON text, or bytes in any UTF encoding. A repeated key is an error, as one value would be lost."""
    try:
        return json.loads(content, object_pairs_hook=_without_repeats if repeats_matter else None)
    except UnicodeDecodeError as error:
        raise InputError(f"not UTF-8 or UTF-16 text (byte {error.start}); save it as UTF-8") from None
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
        raise InputError(f"{where}: there is no format_version, so logicbench did not write this")
    if version > newest:
        raise InputError(
            f"{where}: format version {version} is newer than this logicbench reads ({newest}); upgrade it"
        )

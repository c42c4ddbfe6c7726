"""The library's own files."""

import hashlib
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent


@cache
def code_hash(library: Path = LIBRARY) -> str:
    """Changes with the code and the data that rows are made from."""
    digest = hashlib.sha256()
    files = [
        path
        for package in ("core", "constraints", "worlds")
        for path in (library / package).rglob("*")
    ]
    for path in sorted([*files, *library.glob("configs.py")]):
        if path.suffix in (".py", ".json"):
            digest.update(path.read_bytes())
    return digest.hexdigest()

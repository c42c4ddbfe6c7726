"""Which logicbench this is: its version, and a hash of the code that makes rows."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.1.0"


LIBRARY = Path(__file__).resolve().parent.parent


@cache
def code_hash(library: Path = LIBRARY) -> str:
    """Changes with the code and the data that rows are made from."""
    digest = hashlib.sha256()
    packages = ("configs", "constraints", "core", "worlds")
    for path in sorted(path for package in packages for path in (library / package).rglob("*")):
        if path.suffix in (".py", ".json", ".toml"):
            digest.update(path.read_bytes())
    return digest.hexdigest()

"""Finds a style: by its name, in a user's file, or in a row that it told."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from logicbench.configs.world_ladder.style import BUILT_IN, PLAIN, Style, built_in
from logicbench.configs.world_ladder.style_checks import check_definition
from logicbench.core.checks import listed, shown, suggestion
from logicbench.core.columns import Row, describe, json_column, optional
from logicbench.core.errors import InputError, naming
from logicbench.core.files import parse_json
from logicbench.core.records import text_lines

MAX_BYTES = 100_000

DEFINITION = "style_definition"
"""The column in which a row carries a user's style, so that it needs no file."""

_ACCEPTED = f"{listed(BUILT_IN)}, or the path of a TOML file"
_USERS_NAME = re.compile(r".+-[0-9a-f]{8}")


def open_styles(value: object) -> tuple[Style, ...]:
    """One style, a list or text with commas. The built-in ones come first, in their own order."""
    if isinstance(value, str) and not os.path.isfile(value):
        items: list[object] = [item.strip() for item in value.split(",")]
    elif isinstance(value, Iterable) and not isinstance(value, str | Mapping | bytes):
        items = list(value)
    else:
        items = [value]
    if not items:
        raise InputError(f"style must be one or more of {_ACCEPTED}; got {shown(value)}")
    styles = {style.name: style for style in map(_open_style, items)}
    order = [name for name in BUILT_IN if name in styles] + sorted(styles.keys() - BUILT_IN)
    return tuple(styles[name] for name in order)


def locate_styles(value: object, folder: Path) -> object:
    """A task file's styles, with each path taken from the file's folder."""
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list):
        return value
    names = [str(item).strip() for item in items]
    return [name if name in BUILT_IN else folder / Path(name).expanduser() for name in names]


def _open_style(item: object) -> Style:
    if isinstance(item, Style):
        return item
    if isinstance(item, str) and item in BUILT_IN:
        return built_in(item)
    if not isinstance(item, str | os.PathLike) or not os.path.isfile(os.path.expanduser(item)):
        raise InputError(
            f"there is no style or file {shown(item)}{suggestion(item, BUILT_IN)}; accepted: {_ACCEPTED}"
        )
    path = Path(item).expanduser()
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{path} has {size:,} bytes, and a style may have {MAX_BYTES:,}")
    text = "".join(text_lines(path))
    with naming(path):
        try:
            definition = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        return _users_style(definition, path.read_bytes())


def _users_style(definition: Any, file: bytes = b"") -> Style:
    """Its name follows from what it says, and not from its path, comments or line endings."""
    check_definition(definition)
    digest = hashlib.sha256(_as_json(definition).encode()).hexdigest()
    return Style(f"{definition['name']}-{digest[:8]}", definition, file)


def _as_json(definition: object) -> str:
    return json.dumps(definition, sort_keys=True)


def style_columns(style: Style) -> dict[str, str]:
    if style.is_built_in:
        return {"style": style.name}
    return {"style": style.name, DEFINITION: _as_json(style.definition)}


def style_of(row: Row) -> Style:
    """Released rows have no `style`, so their users were free to add a column of that name."""
    name = str(optional(row, "style"))
    if not _USERS_NAME.fullmatch(name):
        return built_in(name if name in BUILT_IN else PLAIN)
    if not optional(row, DEFINITION):
        raise InputError(f"{describe(row)} is in the style {name}; keep the column {DEFINITION}")
    stored = _as_json(json_column(row, DEFINITION))
    with naming(f"{describe(row)}: {DEFINITION}"):
        return _stored_style(stored)


@lru_cache(maxsize=32)
def _stored_style(stored: str) -> Style:
    return _users_style(parse_json(stored))

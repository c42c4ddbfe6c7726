"""How `generate` makes its items, and where it writes them."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from logicbench.configs.source import Source
from logicbench.core.files import write_whole
from logicbench.core.parallel import ordered_map
from logicbench.core.terminal import counted, progress

T = TypeVar("T")


def names_parquet(out: Path | None) -> bool:
    return out is not None and out.suffix == ".parquet"


def made(make: Callable[[int], T], source: Source, arguments: argparse.Namespace) -> Iterator[T]:
    """What `make` gives for each position, with a progress bar unless it goes to the terminal."""
    items = ordered_map(make, range(source.count or 0), arguments.workers, arguments.scheduler)
    if not arguments.out:
        yield from items
        return
    with progress("rows", source.count) as advance:
        yield from counted(items, advance)


def write_lines(lines: Iterable[str], out: Path | None) -> None:
    if out:
        write_whole(out, lines)
    else:
        sys.stdout.writelines(lines)

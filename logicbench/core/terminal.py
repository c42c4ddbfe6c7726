"""Output for a terminal or a notebook: progress bars and plain-text tables."""

import importlib.util
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from logicbench.core.errors import printable

T = TypeVar("T")


@contextmanager
def progress(label: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each number of items finished. A bare checkout has no tqdm, and shows no bar."""
    is_watched = sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")
    if not is_watched or importlib.util.find_spec("tqdm") is None:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, initial=done, unit="", leave=False) as bar:
        yield bar.update


def notify(note: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(note), file=sys.stderr)  # above the progress bar, if there is one


def counted(items: Iterable[T], advance: Callable[[int], object]) -> Iterator[T]:
    for item in items:
        yield item
        advance(1)


def table(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """The first row is the header. The first `left` columns are aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [
            cell.ljust(width) if column < left else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)

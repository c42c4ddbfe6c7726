"""Output for a terminal or a notebook: progress bars and plain-text tables."""

import importlib.util
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from logicbench.core.errors import printable

T = TypeVar("T")

_REFRESH_SECONDS = 0.2


@contextmanager
def progress(label: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each number of items finished. A bare checkout has no tqdm, and shows no bar."""
    if not (sys.stderr.isatty() or _in_notebook()) or importlib.util.find_spec("tqdm") is None:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, initial=done, unit="", leave=False) as bar:
        yield bar.update


class StatusLine:
    """A line that is rewritten in place in a terminal or a notebook. A log gets only its milestones."""

    def __init__(self, text: str) -> None:
        self._bar = self._display = None
        self._shown_at = 0.0
        if _in_notebook():
            from IPython.display import display

            self._display = display({"text/plain": text}, raw=True, display_id=True)  # type: ignore[no-untyped-call]
        elif sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(desc=text, bar_format="{desc}", leave=False, dynamic_ncols=True)

    def show(self, text: str, *, is_milestone: bool = False) -> None:
        if not is_milestone and time.monotonic() - self._shown_at < _REFRESH_SECONDS:
            return
        self._shown_at, text = time.monotonic(), printable(text)
        if self._display is not None:
            self._display.update({"text/plain": text}, raw=True)
        elif self._bar is not None:
            self._bar.set_description_str(text)
        elif is_milestone:
            print(text, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


def notify(note: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(note), file=sys.stderr)  # above the progress bars, if there are any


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

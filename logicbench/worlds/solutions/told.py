"""One stage of a worked solution."""

from typing import NamedTuple

from logicbench.worlds.ir import Statement


class Told(NamedTuple):
    paragraphs: list[str]
    steps: list[Statement]  # what it adds to the proof
    result: str  # a sentence without its full stop

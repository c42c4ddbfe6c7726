"""The limits that keep reading quick, whatever a model wrote."""

import re
from collections.abc import Iterator

LONGEST = 16_000_000
"""A reply of more characters is unreadable."""

MOST_STEPS = 200_000
"""So is one with more tags, JSON tokens and answer-like phrases, as each costs a step in Python."""


class Unreadable(Exception):
    """Carries the reason why no answer can be read."""


class Budget:
    """The steps that are left for one reply."""

    def __init__(self) -> None:
        self._left = MOST_STEPS

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise Unreadable(
                f"it holds more than {MOST_STEPS:,} tags, JSON tokens and answer-like phrases"
            )

    def find(self, pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
        for match in pattern.finditer(text, start):
            self.spend()
            yield match

"""Random streams that are the same on every platform and Python version.

Python promises a stable sequence for `Random.random()` alone, so every other draw is built on it.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")

RandomStream = Callable[[], float]
"""Each call gives the next number in [0, 1)."""


def stream(*key: object) -> RandomStream:
    """The stream named by `key`. The key is hashed, so neighbouring seeds and indexes share nothing."""
    digest = hashlib.sha256(json.dumps(key).encode()).digest()
    return Random(int.from_bytes(digest, "big")).random


def pick(random: RandomStream, items: Sequence[T]) -> T:
    return items[int(random() * len(items))]


def shuffled(random: RandomStream, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: random())

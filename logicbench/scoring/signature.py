"""The signature: one line that states everything on which a figure depends.

It is printed from settings, and is never parsed.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from logicbench.scoring.horizon import HORIZON_VERSION
from logicbench.scoring.kind import Kind
from logicbench.scoring.sample import RowSamples

_MAX_VALUES = 4  # a setting with more values than this is shown as "mixed"


def row_settings(rows: Sequence[RowSamples]) -> dict[str, str]:
    """What made and graded these rows. A setting that varies lists its values."""
    values: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for name, value in row[0].row.settings.items():
            values[name].add(value)
    return {
        name: ",".join(sorted(found)) if len(found) <= _MAX_VALUES else "mixed"
        for name, found in values.items()
    }


def signature(kind: Kind, rows: Sequence[RowSamples]) -> str:
    """The field `rows` is a hash of the rows' text and truth, whatever their order."""
    fields: dict[str, object] = dict(row_settings(rows))
    if kind.rung:
        fields["horizon"] = HORIZON_VERSION
    if (samples := sum(map(len, rows))) > len(rows):
        fields["samples"] = samples
    hashes = sorted(row[0].row.truth_hash + row[0].row.text_hash for row in rows)
    return format_settings(fields | {"n": len(rows), "rows": digest("".join(hashes), 12)})


def format_settings(settings: Mapping[str, object]) -> str:
    return "|".join(f"{name}:{value}" for name, value in settings.items())


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]

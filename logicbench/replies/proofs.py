"""The ids of the statements that a reply cites."""

import re
from typing import Any

from logicbench.replies import loose
from logicbench.replies.patterns import scanner, verbose
from logicbench.replies.text import Prose

KEY = verbose(r"proof (?:[ _]?ids)? | citations? | evidence")

_ID = verbose(r"\b[OE]\d+\b")
_ID_AS_ASKED = re.compile(r"[OE]\d+")
_DEEPEST = 4

_IN_PROSE = scanner(
    r"""(?: <proof>
          | proof [*_"'”]{0,3}+ \s{0,4}+ [:=]       # **Proof**:
          | proof (?<![a-z][ ]proof) [*_ \t]{0,8}+ \n  # a heading, but not "that ends the proof"
        ) [*_\s]{0,8}+
        (?P<cited>
            [^\n]*+
            (?: \n[ \t]*+ (?:[-*•"\[]|\d+\.|[oe]\d) [^\n]*+ )*+  # and the list below that line
        )"""
)


def is_as_asked(proof: object) -> bool:
    return isinstance(proof, list) and all(
        isinstance(id_, str) and _ID_AS_ASKED.fullmatch(id_) for id_ in proof
    )


def in_object(owner: loose.Object) -> list[str] | None:
    given = [value for value in owner.values_at(KEY) if value not in (None, loose.CUT)]
    return [id_ for value in given for id_ in _cited(value)] if given else None


def in_prose(prose: Prose, since: int) -> list[str] | None:
    """The last proof after `since` that cites anything."""
    proof = None
    for match in prose.budget.find(_IN_PROSE, prose.lowered, since):
        proof = _ids(match["cited"]) or proof
    return proof


def _cited(value: Any, depth: int = 0) -> list[str]:
    if isinstance(value, loose.Object):
        return _ids(" ".join(f"{key} {loose.scalar(item)}" for key, item in value.entries))
    if not isinstance(value, list) or depth == _DEEPEST:
        return _ids(loose.scalar(value) or "")
    if is_as_asked(value):
        return value
    cited = []
    for item in value:
        # An entry with no id stays as it is, and fails as an id that does not exist.
        cited += _cited(item, depth + 1) or [loose.scalar(item) or ""]
    return cited


def _ids(text: str) -> list[str]:
    return [id_.upper() for id_ in _ID.findall(text)]

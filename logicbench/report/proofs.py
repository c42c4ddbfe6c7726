"""Sets the gold proof beside the cited one, and folds each around its first difference."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from logicbench.results.folder import Result
from logicbench.scoring.kind import Line

MOST_STEPS = 1200
"""The steps that the page holds around a difference: enough for any proof of the default ladder."""

_SHORT_PROOF = 16  # shown with no fold
_AROUND = 4  # steps on each side of the difference
_AT_EACH_END = 2


class Step(NamedTuple):
    """The page holds these as arrays, which are a third the size of objects."""

    number: int  # from 1
    id: str
    sentence: str | None
    note: str | None
    differs: bool
    folded: bool


def proof_columns(line: Result, whole: bool) -> dict[str, Any]:
    """Unless `whole`, the folded steps are left out."""
    details = line.get("details") or {}
    notes = details.get("notes") or {}
    gold, cited = details.get("gold") or [], details.get("cited")
    columns = {}
    beside_the_gap = None
    if gold:
        cited_ids = _cited_ids(line, cited or [])
        # With nothing cited, marking every step would say nothing.
        missed = {id_ for id_, _ in gold if cited_ids and id_ not in cited_ids}
        columns["gold"] = _column(gold, missed, notes, whole)
        beside_the_gap = next((a for (a, _), (b, _) in pairwise(gold) if b in missed), None)
    if cited is not None:
        gold_ids = {id_ for id_, _ in gold}
        extra = {id_ for id_, _ in cited if gold and id_ not in gold_ids}
        # Among the cited lines, the gold chain's values would pass for the model's own.
        faults = {id_: note for id_, note in notes.items() if id_ not in gold_ids}
        columns["cited"] = _column(cited, extra, faults, whole, fallback=beside_the_gap)
    if withdrawals := details.get("withdrawals"):
        columns["withdrawals"] = _column(withdrawals, set(), notes, whole)
    return columns


def _cited_ids(line: Result, stored: Sequence[Line]) -> set[str]:
    """An explanation keeps only some of the cited sentences, but the score has every id."""
    ids = {id_ for id_, _ in stored}
    for listed in (line.get("proof"), line["answer"]):
        if isinstance(listed, list):
            ids.update(map(str, listed))
    return ids


def _column(
    lines: Sequence[Line],
    differing: set[str],
    notes: Mapping[str, str],
    whole: bool,
    fallback: str | None = None,
) -> dict[str, Any]:
    """If no line differs, the fold is around the id `fallback`."""
    total = len(lines)
    first = next((at for at, (id_, _) in enumerate(lines) if id_ in differing), None)
    focus = first
    if focus is None:
        focus = next((at for at, (id_, _) in enumerate(lines) if id_ == fallback), 0)
    start = max(0, min(focus - MOST_STEPS // 2, total - MOST_STEPS))
    steps = []
    for at, (id_, sentence) in enumerate(lines):
        at_an_end = at < _AT_EACH_END or at >= total - _AT_EACH_END
        shown = total <= _SHORT_PROOF or at_an_end or abs(at - focus) <= _AROUND
        if shown or (whole and start <= at < start + MOST_STEPS):
            steps.append(Step(at + 1, id_, sentence, notes.get(id_), id_ in differing, not shown))
    return {
        "total": total,
        "differing": len(differing),
        "first": None if first is None else first + 1,
        "steps": steps,
    }

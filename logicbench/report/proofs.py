"""Sets the gold proof beside the cited one, and folds each around the place where they part."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicbench.scoring.kind import Line
from logicbench.scoring.sample import Sample
from logicbench.scoring.scores import Score

MAX_STEPS = 1200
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


def proof_columns(sample: Sample, whole: bool) -> dict[str, Any]:
    """Unless `whole`, the folded steps are left out."""
    details = sample.details or {}
    notes = details.get("notes") or {}
    gold, cited = details.get("gold") or [], details.get("cited")
    gold_places = {id_: at for at, (id_, _) in enumerate(gold)}
    cited_ids = _cited_ids(sample.score, cited or [])
    # With nothing cited, marking every step would say nothing. An optional step is never marked.
    required = gold_places if sample.score.missing_ids is None else sample.score.missing_ids
    missed = [id_ for id_ in required if cited_ids and id_ not in cited_ids]
    # A reply that traces back from the end misses every step before its slip, too.
    slip, sentence = details.get("slip") or (None, None)
    parting = gold_places.get(slip or next(iter(missed), ""), 0)

    columns: dict[str, Any] = {}
    if gold:
        columns["gold"] = _column(gold, set(missed), notes, whole, parting)
    if slip in gold_places:
        columns["slip"] = {"step": parting + 1, "id": slip, "sentence": sentence}
    # If no answer was read, as in a truncated reply, then what it would have cited is not known.
    if cited or (cited is not None and sample.score.answer is not None):
        ids = [id_ for id_, _ in cited]
        extra = [id_ for id_ in ids if gold and id_ not in gold_places]
        shared = [id_ for id_ in ids if id_ in gold_places]
        nearest = sorted(shared, key=lambda id_: abs(gold_places[id_] - parting))
        telling = [*nearest, *extra] if slip else [*extra, *nearest]
        # Among the cited lines, the gold chain's values would pass for the model's own.
        faults = {id_: note for id_, note in notes.items() if id_ not in gold_places}
        focus = ids.index(telling[0]) if telling else 0
        columns["cited"] = _column(cited, set(extra), faults, whole, focus)
    if withdrawals := details.get("withdrawals"):
        columns["withdrawals"] = _column(withdrawals, set(), notes, whole)
    return columns


def _cited_ids(score: Score, stored: Sequence[Line]) -> set[str]:
    """An explanation keeps only some of the cited sentences, but the score has every id."""
    ids = {id_ for id_, _ in stored}
    for listed in (score.proof, score.answer):
        if isinstance(listed, list):
            ids.update(map(str, listed))
    return ids


def _column(
    lines: Sequence[Line],
    differing: set[str],
    notes: Mapping[str, str],
    whole: bool,
    focus: int = 0,
) -> dict[str, Any]:
    """The lines around the one at `focus` are not folded."""
    total = len(lines)
    first = next((at for at, (id_, _) in enumerate(lines) if id_ in differing), None)
    start = max(0, min(focus - MAX_STEPS // 2, total - MAX_STEPS))
    steps = []
    for at, (id_, sentence) in enumerate(lines):
        at_an_end = at < _AT_EACH_END or at >= total - _AT_EACH_END
        shown = total <= _SHORT_PROOF or at_an_end or abs(at - focus) <= _AROUND
        if shown or (whole and start <= at < start + MAX_STEPS):
            steps.append(Step(at + 1, id_, sentence, notes.get(id_), id_ in differing, not shown))
    return {
        "total": total,
        "differing": len(differing),
        "first": None if first is None else first + 1,
        "steps": steps,
    }

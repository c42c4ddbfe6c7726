"""Learns from clues, and guesses."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from logicbench.audit.clues import Clue, Figures, Key, Words
from logicbench.core.errors import require


def predict(
    seen: Sequence[Clue], labels: Sequence[bool], unseen: Sequence[Clue], balanced: bool
) -> list[bool]:
    """With `balanced`, both labels weigh the same however rare one is."""
    if isinstance(seen[0], Key) or len(set(labels)) == 1:
        return _by_lookup(seen, labels, unseen, balanced)
    require("sklearn", extra="audit")
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MaxAbsScaler

    weights = "balanced" if balanced else None
    if isinstance(seen[0], Words):
        regression = LogisticRegression(class_weight=weights, max_iter=2000)
        model = make_pipeline(DictVectorizer(), MaxAbsScaler(), regression)
    else:
        model = make_pipeline(DictVectorizer(sparse=False), _trees(class_weight=weights))
    model.fit([_numbers(clue) for clue in seen], labels)
    return [bool(guess) for guess in model.predict([_numbers(clue) for clue in unseen])]


def likelihoods(
    seen: Sequence[Sequence[float]], labels: Sequence[bool], unseen: Sequence[Sequence[float]]
) -> list[float]:
    """For each unseen list of figures, how likely boosted trees find it that its label is true."""
    if len(set(labels)) == 1:
        return [float(labels[0]) for _ in unseen]
    # A leak of a few points is a faint signal, which fewer and slower steps overfit less.
    model = _trees(learning_rate=0.07, max_iter=60).fit(seen, labels)
    return [float(if_true) for _, if_true in model.predict_proba(unseen)]


def _trees(**settings: Any) -> Any:
    require("sklearn", extra="audit")
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_depth=5, early_stopping=False, random_state=0, **settings
    )


def _numbers(clue: Clue) -> object:
    if isinstance(clue, Words):
        return clue.counts
    return clue.values if isinstance(clue, Figures) else {}


def _by_lookup(
    seen: Sequence[Clue], labels: Sequence[bool], unseen: Sequence[Clue], balanced: bool
) -> list[bool]:
    def key(clue: Clue) -> Hashable:
        return clue.value if isinstance(clue, Key) else None

    totals = Counter(labels)
    pairs = Counter(zip(map(key, seen), labels, strict=True))
    weight = {label: totals[not label] if balanced else 1 for label in (True, False)}

    def guess(value: Hashable) -> bool:
        lead = pairs[value, True] * weight[True] - pairs[value, False] * weight[False]
        return lead > 0 if lead else totals[True] > totals[False]

    return [guess(key(clue)) for clue in unseen]

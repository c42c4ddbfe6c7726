"""Learns from clues, and guesses."""

from collections import Counter
from collections.abc import Hashable, Sequence

from logicbench.assurance.audit.clues import Clue, Figures, Key, Words
from logicbench.core.errors import require


def predict(
    seen: Sequence[Clue], labels: Sequence[bool], unseen: Sequence[Clue], balanced: bool
) -> list[bool]:
    """With `balanced`, both labels weigh the same however rare one is."""
    if isinstance(seen[0], Key) or len(set(labels)) == 1:
        return _by_lookup(seen, labels, unseen, balanced)
    require("sklearn", extra="audit")
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MaxAbsScaler

    weights = "balanced" if balanced else None
    if isinstance(seen[0], Words):
        model = make_pipeline(
            DictVectorizer(),
            MaxAbsScaler(),
            LogisticRegression(class_weight=weights, max_iter=2000),
        )
    else:
        trees = HistGradientBoostingClassifier(
            max_depth=5, class_weight=weights, early_stopping=False, random_state=0
        )
        model = make_pipeline(DictVectorizer(sparse=False), trees)
    model.fit([_numbers(clue) for clue in seen], labels)
    return [bool(guess) for guess in model.predict([_numbers(clue) for clue in unseen])]


def _numbers(clue: Clue) -> object:
    return (
        clue.counts if isinstance(clue, Words) else clue.values if isinstance(clue, Figures) else {}
    )


def _by_lookup(
    seen: Sequence[Clue], labels: Sequence[bool], unseen: Sequence[Clue], balanced: bool
) -> list[bool]:
    def key(clue: Clue) -> Hashable:
        return clue.value if isinstance(clue, Key) else None

    totals, pairs = Counter(labels), Counter(zip(map(key, seen), labels, strict=True))
    weight = {label: totals[not label] if balanced else 1 for label in (True, False)}

    def guess(value: Hashable) -> bool:
        lead = pairs[value, True] * weight[True] - pairs[value, False] * weight[False]
        return lead > 0 if lead else totals[True] > totals[False]

    return [guess(key(clue)) for clue in unseen]

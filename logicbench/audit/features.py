"""Guesses between two labels, from the features that each guesser may see of a row.

The type of a feature decides how it is learnt from.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from logicbench.audit.findings import MIN_ROWS, Finding, Group
from logicbench.core.errors import require
from logicbench.scoring.statistics import wilson

BAND = (0.45, 0.55)
"""A fair guesser's accuracy lies within this."""

_MIN_ROWS_OF_A_LABEL = 10  # on each side


@dataclass(frozen=True)
class Category:
    """One observation. The guess is the commonest label with it, so a reversed rule shows too."""

    value: Hashable


@dataclass(frozen=True)
class WordCounts:
    """Counts of words, for logistic regression."""

    value: Mapping[str, float]


@dataclass(frozen=True)
class Figures:
    """Named numbers, for gradient-boosted trees."""

    value: Mapping[str, float]


Feature = Category | WordCounts | Figures


@dataclass(frozen=True)
class Features:
    """A row's label, and what each guesser sees in its place."""

    label: str
    by_guesser: Mapping[str, Feature]


class LabelTask(NamedTuple):
    name: str
    label: str  # the one that is told from the rest
    balanced: bool  # whether both answers weigh the same, however rare one is


TRUE_OR_FALSE = LabelTask("true or false", "true", balanced=False)
UNKNOWN_OR_NOT = LabelTask("unknown or not", "unknown", balanced=True)
FEASIBLE_OR_NOT = LabelTask("feasible or not", "feasible", balanced=True)
TASKS = (TRUE_OR_FALSE, UNKNOWN_OR_NOT, FEASIBLE_OR_NOT)


def label_findings(
    group: Group, fitting: Sequence[Features], scoring: Sequence[Features]
) -> Iterator[Finding]:
    """The findings of each task that has enough rows."""
    decided = [
        [features for features in side if features.label in ("true", "false")]
        for side in (fitting, scoring)
    ]
    if all(len(side) >= MIN_ROWS for side in decided):
        yield from _findings(group, TRUE_OR_FALSE, *decided)
    for task in (UNKNOWN_OR_NOT, FEASIBLE_OR_NOT):
        if _has_both_answers(task, fitting) and _has_both_answers(task, scoring):
            yield from _findings(group, task, fitting, scoring)


def _has_both_answers(task: LabelTask, side: Sequence[Features]) -> bool:
    with_label = sum(features.label == task.label for features in side)
    return min(with_label, len(side) - with_label) >= _MIN_ROWS_OF_A_LABEL


def _findings(
    group: Group, task: LabelTask, fitting: Sequence[Features], scoring: Sequence[Features]
) -> Iterator[Finding]:
    known = [features.label == task.label for features in fitting]
    truths = [features.label == task.label for features in scoring]
    floor, ceiling = BAND
    for guesser in scoring[0].by_guesser:
        seen = [features.by_guesser[guesser] for features in fitting]
        unseen = [features.by_guesser[guesser] for features in scoring]
        guesses = _predict(seen, known, unseen, task.balanced)
        accuracy, n = _accuracy(truths, guesses, task.balanced)

        # A small sample strays outside the band by chance, so a leak must also be beyond doubt.
        surely_above, surely_below = wilson(accuracy, n, 0.999)
        could_be_luck = surely_above <= 0.5 <= surely_below
        leaks = not (floor <= accuracy <= ceiling or could_be_luck)
        low, high = wilson(accuracy, n)
        yield Finding(
            group=group.name,
            task=task.name,
            guesser=guesser,
            n=len(truths),
            accuracy=accuracy,
            low=low,
            high=high,
            leaks=leaks,
            chance=0.5,
            limit=ceiling,
        )


def _accuracy(truths: list[bool], guesses: list[bool], balanced: bool) -> tuple[float, float]:
    """The accuracy, and the size of an evenly split sample that would be as precise."""
    hits: dict[bool, list[bool]] = {False: [], True: []}
    for truth, guess in zip(truths, guesses, strict=True):
        hits[truth].append(truth == guess)
    if not balanced:
        return sum(map(sum, hits.values())) / len(truths), len(truths)
    mean_accuracy = sum(sum(side) / len(side) for side in hits.values()) / 2
    return mean_accuracy, 4 / sum(1 / len(side) for side in hits.values())


def _predict(
    seen: Sequence[Feature], labels: Sequence[bool], unseen: Sequence[Feature], balanced: bool
) -> list[bool]:
    """With `balanced`, both labels weigh the same however rare one is."""
    if isinstance(seen[0], Category) or len(set(labels)) == 1:
        return _by_lookup(seen, labels, unseen, balanced)
    require("sklearn", extra="audit")
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MaxAbsScaler

    weights = "balanced" if balanced else None
    if isinstance(seen[0], WordCounts):
        regression = LogisticRegression(class_weight=weights, max_iter=2000)
        model = make_pipeline(DictVectorizer(), MaxAbsScaler(), regression)
    else:
        model = make_pipeline(DictVectorizer(sparse=False), boosted_trees(class_weight=weights))
    model.fit([feature.value for feature in seen], labels)
    return [bool(guess) for guess in model.predict([feature.value for feature in unseen])]


def boosted_trees(**settings: Any) -> Any:
    require("sklearn", extra="audit")
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_depth=5, early_stopping=False, random_state=0, **settings
    )


def _by_lookup(
    seen: Sequence[Feature], labels: Sequence[bool], unseen: Sequence[Feature], balanced: bool
) -> list[bool]:
    def key(feature: Feature) -> Hashable:
        return feature.value if isinstance(feature, Category) else None

    totals = Counter(labels)
    pairs = Counter(zip(map(key, seen), labels, strict=True))
    weight = {label: totals[not label] if balanced else 1 for label in (True, False)}

    def guess(value: Hashable) -> bool:
        lead = pairs[value, True] * weight[True] - pairs[value, False] * weight[False]
        return lead > 0 if lead else totals[True] > totals[False]

    return [guess(key(feature)) for feature in unseen]

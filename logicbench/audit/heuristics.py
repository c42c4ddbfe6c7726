"""Guesses an open answer, a name or a count, by learning which heuristics to trust."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from logicbench.audit.features import boosted_trees
from logicbench.audit.findings import MIN_ROWS, Finding, Group, Hits, finding_of

TASK = "open answer"
_LEARNER = "boosted trees"
MARGIN = 0.05
"""A guesser that beats chance by this much is a leak."""

_RANKS = 3  # a candidate further than this from both ends is just in the middle
_PRIOR_ROWS = 20  # a rank that was seldom seen is pulled towards chance, as if by this many rows

Rank = tuple[int, int]
"""How many candidates have a lower value, and how many a higher one."""

Measures = Mapping[str, Sequence[float]]
"""For each thing that can be measured, its value for each candidate."""


@dataclass(frozen=True)
class Choice:
    """A question whose answer is one of some candidates."""

    size: int  # the number of candidates
    right: int | None  # the position of the answer; None if the candidates miss it
    by_guesser: Mapping[str, Measures]

    @property
    def chance(self) -> float:
        return 1 / self.size


@dataclass(frozen=True)
class Amount:
    """A question whose answer is an integer."""

    answer: int
    chance: float
    by_guesser: Mapping[str, Mapping[str, int]]  # each guesser's estimates, by name


Heuristics = Choice | Amount
"""What each guesser may see of a question."""


def answer_findings(
    group: Group, fitting: Sequence[Heuristics], scoring: Sequence[Heuristics], *, promised: bool
) -> Iterator[Finding]:
    """Only where the rows are `promised` to resist guessing can a finding be a leak."""
    for shape, guess in ((Choice, _choose), (Amount, _estimate)):
        seen = [heuristics for heuristics in fitting if isinstance(heuristics, shape)]
        unseen = [heuristics for heuristics in scoring if isinstance(heuristics, shape)]
        if min(len(seen), len(unseen)) >= MIN_ROWS:
            chance = fmean(heuristics.chance for heuristics in unseen)
            limit = chance + MARGIN if promised else None
            for hits in guess(seen, unseen):  # type: ignore[arg-type]
                yield finding_of(group, TASK, hits, limit, chance)


def _choose(seen: list[Choice], unseen: list[Choice]) -> Iterator[Hits]:
    """Each guesser uses the one of its measures that did best on the rows that it has seen."""
    for guesser, measures in seen[0].by_guesser.items():
        rules = [_RankRule(guesser, measure, seen) for measure in measures]
        best = max(rules, key=lambda rule: rule.hits(seen))
        yield Hits(guesser, best.hits(unseen), len(unseen), best.measure)
    yield _learn_from_all(seen, unseen)


class _RankRule:
    """Picks the candidate whose rank on one measure was most often right: highest, second, ..."""

    def __init__(self, guesser: str, measure: str, seen: list[Choice]) -> None:
        self.guesser, self.measure = guesser, measure
        self._prior = fmean(choice.chance for choice in seen)
        self._met, self._right = Counter[Rank](), Counter[Rank]()
        for choice in seen:
            ranks = self._ranks_in(choice)
            self._met.update(ranks)
            if choice.right is not None:
                self._right[ranks[choice.right]] += 1

    def hits(self, choices: list[Choice]) -> float:
        return sum(
            _hit(choice, [self._rate(rank) for rank in self._ranks_in(choice)])
            for choice in choices
        )

    def _ranks_in(self, choice: Choice) -> list[Rank]:
        return _ranks(choice.by_guesser[self.guesser][self.measure])

    def _rate(self, rank: Rank) -> float:
        return (self._right[rank] + self._prior * _PRIOR_ROWS) / (self._met[rank] + _PRIOR_ROWS)


def _ranks(values: Sequence[float]) -> list[Rank]:
    rising, ranks = sorted(values), []
    for value in values:
        lower, higher = bisect_left(rising, value), len(rising) - bisect_right(rising, value)
        ranks.append((min(lower, _RANKS), min(higher, _RANKS)))
    return ranks


def _hit(choice: Choice, scores: Sequence[float]) -> float:
    """The chance of being right, when the top score is taken and ties are broken at random."""
    top = max(scores)
    if choice.right is None or scores[choice.right] < top:
        return 0
    return 1 / scores.count(top)


def _learn_from_all(seen: list[Choice], unseen: list[Choice]) -> Hits:
    is_right = [position == choice.right for choice in seen for position in range(choice.size)]
    scores = iter(_likelihoods(_figures(seen), is_right, _figures(unseen)))
    hits = sum(_hit(choice, list(islice(scores, choice.size))) for choice in unseen)
    return Hits(_LEARNER, hits, len(unseen))


def _likelihoods(
    seen: Sequence[Sequence[float]], labels: Sequence[bool], unseen: Sequence[Sequence[float]]
) -> list[float]:
    """For each unseen list of figures, how likely boosted trees find it that its label is true."""
    if len(set(labels)) == 1:
        return [float(labels[0]) for _ in unseen]
    # A leak of a few points is a faint signal, which fewer and slower steps overfit less.
    model = boosted_trees(learning_rate=0.07, max_iter=60).fit(seen, labels)
    return [float(if_true) for _, if_true in model.predict_proba(unseen)]


def _figures(choices: list[Choice]) -> list[tuple[float, ...]]:
    """For each candidate, every measure: as it is, and beside those of its rivals."""
    figures: list[tuple[float, ...]] = []
    for choice in choices:
        columns: list[Sequence[float]] = []
        for measures in choice.by_guesser.values():
            for values in measures.values():
                mean = fmean(values)
                columns += [values, [value - mean for value in values]]
        figures += zip(*columns, strict=True)
    return figures


def _estimate(seen: list[Amount], unseen: list[Amount]) -> Iterator[Hits]:
    """Each guesser uses the estimate, and the constant to add to it, that were most often right."""
    for guesser, estimates in seen[0].by_guesser.items():
        errors = Counter(
            (name, amount.answer - amount.by_guesser[guesser][name])
            for name in estimates
            for amount in seen
        )
        [((name, offset), _)] = errors.most_common(1)
        hits = sum(amount.by_guesser[guesser][name] + offset == amount.answer for amount in unseen)
        setting = f"{name} {offset:+}" if offset else name
        yield Hits(guesser, hits, len(unseen), setting)
    yield _learn_from_all(list(map(_as_choice, seen)), list(map(_as_choice, unseen)))


def _as_choice(amount: Amount) -> Choice:
    """The choice among all the estimates, so that a learner can find when to trust which."""
    estimates = {
        f"{guesser}: {name}": estimate
        for guesser, named in amount.by_guesser.items()
        for name, estimate in named.items()
    }
    votes = Counter(estimates.values())
    candidates = list(votes)
    measures: dict[str, Sequence[float]] = {"value": candidates, "votes": list(votes.values())}
    for name, estimate in estimates.items():
        measures[name] = [candidate == estimate for candidate in candidates]
    right = candidates.index(amount.answer) if amount.answer in votes else None
    return Choice(len(candidates), right, {_LEARNER: measures})

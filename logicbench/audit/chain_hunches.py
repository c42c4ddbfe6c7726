"""Hunches about which of four candidates a chain leads to. None checks a whole chain's facts."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from logicbench.audit.hunches import Choice
from logicbench.audit.mentions import Line, lines_by_symbol, measured, mention_hunches, timing
from logicbench.worlds.ir import Withdraw
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, as_claim
from logicbench.worlds.reading import Record
from logicbench.worlds.vocabulary import OPERATORS

_NEAR = 2
"""How many steps a lazy reader checks from either end. Two at each end are half of a depth of 8."""

Pair = frozenset[object]


class Tie(NamedTuple):
    """All that was said of one pair of entities."""

    stated: list[float]  # the times
    withdrawn: list[float]

    @property
    def in_force(self) -> bool:
        return max(self.stated, default=0) > max(self.withdrawn, default=0)


def chain_hunches(record: Record, answer: str, names: Mapping[str, str]) -> Choice:
    candidates = record.query.args[1:]
    naming = lines_by_symbol(record)
    web = _Web(record, naming)
    by_guesser = {
        "position": {"in the question": tuple(range(len(candidates)))},
        **mention_hunches(candidates, naming, names),
        "degree": measured(candidates, web.degree),
        "withdrawals near it": measured(candidates, web.withdrawals_near),
        "ends of its chain": measured(candidates, web.ends_of_chain),
        "shape of its chain": measured(candidates, web.shape_of_chain),
        "withdrawals on its chain": measured(candidates, web.withdrawals_on_chain),
    }
    return Choice(len(candidates), candidates.index(answer), by_guesser)


class _Web:
    """The asked domain as a graph, with each candidate's chain as if nothing had been withdrawn."""

    def __init__(self, record: Record, naming: Mapping[object, list[Line]]) -> None:
        walk = QUERIES[record.query.op].walk
        assert walk is not None
        domain = OPERATORS[walk.relations[0]].domain
        self._ties: dict[Pair, Tie] = defaultdict(lambda: Tie([], []))
        self._pairs_of: dict[object, set[Pair]] = defaultdict(set)
        for symbol, lines in naming.items():
            for line in lines:
                if OPERATORS[line.op].domain == domain and line.args[0] == symbol:
                    self._add(line)

        history = record.history
        self._chains: dict[str, list[Pair]] = {}
        for candidate in record.query.args[1:]:
            blind = prove(history, as_claim(record.query, candidate), history.ever)
            self._chains[candidate] = [frozenset(args) for _, _, args in blind.steps]

    def _add(self, line: Line) -> None:
        pair = frozenset(line.args)
        for symbol in pair:
            self._pairs_of[symbol].add(pair)
        if isinstance(OPERATORS[line.op].effects[0], Withdraw):
            self._ties[pair].withdrawn.append(line.time)
        else:
            self._ties[pair].stated.append(line.time)

    def _touching(self, pairs: list[Pair]) -> list[Pair]:
        """These pairs, and all that share an entity with one of them."""
        return list({near for pair in pairs for end in pair for near in self._pairs_of[end]})

    def _around(self, candidate: str) -> dict[int, list[Tie]]:
        """The ties within each number of steps."""
        pairs, ties = list(self._pairs_of[candidate]), {}
        for steps in range(1, _NEAR + 1):
            ties[steps] = [self._ties[pair] for pair in pairs]
            pairs = self._touching(pairs)
        return ties

    def degree(self, candidate: str) -> dict[str, float]:
        measures: dict[str, float] = {}
        for steps, ties in self._around(candidate).items():
            measures[f"ever, within {steps}"] = len(ties)
            measures[f"in force, within {steps}"] = sum(tie.in_force for tie in ties)
        return measures

    def withdrawals_near(self, candidate: str) -> dict[str, float]:
        measures: dict[str, float] = {}
        for steps, ties in self._around(candidate).items():
            measures |= _withdrawals(f"within {steps}", ties)
            measures[f"for good, within {steps}"] = sum(not tie.in_force for tie in ties)
            measures[f"stated again, within {steps}"] = sum(len(tie.stated) > 1 for tie in ties)
        return measures

    def ends_of_chain(self, candidate: str) -> dict[str, float]:
        chain = self._chains[candidate]
        start, end = chain[:_NEAR], chain[-_NEAR:]
        return {
            f"broken at {where}": any(not self._ties[pair].in_force for pair in pairs)
            for where, pairs in (("the start", start), ("the end", end), ("either", start + end))
        }

    def shape_of_chain(self, candidate: str) -> dict[str, float]:
        chain = self._chains[candidate]
        others = [set(pairs) for rival, pairs in self._chains.items() if rival != candidate]
        return {
            "length": len(chain),
            "side branches": len(self._touching(chain)) - len(chain),
            "steps shared with rivals": sum(pair in other for other in others for pair in chain),
            **timing("step told", [min(self._ties[pair].stated) for pair in chain]),
        }

    def withdrawals_on_chain(self, candidate: str) -> dict[str, float]:
        """Restatements are left out: to set them against the withdrawals is to check the chain."""
        chain = self._chains[candidate]
        on = [self._ties[pair] for pair in chain]
        beside = [self._ties[pair] for pair in self._touching(chain)]
        steps = [step for step, tie in enumerate(on, 1) if tie.withdrawn]
        return (
            _withdrawals("on it", on)
            | _withdrawals("on or beside it", beside)
            | timing("step withdrawn", steps)
        )


def _withdrawals(where: str, ties: list[Tie]) -> dict[str, float]:
    times = [time for tie in ties for time in tie.withdrawn]
    return {f"number {where}": len(times), **timing(f"time {where}", times)}

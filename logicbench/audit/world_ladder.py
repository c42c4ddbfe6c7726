"""What an audit keeps of a `world-ladder` row.

No heuristic here checks all the facts of a chain, or follows a whole slice.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from logicbench.audit.evidence import Evidence
from logicbench.audit.findings import Group
from logicbench.audit.heuristics import Amount, Choice, Heuristics, Measures
from logicbench.audit.lazy_provers import LazyProvers
from logicbench.audit.skimming import Skimmer
from logicbench.configs.world_ladder.grading import WORLD_LADDER_KIND
from logicbench.core.checks import shown
from logicbench.core.columns import (
    Row,
    describe,
    integer_column,
    json_column,
    need_columns,
    optional,
)
from logicbench.core.errors import InputError
from logicbench.worlds.ir import Withdraw
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, as_claim
from logicbench.worlds.reading import Record
from logicbench.worlds.vocabulary import OPERATORS

_PROMISED_FROM_DEPTH = 8
"""Below this a proof is a large part of its history, so laziness is bound to pay at times."""

_PROOF_LIMIT = 0.05

_NEAR = 2
"""How many steps a lazy reader checks from either end. Two at each end are half of a depth of 8."""

Ends = frozenset[object]


def examine_ladder_world(row: Row) -> Evidence:
    need_columns(row, ("answer", "family", "depth", "statements", "query", "names"))
    record, names = WORLD_LADDER_KIND.record(row), json_column(row, "names")
    if not isinstance(names, Mapping):
        raise InputError(f"{describe(row)}: names must be a JSON object; got {shown(names)}")
    answer = record.gold.label
    if str(row["answer"]) != names.get(answer, answer):
        raise InputError(
            f"{describe(row)}: its statements do not give its answer, {shown(row['answer'])}; "
            "run logicbench certify"
        )
    depth = integer_column(row, "depth")
    context = None if optional(row, "context") is None else integer_column(row, "context")
    promised = depth >= _PROMISED_FROM_DEPTH
    return Evidence(
        Group(str(row["family"]), depth, context, optional(row, "style")),
        heuristics=_heuristics(record, answer, names, conditional=row["family"] == "conditional"),
        attempts=LazyProvers(record).attempts(_PROOF_LIMIT if promised else None),
        resists_heuristics=promised,
    )


def _heuristics(
    record: Record, answer: str, names: Mapping[str, str], *, conditional: bool
) -> Heuristics:
    form = QUERIES[record.query.op]
    if form.walk:
        return _chain_heuristics(record, answer, names)
    if form.cell == "place":
        return _place_heuristics(record, answer, names)
    return _count_heuristics(record, int(answer), conditional=conditional)


class Mention(NamedTuple):
    """A statement. Its `time` runs from 0 to 1, so that histories of any length compare."""

    time: float
    op: str
    args: tuple[object, ...]


def _lines_by_symbol(record: Record) -> dict[object, list[Mention]]:
    """The lines that name each entity, in order."""
    statements = record.history.statements
    naming: dict[object, list[Mention]] = {}
    for position, (_, op, args) in enumerate(statements, 1):
        line = Mention(position / len(statements), op, args)
        for argument in args:
            if isinstance(argument, str):
                naming.setdefault(argument, []).append(line)
    return naming


def _measured(candidates: Iterable[str], measure: Callable[[str], Mapping[str, float]]) -> Measures:
    """Turns the measures of each candidate into the candidates' values on each measure."""
    each = [measure(candidate) for candidate in candidates]
    return {name: tuple(measures[name] for measures in each) for name in each[0]}


def _timing(what: str, times: Sequence[float]) -> dict[str, float]:
    """When some lines come. With no lines, it is before the first."""
    times = times or [0]
    return {f"first {what}": min(times), f"last {what}": max(times), f"mean {what}": fmean(times)}


def _mention_heuristics(
    candidates: Sequence[str], naming: Mapping[object, list[Mention]], names: Mapping[str, str]
) -> dict[str, Measures]:
    alphabet = sorted(names.get(candidate, "") for candidate in candidates)

    def name(candidate: str) -> dict[str, float]:
        text = names.get(candidate, "")
        return {"length": len(text), "alphabetical order": alphabet.index(text)}

    def how_often(candidate: str) -> dict[str, float]:
        lines = naming.get(candidate, [])
        return {
            "all mentions": len(lines),
            "named first": sum(line.args[0] == candidate for line in lines),
            "named last": sum(line.args[-1] == candidate for line in lines),
            "in the last quarter": sum(line.time > 0.75 for line in lines),
        }

    def how_late(candidate: str) -> dict[str, float]:
        return _timing("mention", [line.time for line in naming.get(candidate, [])])

    return {
        "name": _measured(candidates, name),
        "how often mentioned": _measured(candidates, how_often),
        "how late mentioned": _measured(candidates, how_late),
    }


class Tie(NamedTuple):
    """The statements about one pair of entities."""

    stated: list[float]  # the times
    withdrawn: list[float]

    @property
    def in_force(self) -> bool:
        return max(self.stated, default=0) > max(self.withdrawn, default=0)


def _chain_heuristics(record: Record, answer: str, names: Mapping[str, str]) -> Choice:
    candidates = record.query.args[1:]
    naming = _lines_by_symbol(record)
    graph = _TieGraph(record, naming)
    by_guesser = {
        "position": {"in the question": tuple(range(len(candidates)))},
        **_mention_heuristics(candidates, naming, names),
        "degree": _measured(candidates, graph.degree),
        "withdrawals near it": _measured(candidates, graph.withdrawals_near),
        "ends of its chain": _measured(candidates, graph.ends_of_chain),
        "shape of its chain": _measured(candidates, graph.shape_of_chain),
        "withdrawals on its chain": _measured(candidates, graph.withdrawals_on_chain),
    }
    return Choice(len(candidates), candidates.index(answer), by_guesser)


class _TieGraph:
    """The asked domain as a graph, with each candidate's chain as if nothing had been withdrawn."""

    def __init__(self, record: Record, naming: Mapping[object, list[Mention]]) -> None:
        walk = QUERIES[record.query.op].walk
        assert walk is not None
        domain = OPERATORS[walk.relations[0]].domain
        self._ties: dict[Ends, Tie] = defaultdict(lambda: Tie([], []))
        self._pairs_of: dict[object, set[Ends]] = defaultdict(set)
        for symbol, lines in naming.items():
            for line in lines:
                if OPERATORS[line.op].domain == domain and line.args[0] == symbol:
                    self._add(line)

        history = record.history
        self._chains: dict[str, list[Ends]] = {}
        for candidate in record.query.args[1:]:
            blind = prove(history, as_claim(record.query, candidate), history.ever)
            self._chains[candidate] = [frozenset(args) for _, _, args in blind.steps]

    def _add(self, line: Mention) -> None:
        pair = frozenset(line.args)
        for symbol in pair:
            self._pairs_of[symbol].add(pair)
        if isinstance(OPERATORS[line.op].effects[0], Withdraw):
            self._ties[pair].withdrawn.append(line.time)
        else:
            self._ties[pair].stated.append(line.time)

    def _touching(self, pairs: list[Ends]) -> list[Ends]:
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
            **_timing("step told", [min(self._ties[pair].stated) for pair in chain]),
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
            | _timing("step withdrawn", steps)
        )


def _withdrawals(where: str, ties: list[Tie]) -> dict[str, float]:
    times = [time for tie in ties for time in tie.withdrawn]
    return {f"number {where}": len(times), **_timing(f"time {where}", times)}


def _place_heuristics(record: Record, answer: str, names: Mapping[str, str]) -> Choice:
    """The candidates are the places where anyone is ever put, as no other could be the answer."""
    naming = _lines_by_symbol(record)
    arrivals: dict[str, list[Mention]] = defaultdict(list)
    for symbol, lines in naming.items():
        for line in lines:
            if line.op == "move" and line.args[1] == symbol:
                arrivals[str(symbol)].append(line)
    places = list(arrivals)
    moves = [args for _, op, args in record.history.statements if op == "move"]
    first_place: dict[str, str] = {}
    last_place: dict[str, str] = {}
    for person, place in moves:
        first_place.setdefault(person, place)
        last_place[person] = place
    first_stated, last_stated = Counter(first_place.values()), Counter(last_place.values())
    subject = record.query.args[0]

    def crowd(place: str) -> dict[str, float]:
        return {
            "arrivals": len(arrivals[place]),
            "first stated there": first_stated[place],
            "last stated there": last_stated[place],
            **_timing("arrival", [line.time for line in arrivals[place]]),
        }

    def visitors(place: str) -> dict[str, float]:
        """What the people who are put there do next."""
        measures: Counter[str] = Counter()
        for arrival in arrivals[place]:
            person = arrival.args[0]
            later = [line for line in naming[person] if line.time > arrival.time]
            measures["later lines"] += len(later)
            measures["later lines with the subject"] += sum(subject in line.args for line in later)
            measures["times followed"] += sum(
                line.op == "follow" and line.args[1] == person for line in later
            )
            # A place is lost if its holder moves on before anyone takes it from them.
            measures["passed on"] += bool(later) and _passes_on(later[0], person)
        return dict(measures)

    by_guesser = {
        **_mention_heuristics(places, naming, names),
        "who is put there": _measured(places, crowd),
        "what they do next": _measured(places, visitors),
    }
    for guesser, estimates in Skimmer(record).estimates().items():
        by_guesser[guesser] = {
            name: tuple(place == estimate for place in places)
            for name, estimate in estimates.items()
        }
    return Choice(len(places), places.index(answer), by_guesser)


def _passes_on(line: Mention, person: object) -> bool:
    return line.op == "swap" or (line.op == "follow" and line.args[1] == person)


def _count_heuristics(record: Record, answer: int, *, conditional: bool) -> Amount:
    """Chance picks evenly between the lowest and the highest count that anyone ever holds."""
    held = [count for _, (count, _, _) in record.history.logs["count"]]
    stated = sorted(args[1] for _, op, args in record.history.statements if op == "set")
    skimmer = Skimmer(record)
    by_guesser = {
        # The constant that is added to an estimate makes this the commonest answer.
        "majority": {"0": 0},
        "a typical count": {
            "lowest stated": stated[0],
            "median stated": stated[len(stated) // 2],
            "highest stated": stated[-1],
        },
        **skimmer.estimates(),
    }
    # Elsewhere no condition bears on the answer, so this replay would be the reasoning itself.
    if conditional:
        by_guesser["blind replay"] = skimmer.blind_estimates()
    return Amount(answer, 1 / (max(held) - min(held) + 1), by_guesser)

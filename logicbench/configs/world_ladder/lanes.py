"""Places, counts and states that pass from holder to holder, and the idle events between.

A lane is one value and its slice so far. Whoever holds no lane is spare: their value is in no
lane's slice. An idle event writes only to spares, so it can go anywhere and change no proof.

A history runs in `depth` rounds of five events, and each lane takes one step in each round. So
every lane's slice has `depth` events, with four times as many beside it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, NamedTuple

from logicbench.configs.world_ladder.family import Filler, LadderWorld, Outline, symbol
from logicbench.core.randomness import RandomStream, pick, shuffled
from logicbench.worlds.ir import Statement
from logicbench.worlds.queries import Query
from logicbench.worlds.vocabulary import PERSON, PLACE, THING

# With amounts this varied, a guess that leaves out a step is seldom right by luck.
_AMOUNTS = range(2, 40)
_STARTING_COUNTS = range(20, 100)

_MIN_COUNT_AFTER_ADD = 4
"""A gift takes at most half of a purse, so this leaves enough for two gifts before the next `add`."""


class Cast(NamedTuple):
    people: int
    lights: int
    places: int


@dataclass(slots=True)
class Lane:
    holder: str
    value: Any
    proof: list[Statement]


class _Holders:
    """The lanes and the spares of one kind of value."""

    def __init__(self, lanes: list[Lane], spares: Sequence[str]) -> None:
        self.lanes = lanes
        self.spares = tuple(spares)  # replaced and never changed, as gaps keep it

    def pass_on(self, lane: Lane, random: RandomStream) -> tuple[str, str]:
        """Makes a spare the lane's holder. Returns the new holder and the old."""
        old, new = lane.holder, pick(random, self.spares)
        self.spares = tuple([old if spare == new else spare for spare in self.spares])
        lane.holder = new
        return new, old


class _Gap(NamedTuple):
    """The moment before one of the lanes' events, and what an idle event may do there."""

    time: int
    spare_purses: tuple[str, ...]
    spare_lights: tuple[str, ...]
    spare_walkers: tuple[str, ...]
    funds: dict[str, int]  # what each is sure to have, whichever idle events are in earlier gaps


class Town:
    """A history in the making. Each method named for an operator adds one event to a lane."""

    def __init__(self, cast: Cast, random: RandomStream) -> None:
        self._random = random
        # In random order, so that a symbol says nothing about its part in the world.
        symbols = iter(shuffled(random, map(symbol, range(sum(cast)))))
        self._people = [next(symbols) for _ in range(cast.people)]
        self._lights = [next(symbols) for _ in range(cast.lights)]
        self._places = [next(symbols) for _ in range(cast.places)]
        self._purses = self._switches = self._walkers = _Holders([], [])
        self._statements: list[Statement] = []
        self._gaps: list[_Gap] = []
        self._next_gap = _Gap(1, (), (), (), {})

    def start_purses(self, lanes: int) -> list[Lane]:
        counts = [pick(self._random, _STARTING_COUNTS) for _ in self._people]
        self._purses = self._observe("set", self._people, counts, lanes)
        self._open_gap()
        return self._purses.lanes

    def start_lights(self, lanes: int) -> list[Lane]:
        states = [self._random() < 0.5 for _ in self._lights]
        self._switches = self._observe("turn", self._lights, states, lanes)
        self._open_gap()
        return self._switches.lanes

    def start_walkers(self, lanes: int) -> list[Lane]:
        """The lanes are spread evenly over the places, and so are the spares."""
        places = [self._places[n % len(self._places)] for n in range(len(self._people))]
        self._walkers = self._observe("move", self._people, places, lanes)
        self._open_gap()
        return self._walkers.lanes

    def _observe(self, op: str, owners: list[str], values: list[Any], lanes: int) -> _Holders:
        owners = shuffled(self._random, owners)
        facts: list[Statement] = [(0, op, pair) for pair in zip(owners, values, strict=True)]
        self._statements += shuffled(self._random, facts)
        held = [Lane(owners[n], values[n], [facts[n]]) for n in range(lanes)]
        return _Holders(held, owners[lanes:])

    def follow(self, walker: Lane) -> None:
        self._add_event("follow", self._walkers.pass_on(walker, self._random), walker)

    def swap(self, walker: Lane) -> None:
        pair = self._walkers.pass_on(walker, self._random)
        self._add_event("swap", tuple(shuffled(self._random, pair)), walker)

    def swap_lanes(self, one: Lane, other: Lane) -> None:
        one.holder, other.holder = other.holder, one.holder
        self._add_event("swap", (one.holder, other.holder), one, other)

    def move(self, walker: Lane) -> None:
        """Starts the lane afresh."""
        person, _ = self._walkers.pass_on(walker, self._random)
        walker.value, walker.proof = pick(self._random, self._places), []
        self._add_event("move", (person, walker.value), walker)

    def copy(self, purse: Lane) -> None:
        new, old = self._purses.pass_on(purse, self._random)
        self._add_event("copy", (new, old), purse)
        self._next_gap.funds[old] = purse.value  # no idle event can have touched it yet

    def add(self, purse: Lane) -> None:
        change = pick(self._random, _AMOUNTS) * pick(self._random, (1, -1))
        if purse.value + change < _MIN_COUNT_AFTER_ADD:
            change = max(abs(change), _MIN_COUNT_AFTER_ADD)
        purse.value += change
        self._add_event("add", (purse.holder, change), purse)

    def give(self, giver: Lane, taker: Lane) -> None:
        amount = min(pick(self._random, _AMOUNTS), giver.value // 2)
        giver.value -= amount
        taker.value += amount
        self._add_event("give", (giver.holder, amount, taker.holder), giver, taker)

    def add_if(self, purse: Lane, light: Lane) -> None:
        """It always earns, so that wrong guesses at two conditions cannot cancel."""
        amount = pick(self._random, _AMOUNTS)
        if light.value:
            purse.value += amount
        _hand_over_proof(light, purse)
        self._add_event("add_if", (purse.holder, amount, light.holder), purse)

    def toggle(self, light: Lane) -> None:
        light.value = not light.value
        self._add_event("toggle", (light.holder,), light)

    def match(self, light: Lane) -> None:
        self._add_event("match", self._switches.pass_on(light, self._random), light)

    def oppose(self, light: Lane) -> None:
        light.value = not light.value
        self._add_event("oppose", self._switches.pass_on(light, self._random), light)

    def toggle_if(self, light: Lane, walker: Lane) -> None:
        place = pick(self._random, self._places)
        if walker.value == place:
            light.value = not light.value
        _hand_over_proof(walker, light)
        self._add_event("toggle_if", (light.holder, walker.holder, place), light)

    def _add_event(self, op: str, arguments: tuple[Any, ...], *lanes: Lane) -> None:
        event = (self._next_gap.time + 1, op, arguments)
        self._statements.append(event)
        for lane in lanes:
            lane.proof.append(event)
        self._gaps.append(self._next_gap)
        self._open_gap()

    def _open_gap(self) -> None:
        """Gaps have the odd times, and the lanes' events the even ones."""
        self._next_gap = _Gap(
            2 * len(self._gaps) + 1,
            self._purses.spares,
            self._switches.spares,
            self._walkers.spares,
            {purse.holder: purse.value for purse in self._purses.lanes},
        )

    def ask(self, query: str, lanes: Sequence[Lane], mix: Sequence[str], depth: int) -> LadderWorld:
        """Asks about one of `lanes`. Idle events, fillers too, take their operators from `mix`."""
        _, _, last_named = self._statements[-1]
        asked = pick(self._random, [lane for lane in lanes if lane.holder not in last_named])
        statements = self._statements + [self._idle(op) for op in _idle_ops(mix, depth)]
        sort_of = {
            **dict.fromkeys(self._people, PERSON),
            **dict.fromkeys(self._lights, THING),
            **dict.fromkeys(self._places, PLACE),
        }
        sorts = [sort_of[symbol(number)] for number in range(len(sort_of))]
        question = Query(query, (asked.holder,))
        return LadderWorld(
            sorts, statements, question, asked.value, asked.proof, self._fillers(mix)
        )

    def _fillers(self, mix: Sequence[str]) -> Iterator[Filler]:
        while True:
            yield Filler([self._idle(pick(self._random, mix))], ())

    def _idle(self, op: str) -> Statement:
        """An idle event, at the end of a random gap."""
        random = self._random
        gap = pick(random, self._gaps)
        if op in ("add", "give", "copy", "add_if"):
            return self._idle_coins(op, gap)
        arguments: tuple[str, ...]
        if op in ("move", "follow", "swap"):
            person = pick(random, gap.spare_walkers)
            others: Sequence[str] = gap.spare_walkers
            if op == "move":
                others = self._places
            elif op == "follow":
                others = self._people
            arguments = (person, self._another(others, person))
        else:
            light = pick(random, gap.spare_lights)
            if op == "toggle":
                arguments = (light,)
            elif op == "toggle_if":
                arguments = (light, pick(random, self._people), pick(random, self._places))
            else:
                arguments = (light, self._another(self._lights, light))
        return gap.time, op, arguments

    def _idle_coins(self, op: str, gap: _Gap) -> Statement:
        random, funds = self._random, gap.funds
        person = pick(random, gap.spare_purses)
        if op == "copy":
            source = self._another(self._people, person)
            funds[person] = funds.get(source, 0)
            return gap.time, op, (person, source)
        amount = pick(random, _AMOUNTS)
        if op == "add_if":
            return gap.time, op, (person, amount, pick(random, self._lights))
        payers = [spare for spare in gap.spare_purses if funds.get(spare, 0) >= amount]
        if not payers or (op == "add" and random() < 0.5):
            funds[person] = funds.get(person, 0) + amount
            return gap.time, "add", (person, amount)
        payer = pick(random, payers)
        funds[payer] -= amount
        if op == "add":
            return gap.time, op, (payer, -amount)
        taker = self._another(gap.spare_purses, payer)
        funds[taker] = funds.get(taker, 0) + amount
        return gap.time, op, (payer, amount, taker)

    def _another(self, choices: Sequence[str], but: str) -> str:
        return pick(self._random, [choice for choice in choices if choice != but])


def _hand_over_proof(condition: Lane, reader: Lane) -> None:
    """Each statement is handed over once, which keeps the work linear."""
    reader.proof += condition.proof
    condition.proof = []


def play_rounds(
    lanes: list[Lane],
    depth: int,
    random: RandomStream,
    together: Callable[[Lane, Lane], None],
    *alone: Callable[[Lane], None],
) -> None:
    """For six lanes. In a round, two share a step, and two take each of two steps alone."""
    for shared, *others in islice(_pairs_by_round(lanes, random), depth):
        steps: list[tuple[Callable[..., None], Sequence[Lane]]] = [(together, shared)]
        for step, pair in zip(alone, others, strict=True):
            steps += [(step, [lane]) for lane in pair]
        for take, takers in shuffled(random, steps):
            take(*takers)


def _pairs_by_round(lanes: list[Lane], random: RandomStream) -> Iterator[list[list[Lane]]]:
    """Three pairs of lanes, one for each kind of step. In three rounds, each takes each kind."""
    while True:
        order = shuffled(random, lanes)
        pairs = [order[0:2], order[2:4], order[4:6]]
        for turn in shuffled(random, range(3)):
            yield pairs[turn:] + pairs[:turn]


def town_outline(
    query: str,
    observations: dict[str, int],
    lane_ops: Sequence[str],
    mix: Sequence[str],
    depth: int,
) -> Outline:
    """`lane_ops` has the operator of every event in a lane. The rest is as for `Town.ask`."""
    return Outline(query, Counter(observations), Counter([*lane_ops, *_idle_ops(mix, depth)]))


def _idle_ops(mix: Sequence[str], depth: int) -> list[str]:
    """A few events beside the lanes, so that a short history is not mostly rules."""
    return list(islice(cycle(mix), min(3 * depth, 24)))

"""From parameters and an index to a world with a fair question."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from logicbench.core.errors import InputError
from logicbench.core.streams import Stream, shuffled, stream
from logicbench.worlds.ir import Program, Statement
from logicbench.worlds.mix import DOMAINS_OF, build_program, entities_wanted
from logicbench.worlds.names import draw_names
from logicbench.worlds.parameters import OPEN_FAMILIES, Parameters
from logicbench.worlds.queries import FALSE, TRUE, UNKNOWN
from logicbench.worlds.questions import FINDERS
from logicbench.worlds.questions.search import Question, Search
from logicbench.worlds.simulator import Run, Simulator
from logicbench.worlds.vocabulary import OPERATORS

GENERATOR_VERSION = 1
"""Raise this whenever a seed would produce other rows."""

# The search gives up once it has made this many attempts and drawn this many statements.
_ATTEMPTS, _STATEMENTS = 400, 400_000
_ATTEMPTS_PER_SCHEDULE = 16
_DOMAIN_ORDER = {
    name: list(dict.fromkeys(o.domain for o in OPERATORS.values())).index(o.domain)
    for name, o in OPERATORS.items()
}


class World(NamedTuple):
    parameters: Parameters
    row_index: int
    family: str
    label: str
    question: Question
    observations: list[Statement]
    events: list[Statement]
    names: dict[str, str]
    program: Program
    runs: dict[str, Run]
    attempts: int


def generate(parameters: Parameters, index: int) -> World:
    family, label = family_and_label(parameters, index)
    simulator = _simulator(
        family, parameters.length, parameters.entity_count, parameters.simulation_steps
    )
    random = row_stream("world", parameters, index)
    labels = 3 if parameters.unknown_fraction and family in OPEN_FAMILIES else 2
    coin = random() < 0.5
    # A place may not be asked about if a `toggle_if` names it with the person, so those must be drawn first.
    domains = (*DOMAINS_OF[family], "switch") if family == "location" else DOMAINS_OF[family]

    drawn = 0
    for attempt in count():
        if attempt % _ATTEMPTS_PER_SCHEDULE == 0:
            schedule, runs = simulator.schedule(random), dict[str, Run]()
        for domain in domains:
            simulator.run(domain, random, schedule, runs)
        histories = {domain: runs[domain].history for domain in domains}
        offer = FINDERS[family](
            Search(histories, simulator.pools, parameters.length, labels, coin, random)
        )
        if label in offer:
            break
        drawn += 20 + sum(len(history.statements) for history in histories.values())
        if attempt >= _ATTEMPTS and drawn >= _STATEMENTS:
            raise _nothing_found(family, parameters, simulator.program)

    simulator.finish(random, schedule, runs)
    statements = [statement for run in runs.values() for statement in run.history.statements]
    observations = shuffled(random, (statement for statement in statements if statement[0] == 0))
    return World(
        parameters,
        index,
        family,
        label,
        offer[label],
        observations=sorted(observations, key=lambda statement: _DOMAIN_ORDER[statement[1]]),
        events=sorted(statement for statement in statements if statement[0]),
        names=draw_names(random, simulator.program.entities),
        program=simulator.program,
        runs=runs,
        attempts=attempt + 1,
    )


def row_stream(purpose: str, parameters: Parameters, index: int) -> Stream:
    """A stream that depends on all that defines a row, and so not on `count`."""
    p = parameters
    size = (p.length, p.entity_count, p.simulation_steps)
    return stream(purpose, GENERATOR_VERSION, p.seed, index, size, p.families, p.unknown_fraction)


def family_and_label(parameters: Parameters, index: int) -> tuple[str, str]:
    """Each block of rows holds every family once as true and once as false, so even a small set is balanced."""
    cells = [(family, label) for family in parameters.families for label in (TRUE, FALSE)]
    block, position = divmod(index, len(cells))
    family, label = shuffled(stream("block", parameters.seed, block), cells)[position]
    if (
        family in OPEN_FAMILIES
        and stream("unknown", parameters.seed, index)() < parameters.unknown_fraction
    ):
        return family, UNKNOWN
    return family, label


@lru_cache(maxsize=64)
def _simulator(family: str, length: int, entity_count: int, steps: int) -> Simulator:
    return Simulator(build_program(family, length, entity_count, steps))


def _nothing_found(family: str, parameters: Parameters, program: Program) -> InputError:
    sizes = {pool.sort: pool.size for pool in program.entities}
    short = any(
        sizes[sort] < size for sort, size in entities_wanted(family, parameters.length).items()
    )
    levers = ["entity_count"] * short + ["simulation_steps"] * (
        not short or parameters.simulation_steps < 400
    )
    return InputError(
        f"found no fair {family} question of length {parameters.length} with entity_count={parameters.entity_count} "
        f"and simulation_steps={parameters.simulation_steps}; raise {' and '.join(levers)}, or lower length"
    )

"""From parameters and an index to a world with a fair question, and its row."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple

from logicbench.configs.skeleton.mix import build_program
from logicbench.configs.skeleton.parameters import FAMILIES, OPEN_FAMILIES, SkeletonParameters
from logicbench.configs.skeleton.prompt import WORDING, assemble, draw_names
from logicbench.configs.skeleton.questions import FairQuestion, QuestionSearch
from logicbench.configs.skeleton.simulator import DrawnDomain, Schedule, Simulator
from logicbench.core.errors import InputError
from logicbench.core.parameters import split_key
from logicbench.core.randomness import RandomStream, shuffled, stream
from logicbench.worlds.history import time_of
from logicbench.worlds.ir import Program, Statement
from logicbench.worlds.queries import FALSE, TRUE, UNKNOWN
from logicbench.worlds.vocabulary import DOMAINS, OPERATORS
from logicbench.worlds.writing import json_columns, statement_ids

GENERATOR_VERSION = 1
"""Part of every row's stream. The rows are released, so this number can never change."""

COLUMNS = {
    "id": "string",
    "prompt": "string",
    "question": "string",
    "answer": "string",
    "proof": "list",
    "proof_length": "int64",
    "family": "string",
    "seed": "int64",
    "index": "int64",
    "length": "int64",
    "entity_count": "int64",
    "simulation_steps": "int64",
    "n_observations": "int64",
    "n_events": "int64",
    "generator_version": "int64",
    "families": "list",
    "unknown_fraction": "float64",
    "statements": "string",
    "query": "string",
    "names": "string",
}

# The search gives up once it has made this many attempts and drawn this many statements.
_ATTEMPTS, _STATEMENTS = 401, 400_000
_COST_OF_AN_ATTEMPT = 20  # in statements, so that even empty histories use the search up
_ATTEMPTS_PER_SCHEDULE = 16
_FEW_STEPS = 400  # below this, more entities alone may not help
_DOMAIN_RANK = {name: DOMAINS.index(operator.domain) for name, operator in OPERATORS.items()}


class SkeletonWorld(NamedTuple):
    parameters: SkeletonParameters
    row_index: int
    family: str
    label: str
    question: FairQuestion
    observations: list[Statement]
    events: list[Statement]
    names: dict[str, str]
    program: Program
    parts: dict[str, DrawnDomain]
    attempts: int


class _SearchResult(NamedTuple):
    """A fair question, and the parts of the world that were drawn in search of it."""

    question: FairQuestion
    schedule: Schedule
    parts: dict[str, DrawnDomain]
    attempts: int


def generate(parameters: SkeletonParameters, index: int) -> SkeletonWorld:
    family, label = _family_and_label(parameters, index)
    simulator = _simulator(parameters, family)
    random = _row_stream("world", parameters, index)
    found = _search(parameters, index, family, label, random)
    simulator.finish(random, found.schedule, found.parts)

    observations, events = [], []
    for part in found.parts.values():
        for statement in part.history.statements:
            if time_of(statement) > 0:
                events.append(statement)
            else:
                observations.append(statement)
    # Shuffled within each domain, as the order of drawing would show the hidden ranks.
    observations = sorted(shuffled(random, observations), key=_domain_rank)
    return SkeletonWorld(
        parameters,
        index,
        family,
        label,
        found.question,
        observations,
        sorted(events),
        names=draw_names(random, simulator.program.entities),
        program=simulator.program,
        parts=found.parts,
        attempts=found.attempts,
    )


def to_row(world: SkeletonWorld) -> dict[str, Any]:
    parameters, names, query = world.parameters, world.names, world.question.query
    statements = [*world.observations, *world.events]
    ids = statement_ids(statements)
    random = _row_stream("english", parameters, world.row_index)
    sentences = dict(zip(ids, WORDING.sentences(statements, names, random), strict=True))
    question = WORDING.question(query, names)
    prompt = assemble(sentences, question, offer_unknown=parameters.unknown_fraction > 0)
    proof = [ids[position] for position in sorted(map(statements.index, world.question.proof))]
    digest = hashlib.sha256(prompt.encode()).hexdigest()[:12]
    prefix = "-".join(["world", *split_key(parameters.split)])
    return {
        "id": f"{prefix}-{parameters.seed}-{world.row_index}-{digest}",
        "prompt": prompt,
        "question": question,
        "answer": world.label,
        "proof": proof,
        "proof_length": len(proof),
        "family": world.family,
        "seed": parameters.seed,
        "index": world.row_index,
        "length": parameters.length,
        "entity_count": parameters.entity_count,
        "simulation_steps": parameters.simulation_steps,
        "n_observations": len(world.observations),
        "n_events": len(world.events),
        "generator_version": GENERATOR_VERSION,
        "families": list(parameters.families),
        "unknown_fraction": parameters.unknown_fraction,
        **json_columns(ids, statements, query, names),
    }


def check_first_rows(parameters: SkeletonParameters) -> None:
    """Searches for the first block's questions, and so fails just as `generate` would on them."""
    for index in range(2 * len(parameters.families)):
        family, label = _family_and_label(parameters, index)
        _search(parameters, index, family, label, _row_stream("world", parameters, index))


def _search(
    parameters: SkeletonParameters, index: int, name: str, label: str, random: RandomStream
) -> _SearchResult:
    """Redraw the family's domains until they hold a fair question with this label."""
    family, simulator = FAMILIES[name], _simulator(parameters, name)
    domains = (*family.domains, *family.also_reads)
    with_unknown = family.can_be_unknown and parameters.unknown_fraction > 0
    coin = random() < 0.5

    attempts = drawn = 0
    while attempts < _ATTEMPTS or drawn < _STATEMENTS:
        if attempts % _ATTEMPTS_PER_SCHEDULE == 0:
            schedule = simulator.schedule(random)
            parts: dict[str, DrawnDomain] = {}
        for domain in domains:
            simulator.run(domain, random, schedule, parts)
        histories = {domain: parts[domain].history for domain in domains}
        search = QuestionSearch(
            histories, simulator.pools, parameters.length, with_unknown, coin, random
        )
        offer = family.find(search)
        attempts += 1
        drawn += _COST_OF_AN_ATTEMPT
        drawn += sum(len(history.statements) for history in histories.values())
        if label in offer:
            return _SearchResult(offer[label], schedule, parts, attempts)
    raise _nothing_found(parameters, index, name, label)


def _domain_rank(statement: Statement) -> int:
    _, op, _ = statement
    return _DOMAIN_RANK[op]


def _row_stream(purpose: str, parameters: SkeletonParameters, index: int) -> RandomStream:
    """A stream that depends on all that defines a row, and so not on `count`."""
    size = (parameters.length, parameters.entity_count, parameters.simulation_steps)
    selection = (parameters.families, parameters.unknown_fraction, *split_key(parameters.split))
    return stream(purpose, GENERATOR_VERSION, parameters.seed, index, size, *selection)


def _family_and_label(parameters: SkeletonParameters, index: int) -> tuple[str, str]:
    """Each block of rows has every family once as true and once as false, to balance small sets."""
    cells = [(family, label) for family in parameters.families for label in (TRUE, FALSE)]
    block, position = divmod(index, len(cells))
    split = split_key(parameters.split)  # or a row's index would tell its label in every split
    family, label = shuffled(stream("block", parameters.seed, block, *split), cells)[position]
    if family in OPEN_FAMILIES:
        chance = stream("unknown", parameters.seed, index, *split)()
        if chance < parameters.unknown_fraction:
            return family, UNKNOWN
    return family, label


def _simulator(parameters: SkeletonParameters, family: str) -> Simulator:
    return _compiled(
        family, parameters.length, parameters.entity_count, parameters.simulation_steps
    )


@lru_cache(maxsize=64)
def _compiled(family: str, length: int, entity_count: int, steps: int) -> Simulator:
    return Simulator(build_program(family, length, entity_count, steps))


def _nothing_found(
    parameters: SkeletonParameters, index: int, family: str, label: str
) -> InputError:
    sizes = {pool.sort: pool.size for pool in _simulator(parameters, family).program.entities}
    wanted = FAMILIES[family].entities_wanted(parameters.length)
    if all(sizes[sort] >= size for sort, size in wanted.items()):
        to_raise = "simulation_steps"
    elif parameters.simulation_steps < _FEW_STEPS:
        to_raise = "entity_count and simulation_steps"
    else:
        to_raise = "entity_count"
    remedy = f"raise {to_raise}, or lower length"
    if parameters.unknown_fraction and family in OPEN_FAMILIES:
        # Any share above 0 makes every row of the family look for an unknown claim to match.
        remedy += ", or set unknown_fraction to 0"
    return InputError(
        f"the row with index {index} cannot be made: found no fair {family} question of length "
        f"{parameters.length} with the answer {label}, entity_count={parameters.entity_count} and "
        f"simulation_steps={parameters.simulation_steps}; {remedy}"
    )

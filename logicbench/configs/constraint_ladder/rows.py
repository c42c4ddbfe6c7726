"""A problem of the ladder as a dataset row."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from logicbench.configs.constraint_ladder.conflicting.networks import uncolourable_network
from logicbench.configs.constraint_ladder.conflicting.rotas import impossible_rota
from logicbench.configs.constraint_ladder.conflicting.timetables import impossible_timetable
from logicbench.configs.constraint_ladder.draft import Draft, rule_id
from logicbench.configs.constraint_ladder.parameters import CONFIG, EXPLAIN, SOLVE, ConstraintCell
from logicbench.configs.constraint_ladder.solvable.histories import history
from logicbench.configs.constraint_ladder.solvable.networks import colourable_network
from logicbench.configs.constraint_ladder.solvable.squares import square_with_holes
from logicbench.configs.ladder import Address
from logicbench.constraints.rows import COLUMNS as PROBLEM_COLUMNS
from logicbench.core.checks import one_of
from logicbench.core.collector import collector_paused
from logicbench.core.parameters import SPLITS
from logicbench.core.randomness import RandomStream, pick, stream

VERSION = 1
"""A released seed gives the same rows for good, so version 1 must not change."""

COLUMNS = {
    **PROBLEM_COLUMNS,
    "task": "string",
    "most_rules": "int64",
    "conflict": "list",
    "prompt": "string",
    "benchmark": "string",
    "seed": "int64",
    "index": "int64",
    "split": "string",
    "generator_version": "int64",
}

_GENERATORS = {
    (SOLVE, "graph_coloring"): colourable_network,
    (SOLVE, "latin_square"): square_with_holes,
    (SOLVE, "history"): history,
    (EXPLAIN, "graph_coloring"): uncolourable_network,
    (EXPLAIN, "timetabling"): impossible_timetable,
    (EXPLAIN, "scheduling"): impossible_rota,
}

_NEVER_REPEATS_FROM = 20
"""From this size on, the numbering of the unknowns alone keeps any two draws apart."""

# What the reply to a `solve` row gives, and the placeholders of its JSON object.
_ASKED = {
    "graph_coloring": ("the colour of every node", '"<node>": "<colour>"'),
    "latin_square": ("the number in every empty cell", '"<cell>": "<number>"'),
    "history": ("the state of every light at the start, lit or dark", '"<light>": "<state>"'),
}


@collector_paused()
def make_row(cell: ConstraintCell, seed: int, split: str, index: int) -> dict[str, Any]:
    split = one_of("split", split, SPLITS)
    address = Address(CONFIG, split, cell.label, seed, index)
    draft = _draft(cell, split, stream(VERSION, *address))
    prompt = f"{draft.description}\n\n{_request(cell, draft)}"
    feasible = draft.witness is not None
    return {
        "id": address.row_id(prompt),
        "domain": cell.domain,
        "variant": "feasible" if feasible else "infeasible",
        "size": cell.size,
        "feasible": feasible,
        "optimal_value": None,
        "has_objective": False,
        "objective_sense": None,
        "n_variables": len(draft.domains),
        "n_constraints": len(draft.constraints),
        "constraint_types": sorted({constraint["type"] for constraint in draft.constraints}),
        "nl_description": draft.description,
        "variables": list(draft.domains),
        "domains": _domains_as_json(draft.domains),
        "constraints": json.dumps(draft.constraints),
        "objective": None,
        "reference_witness": json.dumps(draft.witness) if feasible else None,
        "file": None,
        "task": cell.task,
        "most_rules": draft.most_rules,
        "conflict": None if draft.conflict is None else list(map(rule_id, draft.conflict)),
        "prompt": prompt,
        "benchmark": CONFIG,
        "seed": seed,
        "index": index,
        "split": split,
        "generator_version": VERSION,
    }


def _draft(cell: ConstraintCell, split: str, random: RandomStream) -> Draft:
    """The smallest problems can come up twice, so each belongs to the split that its text hashes to.

    That holds for every seed. One draw in three fits, so this takes three on average.
    """
    while True:
        draft = _GENERATORS[cell.task, cell.domain](cell.size, random)
        if cell.size >= _NEVER_REPEATS_FROM or pick(stream(draft.description), SPLITS) == split:
            return draft


def _domains_as_json(domains: Mapping[str, Sequence[str]]) -> str:
    """As `json.dumps`, but a list that many variables share is encoded once.

    Every empty cell of a square has all its numbers, so this would otherwise outgrow the rest.
    """
    shared = {id(domain): domain for domain in domains.values()}
    encoded = {key: json.dumps(domain) for key, domain in shared.items()}
    entries = [f'"{name}": {encoded[id(domain)]}' for name, domain in domains.items()]
    return f"{{{', '.join(entries)}}}"


def _request(cell: ConstraintCell, draft: Draft) -> str:
    if cell.task == SOLVE:
        what, pair = _ASKED[cell.domain]
        return (
            f"You may reason first. End your reply with one JSON object that gives {what}:\n"
            f"{{{pair}, {pair}, ...}}"
        )
    return (
        f"Find a conflict: a set of at most {draft.most_rules} of these rules that cannot all be "
        "met, even if every other rule is dropped. Any such set is accepted, but try to leave out "
        "rules that it does not need.\n"
        "You may reason first. End your reply with one JSON object that lists the ids of the rules "
        "in your set:\n"
        '{"conflict": ["<id>", "<id>", ...]}'
    )

"""Certifies a `world-ladder` row: its answer, proof, history, English, promises and columns."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from logicbench.certify.certificate import OTHER_WORDING, Certificate
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.encoding import roles
from logicbench.certify.worlds.ladder_english import reader_of
from logicbench.certify.worlds.read_back import ReadBack, first_difference, is_retold
from logicbench.certify.worlds.stored import (
    StoredWorld,
    check_counts,
    count_events,
    proof_fault,
    read_world,
    whole_number,
)
from logicbench.certify.worlds.walks import TimedFact
from logicbench.configs.ladder import Address
from logicbench.configs.world_ladder.style import Style
from logicbench.configs.world_ladder.style_files import style_of
from logicbench.core.checks import listed, one_of, shown
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, json_column, need_columns, optional
from logicbench.core.errors import InputError
from logicbench.core.parameters import SPLITS, TRAIN
from logicbench.worlds.vocabulary import OPERATORS, VOCABULARY

VERSION = 1
"""The `generator_version` whose promises are restated here."""

FAMILIES = {
    "location": ("where", False),
    "number": ("count", False),
    "conditional": ("count", True),
    "connectivity": ("joined", False),
    "order": ("under", False),
}
"""Each family's query, and whether its proofs hold a conditional statement."""

NEEDED_COLUMNS = (
    *("id", "prompt", "question", "answer", "proof", "proof_length", "family"),
    *("depth", "context", "tokens", "benchmark", "seed", "index", "split", "generator_version"),
    *("statements", "query", "names"),
)

_MAX_DEPTH = 16_384
_MAX_CONTEXT = 1_000_000
_MAX_TOKENS_AT_DEPTH_1 = 600
_MIN_PERCENT_OF_CONTEXT = 80
_MAX_NAME_LENGTH = 250
_CANDIDATES = 4
_EVENTS_PER_PROOF_EVENT = 4
_BRANCHING_DEPTH = 8  # from here on, mazes have dead ends and conditions ask about places too

# SmolLM2's tokenizer cuts text at least here, so each piece is one token or more.
_PIECE = re.compile(
    r"""
      's | [A-Za-z]+      # a word
    | [0-9]               # a digit
    | \n+                 # line breaks
    | [^\sA-Za-z0-9]+     # marks, such as ".", "[" or '"],'
    """,
    re.VERBOSE,
)


class _LadderColumns(NamedTuple):
    prompt: str
    depth: int
    context: int | None
    tokens: int
    split: str
    seed: int
    number: int  # the row's `index`
    style: Style


@collector_paused()
def certify_ladder_world(row: Row, certificate: Certificate) -> None:
    columns, world = _read_columns(row), read_world(row)
    queries = dict.fromkeys(query for query, _ in FAMILIES.values())
    query = one_of("query", world.query.get("op"), queries)
    derivation = Derivation(VOCABULARY, world.statements, world.query, world.proof)
    names = _read_names(row, derivation.symbols)
    certificate.faults += derivation.faults()

    answers = derivation.answers()
    spelt = answers if query == "count" else [names[symbol] for symbol in answers]
    if spelt != [str(row["answer"])]:
        derived = " and ".join(spelt) or "none"
        certificate.faults.append(f"the answer is {row['answer']}, but clingo derives {derived}")

    if len(answers) == 1:
        [answer] = answers
        shortest = derivation.shortest_proof(answer)
        if fault := proof_fault(world, derivation, shortest):
            certificate.faults.append(fault)
        is_conditional = bool(world.ops_of(shortest) & roles(VOCABULARY).conditional)
        fitting = [name for name, asks in FAMILIES.items() if asks == (query, is_conditional)]
        family = row["family"] if row["family"] in fitting else fitting[0]
        certificate.expect("family", row["family"], family)
        # The derived proof stands in for the row's, so that a wrong one is a single fault.
        proved = world._replace(proof=shortest)
        certificate.faults += _broken_promises(proved, derivation, answer, family, columns.depth)

    certificate.faults += _english_faults(row, columns, world, names)
    if is_retold(row):
        certificate.skipped = OTHER_WORDING
    check_counts(row, world, certificate)
    _check_columns(row, columns, certificate)


def _english_faults(
    row: Row, columns: _LadderColumns, world: StoredWorld, names: Mapping[str, str]
) -> Iterator[str]:
    if columns.style.is_built_in and (pair := confusable_names(names.values())):
        yield f"the names {' and '.join(pair)} are too much alike"

    ops = {event["op"] for event in world.events}
    if unexplained := sorted(ops - columns.style.definition.get("events", {}).keys()):
        yield f"no rule of the prompt explains the events {listed(unexplained)}"

    # A model retells only the statements, so all around them is still checked.
    reader, question = reader_of(columns.style), str(row["question"])
    told = reader.statements_in(columns.prompt)
    english = ReadBack([(line["id"], line["sentence"]) for line in told], reader.grammar)
    yield from english.faults(world, names, question, retold=is_retold(row))
    expected = reader.prompt(told, question, {world.query["op"], *ops})
    if difference := first_difference(columns.prompt, expected):
        yield difference


def _broken_promises(
    world: StoredWorld, derivation: Derivation, answer: str, family: str, depth: int
) -> Iterator[str]:
    """What makes a question as hard as its depth says, beyond a right answer.

    `answer` is the derived one, and `world.proof` a shortest proof of it.
    """
    needed = count_events(world.proof)
    deepest = depth + depth // 10
    if not depth <= needed <= deepest:
        yield f"a shortest proof holds {needed} events, but depth is {depth}"

    ops = world.ops_of(world.proof)
    domains = {OPERATORS[op].domain for op in ops}
    alike = sum(OPERATORS[event["op"]].domain in domains for event in world.events)
    if alike < _EVENTS_PER_PROOF_EVENT * needed:
        yield (
            f"the proof's {needed} events hide among only {alike} of their domains; "
            f"there should be {_EVENTS_PER_PROOF_EVENT} times as many"
        )

    subject, *candidates = world.query["args"]
    if world.events and subject in world.events[-1]["args"]:
        yield "the last event names the subject of the question"

    if family == "number" and "copy" not in ops:
        yield "the proof never passes from one purse to another"
    if family == "conditional" and depth >= _BRANCHING_DEPTH and not ops >= {"add_if", "toggle_if"}:
        yield "the proof does not branch through both lights and places"
    if candidates:
        if len(set(candidates) - {subject}) < _CANDIDATES:
            yield f"the question does not offer {_CANDIDATES} different candidates"
        else:
            yield from _maze_faults(derivation, answer, depth)


def _maze_faults(derivation: Derivation, answer: str, depth: int) -> Iterator[str]:
    lengths = sorted(derivation.lengths_ignoring_withdrawals().values())
    if len(lengths) < _CANDIDATES:
        yield f"ignoring withdrawals, only {len(lengths)} of the candidates can be reached"
    elif len(set(lengths)) > 1:
        yield f"ignoring withdrawals, the chains to the candidates differ in length: {lengths}"

    chain = derivation.shortest_chain(answer)
    on_chain = {entity for fact in chain for entity in _pair(fact)}
    in_force = derivation.facts_in_force()
    withdrawn = {_pair(fact) for fact in derivation.withdrawn_facts()}
    gone_for_good = withdrawn - {_pair(fact) for fact in in_force}
    if not any(first in on_chain or second in on_chain for first, second in gone_for_good):
        yield "nothing beside the right chain is withdrawn"
    if not any(_pair(fact) in withdrawn for fact in chain):
        yield "no fact of the right chain was withdrawn and stated again"

    has_dead_end = any(fact.first in on_chain and fact.second not in on_chain for fact in in_force)
    if depth >= _BRANCHING_DEPTH and not has_dead_end:
        yield "no dead end leads off the right chain"


def _pair(fact: TimedFact) -> tuple[int, int]:
    return fact.first, fact.second


def confusable_names(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names whose first words are equal, or one letter apart.

    A reply may leave out a name's noun and ignore letter case, so only that word tells them apart.
    """
    owner_of: dict[str, str] = {}
    for name in names:
        word = name.partition(" ")[0].casefold()
        # "ana" and "ada" share "a*a". "ana" and "anna" share "an*a".
        changed = [f"{word[:at]}*{word[at + 1 :]}" for at in range(len(word))]
        lengthened = [f"{word[:at]}*{word[at:]}" for at in range(len(word) + 1)]
        for pattern in changed + lengthened:
            if pattern in owner_of:
                return owner_of[pattern], name
            owner_of[pattern] = name
    return None


def _read_columns(row: Row) -> _LadderColumns:
    need_columns(row, NEEDED_COLUMNS)
    if row["generator_version"] != VERSION:
        raise InputError(
            f"generator_version is {shown(row['generator_version'])}, but this logicbench "
            f"certifies only version {VERSION}"
        )
    if not isinstance(row["prompt"], str):
        raise InputError(f"prompt must be text; got {shown(row['prompt'])}")
    # A lone surrogate cannot be hashed. As "?", it still fails the read-back.
    prompt = row["prompt"].encode(errors="replace").decode()
    has_context = optional(row, "context") is not None
    return _LadderColumns(
        prompt=prompt,
        depth=whole_number(row, "depth", 1, _MAX_DEPTH),
        context=whole_number(row, "context", 1, _MAX_CONTEXT) if has_context else None,
        tokens=whole_number(row, "tokens", 1),
        split=one_of("split", row["split"], SPLITS),
        seed=whole_number(row, "seed", 0),
        number=whole_number(row, "index", 0),
        style=style_of(row),
    )


def _read_names(row: Row, symbols: Iterable[str]) -> dict[str, str]:
    names = json_column(row, "names")
    if not isinstance(names, dict) or not all(map(_is_name, names.values())):
        raise InputError(f"names must be an object that gives symbols names; got {shown(names)}")
    if unnamed := [symbol for symbol in symbols if symbol not in names]:
        raise InputError(f"names lacks {listed(unnamed)}")
    return names


def _is_name(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _MAX_NAME_LENGTH


def _check_columns(row: Row, columns: _LadderColumns, certificate: Certificate) -> None:
    certificate.faults += _size_faults(columns)
    if columns.split == TRAIN and columns.style.definition.get("held_out"):
        certificate.faults.append(f"the style {columns.style.name} is held out of {TRAIN}")
    # The count of tokens and the digest in the id are those of the prompt as it was generated.
    if is_retold(row):
        return
    pieces = len(_PIECE.findall(columns.prompt))
    if columns.tokens < pieces:
        certificate.faults.append(
            f"tokens is {columns.tokens}, but the prompt has {pieces} words, digits and marks"
        )
    cell = f"{row['family']}-d{columns.depth}"
    if columns.context is not None:
        cell += f"-c{columns.context}"
    if optional(row, "style") == columns.style.name:
        cell += f"-{columns.style.name}"
    address = Address("world-ladder", columns.split, cell, columns.seed, columns.number)
    certificate.expect("id", row["id"], address.row_id(columns.prompt))


def _size_faults(columns: _LadderColumns) -> Iterator[str]:
    tokens, context = columns.tokens, columns.context
    if context is None:
        if columns.depth == 1 and columns.style.is_built_in and tokens > _MAX_TOKENS_AT_DEPTH_1:
            yield f"tokens is {tokens}, but at depth 1 it is at most {_MAX_TOKENS_AT_DEPTH_1}"
    elif tokens > context:
        yield f"tokens is {tokens}, which is over the context of {context}"
    elif columns.style.is_built_in and 100 * tokens < _MIN_PERCENT_OF_CONTEXT * context:
        yield (
            f"tokens is {tokens}, which is under {_MIN_PERCENT_OF_CONTEXT}% of the context "
            f"of {context}"
        )

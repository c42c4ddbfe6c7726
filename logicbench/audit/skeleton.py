"""What can be seen of a world without following a chain or a slice."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from logicbench.audit.evidence import Evidence
from logicbench.audit.features import Category, Feature, Features, Figures, WordCounts
from logicbench.audit.findings import Group
from logicbench.audit.lazy_provers import LazyProvers
from logicbench.audit.skimming import OUTRIGHT
from logicbench.configs.skeleton.grading import SKELETON_KIND, gold_label
from logicbench.core.columns import Row, json_column, need_columns
from logicbench.worlds.history import replay
from logicbench.worlds.queries import QUERIES, Query, claimed_value

_WORD = re.compile(r"(?<![\w\[])\w+")  # leaves out the ids, which every history has

_CHANGES = {
    "place": ("follow", "swap"),
    "count": ("add", "give", "copy", "add_if"),
    "switch": ("toggle", "match", "oppose", "toggle_if"),
}
_CHANGE_BOTH = ("swap", "give")  # the others change only whom they name first
_FLIPS = ("toggle", "oppose")

# For each conditional: what it is when its condition holds, and how many arguments that takes.
_WHEN_FIRED = {"add_if": ("add", 2), "toggle_if": ("toggle", 1)}


class Said(NamedTuple):
    """A statement without its time."""

    op: str
    args: tuple[Any, ...]


def examine_world(row: Row) -> Evidence:
    need_columns(row, ("prompt", "question", "answer", "family", "statements", "query", "names"))
    record = SKELETON_KIND.record(row)
    query, names = record.query, json_column(row, "names")
    said = [Said(op, args) for _, op, args in record.history.statements]
    about = [statement for statement in said if query.args[0] in statement.args]
    asked_names = [str(names.get(symbol)) for symbol in query.args if isinstance(symbol, str)]

    if cell := QUERIES[query.op].cell:
        stated, later = _since_stated_outright(said, query, cell)
    else:
        stated, later = _last_on_both(about, query), about
    flips = sum(statement.op in _FLIPS for statement in later)

    by_guesser: dict[str, Feature] = {
        "majority": Category(None),
        "question words": WordCounts(_words(row["question"])),
        "bag of words": WordCounts(_words(row["prompt"]) + _words_near(row["prompt"], asked_names)),
        "last statement": Category((query.op, _outline(about[-1], query) if about else None)),
        "last stated value": Category((query.op, stated)),
        "parity of writes": Category((query.op, stated, len(later) % 2, flips % 2)),
        "boosted trees": Figures(_appearances(said, query)),
    }
    # Elsewhere no condition bears on the answer, so this replay would be the reasoning itself.
    if cell and row["family"] == "conditional":
        outcomes = [_blind_replay(said, query, cell, fires=fires) for fires in (False, True)]
        by_guesser["blind replay"] = Category((query.op, *outcomes))
    return Evidence(
        Group(str(row["family"])),
        Features(gold_label(row), by_guesser),
        # These rows are released and cannot change, so a lazy proof is a known limit and no leak.
        attempts=LazyProvers(record).attempts(limit=None),
    )


def _words(text: str) -> Counter[str]:
    return Counter(map(sys.intern, _WORD.findall(text)))


def _words_near(prompt: str, names: Sequence[str]) -> Counter[str]:
    """The words of the lines that hold each queried name, marked by which."""
    lines = prompt.split("\n")
    near = ("\n".join(line for line in lines if name in line) for name in names)
    return Counter(
        sys.intern(f"{n}:{word}") for n, text in enumerate(near) for word in _WORD.findall(text)
    )


def _outline(statement: Said, query: Query) -> Hashable:
    """The operator, and for each argument its flag, or which argument of the query it is."""

    def role(argument: object) -> Hashable:
        if isinstance(argument, bool):
            return argument
        return f"asked {query.args.index(argument)}" if argument in query.args else None

    return statement.op, *map(role, statement.args)


def _last_on_both(about_subject: list[Said], query: Query) -> Hashable:
    both = [statement for statement in about_subject if query.args[1] in statement.args]
    return _outline(both[-1], query) if both else None


def _since_stated_outright(
    said: list[Said], query: Query, cell: str
) -> tuple[Hashable, list[Said]]:
    """How the subject's last outright value bears on the claim, and the changes to it since."""
    subject = query.args[0]
    values = {}
    later: list[Said] = []
    for statement in said:
        if statement.op == OUTRIGHT[cell].op:
            owner, value = statement.args
            values[owner] = value
            if owner == subject:
                later = []
        elif statement.op in _CHANGES[cell]:
            changed = statement.args if statement.op in _CHANGE_BOTH else statement.args[:1]
            if subject in changed:
                later.append(statement)

    stated, claimed = values.get(subject), claimed_value(query)
    if cell == "count" and stated is not None:
        # Exact differences would be too many to learn from, so they fall into nine bins.
        return max(-4, min(4, round((claimed - stated) / 3))), later
    if QUERIES[query.op].walk:  # a route between where two people are
        return stated == values.get(query.args[1]), later
    return stated == claimed, later


def _blind_replay(said: list[Said], query: Query, cell: str, *, fires: bool) -> bool:
    """Whether the claim holds if every conditional fires, or none does."""
    kept = []
    for op, args in said:
        if op not in _WHEN_FIRED:
            kept.append((1, op, args))
        elif fires:
            plain_op, arity = _WHEN_FIRED[op]
            kept.append((1, plain_op, args[:arity]))
    value, _, _ = replay(kept).cells[cell][query.args[0]]
    return bool(value == claimed_value(query))


def _appearances(said: list[Said], query: Query) -> dict[str, float]:
    """Where and how often each of the query's arguments appears: alone, and beside the other."""
    figures: dict[str, float] = defaultdict(int, {f"asks {query.op}": 1, "statements": len(said)})
    for number, symbol in enumerate(query.args):
        is_subject = number == 0
        if not isinstance(symbol, str):
            figures["claimed"] = symbol
        for from_the_end, (op, args) in enumerate(said, -len(said)):
            if symbol not in args:
                continue
            state = args[-1] if op == "turn" else ""
            for role in ("any", f"{op} {args.index(symbol)} {state}"):
                figures[f"{number} {role} count"] += 1
                figures[f"difference {role}"] += -1 if is_subject else 1
                figures.setdefault(f"{number} {role} first", from_the_end)
                figures[f"{number} {role} last"] = from_the_end
            is_beside_subject = not is_subject and query.args[0] in args
            figures["together"] += is_beside_subject
    for end in ("first", "last"):
        figures[f"gap between {end}"] = figures[f"0 any {end}"] - figures[f"1 any {end}"]
    return dict(figures)

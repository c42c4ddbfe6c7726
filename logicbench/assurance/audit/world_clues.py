"""What can be seen of a world without following a chain or a slice."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from logicbench.assurance.audit.clues import Clue, Clues, Figures, Key, Words
from logicbench.assurance.audit.evidence import Evidence
from logicbench.assurance.audit.findings import Group
from logicbench.assurance.audit.lazy_provers import LazyProvers
from logicbench.core.rows import Row, json_column, need_columns
from logicbench.scoring.kinds.worlds import gold_label
from logicbench.worlds.history import replay
from logicbench.worlds.reading import read_record

Said = tuple[str, tuple[Any, ...]]

_WORD = re.compile(r"(?<![\w\[])\w+")  # leaves out the ids, which every history has
_CELLS = {"at": "place", "holds": "count", "on": "switch", "reach": "place"}
_OUTRIGHT = {"place": "move", "count": "set", "switch": "turn"}
_CHANGES = {
    "place": ("follow", "swap"),
    "count": ("add", "give", "copy", "add_if"),
    "switch": ("toggle", "match", "oppose", "toggle_if"),
}


def examine_world(row: Row) -> Evidence:
    need_columns(row, ("prompt", "question", "answer", "family", "statements", "query", "names"))
    record = read_record(row)
    said, op, asked = (
        [statement[1:] for statement in record.history.statements],
        record.query.op,
        record.query.args,
    )
    about = [statement for statement in said if asked[0] in statement[1]]
    names = [
        str(json_column(row, "names").get(symbol)) for symbol in asked if isinstance(symbol, str)
    ]
    stated, later = _since_stated_outright(said, op, asked)
    by_guesser: dict[str, Clue] = {
        "majority": Key(None),
        "question words": Words(_words(row["question"])),
        "bag of words": Words(_words(row["prompt"]) + _words_near(row["prompt"], names)),
        "last statement": Key((op, *(_outline(statement, asked) for statement in about[-1:]))),
        "last stated value": Key((op, stated)),
        "parity of writes": Key(
            (op, stated, len(later) % 2, sum(name in ("toggle", "oppose") for name, _ in later) % 2)
        ),
        "boosted trees": Figures(_appearances(said, op, asked)),
    }
    # Elsewhere no condition bears on the answer, so this replay would be the reasoning itself.
    if row["family"] == "conditional":
        by_guesser["blind replay"] = Key(
            (op, *(_blind_replay(said, op, asked, fires) for fires in (False, True)))
        )
    return Evidence(
        Group(str(row["family"])),
        Clues(gold_label(row), by_guesser),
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


def _outline(statement: Said, asked: tuple[Any, ...]) -> Hashable:
    """The operator, and for each argument its flag, or which argument of the query it is."""
    return statement[0], *(
        a if isinstance(a, bool) else a in asked and str(asked.index(a)) for a in statement[1]
    )


def _since_stated_outright(
    said: list[Said], op: str, asked: tuple[Any, ...]
) -> tuple[Hashable, list[Said]]:
    """How the subject's last outright value bears on the claim, and the statements that have touched it since."""
    if op not in _CELLS:
        about = [statement for statement in said if asked[0] in statement[1]]
        both = [statement for statement in about if asked[1] in statement[1]]
        return _outline(both[-1], asked) if both else None, about
    values, later = {}, list[Said]()
    for name, arguments in said:
        if name == _OUTRIGHT[_CELLS[op]]:
            values[arguments[0]] = arguments[1]
            later = [] if arguments[0] == asked[0] else later
        elif name in _CHANGES[_CELLS[op]] and asked[0] in (
            arguments if name in ("swap", "give") else arguments[:1]
        ):
            later.append((name, arguments))
    value = values.get(asked[0])
    if op == "holds" and value is not None:
        return max(-4, min(4, round((asked[1] - value) / 3))), later
    return value == (
        True if op == "on" else values.get(asked[1]) if op == "reach" else asked[1]
    ), later


def _blind_replay(said: list[Said], op: str, asked: tuple[Any, ...], fires: bool) -> bool:
    """Whether the claim holds if every conditional fires, or none does."""
    plain = {"add_if": ("add", 2), "toggle_if": ("toggle", 1)}
    kept = [
        (plain[n][0], a[: plain[n][1]]) if n in plain else (n, a)
        for n, a in said
        if fires or n not in plain
    ]
    value = replay((1, *statement) for statement in kept).cells[_CELLS[op]][asked[0]][0]
    return bool(value == (True if op == "on" else asked[1]))


def _appearances(said: list[Said], op: str, asked: tuple[Any, ...]) -> dict[str, float]:
    """Where and how often each queried symbol or number appears: alone, with the other, and compared with it."""
    figures: dict[str, float] = defaultdict(int, {f"asks {op}": 1, "statements": len(said)})
    for n, symbol in enumerate(asked):
        if not isinstance(symbol, str):
            figures["claimed"] = symbol
        for position, (name, arguments) in enumerate(said):
            if symbol in arguments:
                slot = f"{name} {arguments.index(symbol)} {arguments[-1] if name == 'turn' else ''}"
                for kind in ("any", slot):
                    figures[f"{n} {kind} count"] += 1
                    figures[f"difference {kind}"] += 1 if n else -1
                    figures.setdefault(f"{n} {kind} first", position - len(said))
                    figures[f"{n} {kind} last"] = position - len(said)
                figures["together"] += n and asked[0] in arguments
    for end in ("first", "last"):
        figures[f"gap between {end}"] = figures[f"0 any {end}"] - figures[f"1 any {end}"]
    return dict(figures)

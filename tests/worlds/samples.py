"""Rows of both world configs, and replies to them."""

import json
from functools import cache

from support import cases

from logicbench.configs import kind_of
from logicbench.configs.world_ladder.families import DEFAULT_FAMILIES
from logicbench.configs.world_ladder.generator import WorldCell, make_row
from logicbench.worlds.grading import required_steps

LADDER_FAMILIES = DEFAULT_FAMILIES


@cache
def ladder_row(family, depth=8, index=0, context=None):
    return make_row(WorldCell(family, depth, context), 7, "test", index)


def ladder_rows(depths, count=1):
    return [
        ladder_row(family, depth, index)
        for family in LADDER_FAMILIES
        for depth in depths
        for index in range(count)
    ]


def written_row(history, query, answer):
    """A `logic-skeleton` row from text such as "link p q; unlink p q", with symbols for names."""
    statements = []
    for number, text in enumerate(history.split("; "), 1):
        op, *words = text.split()
        arguments = [int(word) if word.lstrip("-").isdigit() else word for word in words]
        statements.append({"id": f"E{number}", "op": op, "args": arguments})
    op, *words = query.split()
    arguments = [int(word) if word.isdigit() else word for word in words]
    return _completed(statements, {"op": op, "args": arguments}, answer)


def case_rows():
    """The small histories that test meaning. Unlike fair questions, they hold every odd corner."""
    return [
        _completed(case["statements"], case["query"], case["answer"]) for case in cases("worlds")
    ]


def _completed(statements, query, answer):
    symbols = [a for said in (*statements, query) for a in said["args"] if isinstance(a, str)]
    lines = [f"[{s['id']}] {s['op']} {' '.join(map(str, s['args']))}" for s in statements]
    return {
        "id": "written",
        "statements": json.dumps(statements),
        "query": json.dumps(query),
        "names": json.dumps({symbol: symbol.upper() for symbol in symbols}),
        "prompt": "\n".join(lines),
        "answer": answer,
    }


def read_record(row):
    return kind_of(row).record(row)


def reply(answer, proof):
    return json.dumps({"answer": answer, "proof": proof})


def possible_answers(row):
    """What a guesser chooses from. For a count, that is any number near the right one."""
    names, query = json.loads(row["names"]), json.loads(row["query"])
    if query["op"] == "count":
        return [str(int(row["answer"]) + error) for error in range(5)]
    if query["op"] == "where":
        return [name for name in names.values() if " " in name]
    if query["op"] in ("joined", "under"):
        return [names[symbol] for symbol in query["args"][1:]]
    return ["true", "false"]


def other_answer(row):
    return next(answer for answer in possible_answers(row) if answer != row["answer"])


def required_ids(row):
    """The ids of the gold proof without which it is not accepted."""
    record = read_record(row)
    return record.ids_in_order(required_steps(record, record.gold))

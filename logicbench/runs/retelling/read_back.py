"""Checks that retold lines still mean their statements, by having a model read them back.

The request does not show the statements, so the model cannot copy them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from logicbench.models.errors import json_or_none
from logicbench.worlds.vocabulary import OPERATORS

_PROMPT = """\
Below are sentences from the records of a fictional town. Say exactly what each sentence states, in one of these \
forms. A and B stand for people, L and M for lights, P and Q for places, G and H for groups, and N for a number.

"above", [L, M]: L hangs above M, or M hangs below L.
"unfix", [L, M]: the record of which of L and M is higher is withdrawn.
"member", [A, G]: A is in G.
"unlist", [A, G]: the record that A is in G is withdrawn.
"subset", [G, H]: every member of G is also in H.
"disjoint", [G, H]: nobody is in both G and H.
"link", [P, Q]: a passage joins P and Q.
"unlink", [P, Q]: the passage between P and Q closes.
"apart", [P, Q]: no route joins P and Q, and none ever will.
"move", [A, P]: A is at P, or goes to P.
"follow", [A, B]: A goes to where B is.
"swap", [A, B]: A and B trade places.
"turn", [L, true]: L is lit, or is set to lit. For dark, write false.
"toggle", [L]: L is flipped.
"match", [L, M]: L is set to the state that M has.
"oppose", [L, M]: L is set to the opposite of the state that M has.
"toggle_if", [L, A, P]: L is flipped if A is at P.
"set", [A, N]: A has exactly N coins.
"add", [A, N]: A gains N coins. If A loses them, write -N.
"give", [A, N, B]: A gives N coins to B.
"copy", [A, B]: the number of A's coins is set to the number that B has.
"add_if", [A, N, L]: A gains N coins if L is lit.
"other", []: anything else, such as a sentence that denies or doubts one of these, or adds a second fact.

Write one JSON object on one line for each sentence, with each name in full, and nothing else. For example:
{{"id": "E7", "op": "give", "args": ["Ana", 3, "Bo"]}}

Sentences:
{sentences}"""

Meaning = tuple[str, tuple[str, ...]]


def read_back_prompt(sentences: Iterable[tuple[str, str]]) -> str:
    """`sentences` holds each id and its sentence."""
    return _PROMPT.format(sentences="\n".join(f"[{id_}] {text}" for id_, text in sentences))


def meanings_in(reply: str) -> Mapping[str, Meaning | None]:
    """By id. It is None for a sentence that was read in two ways."""
    meanings: dict[str, Meaning | None] = {}
    for line in reply.splitlines():
        match json_or_none(line[line.find("{") : line.rfind("}") + 1]):
            case {"id": str(id_), "op": str(op), "args": list(args)}:
                found = meaning_of(op, args)
                meanings[id_] = found if meanings.get(id_, found) == found else None
    return meanings


def meaning_of(op: str, args: Sequence[Any]) -> Meaning:
    """Equal for statements that say the same. `args` holds names, and not symbols."""
    words = [json.dumps(arg).strip('"').casefold().removeprefix("the ") for arg in args]
    if op == "below":
        return "above", tuple(reversed(words))
    is_symmetric = op in OPERATORS and OPERATORS[op].symmetric
    return op, tuple(sorted(words) if is_symmetric else words)

"""Compiles a program's laws into ASP, three times over.

`now_` atoms follow from the whole history, `need_` atoms are those that some proof of the query could use, and
`cited_` atoms follow from the cited statements alone.
"""

from collections.abc import Iterator, Sequence

from logicbench.worlds.ir import Atom, Vocabulary

# For each query about X and Y: the atom that proves it, and the one that refutes it.
_RELATIONAL = {
    "above": ("over X Y", "over Y X"),
    "below": ("over Y X", "over X Y"),
    "member": ("inside X Y", "outside X Y"),
    "connected": ("connected X Y", "separated X Y"),
    "reach": ("reaches X Y", "cut_off X Y"),
}
_OF_CELLS = {"at": "place", "holds": "count", "on": "switch"}
QUERIES = (*_RELATIONAL, *_OF_CELLS)


def compile_laws(vocabulary: Vocabulary) -> str:
    rules = []
    for name in (relation.name for relation in vocabulary.relations):
        rules += [
            f"now_{name}(X,Y) :- in_force(_,{name}(X,Y)).",
            f"citable(I) :- need_{name}(X,Y), in_force(I,{name}(X,Y)).",
            f"cited_{name}(X,Y) :- need_{name}(X,Y), in_force(I,{name}(X,Y)), cite(I).",
        ]
    for name in (cell.name for cell in vocabulary.cells):
        rules += [
            f"now_{name}(X,V) :- final({name},X,V).",
            f"needs_value({name},X) :- need_{name}(X,_).",
            f"cited_{name}(X,V) :- need_{name}(X,V); cite(I) : slice(v({name},X),I).",
        ]
    for law in vocabulary.laws:
        bound = {variable for atom in law.body for variable in atom[1:]}
        sorts = [
            f"sort({sort},{variable.upper()})"
            for variable, sort in law.forall
            if variable not in bound
        ]
        rules += _layers(law.head, law.body, sorts)
    for op, bodies in _RELATIONAL.items():
        for label, body in zip(("true", "false"), bodies, strict=True):
            rules += _verdict(label, tuple(body.split()), [f"query({op},X,Y)"])
    for op, cell in _OF_CELLS.items():
        for label, test in (("true", "="), ("false", "!=")):
            rules += _verdict(label, (cell, "X", "V"), [f"query({op},X,Y)", f"V {test} Y"])
    return "\n".join(rules)


def _layers(head: Atom, body: Sequence[Atom], guards: list[str]) -> Iterator[str]:
    now = [*(_atom("now", atom) for atom in body), *guards]
    yield f"{_atom('now', head)} :- {', '.join(now)}."
    used = [_atom("need", head), *now]
    for atom in body:
        yield f"{_atom('need', atom)} :- {', '.join(used)}."
    yield f"{_atom('cited', head)} :- {', '.join([*used, *(_atom('cited', atom) for atom in body)])}."


def _verdict(label: str, atom: Atom, guards: list[str]) -> Iterator[str]:
    holds = ", ".join([*guards, _atom("now", atom)])
    yield f"proves({label}) :- {holds}."
    yield f"{_atom('need', atom)} :- {holds}."
    yield f"cited_proves({label}) :- {holds}, {_atom('cited', atom)}."


def _atom(layer: str, atom: Atom) -> str:
    return f"{layer}_{atom[0]}({','.join(variable.upper() for variable in atom[1:])})"

"""What clingo derives from a world's public statements and the program's laws."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from logicbench.assurance.laws import QUERIES, compile_laws
from logicbench.core.checks import one_of, shown
from logicbench.core.errors import InputError, require
from logicbench.worlds.ir import Vocabulary

Written = Mapping[str, Any]
"""A statement or a query as a row holds it."""

WITHDRAWALS = ("unfix", "unlist", "unlink")

_QUERY_SORTS = {
    "above": ("thing", "thing"),
    "below": ("thing", "thing"),
    "member": ("person", "group"),
    "connected": ("place", "place"),
    "reach": ("person", "person"),
    "at": ("person", "place"),
    "holds": ("person", "number"),
    "on": ("thing",),
}
_LARGEST = 2**31 - 1


class Derivation:
    def __init__(
        self,
        vocabulary: Vocabulary,
        statements: Sequence[Written],
        query: Written | None,
        size: int = 0,
    ) -> None:
        """`size` is the number of statements that `shorter_proof` tries to beat."""
        require("clingo")
        import clingo

        self._ids = [statement["id"] for statement in statements]
        self._control = clingo.Control(["--warn=none"])
        self._control.add("base", [], _rules(vocabulary))
        self._control.add(
            "base", [], f"{_facts(vocabulary, statements, query)} fewer_than({size})."
        )
        self._control.ground([("base", [])])
        self._shorter = clingo.Function("shorter")

    def labels(self) -> list[str]:
        return [arguments[0].name for arguments in self._atoms("proves", 1)]

    def faults(self) -> list[str]:
        return [f"{self._ids[at.number]} {why.string}" for at, why in self._atoms("fault", 2)]

    def clashes(self) -> list[str]:
        return [why.string for [why] in self._atoms("clash", 1)]

    def accepts(self, proof: Collection[str]) -> bool:
        cited = [
            (atom.symbol, self._ids[atom.symbol.arguments[0].number] in proof)
            for atom in self._citable()
        ]
        return bool(self._control.solve([(self._shorter, False), *cited]).satisfiable)

    def shorter_proof(self) -> list[str] | None:
        with self._control.solve([(self._shorter, True)], yield_=True) as models:
            for model in models:
                cited = (
                    atom.symbol.arguments[0].number
                    for atom in self._citable()
                    if model.is_true(atom.literal)
                )
                return [self._ids[position] for position in sorted(cited)]
        return None

    def _citable(self) -> Any:
        return self._control.symbolic_atoms.by_signature("cite", 1)

    def _atoms(self, name: str, arity: int) -> list[Any]:
        return [
            atom.symbol.arguments for atom in self._control.symbolic_atoms.by_signature(name, arity)
        ]


@cache
def _rules(vocabulary: Vocabulary) -> str:
    return files(__package__).joinpath("statements.lp").read_text(encoding="utf-8") + compile_laws(
        vocabulary
    )


def _facts(vocabulary: Vocabulary, statements: Sequence[Written], query: Written | None) -> str:
    """Every symbol becomes a number, so no text from a row reaches the program."""
    signatures = {
        operator.name: [sort for _, sort in operator.parameters]
        for operator in vocabulary.operators
    }
    entities: dict[str, tuple[int, str]] = {}
    last: dict[int, int] = {}
    facts, total = [], 0

    def numbers(written: Written, sorts: Sequence[str]) -> list[int]:
        nonlocal total
        arguments, result = written.get("args"), []
        if not isinstance(arguments, list) or list(map(type, arguments)) != [
            _TYPES.get(sort, str) for sort in sorts
        ]:
            raise InputError(
                f"{written.get('id', 'the query')} needs a {', a '.join(sorts)}; got {shown(arguments)}"
            )
        for argument, sort in zip(arguments, sorts, strict=True):
            if sort in _TYPES:
                total += abs(argument)
                result.append(int(argument))
            else:
                number, known = entities.setdefault(argument, (len(entities), sort))
                if known != sort:
                    raise InputError(f"{shown(argument)} is used both as a {known} and as a {sort}")
                result.append(number)
        return result

    for position, statement in enumerate(statements):
        op = one_of("statement", statement.get("op"), signatures)
        arguments = numbers(statement, signatures[op])
        facts.append(f"{op}({position},{','.join(map(str, arguments))}).")
        for entity in {
            n
            for n, sort in zip(arguments, signatures[op], strict=True)
            if sort in ("person", "thing")
        }:
            if entity in last:
                facts.append(f"before({entity},{position},{last[entity]}).")
            last[entity] = position
    if query is not None:
        op = one_of("query", query.get("op"), QUERIES)
        subject, claim = [*numbers(query, _QUERY_SORTS[op]), 1][:2]
        facts.append(f"query({op},{subject},{claim}).")
    if total > _LARGEST:
        raise InputError("its numbers are too large for clingo's 32-bit integers")
    facts += [f"last({entity},{position})." for entity, position in last.items()]
    return " ".join([*facts, *(f"sort({sort},{number})." for number, sort in entities.values())])


_TYPES = {"number": int, "flag": bool}

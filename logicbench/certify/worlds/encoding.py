"""Writes a world's statements and query in ASP.

Every symbol becomes a number, so no text from a row reaches the program.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from logicbench.core.checks import one_of, shown
from logicbench.core.errors import InputError, require
from logicbench.worlds.ir import Vocabulary

Written = Mapping[str, Any]
"""A statement or a query as a row holds it."""

_MAX_INTEGER = 2**31 - 1
_CONSTANTS = {"number": int, "flag": bool}  # every other sort is one of entities

# Asks statements.lp what it does with a sample of each statement.
_PROBE = """
    about_facts(I) :- states(I,_,_,_).
    about_facts(I) :- withdraws(I,_,_,_).
    about_values(I) :- writes(I,_,_).
    conditional(I) :- reads(I,Written,_,Read,_), Written != Read.
"""


class Roles(NamedTuple):
    """The operators by what statements.lp does with them, so that no list can fall behind it."""

    about_facts: frozenset[str]
    about_values: frozenset[str]
    conditional: frozenset[str]


@cache
def source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def grounded(*programs: str) -> Any:
    """A clingo control in which the programs are ground."""
    require("clingo")
    import clingo

    control = clingo.Control(["--warn=none"])
    for program in programs:
        control.add("base", [], program)
    control.ground([("base", [])])
    return control


def atoms(control: Any, name: str, arity: int) -> list[Any]:
    """The arguments of each atom with this name."""
    return [atom.symbol.arguments for atom in control.symbolic_atoms.by_signature(name, arity)]


@cache
def roles(vocabulary: Vocabulary) -> Roles:
    samples = []
    for operator in vocabulary.operators:
        arguments = ",".join(map(str, range(len(operator.parameters))))
        samples.append(f'{operator.name}("{operator.name}",{arguments}).')
    control = grounded(source("statements.lp"), _PROBE, *samples)

    def operators(role: str) -> frozenset[str]:
        return frozenset(op.string for [op] in atoms(control, role, 1))

    return Roles(operators("about_facts"), operators("about_values"), operators("conditional"))


class Encoder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._roles = roles(vocabulary)
        self._signatures = {
            operator.name: [sort for _, sort in operator.parameters]
            for operator in vocabulary.operators
        }
        self._owner_sorts = {cell.owner for cell in vocabulary.cells}
        self._numbers: dict[str, int] = {}
        self._sorts: list[str] = []
        self._sum_of_constants = 0  # no count can pass this

    def symbols(self) -> list[str]:
        """The symbol that each number stands for."""
        return list(self._numbers)

    def statements(self, statements: Sequence[Written]) -> str:
        """The facts that statements.lp takes as given."""
        facts = [f"statements({len(statements)})."]
        last_naming: dict[int, int] = {}
        last_relating: dict[frozenset[int], int] = {}
        for position, statement in enumerate(statements):
            op = one_of("statement", statement.get("op"), self._signatures)
            sorts = self._signatures[op]
            arguments = self._arguments(statement, sorts)
            facts.append(f"{op}({position},{','.join(map(str, arguments))}).")
            if op in self._roles.about_facts:
                pair = frozenset(arguments)
                if pair in last_relating:
                    facts.append(f"next({last_relating[pair]},{position}).")
                last_relating[pair] = position
            elif op in self._roles.about_values:
                for entity, sort in zip(arguments, sorts, strict=True):
                    if sort in self._owner_sorts:
                        earlier = last_naming.get(entity, position)
                        if earlier < position:
                            facts.append(f"before({entity},{position},{earlier}).")
                        last_naming[entity] = position
            else:
                raise InputError(f"the certifier does not say what the statement {op} means")
        facts += [f"last({entity},{position})." for entity, position in last_naming.items()]
        return "\n".join(facts)

    def query(self, query: Written, sorts: Sequence[str]) -> str:
        return f"asks({','.join(map(str, self._arguments(query, sorts)))})."

    def _arguments(self, written: Written, sorts: Sequence[str]) -> list[int]:
        arguments = written.get("args")
        if not isinstance(arguments, list) or len(arguments) != len(sorts):
            raise _wrong_arguments(written, sorts)
        numbers = []
        for argument, sort in zip(arguments, sorts, strict=True):
            if type(argument) is not _CONSTANTS.get(sort, str):
                raise _wrong_arguments(written, sorts)
            if isinstance(argument, int):  # a truth value too
                numbers.append(self._constant(int(argument)))
            else:
                numbers.append(self._entity(str(argument), sort))
        return numbers

    def _entity(self, symbol: str, sort: str) -> int:
        number = self._numbers.get(symbol)
        if number is None:
            number = self._numbers[symbol] = len(self._sorts)
            self._sorts.append(sort)
        elif self._sorts[number] != sort:
            known = self._sorts[number]
            raise InputError(f"{shown(symbol)} is used both as a {known} and as a {sort}")
        return number

    def _constant(self, value: int) -> int:
        self._sum_of_constants += abs(value)
        if self._sum_of_constants > _MAX_INTEGER:
            raise InputError("its numbers are too large for clingo's 32-bit integers")
        return value


def _wrong_arguments(written: Written, sorts: Sequence[str]) -> InputError:
    where = written.get("id", "the query")
    return InputError(f"{where} needs a {', a '.join(sorts)}; got {shown(written.get('args'))}")


class QueryEncoding(NamedTuple):
    """What a query asks."""

    sorts: tuple[str, ...]
    relations: tuple[str, ...]  # the derived relations and cells that `goals` names
    goals: str
    """ASP rules for `goal(Answer, R, X, Y)`: Answer is proved if R holds of X and Y.

    They read the arguments from `asks`. An answer is `true`, `false`, a number or `entity(N)`.
    """


def _claim(sorts: tuple[str, str], proved_by: str, refuted_by: str) -> QueryEncoding:
    goals = f"goal(true,{proved_by}; false,{refuted_by}) :- asks(X,Y)."
    relations = {atom.partition(",")[0] for atom in (proved_by, refuted_by)}
    return QueryEncoding(sorts, tuple(sorted(relations)), goals)


def _value_claim(sorts: tuple[str, str], cell: str) -> QueryEncoding:
    goals = f"""
        goal(true,{cell},X,V) :- asks(X,V).
        goal(false,{cell},X,W) :- asks(X,V), final({cell},X,W), W != V.
    """
    return QueryEncoding(sorts, (cell,), goals)


def _choice(sort: str, relation: str) -> QueryEncoding:
    """Of which of four candidates does the relation hold?"""
    goals = f"goal(entity(Y),{relation},X,Y) :- asks(X,A,B,C,D), Y = (A;B;C;D)."
    return QueryEncoding((sort,) * 5, (relation,), goals)


QUERIES = {
    "above": _claim(("thing", "thing"), "over,X,Y", "over,Y,X"),
    "below": _claim(("thing", "thing"), "over,Y,X", "over,X,Y"),
    "member": _claim(("person", "group"), "inside,X,Y", "outside,X,Y"),
    "connected": _claim(("place", "place"), "connected,X,Y", "separated,X,Y"),
    "reach": _claim(("person", "person"), "reaches,X,Y", "cut_off,X,Y"),
    "at": _value_claim(("person", "place"), "place"),
    "holds": _value_claim(("person", "number"), "count"),
    "on": QueryEncoding(
        ("thing",), ("switch",), "goal(true,switch,X,1; false,switch,X,0) :- asks(X)."
    ),
    "where": QueryEncoding(
        ("person",), ("place",), "goal(entity(P),place,X,P) :- asks(X), final(place,X,P)."
    ),
    "count": QueryEncoding(
        ("person",), ("count",), "goal(N,count,X,N) :- asks(X), final(count,X,N)."
    ),
    "joined": _choice("place", "connected"),
    "under": _choice("thing", "over"),
}

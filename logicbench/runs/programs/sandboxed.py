"""The child process of `sandbox`: reads a program from standard input, and prints JSON lines about it."""

import json
import resource
import sys
from collections.abc import Sequence
from typing import Any

import clingo
from clingo import ast

from logicbench.constraints.solver import check_characters, minimal_conflict, parse_assign_atoms
from logicbench.core.errors import InputError

_GUARD = "_logicbench_keeps"


def main(seconds: int, megabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    if sys.platform != "darwin":  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
    source, messages, statements = sys.stdin.buffer.read(), list[str](), list[ast.AST]()
    print("ready", flush=True)
    try:
        check_characters(source.decode())
        ast.parse_string(
            source.decode(), statements.append, logger=lambda _, message: messages.append(message)
        )
        atoms = _best_model(_grounded(statements, messages))
        if atoms is None:
            _report(status="unsatisfiable", core=None)
        elif assignment := parse_assign_atoms(atoms):
            _report(status="solved", assignment=assignment)
        else:
            _report(status="error", error="its answer set has no assign/2 atom")
    except InputError as error:
        _report(status="error", error=str(error)[:2000])
        return
    except RuntimeError as error:
        _report(status="error", error=("".join(messages) or str(error)).strip()[:2000])
        return
    if atoms is None:
        _report(
            status="unsatisfiable",
            core=[_text(source, statements[index]) for index in _core(statements)],
        )


def _report(**verdict: Any) -> None:
    print(json.dumps(verdict), flush=True)


def _grounded(statements: Sequence[ast.AST], messages: list[str]) -> clingo.Control:
    control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
    with ast.ProgramBuilder(control) as builder:
        for statement in statements:
            builder.add(statement)
    control.ground([("base", [])])
    return control


def _best_model(control: clingo.Control) -> list[clingo.Symbol] | None:
    atoms = None
    with control.solve(yield_=True) as models:
        for model in models:
            atoms = [
                atom for atom in model.symbols(atoms=True, terms=True) if atom.match("assign", 2)
            ]
    return atoms


def _core(statements: list[ast.AST]) -> list[int]:
    """The positions of rules that conflict, and would not without any one of them.

    Facts and definitions stay, since dropping one can make a program harder to satisfy. Constraints, and the bounds
    of choices, are switched on and off.
    """
    statements = [
        ast.Minimize(s.location, _number(s, 0), s.priority, [], [])
        if s.ast_type == ast.ASTType.Minimize
        else s
        for s in statements
    ]
    rules = [
        index
        for index, statement in enumerate(statements)
        if statement.ast_type == ast.ASTType.Rule
    ]
    demands = [index for index in rules if _is_demand(statements[index].head)]
    guarded = [
        part
        for index, s in enumerate(statements)
        for part in (_guarded(s, index) if index in demands else [s])
    ]
    control = _grounded(guarded, [])

    def conflicts(kept: list[int]) -> bool:
        return bool(
            control.solve(
                [(clingo.Function(_GUARD, [clingo.Number(demands[n])]), True) for n in kept]
            ).unsatisfiable
        )

    if not conflicts([]):
        return [demands[n] for n in minimal_conflict(len(demands), conflicts)]

    # The definitions conflict among themselves, as `p :- not p.` does.
    def remain_in_conflict(kept: list[int]) -> bool:
        dropped = set(rules) - {rules[n] for n in kept}
        return bool(
            _grounded([s for index, s in enumerate(statements) if index not in dropped], [])
            .solve()
            .unsatisfiable
        )

    return [rules[n] for n in minimal_conflict(len(rules), remain_in_conflict)]


def _is_demand(head: ast.AST) -> bool:
    if head.ast_type == ast.ASTType.Literal:
        return bool(head.sign != ast.Sign.NoSign or head.atom.ast_type != ast.ASTType.SymbolicAtom)
    return head.ast_type in (ast.ASTType.Aggregate, ast.ASTType.HeadAggregate) and bool(
        head.left_guard or head.right_guard
    )


def _guarded(rule: ast.AST, index: int) -> list[ast.AST]:
    where = rule.location
    guard = ast.Literal(
        where,
        ast.Sign.NoSign,
        ast.SymbolicAtom(ast.Function(where, _GUARD, [_number(rule, index)], 0)),
    )
    choice = ast.Rule(
        where, ast.Aggregate(where, None, [ast.ConditionalLiteral(where, guard, [])], None), []
    )
    parts = [choice, rule.update(body=[*rule.body, guard])]
    if rule.head.ast_type != ast.ASTType.Literal:
        parts.append(rule.update(head=rule.head.update(left_guard=None, right_guard=None)))
    return parts


def _number(at: ast.AST, value: int) -> ast.AST:
    return ast.SymbolicTerm(at.location, clingo.Number(value))


def _text(source: bytes, rule: ast.AST) -> str:
    """The rule as the model wrote it. Columns count bytes."""
    begin, end = rule.location
    lines = source.split(b"\n")[begin.line - 1 : end.line]
    lines[-1] = lines[-1][: end.column - 1]
    return b"\n".join(lines)[begin.column - 1 :].decode(errors="replace")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

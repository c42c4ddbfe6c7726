"""Translates rules and operators into Python, as walking their terms would be several times slower.

The source names a variable `v_x`, a cell's values `cell_count`, and the facts of a relation
`force_link` and `ever_link`. For example, the effect of `copy x y` becomes:

    new0 = (cell_count[v_y][0], statement, (cell_count[v_y], ))
    cell_count[v_x] = new0; log_count((v_x, new0))

Only the library's own programs are compiled. Nothing from a row or a reply becomes source.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

from logicbench.worlds import ir


def borrowed_cells(domain: ir.Domain, vocabulary: ir.Vocabulary) -> list[str]:
    """The cells that a domain reads, but another domain writes."""
    translator = _Translator(vocabulary)
    rules = (*domain.openings, *domain.transitions)
    written = {write.cell for rule in rules for write in translator.operators[rule.operator].writes}
    read = {cell for rule in rules for cell in translator.cells_read(rule)}
    return sorted(read - written)


def compile_domain(domain: ir.Domain, vocabulary: ir.Vocabulary) -> Callable[..., None]:
    """`run(random, steps, pools, truths, earlier, history)`, which draws one domain into `history`.

    `earlier` holds the write logs of the borrowed cells, which are replayed up to the step that
    reads them.
    """
    translator, borrowed = _Translator(vocabulary), borrowed_cells(domain, vocabulary)
    body = [*translator.preamble(), "say = history.statements.append", "time = 0"]

    # Whatever is drawn from gets a local name, which is the quickest to look up.
    draws = [draw for rule in (*domain.openings, *domain.transitions) for draw in rule.draws]
    for draw in dict.fromkeys(draws):
        if isinstance(draw, ir.Pick):
            origin = f"pools[{draw.pool!r}]"
        elif isinstance(draw, ir.Truth):
            origin = f"truths[{draw.fact[0]!r}]"
        else:
            continue
        body.append(f"{_options(draw)} = {origin}; n_{_options(draw)} = len({origin})")
    for cell in borrowed:
        body.append(f"cell_{cell} = {{}}; due_{cell} = earlier[{cell!r}][::-1]")

    # An opening is tried once for each value of its first draw.
    for rule in domain.openings:
        first = rule.draws[0]
        assert isinstance(first, ir.Pick | ir.Truth)
        body.append(f"for {_targets(first)} in {_options(first)}:")
        body.append(f" if random() < {rule.probability!r}:")
        body += _indented(translator.candidate(rule, rule.draws[1:], borrowed), 2)

    # Each of the domain's steps tries one transition.
    rules = [rule for rule in domain.transitions if rule.probability > 0]
    if rules:
        limits = list(accumulate(rule.probability for rule in rules))
        body += ["for time in steps:", f" chance = random() * {limits[-1]!r}"]
        for position, (rule, limit) in enumerate(zip(rules, limits, strict=True)):
            body.append(f" {'elif' if position else 'if'} chance < {limit!r}:")
            body += _indented(translator.candidate(rule, rule.draws, borrowed), 2)
    return _function("random, steps, pools, truths, earlier, history", body)


def compile_replay(vocabulary: ir.Vocabulary) -> Callable[..., None]:
    """`run(statements, history)`, which applies the effects of statements that are given."""
    translator = _Translator(vocabulary)
    body = [
        *translator.preamble(),
        "for statement in statements:",
        " time, name, arguments = statement",
    ]
    for position, operator in enumerate(vocabulary.operators):
        body.append(f" {'elif' if position else 'if'} name == {operator.name!r}:")
        body += _indented([f"{_arguments(operator)} = arguments", *translator.effects(operator)], 2)
    return _function("statements, history", body)


class _Translator:
    def __init__(self, vocabulary: ir.Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.operators = {operator.name: operator for operator in vocabulary.operators}
        self.relations = {relation.name: relation for relation in vocabulary.relations}

    def preamble(self) -> Iterator[str]:
        for name in self.relations:
            yield f"force_{name} = history.in_force[{name!r}]; ever_{name} = history.ever[{name!r}]"
        for cell in self.vocabulary.cells:
            yield f"cell_{cell.name} = history.cells[{cell.name!r}]"
            yield f"log_{cell.name} = history.logs[{cell.name!r}].append"

    def cells_read(self, rule: ir.Rule) -> set[str]:
        terms = [
            *rule.preconditions,
            *(draw.value for draw in rule.draws if isinstance(draw, ir.Let)),
        ]
        terms += [write.value for write in self.operators[rule.operator].writes]
        return {cell for term in terms for cell, _ in ir.reads(term)}

    def candidate(
        self, rule: ir.Rule, draws: tuple[ir.Draw, ...], borrowed: list[str]
    ) -> list[str]:
        operator, lines = self.operators[rule.operator], []
        for cell in sorted(self.cells_read(rule).intersection(borrowed)):
            lines += [
                f"while due_{cell}:",
                f" owner, value = due_{cell}[-1]",
                " _, (written_at, _, _), _ = value",
                " if written_at > time: break",
                f" cell_{cell}[owner] = value; due_{cell}.pop()",
            ]
        for draw in draws:
            lines += self.draw(draw)
        lines += [
            f"if not {self.term(precondition)}: continue" for precondition in rule.preconditions
        ]
        if operator.symmetric:
            first, second = (f"v_{name}" for name in operator.variables)
            lines.append(f"if random() < 0.5: {first}, {second} = {second}, {first}")
        lines.append(
            f"statement = (time, {operator.name!r}, ({_arguments(operator)})); say(statement)"
        )
        return [*lines, *self.effects(operator)]

    def draw(self, draw: ir.Draw) -> Iterator[str]:
        match draw:
            case ir.Pick() | ir.Truth():
                yield f"if not n_{_options(draw)}: continue"
                yield f"{_targets(draw)} = {_options(draw)}[int(random() * n_{_options(draw)})]"
            case ir.Between(variable, low, high):
                yield f"v_{variable} = {low} + int(random() * {high - low + 1})"
            case ir.Coin(variable):
                yield f"v_{variable} = random() < 0.5"
            case ir.Let(variable, value):
                yield f"v_{variable} = {self.term(value)}"

    def effects(self, operator: ir.Operator) -> Iterator[str]:
        # Every read comes before any write, so that a swap sees the old places.
        for position, write in enumerate(operator.writes):
            sources = "".join(f"cell_{cell}[v_{owner}], " for cell, owner in write.reads())
            yield f"new{position} = ({self.term(write.value)}, statement, ({sources}))"
        for position, write in enumerate(operator.writes):
            owner, new = f"v_{write.owner}", f"new{position}"
            yield f"cell_{write.cell}[{owner}] = {new}"
            yield f"log_{write.cell}(({owner}, {new}))"
        for effect in operator.effects:
            if isinstance(effect, ir.State | ir.Withdraw):
                name = effect.fact[0]
                yield f"pair = {self.pair(effect.fact)}"
                if isinstance(effect, ir.State):
                    yield f"force_{name}.setdefault(pair, []).append(statement)"
                    yield f"ever_{name}.setdefault(pair, []).append(statement)"
                else:
                    yield f"force_{name}.pop(pair, None)"

    def pair(self, fact: tuple[ir.Term, ...]) -> str:
        relation, first, second = fact
        a, b = self.term(first), self.term(second)
        if self.relations[str(relation)].symmetric:  # kept under one key, whichever way it is said
            return f"(({a}, {b}) if {a} < {b} else ({b}, {a}))"
        return f"({a}, {b})"

    def term(self, term: ir.Term) -> str:
        if isinstance(term, int):
            return repr(term)
        if isinstance(term, str):
            return f"v_{term}"
        head, *arguments = term
        if head in self.relations:
            return f"({self.pair(term)} in force_{head})"
        if head in ir.FUNCTIONS:
            return ir.FUNCTIONS[str(head)].python.format(*map(self.term, arguments))
        return f"cell_{head}[{self.term(arguments[0])}][0]"


def _options(draw: ir.Pick | ir.Truth) -> str:
    return f"pool_{draw.pool}" if isinstance(draw, ir.Pick) else f"true_{draw.fact[0]}"


def _targets(draw: ir.Pick | ir.Truth) -> str:
    variables = [draw.variable] if isinstance(draw, ir.Pick) else draw.fact[1:]
    return ", ".join(f"v_{name}" for name in variables)


def _arguments(operator: ir.Operator) -> str:
    return " ".join(f"v_{name}," for name in operator.variables)


def _indented(lines: list[str], depth: int) -> list[str]:
    return [" " * depth + line for line in lines]


def _function(parameters: str, body: list[str]) -> Callable[..., None]:
    source = "\n".join([f"def run({parameters}):", *_indented(body, 1)])
    namespace: dict[str, Any] = {}
    exec(compile(source, "<world program>", "exec"), namespace)
    run: Callable[..., None] = namespace["run"]
    return run

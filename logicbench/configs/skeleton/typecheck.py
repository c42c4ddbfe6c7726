"""Checks that a program is well typed, before any of it runs."""

from collections.abc import Mapping, Sequence

from logicbench.core.checks import one_of
from logicbench.core.errors import InputError
from logicbench.worlds import ir


def check(program: ir.Program) -> None:
    checker = _Checker(program)
    for operator in program.vocabulary.operators:
        checker.operator(operator)
    for law in program.vocabulary.laws:
        for relation, *variables in (law.head, *law.body):
            where = f"the law for {law.head[0]}"
            checker.expect(where, variables, checker.sorts_of(relation), dict(law.forall))
    for domain in program.domains:
        for rule in (*domain.openings, *domain.transitions):
            checker.rule(rule)
    total = sum(rule.probability for domain in program.domains for rule in domain.transitions)
    if total > 1:
        raise InputError(f"the probabilities of the transitions must total at most 1; got {total}")


class _Checker:
    def __init__(self, program: ir.Program) -> None:
        vocabulary = program.vocabulary
        self.pools = {pool.name: pool.sort for pool in program.pools}
        self.operators = {operator.name: operator for operator in vocabulary.operators}
        # The sorts of what can be stated or derived, and of what a term can apply.
        self.pairs = {
            relation.name: relation.sorts
            for relation in (*vocabulary.relations, *vocabulary.derived)
        }
        self.pairs |= {cell.name: (cell.owner, cell.holds) for cell in vocabulary.cells}
        self.signatures = {
            name: (function.takes, function.gives) for name, function in ir.FUNCTIONS.items()
        }
        self.signatures |= {
            relation.name: (relation.sorts, ir.FLAG) for relation in vocabulary.relations
        }
        self.signatures |= {cell.name: ((cell.owner,), cell.holds) for cell in vocabulary.cells}

    def sorts_of(self, relation: str) -> tuple[str, str]:
        return self.pairs[one_of("relation or cell", relation, self.pairs)]

    def operator(self, operator: ir.Operator) -> None:
        for effect in operator.effects:
            terms: Sequence[ir.Term]
            if isinstance(effect, ir.Write):
                name, terms = effect.cell, (effect.owner, effect.value)
            else:
                name, terms = effect.fact[0], effect.fact[1:]
            self.expect(operator.name, terms, self.sorts_of(name), dict(operator.parameters))

    def rule(self, rule: ir.Rule) -> None:
        operator = self.operators[one_of("operator", rule.operator, self.operators)]
        where, scope = f"a rule for {rule.operator}", dict[str, str]()
        if not 0 <= rule.probability <= 1:
            raise InputError(
                f"{where}: the probability must be from 0 to 1; got {rule.probability}"
            )
        for draw in rule.draws:
            match draw:
                case ir.Pick(variable, pool):
                    scope[variable] = self.pools[one_of("pool", pool, self.pools)]
                case ir.Truth((relation, *variables)):
                    scope.update(zip(variables, self.sorts_of(relation), strict=True))
                case ir.Between(variable):
                    scope[variable] = ir.NUMBER
                case ir.Coin(variable):
                    scope[variable] = ir.FLAG
                case ir.Let(variable, value):
                    scope[variable] = self.sort(where, value, scope)
        self.expect(where, rule.preconditions, [ir.FLAG] * len(rule.preconditions), scope)
        self.expect(where, operator.variables, operator.sorts, scope)

    def sort(self, where: str, term: ir.Term, scope: Mapping[str, str]) -> str:
        if isinstance(term, int):
            return ir.FLAG if isinstance(term, bool) else ir.NUMBER
        if isinstance(term, str):
            return scope[one_of(f"variable in {where}:", term, scope)]
        head, *arguments = term
        takes, gives = self.signatures[one_of("function, cell or relation", head, self.signatures)]
        generic = self.expect(where, arguments, takes, scope)
        return generic if gives == ir.ANY else gives

    def expect(
        self, where: str, terms: Sequence[ir.Term], sorts: Sequence[str], scope: Mapping[str, str]
    ) -> str:
        """Check each term against its sort, and return the one sort that `ANY` stands for."""
        if len(terms) != len(sorts):
            raise InputError(f"{where}: expected {len(sorts)} arguments; got {list(terms)}")
        generic = ""
        for term, wanted in zip(terms, sorts, strict=True):
            found = self.sort(where, term, scope)
            if wanted == ir.ANY:
                generic = generic or found  # the first such term decides
                wanted = generic
            if found != wanted:
                raise InputError(f"{where}: {term!r} is a {found}, where a {wanted} is needed")
        return generic

"""What every statement means. Stored rows are scored by these definitions, so none may change."""

from collections.abc import Iterable, Mapping

from logicbench.worlds.ir import (
    FLAG,
    NUMBER,
    Cell,
    Law,
    Operator,
    Relation,
    State,
    Term,
    Vocabulary,
    Withdraw,
    Write,
)

PERSON, THING, PLACE, GROUP = SORTS = ("person", "thing", "place", "group")

_RELATIONS = (
    Relation("above", (THING, THING)),
    Relation("member", (PERSON, GROUP)),
    Relation("subset", (GROUP, GROUP)),
    Relation("disjoint", (GROUP, GROUP), symmetric=True),
    Relation("link", (PLACE, PLACE), symmetric=True),
    Relation("apart", (PLACE, PLACE), symmetric=True),
)
SYMMETRIC_RELATIONS = {relation.name for relation in _RELATIONS if relation.symmetric}


def _typed(variables: str) -> tuple[tuple[str, str], ...]:
    """Parses "x:person p:place"."""
    return tuple(
        (name, sort)
        for name, _, sort in (variable.partition(":") for variable in variables.split())
    )


def _operator(
    name: str, domain: str, variables: str, *effects: State | Withdraw | Write
) -> Operator:
    parameters = _typed(variables)
    symmetric = False
    if len(parameters) == 2:
        (first, _), (second, _) = parameters
        traded = {first: second, second: first}
        symmetric = _meaning(effects, {}) == _meaning(effects, traded)
    return Operator(name, domain, parameters, effects, symmetric)


def _meaning(
    effects: Iterable[State | Withdraw | Write], renaming: Mapping[str, str]
) -> set[object]:
    """The effects with their variables renamed, in a form that is equal if they do the same."""

    def renamed(term: Term) -> Term:
        if isinstance(term, tuple):
            head, *arguments = term
            return (head, *map(renamed, arguments))
        return renaming.get(term, term) if isinstance(term, str) else term

    meaning: set[object] = set()
    for effect in effects:
        if isinstance(effect, Write):
            meaning.add((effect.cell, renamed(effect.owner), renamed(effect.value)))
        else:
            relation, *pair = effect.fact
            collect = frozenset if relation in SYMMETRIC_RELATIONS else tuple
            meaning.add((type(effect), relation, collect(map(renamed, pair))))
    return meaning


def _law(variables: str, head: str, *body: str) -> Law:
    return Law(tuple(head.split()), _typed(variables), tuple(tuple(atom.split()) for atom in body))


def _count_changes(owner: str, sign: str, amount: Term) -> Write:
    return Write("count", owner, (sign, ("count", owner), amount))


_THINGS, _PEOPLE = "x:thing y:thing", "x:person y:person"
_GROUPS, _PLACES = "g:group h:group", "p:place q:place"

_OPERATORS = (
    _operator("above", "order", _THINGS, State(("above", "x", "y"))),
    _operator("below", "order", _THINGS, State(("above", "y", "x"))),
    _operator(
        "unfix", "order", _THINGS, Withdraw(("above", "x", "y")), Withdraw(("above", "y", "x"))
    ),
    _operator("member", "sets", "x:person g:group", State(("member", "x", "g"))),
    _operator("unlist", "sets", "x:person g:group", Withdraw(("member", "x", "g"))),
    _operator("subset", "sets", _GROUPS, State(("subset", "g", "h"))),
    _operator("disjoint", "sets", _GROUPS, State(("disjoint", "g", "h"))),
    _operator("link", "connectivity", _PLACES, State(("link", "p", "q"))),
    _operator("unlink", "connectivity", _PLACES, Withdraw(("link", "p", "q"))),
    _operator("apart", "connectivity", _PLACES, State(("apart", "p", "q"))),
    _operator("move", "location", "x:person p:place", Write("place", "x", "p")),
    _operator("follow", "location", _PEOPLE, Write("place", "x", ("place", "y"))),
    _operator(
        "swap",
        "location",
        _PEOPLE,
        Write("place", "x", ("place", "y")),
        Write("place", "y", ("place", "x")),
    ),
    _operator("turn", "switch", "x:thing b:flag", Write("switch", "x", "b")),
    _operator("toggle", "switch", "x:thing", Write("switch", "x", ("not", ("switch", "x")))),
    _operator("match", "switch", _THINGS, Write("switch", "x", ("switch", "y"))),
    _operator("oppose", "switch", _THINGS, Write("switch", "x", ("not", ("switch", "y")))),
    _operator(
        "toggle_if",
        "switch",
        "x:thing y:person p:place",
        Write("switch", "x", ("!=", ("switch", "x"), ("=", ("place", "y"), "p"))),
    ),
    _operator("set", "number", "x:person n:number", Write("count", "x", "n")),
    _operator("add", "number", "x:person n:number", _count_changes("x", "+", "n")),
    _operator(
        "give",
        "number",
        "x:person n:number y:person",
        _count_changes("x", "-", "n"),
        _count_changes("y", "+", "n"),
    ),
    _operator("copy", "number", _PEOPLE, Write("count", "x", ("count", "y"))),
    _operator(
        "add_if",
        "number",
        "x:person n:number y:thing",
        _count_changes("x", "+", ("if", ("switch", "y"), "n", 0)),
    ),
)

# Each law is its variables, its head and its body. With no body, it is an axiom.
# A cell in a law is the relation between its owner and its final value.
_LAWS = (
    _law(_THINGS, "over x y", "above x y"),
    _law(f"{_THINGS} z:thing", "over x z", "above x y", "over y z"),
    _law("g:group", "within g g"),
    _law(f"{_GROUPS} k:group", "within g k", "subset g h", "within h k"),
    _law(f"x:person {_GROUPS}", "inside x h", "member x g", "within g h"),
    _law(f"x:person {_GROUPS} k:group", "outside x k", "inside x g", "disjoint g h", "within k h"),
    _law("p:place", "connected p p"),
    _law(f"{_PLACES} r:place", "connected p r", "link p q", "connected q r"),
    _law(
        f"{_PLACES} r:place s:place", "separated p s", "connected p q", "apart q r", "connected r s"
    ),
    _law(f"{_PEOPLE} {_PLACES}", "reaches x y", "place x p", "place y q", "connected p q"),
    _law(f"{_PEOPLE} {_PLACES}", "cut_off x y", "place x p", "place y q", "separated p q"),
)

VOCABULARY = Vocabulary(
    sorts=SORTS,
    relations=_RELATIONS,
    derived=(
        Relation("over", (THING, THING)),
        Relation("within", (GROUP, GROUP)),
        Relation("inside", (PERSON, GROUP)),
        Relation("outside", (PERSON, GROUP)),
        Relation("connected", (PLACE, PLACE)),
        Relation("separated", (PLACE, PLACE)),
        Relation("reaches", (PERSON, PERSON)),
        Relation("cut_off", (PERSON, PERSON)),
    ),
    cells=(
        Cell("place", PERSON, PLACE),
        Cell("switch", THING, FLAG),
        Cell("count", PERSON, NUMBER),
    ),
    operators=_OPERATORS,
    laws=_LAWS,
)

OPERATORS = {operator.name: operator for operator in _OPERATORS}

# These follow from the definitions above.
DOMAINS = tuple(dict.fromkeys(operator.domain for operator in _OPERATORS))
VALUE_DOMAINS = tuple(dict.fromkeys(operator.domain for operator in _OPERATORS if operator.writes))
CONDITIONALS = frozenset(operator.name for operator in _OPERATORS if operator.is_conditional)
WITHDRAWALS = frozenset(operator.name for operator in _OPERATORS if operator.is_withdrawal)
RESETS = frozenset(operator.name for operator in _OPERATORS if operator.is_reset)

"""The rules of each domain.

A transition's weight here is the number of candidates that it should draw in a whole history.
Factors a little over 1 make up for the candidates that fail a precondition.
"""

from logicbench.worlds.ir import Between, Coin, Draw, Let, Pick, Rule, Term, Truth
from logicbench.worlds.vocabulary import WITHDRAWALS

OBSERVED = 0.08
"""The share of hidden facts that are known from the start."""

_DISTINCT: Term = ("!=", "x", "y")
_CHANGE = (Between("n", -9, 9),)
_NOT_NEGATIVE: tuple[Term, ...] = (("!=", "n", 0), (">=", ("+", ("count", "x"), "n"), 0))
_FRESH_COUNT = Between("n", 20, 89)


def stating(operator: str, weight: float, *fact: str) -> Rule:
    """Draws a true fact, and states it unless it is in force."""
    return Rule(operator, weight, (Truth(fact),), (("not", fact),))


def withdrawing(operator: str, weight: float, *fact: str) -> Rule:
    """Draws a true fact, and withdraws it if it is in force."""
    return Rule(operator, weight, (Truth(fact),), (fact,))


def _pair(pool: str) -> tuple[Draw, ...]:
    return Pick("x", pool), Pick("y", pool)


def order(stated: float, withdrawn: float) -> tuple[Rule, ...]:
    return (
        stating("above", stated / 2, "above", "x", "y"),
        stating("below", stated / 2, "above", "y", "x"),
        withdrawing("unfix", withdrawn, "above", "x", "y"),
    )


def sets(subsets: float, disjoints: float, members: float, withdrawn: float) -> tuple[Rule, ...]:
    return (
        stating("subset", subsets, "subset", "g", "h"),
        stating("disjoint", disjoints, "disjoint", "g", "h"),
        stating("member", members, "member", "x", "g"),
        withdrawing("unlist", withdrawn, "member", "x", "g"),
    )


def connectivity(links: float, aparts: float, withdrawn: float) -> tuple[Rule, ...]:
    return (
        stating("link", links, "link", "p", "q"),
        stating("apart", aparts, "apart", "p", "q"),
        withdrawing("unlink", withdrawn, "link", "p", "q"),
    )


def _openings(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(rule for rule in rules if rule.operator not in WITHDRAWALS)


ORDER_OPENINGS = _openings(order(OBSERVED, withdrawn=0))
SETS_OPENINGS = _openings(sets(OBSERVED, OBSERVED, OBSERVED, withdrawn=0))
CONNECTIVITY_OPENINGS = _openings(connectivity(OBSERVED, OBSERVED, withdrawn=0))


def moving(weight: float, pool: str, places: str) -> Rule:
    return Rule("move", weight, (Pick("x", pool), Pick("p", places)))


def turning(weight: float, pool: str) -> Rule:
    return Rule("turn", weight, (Pick("x", pool), Coin("b")))


def setting(weight: float) -> Rule:
    return Rule("set", weight, (Pick("x", "holders"), _FRESH_COUNT))


# `resets` and `conditionals` are shares of `events`. The rest carry values on, into slices.


def location(events: float, resets: float, places: str) -> tuple[Rule, ...]:
    apart: tuple[Term, ...] = (("!=", ("place", "x"), ("place", "y")),)
    carried = events * (1 - resets) * 1.1  # about one candidate in ten joins two who are together
    return (
        moving(events * resets, "movers", places),
        Rule("follow", carried * 0.2, _pair("movers"), apart),
        Rule("swap", carried * 0.8, _pair("movers"), apart),
    )


def switch(events: float, resets: float, conditionals: float) -> tuple[Rule, ...]:
    carried = events * (1 - resets - conditionals)
    # A coin picks y's place or another mover's, so the condition holds exactly half the time.
    condition = (Pick("y", "movers"), Pick("z", "movers"), Coin("fires"))
    named = Let("p", ("if", "fires", ("place", "y"), ("place", "z")))
    return (
        turning(events * resets, "lamps"),
        Rule("toggle", carried * 0.4, (Pick("x", "lamps"),)),
        Rule("match", carried * 0.33, _pair("lamps"), (_DISTINCT,)),
        Rule("oppose", carried * 0.33, _pair("lamps"), (_DISTINCT,)),
        Rule(
            "toggle_if",
            events * conditionals * 1.1,
            (Pick("x", "lamps"), *condition, named),
            (("!=", ("place", "y"), ("place", "z")),),
        ),
    )


def number(events: float, resets: float, conditionals: float) -> tuple[Rule, ...]:
    carried = events * (1 - resets - conditionals) * 1.07
    holder = Pick("x", "holders")
    return (
        setting(events * resets),
        Rule("add", carried * 0.45, (holder, *_CHANGE), _NOT_NEGATIVE),
        Rule(
            "give",
            carried * 0.4,
            (*_pair("holders"), Between("n", 1, 9)),
            (_DISTINCT, (">=", ("count", "x"), "n")),
        ),
        Rule("copy", carried * 0.15, _pair("holders"), (_DISTINCT,)),
        # The precondition ignores the switch, or the event's being there would hint that it fired.
        Rule(
            "add_if",
            events * conditionals * 1.05,
            (holder, *_CHANGE, Pick("y", "lamps")),
            _NOT_NEGATIVE,
        ),
    )

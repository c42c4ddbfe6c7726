"""A further domain is one definition and one line, and changes no default set."""

import json
from unittest import mock

from support import Case

import logicbench
from logicbench.configs import open_config
from logicbench.configs.constraint_ladder.domains import DOMAINS
from logicbench.configs.constraint_ladder.puzzle import (
    Fault,
    LadderDomain,
    Puzzle,
    StatedRule,
    assignment_request,
    conflict_puzzle,
    numbered,
)
from logicbench.core.randomness import shuffled

SIDES = ("heads", "tails")


def coins_and_pairs(size, random):
    coins = numbered("C", size)
    order = shuffled(random, coins)
    return dict.fromkeys(coins, SIDES), list(zip(order[::2], order[1::2], strict=False))


def draw_pairs(size, random):
    domains, pairs = coins_and_pairs(size, random)
    return Puzzle(
        " ".join(f"{a} and {b} show the same side." for a, b in pairs),
        assignment_request("the side of every coin", "coin", "side"),
        domains,
        [{"type": "equal", "a": a, "b": b} for a, b in pairs],
        witness=dict.fromkeys(domains, "heads"),
    )


def draw_clash(size, random):
    domains, pairs = coins_and_pairs(size, random)
    rules = [StatedRule(f"{a} matches {b}.", {"type": "equal", "a": a, "b": b}) for a, b in pairs]
    a, b = pairs[0]
    rules.append(StatedRule(f"{a} differs from {b}.", {"type": "not_equal", "a": a, "b": b}))
    return conflict_puzzle(f"There are {size} coins.", domains, rules, [0, len(pairs)], 2)


TOYS = {
    "solve": LadderDomain(
        draw_pairs, hard_from=40, word_faults=lambda *_: [Fault("a pair is split")]
    ),
    "explain": LadderDomain(draw_clash),
}


def rows(task, **parameters):
    return list(open_config("constraint-ladder", {"task": task, "size": 20, **parameters}).rows())


class ToyDomains(Case):
    def setUp(self):
        self.released = {task: rows(task) for task in TOYS}
        for task, toy in TOYS.items():
            self.enterContext(mock.patch.dict(DOMAINS[task], coins=toy))

    def test_the_default_sets_stay(self):
        for task, released in self.released.items():
            for parameters in ({}, {"domains": None}):
                self.assertEqual(rows(task, **parameters), released)

    def test_it_is_asked_for_by_name_and_its_solution_is_right(self):
        for task in TOYS:
            both = rows(task, domains="coins,graph_coloring")
            self.assertEqual(both[::2], rows(task, domains="graph_coloring"))
            for row in both[1::2]:
                self.assertEqual(row["domain"], "coins")
                self.assertTrue(logicbench.score(row, logicbench.solution(row)).solved)
            with self.refused("did you mean 'coins'"):
                rows(task, domains="coin")

    def test_it_words_its_own_request_and_faults(self):
        [row] = rows("solve", domains="coins", count=1)
        self.assertIn('the side of every coin:\n{"<coin>": "<side>", ', row["prompt"])
        split = json.loads(row["reference_witness"]) | {"C1": "tails"}
        self.assertEqual(logicbench.score(row, split).reason, "a pair is split")

    def test_the_audit_holds_it_to_a_limit_from_its_own_size(self):
        flags = "constraint-ladder --domains coins --size 20,40 --count 20 --json".split()
        findings = json.loads(self.command("audit", *flags))
        self.assertEqual([(f["rung"], f["limit"]) for f in findings], [(20, None), (40, 0.05)])

    def test_it_is_not_certified_until_the_certifier_restates_it(self):
        out = self.command("certify", "constraint-ladder", "--domains", "coins", status=1)
        self.assertIn("unknown solve domain 'coins'", out)

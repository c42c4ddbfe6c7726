import json
from itertools import combinations, product

from support import Case, write_lines

from logicbench.audit.constraint_ladder import (
    examine_conflict,
    examine_solving,
    greedy_assignment,
)
from logicbench.audit.lazy_conflicts import in_most_short_cycles, lazy_conflicts
from logicbench.configs.constraint_ladder.config import (
    ConstraintCell,
    make_row,
)
from logicbench.constraints.constraint_types import Parity
from logicbench.constraints.problem import Problem, read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.randomness import stream


def row_of(task, domain, size=20, index=0):
    return make_row(ConstraintCell(task, domain, size), 7, "test", index)


def tally(examine, task, domain, size, count):
    """For each method, its attempt at the first row, and its hits over all of them."""
    tried = [examine(row_of(task, domain, size, n)).attempts for n in range(count)]
    return [
        (attempts[0], sum(attempt.succeeded for attempt in attempts))
        for attempts in zip(*tried, strict=True)
    ]


class Auditing(Case):
    def test_the_greedy_solver_wins_on_the_lowest_rung_and_not_on_the_hard_ones(self):
        for domain, hard in (("graph_coloring", 80), ("history", 80), ("latin_square", 320)):
            easy_attempts, hard_attempts = (
                [
                    examine_solving(row_of("solve", domain, size, n)).attempts[0]
                    for n in range(count)
                ]
                for size, count in ((10, 20), (hard, 21))
            )
            self.assertGreater(sum(attempt.succeeded for attempt in easy_attempts), 10)
            self.assertLessEqual(sum(attempt.succeeded for attempt in hard_attempts), 1)
            self.assertEqual((easy_attempts[0].limit, hard_attempts[0].limit), (None, 0.05))

    def test_the_greedy_solver_keeps_the_clues(self):
        problem = read_problem(to_spec(row_of("solve", "latin_square", 160)))
        for cell, number in greedy_assignment(problem).items():
            self.assertIn(number, problem.domains[cell])

    def test_only_the_known_short_cuts_find_the_conflict_at_size_80(self):
        known = {}
        for domain in ("graph_coloring", "timetabling", "scheduling"):
            for attempt, hits in tally(examine_conflict, "explain", domain, 80, 21):
                if attempt.task == "known short cut":
                    known[domain] = hits
                    self.assertIsNone(attempt.limit)
                else:
                    self.assertLessEqual(hits, 2)
                    self.assertEqual(attempt.limit, 0.1)
        self.assertGreater(known["scheduling"], 17)
        self.assertGreater(known["graph_coloring"], 3)

    def test_greedy_growth_finds_a_small_parity_conflict_and_no_method_a_large_one(self):
        small = {a.method: hits for a, hits in tally(examine_conflict, "explain", "parity", 20, 21)}
        self.assertGreater(small["greedy growth from every start"], 10)
        large = tally(examine_conflict, "explain", "parity", 160, 10)
        self.assertEqual([(attempt.limit, hits) for attempt, hits in large], [(0.05, 0)] * 10)

    def test_short_cycles_mark_a_conflict_that_has_many(self):
        chain = [[f"n{n}", f"n{n + 1}", f"m{n}"] for n in range(8)]
        triangle = [["a", "b"], ["b", "c"], ["c", "a"]]
        square = [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"]]
        star = [["hub", f"s{n}"] for n in range(5)]
        for cycle in (triangle, square):
            scopes = star + chain + cycle
            problem = Problem({}, tuple(Parity(tuple(s), "lit", True) for s in scopes), None)
            found = in_most_short_cycles(problem, len(cycle))
            self.assertEqual([scopes[rule] for rule in found], cycle)

    def test_one_pass_earns_much_of_a_partial_reward(self):
        for domain, least, most in (("graph_coloring", 0.35, 0.47), ("latin_square", 0.2, 0.3)):
            _, (attempt, earned) = tally(examine_solving, "solve", domain, 80, 10)
            self.assertEqual((attempt.task, attempt.limit), ("partial reward", None))
            self.assertTrue(least < earned / 10 < most, earned)

    def test_each_short_cut_finds_a_conflict_that_is_badly_hidden(self):
        clique = list(combinations("abcd", 2))
        ring = [(f"n{n}", f"n{(n + 1) % 20}") for n in range(20)]
        bipartite = list(product("pqrst", "vwxyz"))
        for scopes, methods in [
            (clique + ring, ["first rules", "among the busiest variables"]),
            (ring + clique, ["last rules", "rules in most triangles"]),
            (bipartite + clique, ["among the variables in most triangles"]),
            (clique + bipartite, ["among the quietest variables"]),
        ]:
            found = lazy_conflicts(scopes, 6, stream(0))
            for method in methods:
                self.assertEqual(sorted(scopes[rule] for rule in found[method]), clique, method)
        parts = {
            frozenset(lazy_conflicts(clique + ring[:3], 6, stream(n))["one connected part"])
            for n in range(20)
        }
        self.assertEqual(parts, {frozenset(range(6)), frozenset(range(6, 9))})

    def test_the_command_reports_a_leak(self):
        rows = [row_of("explain", "timetabling", 80, n) for n in range(20)]
        for row in rows:
            rules = json.loads(row["constraints"])
            gold = [rules[int(id_[1:]) - 1] for id_ in row["conflict"]]
            row["constraints"] = json.dumps(gold + [rule for rule in rules if rule not in gold])
        path = write_lines(self.folder() / "rows.jsonl", rows)
        findings = json.loads(self.command("audit", path, "--json", status=1))
        leaks = {each["guesser"]: each["leaks"] for each in findings}
        self.assertEqual((leaks["first rules"], leaks["last rules"]), (True, False))

    def test_the_command_shows_them_for_both_tasks(self):
        for task, words in (("solve", "lazy solution"), ("explain", "lazy conflict")):
            flags = (
                "--task",
                task,
                "--size",
                "10,80",
                "--domains",
                "graph_coloring",
                "--count",
                20,
            )
            out = self.command("audit", "constraint-ladder", *flags)
            self.assertRegex(out, rf"graph_coloring 80 +{words}")
            self.assertIn("have no limit", out)

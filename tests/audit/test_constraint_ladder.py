import json
from itertools import combinations, product

from support import Case, write_lines

from logicbench.audit.constraint_ladder import (
    examine_conflict,
    examine_solving,
    greedy_assignment,
    lazy_conflicts,
)
from logicbench.configs.constraint_ladder.config import (
    DOMAINS,
    ConstraintCell,
    make_row,
)
from logicbench.constraints.problem import read_problem
from logicbench.constraints.rows import to_spec
from logicbench.core.randomness import stream


def row_of(task, domain, size=20, index=0):
    return make_row(ConstraintCell(task, domain, size), 7, "test", index)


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

    def test_no_short_cut_finds_the_conflict_at_size_80(self):
        for domain in DOMAINS["explain"]:
            tried = [examine_conflict(row_of("explain", domain, 80, n)).attempts for n in range(21)]
            for attempts in zip(*tried, strict=True):
                self.assertLessEqual(sum(attempt.succeeded for attempt in attempts), 2)
                self.assertEqual(attempts[0].limit, 0.1)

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

"""A kind of row is one object. The toy kind here is the whole of what a new one takes."""

import json
from unittest import mock

from support import Case, gold, problem, read_lines, worlds, write_lines

import logicbench
from logicbench.configs import KINDS
from logicbench.scoring.kind import Kind
from logicbench.scoring.rates import Rate
from logicbench.scoring.scores import Score


class Sums(Kind):
    name = "sums"
    marks = {"benchmark": "toy-sums"}
    graded_columns = ("total",)
    groups = ("parity", "digits", "sign")
    rates = (*Kind.rates, Rate("near_rate", "off by one", "One away. Over readable replies."))

    def target(self, row):
        return str(row["total"])

    def grade(self, row, reply):
        if not str(reply).isdecimal():
            return Score(None, False, False, "it holds no number")
        right = reply == self.target(row)
        return Score(reply, True, right, None if right else f"the sum is {row['total']}")

    def values(self, row, score):
        return {"near_rate": score.answer and abs(int(score.answer) - row["total"]) == 1}


SUMS = [
    {
        "id": f"sum-{n}",
        "benchmark": "toy-sums",
        "generator_version": 1,
        "prompt": f"What is {n} + 7?",
        "total": n + 7,
        "parity": "even" if n % 2 else "odd",
        "digits": len(str(n + 7)),
        "sign": "plus",
    }
    for n in range(4)
]
REPLIES = ["7", "9", "many", "10"]


class ToyKind(Case):
    def setUp(self):
        self.enterContext(mock.patch.dict(KINDS, sums=Sums()))
        self.here = self.folder()
        self.rows = write_lines(self.here / "rows.jsonl", SUMS)

    def scored(self, name, replies):
        lines = [
            {"id": row["id"], "reply": reply} for row, reply in zip(SUMS, replies, strict=True)
        ]
        path = write_lines(self.here / f"{name}.jsonl", lines)
        return self.command("score", path, "--rows", self.rows, "--out", self.here / name)

    def test_the_library(self):
        self.assertEqual(logicbench.prompt(SUMS[1]), "What is 1 + 7?")
        self.assertTrue(logicbench.score(SUMS[1], logicbench.solution(SUMS[1])).solved)
        columns = {name: [row[name] for row in SUMS] for name in SUMS[0]}
        self.assertEqual(logicbench.reward(REPLIES, **columns), [1, 0, 0, 1])
        self.assertIn("Answer: 8", self.command("show", 1, "--rows", self.rows))

    def test_the_metric_and_the_score_command_agree(self):
        result = logicbench.load_metric("sums").compute(predictions=REPLIES, references=SUMS)
        self.assertEqual((result["accuracy"], result["near_rate"]), (0.5, 1 / 3))
        self.assertEqual([result["by_digits"][digits]["n"] for digits in "12"], [3, 1])
        self.assertRegex(self.scored("a", REPLIES), r"accuracy +50.0%")
        stored = json.loads((self.here / "a/summary.json").read_text())
        self.assertEqual({key: stored[key] for key in result}, result)
        self.assertEqual(read_lines(self.here / "a/results.jsonl")[0]["sign"], "plus")

    def test_compare_and_report(self):
        self.scored("a", REPLIES)
        self.scored("b", ["7", "8", "9", "0"])
        folders = self.here / "a", self.here / "b"
        paired = json.loads(self.command("compare", *folders, "--json"))["accuracy"]
        self.assertEqual((paired["only_a"], paired["only_b"]), (1, 2))
        self.command("report", *folders, "--out", self.here / "page.html")
        page = (self.here / "page.html").read_text().lower()
        for words in ("off by one", "parity", "what is 1 + 7?", "the sum is 8"):
            self.assertIn(words, page)


class Recognition(Case):
    def test_an_unknown_kind_is_an_error_even_with_familiar_columns(self):
        later = {"benchmark": "later", "generator_version": 1}
        for row in (SUMS[0], problem("latin_3") | later, {"benchmark": "later"}):
            with self.refused("unknown kind", repr(row["benchmark"])):
                logicbench.score(row, "7")

    def test_a_request_for_a_conflict_is_never_graded_as_an_assignment(self):
        with self.refused("asks for a conflict", "benchmark"):
            logicbench.score(problem("teams_hub") | {"most_rules": 5}, "unsatisfiable")

    def test_a_released_row_may_have_a_benchmark_column_of_its_users(self):
        for row in (problem("latin_3"), worlds()[0]):
            with self.assertWarnsRegex(UserWarning, "taken for your own"):
                self.assertTrue(logicbench.score(row | {"benchmark": "mine"}, gold(row)).solved)

    def test_results_of_an_unknown_kind_ask_for_an_upgrade(self):
        here = self.folder()
        replies = write_lines(here / "a.jsonl", [{"id": "sum-0", "reply": "7"}])
        with mock.patch.dict(KINDS, sums=Sums()):
            self.command(
                "score",
                replies,
                "--rows",
                write_lines(here / "rows.jsonl", SUMS),
                "--out",
                here / "a",
            )
        self.assertIn("upgrade", self.command("compare", here / "a", here / "a", status=2))

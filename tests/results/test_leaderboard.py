import csv
import json
import random
from pathlib import Path

from support import Case, gold, problems, write_lines

import logicbench
from logicbench.configs import KINDS
from logicbench.replies.reply import Reply, Usage
from logicbench.results import tables
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.result import Result
from logicbench.scoring.sample import RowInfo, Sample
from logicbench.scoring.scores import Score

DEPTHS = [2**n for n in range(9)]
REPLY = Reply("", usage=Usage(1000, 1000, cost=0.01))


def sample(kind, id_, groups, is_solved, **settings):
    row = RowInfo(kind.name, id_, groups, {"seed": "1"} | settings, id_, id_, id_)
    values = {"solved": float(is_solved), "accuracy": float(is_solved)}
    return Sample(row, 0, REPLY, Score("", True, bool(is_solved), None), values)


def flat(model, marks, path=None, seed=1, **asked):
    """A run on problems, which solves those with a true mark."""
    kind = KINDS["minimal_core"]
    groups = dict.fromkeys(kind.groups, "all")
    samples = [
        sample(kind, f"{seed}-{n}", groups, mark, seed=str(seed)) for n, mark in enumerate(marks)
    ]
    recorded = {"label": model, "request_settings": {"mode": "direct", **asked}}
    return Result(Path(path or model), samples, recorded)


def on_ladder(model, solves, depths=DEPTHS, count=20, family="order", split="test"):
    kind, samples = KINDS["world_ladder"], []
    for depth in depths:
        groups = dict.fromkeys(kind.groups, "all") | {"family": family, "depth": str(depth)}
        for n in range(count):
            id_ = f"{split}-{family}{depth}-{n}"
            samples.append(sample(kind, id_, groups, solves(depth), split=split))
    return Result(Path(model), samples, {"label": model})


def with_horizon(model, horizon, rng):
    return on_ladder(model, lambda depth: rng.random() < 0.5 ** (depth / horizon))


def with_accuracy(model, accuracy, rng):
    return flat(model, [rng.random() < accuracy for _ in range(100)])


def marks(*runs):
    [benchmark] = Leaderboard(runs).as_dict()["benchmarks"]
    return {run["model"]: run["best"] for run in benchmark["runs"]}


class Marks(Case):
    def test_equal_models_are_seldom_told_apart_and_a_weak_one_mostly_is(self):
        cases = (with_accuracy, 0.7, 0.35, 200), (with_horizon, 16, 4, 60)
        for simulated, strong, weak, trials in cases:
            rng = random.Random(1)
            false_alarms = found = 0
            for _ in range(trials):
                equals = [simulated(name, strong, rng) for name in "abc"]
                best = marks(*equals, simulated("weak", weak, rng))
                found += not best.pop("weak")
                false_alarms += not all(best.values())
            self.assertLessEqual(false_alarms / trials, 0.05)
            self.assertGreaterEqual(found / trials, 0.95)

    def test_a_lead_that_is_clear_for_two_is_not_among_four(self):
        behind = flat("behind", [False] * 7 + [True] * 13)  # p = 2 / 2**7
        ahead = [flat(name, [True] * 20) for name in "abc"]
        self.assertFalse(marks(behind, ahead[0])["behind"])
        self.assertTrue(marks(behind, *ahead)["behind"])

    def test_a_bound_beats_only_what_is_clearly_under_it_and_is_never_beaten(self):
        best = marks(
            on_ladder("above 32", lambda depth: True, DEPTHS[:6]),
            on_ladder("step at 128", lambda depth: depth <= 128),
            on_ladder("step at 2", lambda depth: depth <= 2),
            on_ladder("below 1", lambda depth: False),
            on_ladder("rising", lambda depth: depth in (8, 16, 32)),
        )
        self.assertEqual(list(best.values()), [True, True, False, False, None])

    def test_bounds_from_a_few_rows_prove_nothing(self):
        for count, expected in ((1, True), (10, False)):
            runs = [on_ladder(str(bool(n)), lambda _, n=n: bool(n), [1, 2], count) for n in (0, 1)]
            self.assertEqual(marks(*runs), {"False": expected, "True": True})


class Ranks(Case):
    def test_a_range_holds_every_place_that_the_tests_allow(self):
        solved = {"top": 100, "upper": 62, "lower": 60, "bottom": 10}
        runs = [flat(name, [n < count for n in range(100)]) for name, count in solved.items()]
        [benchmark] = Leaderboard(runs).as_dict()["benchmarks"]
        self.assertEqual(
            [run["ranks"] for run in benchmark["runs"]], [[1, 1], [2, 3], [2, 3], [4, 4]]
        )

    def test_a_close_call_says_what_would_decide_it(self):
        rng = random.Random(2)
        board = Leaderboard([with_horizon("a", 16, rng), with_horizon("b", 26, rng)])
        self.assertRegex(
            "\n".join(tables.leaderboard_notes(board)),
            r"cannot be told apart .* A precision of \d+% would probably decide it, "
            r"for about [\d,]+ more tokens in all \(\$",
        )

    def test_a_train_run_is_never_ranked_with_test_runs(self):
        runs = [
            on_ladder(split, lambda depth: depth < 8, split=split) for split in ("train", "test")
        ]
        self.assertEqual([len(each.entries) for each in Leaderboard(runs).benchmarks], [1, 1])


class Places(Case):
    def test_other_settings_and_repeats_have_rows_of_their_own(self):
        board = Leaderboard(
            [
                flat("m", [True], "a", reasoning_effort="high"),
                flat("m", [True], "b", reasoning_effort="low"),
                flat("m", [True], "c", reasoning_effort="low"),
            ]
        )
        low = "m (reasoning_effort low; in {})"
        self.assertEqual(board.models, ["m (reasoning_effort high)", *map(low.format, "bc")])
        self.assertRegex(board.notes[0], "reasoning_effort is high for m .*; low for m ")

    def test_other_rows_and_other_families_have_columns_of_their_own(self):
        runs = [
            flat("m", [True], "a"),
            flat("m", [True], "b", seed=2),
            flat("m", [True, True], "c", seed=2),
            on_ladder("n", bool),
            on_ladder("o", bool, family="number"),
        ]
        self.assertEqual(
            [benchmark.name for benchmark in Leaderboard(runs).benchmarks],
            [
                "generated-constraints (seed 1)",
                "generated-constraints (seed 2; rows 1)",
                "generated-constraints (seed 2; rows 2)",
                "world-ladder (family order)",
                "world-ladder (family number)",
            ],
        )

    def test_a_name_is_text_in_every_format(self):
        board = Leaderboard([flat("a|b\n<i>*[x](y)\x1b", [True]), flat("=1+q_3:8b&%", [False])])
        lines = tables.leaderboard_table(board)
        rows = tables.as_markdown(lines).splitlines()
        self.assertTrue(rows[2].startswith(r"| a\|b\\n\<i\>\*\[x\](y)\\x1b | 100.0% ("))
        self.assertTrue(rows[3].startswith(r"| =1+q\_3\:8b\&% |"))
        self.assertIn(r"a|b\n<i>*[x](y)\x1b  100.0%", tables.as_text(lines))
        self.assertIn("\n" + r"=1+q\_3:8b\&\% & 0.0\% (", tables.as_latex(lines))
        cells = list(csv.DictReader(tables.as_csv(board).splitlines()))[-2]
        self.assertEqual((cells["model"], cells["value"]), ("'=1+q_3:8b&%", "0.0"))


class Command(Case):
    def test_runs_of_one_benchmark_show_its_further_rates_in_every_format(self):
        here, rows = self.folder(), problems()[::4]
        stored = write_lines(here / "rows.jsonl", rows)
        right = {logicbench.prompt(row): gold(row) for row in rows}
        models = {"none": lambda _: "unsatisfiable", "all": lambda chat: right[chat[0]["content"]]}
        folders = [
            logicbench.run(models[name], rows=stored, out=here / str(n), label=label).folder
            for n, (name, label) in enumerate([("none", "lazy"), ("all", "keen"), ("all", None)])
        ]
        summary = folders[1] / "summary.json"
        summary.write_text(json.dumps(json.loads(summary.read_text()) | {"mean_repairs": 0.5}))

        result = logicbench.compare(*folders)
        self.assertEqual(json.loads(self.command("compare", *folders, "--json")), result)
        self.assertEqual(result["models"], ["keen", "2", "lazy"])
        lazy, keen, _ = result["benchmarks"][0]["runs"]
        self.assertEqual([lazy["best"], lazy["csr"], keen["mean_repairs"]], [False, 0, 0.5])
        self.assertRegex(
            self.command("compare", *folders),
            r"model +default: accuracy +constraints satisfied +fabricated +mean repairs\n"
            r"keen +100.0% \(.*\); rank 1 to 2 +100.0% \(.*\) +0.0% \(.*\) +0.50\n",
        )
        for form, line in [
            ("markdown", "| keen | 100.0%"),
            ("latex", "keen & 100.0"),
            ("csv", "keen,"),
        ]:
            self.assertIn(f"\n{line}", self.command("compare", *folders[:2], f"--{form}"))

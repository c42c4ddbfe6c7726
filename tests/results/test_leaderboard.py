import json
import random
from pathlib import Path

from support import Case, gold, problems, write_lines

import logicbench
from logicbench.configs import KINDS
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.scored import Scored
from logicbench.scoring.outcomes import Outcome

DEPTHS = [2**n for n in range(9)]


def outcome(kind, id_, groups, is_solved, settings="seed:1"):
    values = {"solved": float(is_solved), "accuracy": float(is_solved)}
    status = "correct" if is_solved else "wrong"
    return Outcome(kind.name, id_, groups, settings, id_, id_, None, status, is_solved, values)


def flat(model, marks, path=None, seed=1, asked=""):
    """A run on problems, which solves those with a true mark."""
    kind = KINDS["minimal_core"]
    groups = dict.fromkeys(kind.groups, "all")
    outcomes = [
        outcome(kind, f"{seed}-{n}", groups, mark, f"seed:{seed}") for n, mark in enumerate(marks)
    ]
    stored = {"signature": f"seed:{seed}|mode:direct{asked}"}
    return Scored(Path(path or model), outcomes, stored, model)


def climb(model, solves, depths=DEPTHS, count=20, family="order"):
    kind = KINDS["world_ladder"]
    outcomes = []
    for depth in depths:
        groups = dict.fromkeys(kind.groups, "all") | {"family": family, "depth": str(depth)}
        outcomes += [
            outcome(kind, f"{family}{depth}-{n}", groups, solves(depth)) for n in range(count)
        ]
    return Scored(Path(model), outcomes, {}, model)


def with_horizon(model, horizon, rng):
    return climb(model, lambda depth: rng.random() < 0.5 ** (depth / horizon))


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
            climb("above 32", lambda depth: True, DEPTHS[:6]),
            climb("step at 128", lambda depth: depth <= 128),
            climb("step at 2", lambda depth: depth <= 2),
            climb("below 1", lambda depth: False),
            climb("rising", lambda depth: depth in (8, 16, 32)),
        )
        self.assertEqual(list(best.values()), [True, True, False, False, None])

    def test_bounds_from_a_few_rows_prove_nothing(self):
        for count, expected in ((1, True), (10, False)):
            runs = [climb(str(bool(n)), lambda _, n=n: bool(n), [1, 2], count) for n in (0, 1)]
            self.assertEqual(marks(*runs), {"False": expected, "True": True})


class Places(Case):
    def test_other_settings_and_repeats_have_rows_of_their_own(self):
        board = Leaderboard(
            [
                flat("m", [True], "a", asked="|reasoning_effort:high"),
                flat("m", [True], "b", asked="|reasoning_effort:low"),
                flat("m", [True], "c", asked="|reasoning_effort:low"),
                flat("m", [True], "c", asked="|reasoning_effort:low"),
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
            climb("n", bool),
            climb("o", bool, family="number"),
        ]
        self.assertEqual(
            [benchmark.name for benchmark in Leaderboard(runs).benchmarks],
            [
                "constraints (seed 1)",
                "constraints (seed 2; rows 1)",
                "constraints (seed 2; rows 2)",
                "world-ladder (family order)",
                "world-ladder (family number)",
            ],
        )

    def test_a_name_is_text_in_markdown_and_in_a_terminal(self):
        board = Leaderboard([flat("a|b\n<i>*[x](y)\x1b", [True]), flat("qwen3:8b", [False])])
        rows = board.as_markdown().splitlines()
        self.assertTrue(rows[2].startswith(r"| a\|b\\n\<i\>\*\[x\](y)\\x1b | \* **100.0% ("))
        self.assertTrue(rows[3].startswith(r"| qwen3\:8b |"))
        self.assertIn(r"a|b\n<i>*[x](y)\x1b  * 100.0%", board.as_text())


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
            r"model +accuracy +constraints satisfied +fabricated +mean repairs\n"
            r"keen +\* 100.0% \(.*\) +100.0% \(.*\) +0.0% \(.*\) +0.50\n",
        )
        self.assertIn(
            "\n| keen | \\* **100.0%", self.command("compare", *folders[:2], "--markdown")
        )

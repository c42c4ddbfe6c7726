"""The suite, what a notebook gets of a result, and `logicbench export`."""

import importlib.util
import json
import os
import shutil
import unittest
from unittest import mock

from support import Case, luck, reply_to, rows_by_prompt

from matplotlib.figure import Figure

import logicbench
from logicbench.configs.world_ladder.config import WorldLadderSource
from runs.simulation import Simulation, hopeless, perfect, reasoner, too_long_above
from servers import Said, endpoint

PARTS = [
    "world-ladder",
    "constraint-ladder",
    "constraint-ladder-explain",
    "logic-skeleton",
    "default",
]


def tokens_of(summary):
    used = [part["tokens"]["solver"] for part in summary["parts"].values()]
    return sum(each["input"] + each["output"] for each in used)


class Models(Simulation):
    def test_a_perfect_model_is_above_every_ladder(self):
        # The real top rung takes a minute to make and to grade.
        with mock.patch.object(WorldLadderSource, "limits", (1, 128)):
            result = self.go(perfect, "suite")
        self.assertRegex(str(result), r"world-ladder +horizon \(depth\) +above 128 ")
        self.assertEqual(str(result).count("above 1,000"), 2)
        self.assertEqual(str(result).count("ended because the horizon is near or above"), 3)
        self.assertEqual(result.metrics["default/fabrication_rate"], 0)

    def test_a_hopeless_model_is_below_every_ladder(self):
        result = self.go(hopeless, "suite")
        endings = [result.summary["parts"][name]["ended_by"] for name in PARTS[:3]]
        self.assertEqual(endings, ["bottom"] * 3)
        self.assertRegex(str(result), r"world-ladder +horizon \(depth\) +below 1 ")
        self.assertRegex(str(result), r"fabricated +100.0%")
        self.assertLess(len(self.asked), 177 + 3 * 60)

    def test_a_short_context_gives_bounds_and_the_table_says_why(self):
        result = self.go(too_long_above(5000, perfect), "suite")
        self.assertRegex(str(result), r"world-ladder +horizon \(depth\) +(at least|above) \d+ \(")
        self.assertRegex(str(result), r"logic-skeleton +solved +no result \(no replies\)")
        self.assertIn(
            "logic-skeleton: 100 of 100 requests failed because the prompt was too", str(result)
        )
        self.assertIn("world-ladder ended because prompts at higher rungs do not fit", str(result))
        self.assertTrue(result.is_complete)


class Budgets(Simulation):
    def test_one_that_is_too_small_is_refused_before_anything_is_sent_or_written(self):
        with self.refused("too small for the suite", "needs at least 1,"):
            self.go(perfect, "suite", budget="1m")
        self.assertEqual((self.asked, list(self.here.iterdir())), ([], []))

    def test_it_covers_all_parts_and_what_one_leaves_goes_to_the_others(self):
        def reply(row):
            return reasoner(10)(row) if "depth" in row else hopeless(row)

        summary = self.go(reply, "suite", budget="1.8m", precision=0.05).summary
        parts = summary["parts"]
        self.assertEqual(
            [parts[name]["ended_by"] for name in PARTS[:3]], ["budget", "bottom", "bottom"]
        )
        self.assertEqual([parts[name]["n_missing"] for name in PARTS], [0] * 5)
        self.assertLessEqual(tokens_of(summary), 1_800_000)
        self.assertGreater(tokens_of(summary), 1_760_000)
        self.assertIn("|precision:0.05|budget:1800000|", summary["signature"])
        self.go(reply, "suite")
        self.assertEqual(self.asked, [])


class OneCommand(Case):
    """The suite against an endpoint, and all that can then be done with its folder."""

    @classmethod
    def setUpClass(cls):
        case = cls.case = Case()
        cls.addClassCleanup(case.doCleanups)
        rows, cls.here = case.enterContext(rows_by_prompt()), case.folder()

        def model(request):
            row = rows[request.messages[-1]]
            horizon = {None: 12, 8000: 4}[row.get("context")] * (1 if "depth" in row else 2)
            return Said(reply_to(row, horizon))

        cls.server = endpoint(case, model)
        cls.out = cls.here / "suite"
        cls.words = ["run", "suite", "--base-url", f"{cls.server.url}/v1", "--out", cls.out]
        settings = ["--precision", "80%", "--context", "8k", "--price", "1,2", "--temperature", 0.5]
        cls.printed = case.command(*cls.words, "--model", "lab/model-7b", *settings)
        cls.summary = json.loads((cls.out / "summary.json").read_text())

    def test_it_prints_one_short_table_and_writes_one_report(self):
        self.assertLess(len(self.printed.splitlines()), 20)
        for name in PARTS:
            self.assertRegex(self.printed, f"(?m)^{name}[ ,]")
            stored = json.loads((self.out / name / "summary.json").read_text())
            self.assertEqual({"format_version": 3} | self.summary["parts"][name], stored)
        self.assertEqual(list(self.out.rglob("report.html")), [self.out / "report.html"])
        self.assertIn(f"The report is {self.out / 'report.html'}", self.printed)
        self.assertEqual(self.summary["parts"]["logic-skeleton"]["n"], 100)

    def test_the_signature_says_what_departs_from_the_standard_settings(self):
        signature = self.summary["signature"]
        self.assertTrue(signature.startswith("suite:1|"))
        self.assertTrue(
            signature.endswith("|precision:0.8|context:none,8000|mode:direct|temperature:0.5")
        )

    def test_a_context_adds_a_horizon_to_the_standard_one(self):
        standard, long = self.summary["parts"]["world-ladder"]["by_context"].values()
        self.assertGreater(standard["horizon"], 1.5 * long["horizon"])
        self.assertIn("world-ladder, context 8,000", self.printed)

    def test_it_resumes_with_no_settings_and_asks_for_nothing(self):
        asked = len(self.server.requests)
        self.assertEqual(self.command(*self.words), self.printed)
        self.assertIn("In all: 0 tokens", self.command(*self.words, "--dry-run"))
        self.assertEqual(len(self.server.requests), asked)

    def test_a_dry_run_gives_the_requests_and_rounds_of_each_part(self):
        words = [
            "run",
            "suite",
            "--out",
            self.here / "new",
            "--price",
            "1,2",
            "--dry-run",
            "--json",
        ]
        estimates = json.loads(self.command(*words))["estimates"]
        self.assertEqual(list({each["name"]: 1 for each in estimates}), PARTS)
        self.assertEqual(
            [(each["requests"], each["rounds"]) for each in estimates[-2:]], [(100, 1), (77, 1)]
        )
        self.assertFalse((self.here / "new").exists())

    def test_a_folder_holds_a_suite_or_one_config_but_never_both(self):
        flags = self.words[2:]
        self.assertIn("holds a suite", self.command("run", "default", *flags, status=2))
        part = [*self.words[:-1], self.out / "default"]
        self.assertIn("one config's result", self.command(*part, status=2))
        self.assertIn(
            "unknown setting for suite", self.command(*self.words, "--depth", 4, status=2)
        )

    def test_it_is_exported_and_the_export_is_a_whole_result(self):
        out = self.folder() / "published"
        self.command("export", self.out, "--out", out)
        names = {
            path.name for path in out.rglob("*") if path.is_file() and "data" not in path.parts
        }
        self.assertEqual(names, {"suite.json", "run.json", "solver-outputs.jsonl", "model-card.md"})
        table = self.printed.split("\n\n")[0]
        self.assertIn(table, self.command("rescore", out))
        card = (out / "model-card.md").read_text()
        self.assertIn("| logic-skeleton | solved | ", card)
        self.assertEqual(card.count("\n| "), len(table.splitlines()) + 1)

        comparison = logicbench.compare(self.out, out)["parts"]
        self.assertEqual(list(comparison), PARTS)
        self.assertEqual(comparison["world-ladder"]["by_context"]["8000"]["horizon"]["ratio"], 1)

    def test_rescore_checks_each_part_and_the_suites_own_summary(self):
        copy = shutil.copytree(self.out, self.folder() / "copy")
        edited = json.loads(json.dumps(self.summary))
        edited["parts"]["default"]["accuracy"] = 1
        (copy / "summary.json").write_text(json.dumps(edited))
        self.assertIn("edited: parts.default.accuracy.", self.command("rescore", copy, status=1))


class Notebook(Simulation):
    def test_metrics_are_flat_numbers_and_a_bound_stands_in_for_a_horizon(self):
        result = self.go(hopeless, depth=[1, 2, 4], style="plain,brief", families="number")
        self.assertEqual({type(value) for value in result.metrics.values()}, {float})
        self.assertEqual(result.metrics["style_brief/horizon"], 1)
        self.assertEqual(result.metrics["style_brief/horizon_answer"], 4)
        self.assertNotIn("horizon", result.metrics)

    def test_the_data_frame_has_a_typed_line_for_each_sample(self):
        def reply(row):
            return None if luck(row["id"]) < 0.2 else reasoner(4)(row)

        frame = self.go(reply, depth=[2, 8], samples=2, families="number", count=16).to_pandas()
        self.assertEqual(len(frame), 32)
        self.assertEqual(set(frame.status), {"solved", "wrong", "failed"})
        self.assertEqual(frame.solved.isna().tolist(), (frame.status == "failed").tolist())
        for column in ("rung", "input_tokens", "output_tokens", "proof_length", "slip_step"):
            self.assertEqual(frame[column].dtype, "Int64")
        self.assertEqual((frame.proof_length - frame.rung).unique().tolist(), [1])
        self.assertEqual(set(frame[frame.rung == 8].slip_step.dropna()), {6})

    def test_it_plots_on_the_given_axes(self):
        ax = Figure().subplots()
        self.assertIs(self.go(reasoner(4), depth=[1, 4, 16], label="mine").plot(ax), ax)
        self.assertEqual((ax.get_xlabel(), ax.get_xscale()), ("depth", "log"))
        self.assertIn("mine: horizon", ax.get_legend().get_texts()[0].get_text())
        with self.refused("two or more rungs"):
            self.go(perfect, out="flat", depth=1).plot(ax)


class Export(Simulation):
    def export(self, result):
        out = self.folder() / "published"
        flags = ["--organization", "A Lab", "--developer", "me"]
        self.command("export", result.folder, "--out", out, *flags)
        [file] = out.glob("data/logicbench/*/*/*.json")
        return out, file

    def test_a_bound_is_not_given_as_the_horizon(self):
        _, file = self.export(self.go(hopeless, depth=[1, 2], label="me/tiny"))
        record = json.loads(file.read_text())
        scores = {
            each["metric_config"]["metric_name"]: each["score_details"]["score"]
            for each in record["evaluation_results"]
        }
        self.assertEqual(scores, {"horizon_upper_bound": 1, "horizon_answer_lower_bound": 2})
        self.assertEqual(record["model_info"]["id"], "me/tiny")

    def test_rows_of_its_own_go_with_the_replies(self):
        rows = list(logicbench.generate_worlds(count=3, entity_count=16, simulation_steps=100))
        self.go(perfect, None, rows=rows)
        out, _ = self.export(self.go(perfect, None, rows=rows[:2]))
        self.assertRegex(self.command("rescore", out), r"100.0% \(.*\) +2\n")

    def test_a_run_that_would_not_pass_rescore_is_refused(self):
        self.go(perfect, depth=1)
        file = self.here / "out/solver-outputs.jsonl"
        file.write_text(file.read_text().partition("\n")[2])
        self.assertIn("no saved response", self.command("export", "out", "--out", "new", status=2))
        self.assertFalse(os.path.exists("new"))

    @unittest.skipUnless(
        importlib.util.find_spec("every_eval_ever"), "its validator needs Python 3.12"
    )
    def test_the_record_passes_every_eval_evers_own_validator(self):
        for number, (reply, config, settings) in enumerate(
            [
                (
                    reasoner(4),
                    "world-ladder",
                    {"depth": [1, 4, 16], "style": "plain,brief", "label": "a/b c"},
                ),
                (hopeless, "constraint-ladder", {"size": [10, 20]}),
                (reasoner(40), "generated-constraints", {"count": 6, "size": 10}),
            ]
        ):
            out, file = self.export(self.go(reply, config, out=str(number), **settings))
            words = ["-m", "every_eval_ever", "validate", "--format", "json", file.relative_to(out)]
            [report] = json.loads(self.python(*words, cwd=out))
            self.assertEqual(
                (report["valid"], report["errors"], report["warnings"]), (True, [], [])
            )

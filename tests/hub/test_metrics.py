import json

from support import ROOT, TINY, Case, gold, problem, problems, worlds

import datasets
import evaluate

import logicbench


class Metrics(Case):
    def test_gold_replies_score_one_by_either_route(self):
        for name, config, rate in [
            ("minimal_core", "default", "csr"),
            ("logic_skeleton", "logic-skeleton", "proof_accuracy"),
        ]:
            rows = logicbench.load_dataset(
                config, split="train", **({} if rate == "csr" else {"count": 16, **TINY})
            )
            for metric in (
                logicbench.load_metric(config),
                evaluate.load(str(ROOT / "evaluate" / name)),
            ):
                result = metric.compute(predictions=[gold(row) for row in rows], references=rows)
                self.assertEqual(
                    [result[key] for key in ("n", "accuracy", rate, "format_compliance")],
                    [len(rows), 1, 1, 1],
                )
                self.assertEqual(json.loads(json.dumps(result)), result)

    def test_every_form_of_references_gives_the_same_result(self):
        for config, options in [("default", {}), ("logic-skeleton", {"count": 8, **TINY})]:
            splits, metric = (
                logicbench.load_dataset(config, **options),
                logicbench.load_metric(config),
            )
            rows = splits["train"]
            replies = ["", "\ud800", *(gold(row) for row in list(rows)[2:])]
            expected = metric.compute(predictions=replies, references=list(rows))
            self.assertEqual(expected["unreadable_rate"], 2 / len(rows))
            for references in (
                datasets.DatasetDict(train=rows),
                rows[:],
                rows.to_pandas(),
                rows.with_format("numpy"),
                rows.to_iterable_dataset(),
            ):
                self.assertEqual(
                    metric.compute(predictions=replies, references=references), expected
                )
            for reply, row in zip(replies, rows, strict=True):
                metric.add(prediction=reply, reference=row)
            self.assertEqual(metric.compute(), expected)
            self.assertEqual(
                evaluate.combine([metric]).compute(predictions=replies, references=rows), expected
            )

    def test_constraint_rates_and_their_denominators(self):
        replies = [
            ("latin_3", gold(problem("latin_3"))),
            ("latin_4_a", "unsatisfiable"),
            ("latin_4_b", ""),
            ("knapsack_4", {"packed": ["axe", "camera"]}),
            ("coloring_spindle", {"n1": "amber"}),
            ("coloring_moebius", "unsatisfiable"),
            ("coloring_king3x3", ""),
        ]
        result = logicbench.load_metric("minimal_core").compute(
            predictions=[reply for _, reply in replies],
            references=[problem(name) for name, _ in replies],
        )
        expected = {
            "accuracy": 2 / 7,
            "csr": 2 / 4,
            "false_unsat_rate": 1 / 4,
            "fabrication_rate": 1 / 3,
        }
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertEqual(result["optimality_gap"], 3 / 29)
        self.assertEqual(
            (round(result["accuracy_low"], 4), round(result["accuracy_high"], 4)), (0.0822, 0.6411)
        )
        self.assertIsNone(result["by_domain"]["latin_square"]["fabrication_rate"])

    def test_proof_accuracy_leaves_out_unknown_rows(self):
        unknown = [row for row in worlds() if row["answer"] == "unknown"]
        known = [row for row in worlds() if row["answer"] != "unknown"][:4]
        metric = logicbench.load_metric("logic_skeleton")
        replies = [gold(known[0]), *(row["answer"] for row in known[1:] + unknown)]
        result = metric.compute(predictions=replies, references=known + unknown)
        self.assertEqual(
            (result["accuracy"], result["proof_accuracy"], list(result["by_length"])),
            (1, 0.25, ["4"]),
        )
        self.assertIsNone(metric.compute(predictions=[], references=[])["accuracy"])

    def test_mismatches_are_named_and_spoil_nothing(self):
        metric = logicbench.load_metric("logic_skeleton")
        for predictions, references, words in [
            (["true"], worlds()[:2], ["1 predictions and 2 references"]),
            (["true"], iter(worlds()), ["1 predictions and more references"]),
            (["true", "true"], [worlds()[0], problems()[0]], ["load_metric('minimal_core')"]),
            (["true"], ["true"], ["one row"]),
            ("true", worlds()[:4], ["must be a list"]),
        ]:
            with self.refused(*words):
                metric.compute(predictions=predictions, references=references)
        self.assertEqual(metric.compute(predictions=["true"], references=worlds()[:1])["n"], 1)
        with self.refused("did you mean 'minimal_core'"):
            logicbench.load_metric("minimal-core")

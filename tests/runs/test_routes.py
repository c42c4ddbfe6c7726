"""The same replies give the same figures by every route."""

import html
import json
import math
import random
import re

from support import gold, luck, write_lines

import logicbench
from logicbench.configs import open_config
from logicbench.integrations import lm_eval_tasks
from runs.simulation import Simulation, hopeless, reasoner

CONFIGS = {
    "world-ladder": {"depth": [1, 2, 4, 8], "families": "number,location", "count": 24},
    "constraint-ladder": {"size": [10, 14, 20], "domains": "graph_coloring", "count": 12},
    "constraint-ladder-explain": {"size": [10, 20], "domains": "parity", "count": 12},
    "logic-skeleton": {"count": 12, "unknown_fraction": 0.3, "families": "order,number"},
    "generated-constraints": {"count": 10, "size": 10, "infeasible_fraction": 0.4},
}
FATES = ("solved", "wrong", "unreadable", "truncated", "refused", "failed", "missing")
FAILURE = {"error": {"message": "the server is down"}}


def response(row, fate):
    if fate in ("failed", "missing"):
        return {"failed": FAILURE, "missing": None}[fate]
    text = {"solved": gold(row), "wrong": hopeless(row), "unreadable": "Hmm."}.get(fate, "Let me")
    finish_reason = {"truncated": "length", "refused": "content_filter"}.get(fate, "stop")
    return {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


def figures(summary, like):
    """The keys that `like` has. A request that fails leaves a run's row failed, and never missing."""
    found = {}
    for key, value in like.items():
        if isinstance(value, dict) and key != "counts":
            found[key] = figures(summary[key], value)
        elif key not in (
            "counts",
            "n_failed",
            "n_missing",
            "signature",
            "warnings",
            "n_short",
            "usual_samples",
        ):
            found[key] = round(summary[key], 9) if isinstance(summary[key], float) else summary[key]
    if "n_failed" in like:
        found["unknown"] = summary["n_failed"] + summary["n_missing"]
    return found


class Routes(Simulation):
    def test_random_samples_give_the_same_figures_by_every_route(self):
        for seed in range(10):
            rng, config = random.Random(seed), list(CONFIGS)[seed % len(CONFIGS)]
            parameters = CONFIGS[config] | {"seed": seed}
            if "ladder" not in config:
                parameters["split"] = "train"
            rows = list(open_config(config, parameters).rows())
            samples = 1 if seed < len(CONFIGS) else rng.choice([2, 3])
            weights = [4, 3, 1, 1, 1, rng.choice([0.1, 2]), rng.choice([0.1, 1])]
            replies = {
                row["id"]: [response(row, fate) for fate in rng.choices(FATES, weights, k=samples)]
                for row in rows
            }
            metric = logicbench.load_metric(config)
            expected = metric.compute(predictions=list(replies.values()), references=rows)
            routes = self.routes(config, parameters, rows, replies, rng)
            for route, summary in routes:
                with self.subTest(config=config, samples=samples, route=route):
                    like = {key: expected[key] for key in expected.keys() & summary.keys()}
                    self.assertGreaterEqual(like.keys(), {"accuracy", "unreadable_rate"})
                    self.assertEqual(figures(summary, like), figures(expected, like))
                    signature = summary.get("signature", expected["signature"])
                    self.assertTrue(signature.startswith(expected["signature"]), signature)

    def routes(self, config, parameters, rows, replies, rng):
        out, samples = self.folder() / "run", len(replies[rows[0]["id"]])
        flags = ["--name", config]
        for name, value in parameters.items():
            flags += [f"--{name.replace('_', '-')}", str(value).strip("[]").replace(" ", "")]

        left = {id_: iter(some) for id_, some in replies.items()}
        result = self.go(
            lambda row: next(left[row["id"]]), config, out, samples=samples, **parameters
        )
        yield "run", result.summary

        own_results = [out / "results.jsonl", *([] if "ladder" in config else flags)]
        yield (
            "score of the run's results",
            json.loads(self.command("score", *own_results, "--json")),
        )

        # Each reply may first have failed, in a file of its own.
        lines = [
            {"id": id_, "sample": number, "reply": reply}
            for id_, some in replies.items()
            for number, reply in enumerate(some)
        ]
        failures = [line | {"reply": FAILURE} for line in lines if rng.random() < 0.3]
        files = [
            write_lines(out.parent / name, rng.sample(some, len(some)))
            for name, some in [("failures.jsonl", failures), ("retries.jsonl", lines)]
        ]
        scored = out.parent / "scored"
        yield "score", json.loads(self.command("score", *files, *flags, "--json", "--out", scored))

        two_files = self.two_files(out, out.parent / "two-files")
        self.command("rescore", two_files, "--out", out.parent / "rescored")
        yield "rescore", json.loads((out.parent / "rescored/summary.json").read_text())

        [benchmark] = logicbench.compare(out, scored, two_files)["benchmarks"]
        for run in benchmark["runs"]:
            yield f"compare {run['model']}", run
            self.assertIn(run["ranks"], ([1, 3], None))

        _, _, figure, _ = re.split(r"  +", str(result).splitlines()[1])
        page = logicbench.write_report(scored, out.parent / "page.html").read_text()
        shown = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
        self.assertIn(figure.replace("(", "").replace(")", ""), shown)

        if samples == 1:
            yield "lm-eval", self.lm_eval(rows, replies)

    def lm_eval(self, rows, replies):
        items = [lm_eval_tasks.process_results(row, replies[row["id"]]) for row in rows]
        summary = {}
        for key in items[0]:
            if key == "horizon":
                figure = lm_eval_tasks.horizon([item[key] for item in items])
            else:
                values = [item[key] for item in items if not math.isnan(item[key])]
                figure = sum(values) / len(values) if values else math.nan
            summary[key] = None if math.isnan(figure) else figure
        return summary

    def test_a_search_with_failed_requests_gives_its_own_figure_when_it_is_scored(self):
        def model(row):
            return None if luck("lost", row["id"]) < 0.02 else reasoner(8)(row)

        summary = self.go(model, precision=0.4, families="number").summary
        scored = json.loads(self.command("score", "out/results.jsonl", "--json"))
        self.assertGreater(summary["n_failed"], 0)
        for key in ("horizon", "horizon_low", "horizon_high", "counts", "by_depth"):
            self.assertEqual(scored[key], summary[key])

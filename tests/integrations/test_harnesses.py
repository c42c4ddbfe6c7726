import json
import re
import zlib
from collections import Counter

from support import ROOT, Case, gold, ladder, problems, worlds, write_lines

import logicbench
from logicbench.configs import open_config
from servers import Said, endpoint, error

SHARED = {"seed": 7, "count": 16}
WORLDS = {"length": "medium", "entity_count": 100, "unknown_fraction": 0.4}
METADATA = {**SHARED, **WORLDS, "depth": [2, 16], "size": 10}  # lm-eval gives one to all its tasks
CONFIGS = {
    "logic_skeleton": SHARED | WORLDS,
    "default": {},
    "generated_constraints": SHARED | {"size": 10},
    "world_ladder": SHARED | {"depth": [2, 16]},
    "constraint_ladder": SHARED | {"size": 10},
    "constraint_ladder_explain": SHARED | {"size": 10},
}

# The library, as the command cannot be told to skip a minute of bootstrapping.
LM_EVAL = """
import json, sys
import lm_eval, lm_eval.loggers, lm_eval.tasks
url, path, tasks, metadata, *shots = sys.argv[1:]
tracker = lm_eval.loggers.EvaluationTracker(output_path="logs")
done = lm_eval.simple_evaluate(
    "local-chat-completions",
    model_args=f"model=m,base_url={url}/v1/chat/completions,max_length=99999",
    tasks=tasks.split(","),
    task_manager=lm_eval.tasks.TaskManager(include_path=path, include_defaults=False, metadata=json.loads(metadata)),
    apply_chat_template=True,
    num_fewshot=int(shots[0]) if shots else None,
    bootstrap_iters=0,
    evaluation_tracker=tracker,
)
samples = done.pop("samples")
tracker.save_results_aggregated(done, samples)
for task in samples:
    tracker.save_results_samples(task, samples[task])
print(json.dumps(done["results"]))
"""

# Its command line, several times in one process, as it takes seconds to start.
INSPECT = """
import json, sys
from inspect_ai._cli.main import inspect
for words in json.loads(sys.argv[1]):
    inspect(words, standalone_mode=False)
"""


def reply_to(row):
    """Right, right but untidy, wrong or empty, by a hash of the row."""
    if "depth" in row:
        return gold(row) if row["depth"] == 2 else row["answer"]
    if "proof" in row:
        wrong = [row["answer"], "false"]
    else:
        wrong = [
            json.dumps({name: values[-1] for name, values in json.loads(row["domains"]).items()}),
            "unsatisfiable",
        ]
    return [gold(row), f"Let me think.\n\n{gold(row)}", *wrong, ""][
        zlib.crc32(row["id"].encode()) % 5
    ]


class Harnesses(Case):
    def setUp(self):
        self.here, self.expected, replies = self.folder(), {}, {}
        for task, parameters in CONFIGS.items():
            split = {} if task == "default" else {"split": "test"}
            source = open_config(task.replace("_", "-"), parameters | split)
            rows = list(source.rows())
            replies |= {logicbench.prompt(row): reply_to(row) for row in rows}
            predictions = write_lines(
                self.here / "p.jsonl", [{"id": row["id"], "reply": reply_to(row)} for row in rows]
            )
            summary = json.loads(
                self.command(
                    "score",
                    predictions,
                    "--rows",
                    write_lines(self.here / "r.jsonl", rows),
                    "--json",
                )
            )
            self.assertTrue(0 < summary[source.kind.rates[0].key] < 1)
            keys = [rate.key for rate in source.kind.rates] + ["horizon"]
            self.expected[task] = {
                key: summary[key] for key in keys if summary.get(key) is not None
            }
        self.assertIn("horizon", self.expected["world_ladder"])
        self.server = endpoint(self, lambda request: replies.get(request.messages[-1], "What?"))
        self.url = self.server.url

    def assert_same(self, task, figures):
        for key, value in self.expected[task].items():
            self.assertAlmostEqual(figures[key], value, msg=f"{task} {key}")

    def assert_log_scores_the_same(self, task, log):
        flags = [
            f"--{name.replace('_', '-')}={str(value).strip('[]')}"
            for name, value in CONFIGS[task].items()
        ]
        printed = self.command("score", log, "--name", task.replace("_", "-"), *flags, "--json")
        self.assert_same(task, json.loads(printed))

    def test_lm_eval(self):
        tasks = ",".join(f"logicbench_{task}" for task in CONFIGS)
        arguments = self.url, self.command("lm-eval-path").strip(), tasks, json.dumps(METADATA)
        results = json.loads(self.python("-c", LM_EVAL, *arguments, cwd=self.here).splitlines()[-1])
        for task in CONFIGS:
            figures = results[f"logicbench_{task}"]
            self.assert_same(
                task, {key.removesuffix(",none"): value for key, value in figures.items()}
            )
        for task in ("default", "world_ladder"):
            [log] = self.here.glob(f"logs/*/samples_logicbench_{task}_2*.jsonl")
            self.assert_log_scores_the_same(task, log)
        self.assertEqual({request.body["temperature"] for request in self.server.requests}, {1})

    def test_lm_eval_sends_worked_examples_that_are_not_test_rows(self):
        path, metadata = self.command("lm-eval-path").strip(), json.dumps(METADATA)
        arguments = self.url, path, "logicbench_world_ladder", metadata, 2
        self.python("-c", LM_EVAL, *arguments, cwd=self.here)
        asked = {request.messages[-1] for request in self.server.requests}
        self.assertEqual(len(asked), 16)
        for request in self.server.requests:
            self.assertEqual(len(request.messages), 5)
            self.assertTrue(asked.isdisjoint(request.messages[:-1]))
            self.assertRegex(request.messages[1], r'(?s).+\n\{"answer": .*\}$')

    def test_every_row_gives_lm_eval_the_same_keys_as_its_ranks_must(self):
        from logicbench.integrations.lm_eval_tasks import process_results

        for rows in (problems(), worlds()):
            keys = {tuple(process_results(row, [reply_to(row)])) for row in rows}
            self.assertEqual(len(keys), 1)

    def test_a_slip_in_lm_evals_metadata_is_an_error(self):
        from logicbench.integrations.lm_eval_tasks import load_logic_skeleton

        with self.refused("did you mean 'length'"):
            load_logic_skeleton(lenght=6, version=1)

    def test_the_harnesses_take_a_style_beside_the_models_arguments(self):
        from logicbench.integrations.inspect_tasks import world_ladder
        from logicbench.integrations.lm_eval_tasks import load_world_ladder

        given = {"depth": 1, "count": 10, "style": ("plain", "brief")}
        prompts = [row["prompt"] for row in ladder("world-ladder", **given)]
        self.assertEqual(list(load_world_ladder(**given, dtype="auto")["test"]["prompt"]), prompts)
        samples = world_ladder(**given).dataset
        self.assertEqual([sample.input for sample in samples], prompts)
        self.assertEqual(len({sample.metadata["question_key"] for sample in samples}), 5)

    def test_inspect(self):
        commands = [
            inspect_eval(task, parameters, "--log-dir", task, "--log-format", "json")
            for task, parameters in CONFIGS.items()
        ]
        commands.append(
            inspect_eval("world_ladder", CONFIGS["world_ladder"], "--log-dir", "zipped")
        )
        run_inspect(self, commands, self.url, self.here)
        for task in CONFIGS:
            [path] = (self.here / task).glob("*.json")
            scores = json.loads(path.read_text())["results"]["scores"]
            figures = {
                score["name"] if name == "mean" else name: metric["value"]
                for score in scores
                for name, metric in score["metrics"].items()
            }
            self.assert_same(task, figures)
        self.assert_log_scores_the_same("world_ladder", *self.here.glob("zipped/*.eval"))


class Limits(Case):
    def test_inspect_raises_a_low_limit_names_an_overflow_and_counts_a_question_once(self):
        cells = {"depth": "1,2", "count": 40, "context": "2k,4k"}
        rows = {row["prompt"]: row for row in ladder("world-ladder", **cells)}

        def model(request):
            row = rows[request.messages[0]]
            if row["family"] == "number":  # Inspect knows the first server's words only
                code = "context_length_exceeded" if row["depth"] == 1 else None
                return error(400, "the request exceeds the available context size", code)
            needs_more = row["family"] == "location" and "max_tokens" not in request.body
            return Said(gold(row), truncated=needs_more or row["family"] == "order")

        server, here = endpoint(self, model), self.folder()
        command = inspect_eval("world_ladder", cells, "--log-dir", ".", "--log-format", "json")
        run_inspect(self, [command], server.url, here)
        limits = Counter(request.body.get("max_tokens") for request in server.requests)
        self.assertEqual(limits, {None: 40, 32768: 16})

        [path] = here.glob("*.json")
        log = json.loads(path.read_text())
        reasons = [
            next(iter(each["scores"].values())).get("explanation") for each in log["samples"]
        ]
        self.assertEqual(sum("the request failed" in str(r) for r in reasons), 8)
        solved = next(score for score in log["results"]["scores"] if score["name"] == "solved")
        over_20_questions = (0.6 * 0.4 / 19) ** 0.5
        self.assertAlmostEqual(solved["metrics"]["stderr"]["value"], over_20_questions)

        flags = [f"--{name}={value}" for name, value in cells.items()]
        summary = json.loads(self.command("score", path, *flags, "--json"))
        self.assertEqual(
            (summary["solved"], summary["n_failed"], summary["n_truncated"]), (0.6, 8, 8)
        )

    def test_the_documented_lm_eval_command_fits_a_model_of_32k(self):
        page = (ROOT / "docs/loading.md").read_text()
        parameters = json.loads(re.search(r"--metadata '(.*)'", page)[1])
        longest = max(row["tokens"] for row in open_config("world-ladder", parameters).rows())
        self.assertLess(longest + int(re.search(r"max_gen_toks=(\d+)", page)[1]), 32_768)


def inspect_eval(task, parameters, *flags):
    return [
        *("eval", f"logicbench/{task}", "--model", "openai-api/local/m", "--display", "none"),
        *(f"-T{name}={value}" for name, value in parameters.items()),
        *flags,
    ]


def run_inspect(case, commands, url, folder):
    environment = {
        "LOCAL_API_KEY": "none",
        "LOCAL_BASE_URL": f"{url}/v1",
        "XDG_DATA_HOME": str(folder),
    }
    case.python("-c", INSPECT, json.dumps(commands), cwd=folder, env=environment)

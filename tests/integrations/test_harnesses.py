import json
import zlib

from support import Case, gold, problems, worlds, write_lines

import logicbench
from logicbench.configs import open_config
from servers import endpoint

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
import lm_eval, lm_eval.tasks
url, path, tasks, metadata = sys.argv[1:]
done = lm_eval.simple_evaluate(
    "local-chat-completions",
    model_args=f"model=m,base_url={url}/v1/chat/completions,max_length=99999",
    tasks=tasks.split(","),
    task_manager=lm_eval.tasks.TaskManager(include_path=path, include_defaults=False, metadata=json.loads(metadata)),
    apply_chat_template=True,
    bootstrap_iters=0,
)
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
            source = open_config(task.replace("_", "-"), parameters)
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
        self.url = endpoint(self, lambda request: replies["".join(request.messages)]).url

    def assert_same(self, task, figures):
        for key, value in self.expected[task].items():
            self.assertAlmostEqual(figures[key], value, msg=f"{task} {key}")

    def test_lm_eval(self):
        tasks = ",".join(f"logicbench_{task}" for task in CONFIGS)
        arguments = self.url, self.command("lm-eval-path").strip(), tasks, json.dumps(METADATA)
        results = json.loads(self.python("-c", LM_EVAL, *arguments, cwd=self.here).splitlines()[-1])
        for task in CONFIGS:
            figures = results[f"logicbench_{task}"]
            self.assert_same(
                task, {key.removesuffix(",none"): value for key, value in figures.items()}
            )

    def test_every_row_gives_lm_eval_the_same_keys_as_its_ranks_must(self):
        from logicbench.integrations.lm_eval_tasks import process_results

        for rows in (problems(), worlds()):
            keys = {tuple(process_results(row, [reply_to(row)])) for row in rows}
            self.assertEqual(len(keys), 1)

    def test_a_slip_in_lm_evals_metadata_is_an_error(self):
        from logicbench.integrations.lm_eval_tasks import load_logic_skeleton

        with self.refused("did you mean 'length'"):
            load_logic_skeleton(lenght=6, version=1)

    def test_inspect(self):
        commands = [
            [
                *("eval", f"logicbench/{task}", "--model", "openai-api/local/m"),
                *(f"-T{name}={value}" for name, value in parameters.items()),
                *("--log-dir", task, "--log-format", "json", "--display", "none"),
            ]
            for task, parameters in CONFIGS.items()
        ]
        environment = {
            "LOCAL_API_KEY": "none",
            "LOCAL_BASE_URL": f"{self.url}/v1",
            "XDG_DATA_HOME": str(self.here),
        }
        self.python("-c", INSPECT, json.dumps(commands), cwd=self.here, env=environment)
        for task in CONFIGS:
            [path] = (self.here / task).glob("*.json")
            scores = json.loads(path.read_text())["results"]["scores"]
            figures = {
                score["name"] if name == "mean" else name: metric["value"]
                for score in scores
                for name, metric in score["metrics"].items()
            }
            self.assert_same(task, figures)

import json
import zlib

from support import Case, gold, write_lines

import logicbench
from logicbench.configs import open_config
from servers import endpoint

WORLDS = {"seed": 7, "length": "medium", "entity_count": 100, "count": 16, "unknown_fraction": 0.4}
CONFIGS = {
    "logic_skeleton": WORLDS,
    "default": {},
    "generated_constraints": {"seed": 7, "count": 16},
}


def reply_to(row):
    """Right, right but untidy, wrong or empty, by a hash of the row."""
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
            self.assertTrue(0 < summary["accuracy"] < 1)
            self.expected[task] = {
                rate.key: summary[rate.key]
                for rate in source.kind.rates
                if summary[rate.key] is not None
            }
        self.url = endpoint(self, lambda request: replies["".join(request.messages)]).url

    def assert_same(self, task, figures):
        for key, value in self.expected[task].items():
            self.assertAlmostEqual(figures[key], value, msg=f"{task} {key}")

    def test_lm_eval(self):
        self.python(
            *("-m", "lm_eval", "--model", "local-chat-completions", "--apply_chat_template"),
            *("--model_args", f"model=m,base_url={self.url}/v1/chat/completions,max_length=99999"),
            *(
                "--include_path",
                self.command("lm-eval-path").strip(),
                "--tasks",
                ",".join(f"logicbench_{task}" for task in CONFIGS),
            ),
            *("--metadata", json.dumps(WORLDS), "--output_path", self.here / "out"),
            cwd=self.here,
        )
        [path] = self.here.glob("out/**/results*.json")
        for task in CONFIGS:
            figures = json.loads(path.read_text())["results"][f"logicbench_{task}"]
            self.assert_same(
                task, {key.removesuffix(",none"): value for key, value in figures.items()}
            )

    def test_a_slip_in_lm_evals_metadata_is_an_error(self):
        from logicbench.integrations.lm_eval_tasks import load_logic_skeleton

        with self.refused("did you mean 'length'"):
            load_logic_skeleton(lenght=6, version=1)

    def test_inspect(self):
        for task, parameters in CONFIGS.items():
            self.python(
                *(
                    "-m",
                    "inspect_ai._cli.main",
                    "eval",
                    f"logicbench/{task}",
                    "--model",
                    "openai-api/local/m",
                ),
                *(word for name, value in parameters.items() for word in ("-T", f"{name}={value}")),
                *("--log-dir", self.here / task, "--log-format", "json", "--display", "none"),
                cwd=self.here,
                env={
                    "LOCAL_API_KEY": "none",
                    "LOCAL_BASE_URL": f"{self.url}/v1",
                    "XDG_DATA_HOME": str(self.here),
                },
            )
            [path] = (self.here / task).glob("*.json")
            scores = json.loads(path.read_text())["results"]["scores"]
            self.assert_same(
                task, {score["name"]: score["metrics"]["mean"]["value"] for score in scores}
            )

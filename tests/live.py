"""Runs both roles, both API styles and both constraint modes against a real llama-server: `make live MODEL=x.gguf`."""

import json
import os
import socket
import subprocess
import unittest
import urllib.request

from support import Case

STYLES = ("chat_completions", "responses")


class Live(Case):
    def setUp(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        command = [
            "llama-server",
            "-m",
            os.environ["MODEL"],
            "--host",
            "127.0.0.1",
            "--port",
            str(port),
            "-c",
            "8192",
        ]
        server = self.enterContext(
            subprocess.Popen(
                [*command, "-np", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        )
        self.addCleanup(server.kill)
        self.wait_for(self.is_up)

    def is_up(self):
        try:
            return urllib.request.urlopen(f"{self.url}/health").status == 200
        except OSError:
            return False

    def go(self, style, status=0, **task):
        for role in ("RENDERER", "SOLVER"):
            settings = {
                "API_KEY": "none",
                "BASE_URL": f"{self.url}/v1",
                "MODEL": "local",
                "API_STYLE": style,
            }
            os.environ.update(
                {f"{role}_{name}": value for name, value in settings.items()},
                SOLVER_ENABLE_THINKING="false",
            )
        folder = self.folder()
        (folder / "task.json").write_text(
            json.dumps({"count": 1, "max_tokens": 48, "temperature": 0} | task)
        )
        printed = self.command(
            "run", folder / "task.json", "--out", folder / "out", "--concurrency", 1, status=status
        )
        print(f"\n== {style} {task}\n{printed.rpartition(chr(10) * 2)[2]}", flush=True)
        return json.loads((folder / "out/summary.json").read_text())

    def test_both_roles(self):
        for style in STYLES:
            summary = self.go(
                style,
                name="logic-skeleton",
                entity_count=16,
                simulation_steps=100,
                render_chunk_size=40,
            )
            self.assertGreater(
                min(n for usage in summary["tokens"].values() for n in usage.values()), 0
            )

    def test_both_constraint_modes(self):
        problem = {
            "name": "generated-constraints",
            "size": 10,
            "domains": "knapsack",
            "max_tokens": 200,
        }
        # A tiny model rambles up to the token limit, and a cut-off program is never run.
        brief = {"grammar": r'root ::= "```\n" [^`]{1,100} "\n```"'}
        for style in STYLES:
            self.assertEqual(
                self.go(style, **problem, mode="direct")["tokens"]["solver"]["responses"], 1
            )
            summary = self.go(style, **problem, mode="asp", repair_rounds=1, extra_body=brief)
            self.assertEqual(
                sum(summary["programs"].values()), summary["tokens"]["solver"]["responses"]
            )

    def test_a_prompt_that_is_too_long(self):
        for style in STYLES:
            self.assertEqual(
                self.go(style, status=1, name="logic-skeleton", renderer="template")["counts"][
                    "failed"
                ],
                1,
            )


if __name__ == "__main__":
    unittest.main()

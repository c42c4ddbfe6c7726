"""Runs both roles, both API styles and both constraint modes against a real llama-server: `make live MODEL=x.gguf`."""

import json
import os
import socket
import subprocess
import unittest
import urllib.request

from support import Case


class Live(Case):
    def setUp(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        command = ["llama-server", "-m", os.environ["MODEL"], "--host", "127.0.0.1", "--port", str(port), "-c", "8192"]
        server = self.enterContext(
            subprocess.Popen([*command, "-np", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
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
            settings = {"API_KEY": "none", "BASE_URL": f"{self.url}/v1", "MODEL": "local", "API_STYLE": style}
            os.environ.update(
                {f"{role}_{name}": value for name, value in settings.items()}, SOLVER_ENABLE_THINKING="false"
            )
        folder = self.folder()
        (folder / "task.json").write_text(json.dumps({"count": 1, "max_tokens": 48, "temperature": 0} | task))
        printed = self.command("run", folder / "task.json", "--out", folder / "out", "--concurrency", 1, status=status)
        print(f"\n== {style} {task}\n{printed.rpartition(chr(10) * 2)[2]}", flush=True)
        return json.loads((folder / "out/summary.json").read_text())

    def test_every_role_style_and_mode(self):
        world = {"name": "logic-skeleton", "entity_count": 16, "simulation_steps": 100, "render_chunk_size": 40}
        problem = {"name": "generated-constraints", "size": 10, "domains": "knapsack"}
        for style in ("chat_completions", "responses"):
            for task in (
                world,
                problem | {"mode": "direct"},
                problem | {"mode": "asp", "repair_rounds": 1, "max_tokens": 600},
            ):
                summary = self.go(style, **task)
                for role in ("renderer", "solver")[task is not world :]:
                    self.assertGreater(min(summary["tokens"][role].values()), 0)
            too_long = self.go(style, status=1, name="logic-skeleton", renderer="template")
            self.assertEqual(too_long["counts"]["failed"], 1)


if __name__ == "__main__":
    unittest.main()

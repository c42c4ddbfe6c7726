"""Runs against a real llama-server, in each API style: `make live MODEL=x.gguf`."""

import json
import os
import socket
import subprocess
import unittest
import urllib.request
from unittest import mock

from support import Case, read_lines

from logicbench.models.streams import Receiver

STYLES = ("chat_completions", "responses")
CONTEXT = 8192


class Live(Case):
    @classmethod
    def setUpClass(cls):
        """One server for all, as it remembers the prompts that the other API style has sent."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        cls.url = f"http://127.0.0.1:{port}"
        command = ["llama-server", "-m", os.environ["MODEL"], "-c", str(CONTEXT), "-np", "1"]
        command += ["--host", "127.0.0.1", "--port", str(port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        server = cls.enterClassContext(subprocess.Popen(command, **quiet))
        cls.addClassCleanup(server.kill)

    def setUp(self):
        self.wait_for(self.is_up)

    def is_up(self):
        try:
            return urllib.request.urlopen(f"{self.url}/health").status == 200
        except OSError:
            return False

    def go(self, style, *words, status=0, stream=True):
        """Gives the summary. `self.out` is then the run's folder."""
        settings = {"BASE_URL": f"{self.url}/v1", "MODEL": "local", "API_STYLE": style}
        settings |= {"ENABLE_THINKING": "false", "STREAM": str(stream)}
        for role in ("RENDERER", "SOLVER"):
            os.environ.update({f"{role}_{name}": value for name, value in settings.items()})
        self.out = self.folder()
        other_way = "_read_body" if stream else "_read_stream"
        with mock.patch.object(Receiver, other_way) as unexpected:
            flags = ["--out", self.out, "--concurrency", 1, "--temperature", 0]
            printed = self.command("run", *words, *flags, status=status)
        print(f"\n== {self._testMethodName}, {style}\n{printed}", flush=True)
        unexpected.assert_not_called()
        return json.loads((self.out / "summary.json").read_text())

    def task(self, **settings):
        path = self.folder() / "task.json"
        path.write_text(json.dumps({"count": 1, "max_tokens": 48, "temperature": 0} | settings))
        return path

    def test_the_lowest_rungs(self):
        ladders = {
            ("world-ladder", "--depth", "1,2"): 10,
            ("constraint-ladder", "--size", "10"): 3,
        }
        for style in STYLES:
            for words, cells in ladders.items():
                summary = self.go(style, *words, "--count", cells, "--max-tokens", 100)
                used = summary["tokens"]["solver"]
                self.assertEqual(used["responses"], cells)
                self.assertGreater(min(used.values()), 0)
                self.assertNotIn("far fewer prompt tokens", str(summary["warnings"]))

    def test_a_streamed_reply_is_the_one_that_comes_whole(self):
        for style in STYLES:
            replies = []
            for stream in (True, False):
                # The server's cache of prompts changes its arithmetic, and so at times a word.
                task = self.task(name="world-ladder", depth=1, extra_body={"cache_prompt": False})
                self.go(style, task, stream=stream)
                [line] = read_lines(self.out / "results.jsonl")
                replies.append((line["reply"], line["status"], line["output_tokens"]))
            self.assertTrue(replies[0][0])
            self.assertEqual(*replies)

    def test_both_roles(self):
        world = {"entity_count": 16, "simulation_steps": 100, "render_chunk_size": 40}
        for style in STYLES:
            summary = self.go(style, self.task(name="logic-skeleton", **world))
            for used in summary["tokens"].values():
                self.assertGreater(min(used.values()), 0)

    def test_programs_and_their_repair(self):
        # A tiny model rambles up to the token limit, and a cut-off program is never run.
        brief = {"grammar": r'root ::= "```\n" [^`]{1,100} "\n```"'}
        task = self.task(name="constraint-ladder", size=10, max_tokens=200, extra_body=brief)
        for style in STYLES:
            summary = self.go(style, task, "--mode", "asp", "--repair-rounds", 1)
            responses = summary["tokens"]["solver"]["responses"]
            self.assertEqual(sum(summary["programs"].values()), responses)

    def test_a_prompt_that_is_too_long_gives_no_reply(self):
        for style in STYLES:
            words = ["world-ladder", "--families", "number", "--depth", "256", "--count", 1]
            summary = self.go(style, *words, status=1)
            self.assertEqual((summary["n_failed"], summary["solved"]), (1, None))
            self.assertIn("too long", summary["warnings"][0])

    def test_shots_as_chat_turns_and_as_a_document_for_a_base_model(self):
        words = ["world-ladder", "--style", "brief", "--families", "location", "--depth", 1]
        words += ["--count", 3, "--shots", 2]
        for style, limit in [("chat_completions", ["--max-tokens", 100]), ("completions", [])]:
            summary = self.go(style, *words, *limit)
            self.assertEqual(summary["n_failed"], 0)
            self.assertGreater(summary["tokens"]["solver"]["input"], 3 * 500)
            for line in read_lines(self.out / "results.jsonl"):
                self.assertTrue(line["reply"].strip())
                self.assertNotIn("### Problem", line["reply"])


if __name__ == "__main__":
    unittest.main()

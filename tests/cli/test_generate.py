import json
import subprocess
import sys
from unittest import mock

from support import Case, read_lines

import logicbench
from logicbench.core.errors import InputError

WORDS = "generate --count 1 --length short --entity-count 128 --simulation-steps 1000 --seed 20260922".split()


class Generate(Case):
    def test_it_runs_with_nothing_installed(self):
        skeleton = json.loads(self.python("-S", "-m", "logicbench", *WORDS))
        row = next(logicbench.generate_worlds())
        self.assertEqual({key: skeleton[key] for key in row}, row)
        self.assertEqual(
            (len(skeleton["entities"]), set(skeleton["checks"].values())), (128, {True})
        )
        self.assertTrue(skeleton["program"]["vocabulary"]["laws"])
        self.assertNotEqual(skeleton["initial_state"], skeleton["final_state"])

    def test_out_writes_what_would_be_printed(self):
        path = self.folder() / "new/worlds.jsonl"
        self.assertEqual(self.command(*WORDS, "--out", path), "")
        self.assertEqual(read_lines(path), [json.loads(self.command(*WORDS))])

    def test_an_error_is_one_line(self):
        for words, expected in [
            (["generate", "--length", "huge"], "short, medium, long"),
            (["generate", "--seed", "x"], "--seed"),
            (["generate", "--entity_count=20"], "did you mean '--entity-count'"),
            (["generate", "--out", self.folder()], "is a folder"),
            (["genrate"], "did you mean 'generate'"),
        ]:
            self.assertIn(expected, self.command(*words, status=2))

    def test_a_row_that_cannot_be_made_is_found_before_any_is_written(self):
        flags = ["--entity-count", 32, "--unknown-fraction", 0.01, "--count", 1000, "--seed", 1]
        with (
            mock.patch(
                "logicbench.configs.skeleton.generator._search",
                side_effect=InputError("index 11"),
            ),
            mock.patch("logicbench.configs.skeleton.config.generate", side_effect=AssertionError),
            mock.patch(
                "logicbench.configs.skeleton.config.make_skeleton", side_effect=AssertionError
            ),
        ):
            for form in ("jsonl", "parquet", "messages"):
                words = ["generate", *flags, "--format", form, "--out", self.folder() / "late"]
                self.assertIn("index 11", self.command(*words, status=2))
            with self.refused("index 11"):
                logicbench.load_dataset("logic-skeleton", seed=1, count=1000)

    def test_a_warning_is_one_plain_line(self):
        for words, expected in [
            (["--simulation-steps", "16000"], "last tenth"),
            (["--depth", "1,2000", "--context", "8k"], "left out 5 of 10 cells"),
        ]:
            command = [sys.executable, "-m", "logicbench", "generate", "--count", "1", *words]
            [line] = subprocess.run(
                command, capture_output=True, text=True, check=True
            ).stderr.splitlines()
            self.assertRegex(line, f"^warning: .*{expected}")

    def test_a_missing_dependency_is_named(self):
        script = "import logicbench\ntry: logicbench.load_metric('default')\nexcept ImportError as e: print(e)"
        self.assertIn("'evaluate', which is not installed", self.python("-S", "-c", script))

    def test_scoring_imports_nothing_heavy(self):
        script = """
import sys, logicbench
logicbench.score(next(logicbench.generate_worlds()), "true"), logicbench.verify, logicbench.load_dataset
print({"datasets", "evaluate", "clingo", "pyarrow", "numpy"} & set(sys.modules))"""
        self.assertEqual(self.python("-c", script), "set()\n")

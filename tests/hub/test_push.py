from support import LADDERS, TINY, Case, ladder, problems, read_lines

import logicbench
from hub import few_rows
from hub.stand_in import READ_TOKEN, TOKEN, Hub

LOAD_WITHOUT_US = """
import json, sys
sys.modules["logicbench"] = None  # any import of it now fails
import datasets
for name in datasets.get_dataset_config_names("me/logicbench"):
    for split, rows in datasets.load_dataset("me/logicbench", name).items():
        with open(f"{name} {split}.jsonl", "w") as out:
            out.writelines(json.dumps(row) + "\\n" for row in rows)
"""
MANY_FILES = """
import hf_xet
from logicbench.hub.upload import upload
upload("me/logicbench", {f"logicbench/{n}.py": b"%d" % n for n in range(600)}, private=False)
"""
PLAIN_PUSH = f"""
import datasets, json, logicbench
for name, options in [("default", {{}}), ("logic-skeleton", {{"count": 4, **{TINY}}})]:
    logicbench.load_dataset(name, **options).push_to_hub(f"me/{{name}}")
    rows = datasets.load_dataset(f"me/{{name}}", split="train")
    gold = [dict(row) if "proof" in row else row["reference_witness"] or "unsat" for row in rows]
    result = logicbench.load_metric(name).compute(predictions=gold, references=rows)
    print(result["n"], result.get("proof_accuracy", result["accuracy"]))
"""


class Push(Case):
    def setUp(self):
        self.hub = Hub(self)

    def push(self, *words, whole=False, status=0, **env):
        command = ["-m", "logicbench", "push", *words]
        if not whole:
            command.insert(0, few_rows.__file__)
        printed = self.python(*command, env=self.hub.environment | env, status=status)
        self.assertNotIn(TOKEN, printed)
        return printed

    def test_every_static_config_loads_with_the_stock_datasets_and_equals_the_local_rows(self):
        self.hub.repos["me/logicbench"], self.hub.private["me/logicbench"] = (
            {"logicbench/old.py": b"", "notes.txt": b""},
            True,
        )
        self.push("me/logicbench", "--private", "--seed", 7, "--count", 3, whole=True)
        files = self.hub.repos["me/logicbench"]
        self.assertEqual(
            (self.hub.commits, "logicbench/old.py" in files, "notes.txt" in files),
            (["me/logicbench"], False, True),
        )
        self.assertIn(b"| `logic-skeleton` | 3 |", files["README.md"])

        folder = self.folder()
        self.python("-c", LOAD_WITHOUT_US, cwd=folder, env=self.hub.environment)
        found = {path.stem: read_lines(path) for path in folder.glob("*.jsonl")}
        self.assertEqual(found.pop("default train"), problems())
        for name in LADDERS:
            self.assertTrue(found.pop(f"{name} test") == ladder(name))
        for split in ("test", "validation", "train"):
            own = logicbench.generate_worlds(seed=7, count=3, split=split)
            self.assertTrue(found.pop(f"logic-skeleton {split}") == list(own))
            for length in ("medium", "long"):
                rows = found.pop(f"logic-skeleton-{length} {split}")
                first = logicbench.generate_worlds(length=length, split=split, count=3)
                self.assertTrue((len(rows), rows[:3]) == (100, list(first)))
        self.assertEqual(found, {})

    def test_many_files_are_one_commit_with_xet_too(self):
        hub = Hub(self, xet=True)
        self.python("-c", MANY_FILES, env=hub.environment)
        self.assertEqual((len(hub.commits), len(hub.repos["me/logicbench"])), (1, 600))

    def test_plain_push_to_hub_and_scoring_what_comes_back(self):
        self.assertEqual(self.python("-c", PLAIN_PUSH, env=self.hub.environment), "77 1.0\n4 1.0\n")

    def test_a_dry_run_needs_no_token_and_sends_nothing(self):
        self.assertIn(
            "data/logic-skeleton-long.parquet", self.push("me/x", "--dry-run", HF_TOKEN="")
        )
        self.assertEqual(self.hub.server.requests, [])

    def test_each_refusal_is_one_clear_line(self):
        self.hub.repos["me/open"], self.hub.private["me/open"] = {}, False
        for words, token, expected in [
            (["me/x"], "", "no Hugging Face token"),
            (["me/x"], READ_TOKEN, "no permission to write to me/x"),
            (["me/x"], "hf_expired", "does not accept the token"),
            (["me/minimal_core_benchmark"], TOKEN, "such as me/minimal-core-benchmark"),
            (["me/a/b"], TOKEN, "not a repo id"),
            (["me/open", "--private"], TOKEN, "exists and is public"),
        ]:
            [line] = self.push(*words, status=2, HF_TOKEN=token).splitlines()
            self.assertIn(expected, line)
        self.assertEqual(self.hub.commits, [])

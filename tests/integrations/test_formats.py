import contextlib
import importlib.util
import io
import json
import re
import unittest

from support import LADDERS, ROOT, Case, gold, ladder, read_lines

import datasets

import logicbench
from logicbench.cli import main

CASES = [
    ("world-ladder", {"depth": "1,8", "count": 10}),
    ("world-ladder", {"depth": 2, "count": 5, "style": "brief"}),
    ("constraint-ladder", {"size": 10, "count": 3}),
    ("constraint-ladder", {"size": 10, "count": 3, "task": "explain"}),
    ("logic-skeleton", {"seed": 7, "count": 8, "unknown_fraction": 0.3}),
    ("generated-constraints", {"seed": 7, "count": 8}),
]

THROUGH_VERL = """
import json, sys
from omegaconf import OmegaConf
from verl.trainer.ppo.reward import get_custom_reward_fn

named = {"path": "pkg://logicbench", "name": "compute_score", "reward_kwargs": {"label_only": 0.25}}
function = get_custom_reward_fn(OmegaConf.create({"reward": {"custom_reward_function": named}}))
print(json.dumps([function(**call)["score"] for call in json.load(open(sys.argv[1]))]))
"""


class Formats(Case):
    def generate(self, name, parameters, form, *more):
        out = self.folder() / ("rows.parquet" if form == "verl" else "rows.jsonl")
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in parameters.items()]
        self.command("generate", name, *flags, "--format", form, "--out", out, *more)
        return out

    def verl_examples(self, *arguments):
        return list(datasets.Dataset.from_parquet(str(self.generate(*arguments, "verl"))))

    def test_chats_hold_train_rows_with_a_solved_reply_in_the_form_asked_for(self):
        for name, parameters in CASES:
            rows = ladder(name, split="train", **parameters)
            chats = read_lines(self.generate(name, parameters, "messages"))
            pairs = read_lines(self.generate(name, parameters, "prompt-completion"))
            for row, chat, pair in zip(rows, chats, pairs, strict=True):
                *asked, reply = chat["messages"]
                self.assertEqual((chat["id"], asked), (row["id"], logicbench.chat_prompt(row)))
                self.assertEqual(reply["role"], "assistant")
                self.assertEqual(pair, {"id": row["id"], "prompt": asked, "completion": [reply]})
                verdict = logicbench.score(row, reply["content"])
                self.assertTrue(verdict.solved and verdict.well_formed)
                if name != "logic-skeleton":
                    self.assertEqual(reply["content"], logicbench.solution(row))

    def test_the_lengths_that_a_trainer_needs_are_printed(self):
        rows = ladder(CASES[0][0], split="train", **CASES[0][1])
        longest = max(row["tokens"] for row in rows)  # never under a real tokenizer's count
        for form, name in [("prompt-completion", "max_length"), ("verl", "max_prompt_length")]:
            words = ["generate", "--depth=1,8", "--count=10", "--format", form]
            out = self.folder() / ("a.parquet" if form == "verl" else "a.jsonl")
            with contextlib.redirect_stderr(io.StringIO()) as said:
                main([*words, "--out", str(out)])
            needed = int(re.search(rf"{name}=(\d+)", said.getvalue())[1])
            self.assertTrue(0.95 * longest < needed < 1.5 * longest, said.getvalue())

    def test_verl_pays_nothing_for_a_draft(self):
        row = ladder(CASES[0][0], split="train", **CASES[0][1])[0]
        example = self.verl_examples(*CASES[0])[0]
        for reply, paid in [(f"Perhaps {gold(row)} but", 0), (f"Hm.</think>{gold(row)}", 1)]:
            result = logicbench.compute_score(**call(example, reply))
            self.assertEqual(result, {"score": paid, "acc": paid})

    def test_verl_rows_pay_as_the_reward_does(self):
        for name, parameters in CASES:
            rows = ladder(name, split="train", **parameters)
            for row, example in zip(rows, self.verl_examples(name, parameters), strict=True):
                self.assertEqual(
                    example["prompt"], [{"role": "user", "content": logicbench.prompt(row)}]
                )
                self.assertEqual(example["extra_info"]["split"], "train")
                for reply in (gold(row), gold(row).replace("E", "O", 1), "I give up"):
                    for terms in ({}, {"partial": True}):
                        paid = logicbench.compute_score(**call(example, reply), **terms, other=1)
                        [expected] = logicbench.make_reward(**terms)(
                            [reply], **{k: [row[k]] for k in row}
                        )
                        self.assertEqual(
                            paid, {"score": expected, "acc": logicbench.score(row, reply).solved}
                        )

    @unittest.skipUnless(importlib.util.find_spec("verl"), "verl is not installed")
    def test_verls_own_loader(self):
        row, example = (
            ladder(CASES[0][0], split="train", **CASES[0][1])[5],
            self.verl_examples(*CASES[0])[5],
        )
        replies = [gold(row), json.dumps({"answer": row["answer"], "proof": []}), ""]
        calls = self.folder() / "calls.json"
        calls.write_text(json.dumps([call(example, reply) for reply in replies]))
        self.assertEqual(
            json.loads(self.python("-c", THROUGH_VERL, calls).splitlines()[-1]), [1, 0.25, 0]
        )

    def test_several_row_groups_workers_and_another_split(self):
        parameters = {"depth": 1, "count": 230, "split": "validation"}
        out = self.generate("world-ladder", parameters, "verl", "--workers", 2)
        ids = [info["id"] for info in datasets.Dataset.from_parquet(str(out))["extra_info"]]
        self.assertEqual(ids, [row["id"] for row in ladder("world-ladder", **parameters)])

    def test_test_rows_are_not_passed_off_as_training_data(self):
        out = self.folder() / "rows.parquet"
        for form in (["messages"], ["verl", "--out", out]):
            self.assertIn(
                "test set", self.command("generate", "default", "--format", *form, status=2)
            )
        self.assertFalse(out.exists())
        own = self.command("generate", "--problems", ROOT / "raw", "--format", "messages")
        self.assertEqual(len(own.splitlines()), 77)

    def test_a_wrong_file_name_or_ground_truth_is_explained(self):
        for words in (["verl"], ["verl", "--out", "x.jsonl"], ["messages", "--out", "x.parquet"]):
            self.assertIn(
                "--out", self.command("generate", LADDERS[0], "--format", *words, status=2)
            )
        for truth in ("42", "yes", None, '{"row": {}}'):
            with self.refused("ground_truth", "gsm8k"):
                logicbench.compute_score("gsm8k", "42", truth)


def call(example, reply):
    return {
        "data_source": example["data_source"],
        "solution_str": reply,
        "ground_truth": example["reward_model"]["ground_truth"],
        "extra_info": example["extra_info"],
    }

"""The token promises, against the real tokenizers of GPT-2 and SmolLM2."""

import itertools
import os
import random
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from support import Case

from tokenizers import Tokenizer

from logicbench.configs.world_ladder import wording
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.generator import WorldCell, least_context, make_row
from logicbench.configs.world_ladder.tokens import most_tokens
from logicbench.configs.world_ladder.wording import LONG_NAMES, NOUNS, SHORT_NAMES, WORDING

GPT2 = "openai-community/gpt2"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"

DOWNLOAD = """
import sys
from huggingface_hub import hf_hub_download
print(hf_hub_download(sys.argv[1], "tokenizer.json", cache_dir=sys.argv[2], token=False))
"""


@cache
def tokenizer(model):
    """One child process fetches the file, so that this one still reaches only loopback."""
    online = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "HF_HUB_OFFLINE", "NO_PROXY", "no_proxy")
    }
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", DOWNLOAD, model, folder],
            env=online,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, f"cannot download {model}: {done.stderr[-1000:]}"
        return Tokenizer.from_str(Path(done.stdout.strip()).read_text(encoding="utf-8"))


def counts(model, texts):
    encodings = tokenizer(model).encode_batch_fast(texts, add_special_tokens=False)
    return [len(encoding) for encoding in encodings]


class Parts(Case):
    """A prompt's bound is the sum of its parts' bounds, so these speak for every row."""

    def test_no_name_is_longer_than_its_syllables_say(self):
        for syllables, model in itertools.product((SHORT_NAMES, LONG_NAMES), (GPT2, SMOLLM2)):
            words = [" " + "".join(parts) for parts in itertools.product(*syllables.lists)]
            too_long = [
                word
                for word, count in zip(words, counts(model, words), strict=True)
                if count > syllables.most_tokens
            ]
            self.assertEqual(too_long, [], model)

    def test_a_noun_is_one_token(self):
        nouns = [noun for nouns in NOUNS.values() for noun in nouns if noun]
        for model in (GPT2, SMOLLM2):
            self.assertEqual(set(counts(model, nouns)), {1}, model)

    def test_no_rule_is_longer_than_its_bound(self):
        lines = [f"\n- {rule.text}" for rule in (*wording._MEANINGS, *wording._CITING)]
        for model in (GPT2, SMOLLM2):
            for line, count in zip(lines, counts(model, lines), strict=True):
                self.assertLessEqual(count, most_tokens(line), (model, line))

    def test_no_sentence_is_longer_than_its_bound(self):
        sentences = [
            sentence.format(*["name"] * 5)
            for forms in (WORDING.observations, WORDING.events)
            for choices in forms.values()
            for sentence in choices
        ]
        lines = [f"\n[E1] {sentence}" for sentence in sentences]
        lines += [f"\n{question.format(*['name'] * 5)}" for question in WORDING.questions.values()]
        for model in (GPT2, SMOLLM2):
            for line, count in zip(lines, counts(model, lines), strict=True):
                self.assertLessEqual(count, most_tokens(line), (model, line))


class Prompts(Case):
    def check(self, cells):
        rows = [make_row(cell, 5, "train", index) for index, cell in enumerate(cells)]
        prompts = [row["prompt"] for row in rows]
        for row, gpt2, smollm2 in zip(
            rows, counts(GPT2, prompts), counts(SMOLLM2, prompts), strict=True
        ):
            self.assertLessEqual(max(gpt2, smollm2), row["tokens"], row["id"])
            budget = row["context"] or row["tokens"]
            self.assertLessEqual(row["tokens"], budget, row["id"])
            self.assertGreaterEqual(smollm2, 0.8 * budget, row["id"])
        return rows

    def test_depth_1_has_at_most_600_tokens(self):
        rows = self.check([WorldCell(family, 1, None) for family in FAMILIES] * 20)
        self.assertLessEqual(max(row["tokens"] for row in rows), 600)

    def test_the_estimate_is_never_under_either_count(self):
        depths = [*range(2, 10), 13, 21, 200]
        self.check([WorldCell(family, depth, None) for family in FAMILIES for depth in depths])

    def test_a_context_with_little_room_is_filled_closely(self):
        rng = random.Random(0)
        self.check(
            [
                WorldCell(family, depth, least_context(family, depth) + room)
                for family in FAMILIES
                for depth in (1, 2, 9)
                for room in (0, *rng.sample(range(120), 7))
            ]
        )

    def test_a_long_context_is_filled_closely(self):
        self.check([WorldCell(family, 12, 16_000) for family in FAMILIES])

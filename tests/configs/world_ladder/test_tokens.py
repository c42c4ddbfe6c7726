"""The token promises, against the real tokenizers of GPT-2 and SmolLM2."""

import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from support import Case

from tokenizers import Tokenizer

from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.generator import WorldCell, make_row
from logicbench.configs.world_ladder.style import BUILT_IN, built_in, first_words
from logicbench.configs.world_ladder.tokens import max_tokens, name_tokens
from logicbench.worlds.writing import filled

STYLES = list(map(built_in, BUILT_IN))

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

    def check(self, texts, bounds):
        for model in (GPT2, SMOLLM2):
            measured = zip(texts, counts(model, texts), bounds, strict=True)
            self.assertEqual([text for text, count, bound in measured if count > bound], [], model)

    def test_no_name_is_longer_than_its_style_says(self):
        for style in STYLES:
            for key in style.definition["names"]:
                names = [f" {name}" for name in first_words(style.name_lists(key))]
                self.check(names, [name_tokens(style, key)] * len(names))

    def test_a_name_always_follows_a_space(self):
        for style in STYLES:
            for text in templates(style):
                self.assertNotRegex(text, r"(^|[^ ])\{", style.name)

    def test_no_other_text_is_longer_than_its_bound(self):
        for style in STYLES:
            texts = [filled(text, ["name"] * 5) for text in templates(style)]
            # In a paragraph, a statement may follow a space.
            texts += [f" {text}" for text in texts if style.layout.paragraph > 1]
            texts += [text for _, text in style.lines]
            texts += [noun for sort in ("person", "place", "thing") for noun in style.nouns(sort)]
            texts += [f" {word}" for words in style.wording.values for word in words]
            texts = [re.sub(r"\{\w+\}", "", text) for text in texts]
            self.check(texts, [max_tokens(style, text) for text in texts])


def templates(style):
    """Each statement's whole line, and each question."""
    observations, events, questions, _ = style.wording
    sentences = itertools.chain(*observations.values(), *events.values())
    return [*(style.layout.told("E1", text) for text in sentences), *questions.values()]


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
        rows = self.check(cells([1]) * 10)
        self.assertLessEqual(max(row["tokens"] for row in rows), 600)

    def test_the_estimate_is_never_under_either_count(self):
        self.check(cells([*range(2, 10), 13, 21, 100]))

    def test_a_context_with_little_room_is_filled_closely(self):
        rng = random.Random(0)
        self.check(
            [
                replace(cell, context=cell.min_context + room)
                for cell in cells([1, 2, 9])
                for room in (0, *rng.sample(range(120), 4))
            ]
        )

    def test_a_long_context_is_filled_closely(self):
        self.check([replace(cell, context=16_000) for cell in cells([12])])

    def test_brief_takes_at_most_three_fifths_of_plain(self):
        briefs = self.check(cells([1, 8, 256], [built_in("brief")]))
        plains = self.check(cells([1, 8, 256], [built_in("plain")]))
        for (brief, plain), model in itertools.product(
            zip(briefs, plains, strict=True), (GPT2, SMOLLM2)
        ):
            short, long = counts(model, [brief["prompt"], plain["prompt"]])
            self.assertLessEqual(short, 0.6 * long, brief["id"])


def cells(depths, styles=STYLES):
    combinations = itertools.product(FAMILIES, depths, [None], styles)
    return [WorldCell(*combination) for combination in combinations]

"""Teaches a small model the two lowest rungs, and measures its horizon as it learns.

It is measured on `test` rows before training, at each checkpoint, and at the end in a style that
it has never seen. `make train` runs this, and `trained/report.html` has the result.
"""

import argparse
import itertools
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
import trl

import logicbench

# The shortest rows that there are, which matters on a CPU.
FAMILY, STYLE = "location", "brief"
TRAINED_DEPTHS = [1, 2]
TESTED_DEPTHS = [1, 2, 3, 4]
HELD_OUT_STYLE = "railway"
REPLY_TOKENS = 100  # a `brief` solution at depth 4 takes fewer
SYSTEM = "Be brief."  # in place of the chat template's longer one
BATCH = 4
WARMUP_STEPS = 10
CHECKPOINTS = 3


def load(name: str) -> tuple[Any, Any]:
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, padding_side="left")
    return model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer


def measure(name: str, label: str, style: str, count: int, out: Path) -> Path:
    model, tokenizer = load(name)

    def ask(chats: list[list[dict[str, str]]]) -> list[dict[str, Any]]:
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_dict=True, return_tensors="pt"
        ).to(model.device)
        outputs = model.generate(
            **inputs, max_new_tokens=REPLY_TOKENS, do_sample=False, use_cache=True
        )
        replies = outputs[:, inputs["input_ids"].shape[1] :].tolist()
        prompt_lengths = inputs["attention_mask"].sum(dim=1).tolist()
        return [response(*pair) for pair in zip(replies, prompt_lengths, strict=True)]

    def response(tokens: list[int], prompt_length: int) -> dict[str, Any]:
        ended = tokenizer.eos_token_id in tokens
        length = tokens.index(tokenizer.eos_token_id) + 1 if ended else len(tokens)
        return {
            "text": tokenizer.decode(tokens, skip_special_tokens=True),
            "finish_reason": "stop" if ended else "length",
            "usage": {"prompt_tokens": prompt_length, "completion_tokens": length},
        }

    result = logicbench.run(
        ask,
        "world-ladder",
        families=FAMILY,
        style=style,
        depth=TESTED_DEPTHS,
        count=count,
        system=SYSTEM,
        batch_size=25,
        label=label,
        out=out,
    )
    print(f"\n{label}\n{result}")
    return Path(result)


def batches(count: int) -> Iterator[list[dict[str, Any]]]:
    """The depths take turns by the batch, so that no time goes on padding."""
    rows = logicbench.load_dataset(
        name="world-ladder",
        families=FAMILY,
        style=STYLE,
        depth=TRAINED_DEPTHS,
        count=count,
        split="train",
    ).to_list()
    by_depth = [[row for row in rows if row["depth"] == depth] for depth in TRAINED_DEPTHS]
    for start in range(0, len(by_depth[0]), BATCH):
        for same_depth in by_depth:
            yield same_depth[start : start + BATCH]


def solution_loss(model: Any, tokenizer: Any, rows: list[dict[str, Any]]) -> torch.Tensor:
    chats = [logicbench.chat_prompt(row, SYSTEM) for row in rows]
    texts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, tokenize=False)
    replies = [logicbench.solution(row) + tokenizer.eos_token for row in rows]
    encode = partial(tokenizer, add_special_tokens=False, padding=True, return_tensors="pt")
    inputs, targets = encode(texts, replies).to(model.device), encode(replies).to(model.device)
    # The padding is on the left, so the replies end together, and only that end needs logits.
    is_reply = targets["attention_mask"].bool()
    logits = model(**inputs, logits_to_keep=is_reply.shape[1] + 1, use_cache=False).logits[:, :-1]
    return torch.nn.functional.cross_entropy(logits[is_reply], targets["input_ids"][is_reply])


def fine_tune(name: str, count: int, out: Path) -> dict[str, str]:
    """Gives each checkpoint's folder, by its label.

    TRL's `SFTTrainer` does the same job, but on a CPU it is about half as fast as this loop.
    """
    model, tokenizer = load(name)
    model.get_input_embeddings().requires_grad_(False)  # a fifth of the weights
    steps = count // BATCH
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4, weight_decay=0, fused=True)
    schedule = transformers.get_wsd_schedule(
        optimizer, WARMUP_STEPS, steps // 2, num_training_steps=steps, decay_type="linear"
    )
    saving_steps = {steps * number // CHECKPOINTS for number in range(1, CHECKPOINTS + 1)}
    saved = {}
    for step, rows in enumerate(itertools.islice(batches(count), steps), 1):
        loss = solution_loss(model, tokenizer, rows)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
        if step in saving_steps:
            seen = step * BATCH
            folder = saved[f"{seen:,} examples"] = str(out / str(seen))
            model.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
    return saved


def reinforce(name: str, steps: int, out: Path) -> str:
    """GRPO on a curriculum. Gives the folder of the new weights."""
    model, tokenizer = load(name)
    # A seed of its own, so that these are not the rows that it was fine-tuned on.
    curriculum = logicbench.Curriculum(
        "world-ladder", families=FAMILY, style=STYLE, depth=TESTED_DEPTHS, seed=1, window=32
    )
    on_cpu = not torch.cuda.is_available()
    settings = trl.GRPOConfig(
        output_dir=str(out),
        use_cpu=on_cpu,
        bf16=not on_cpu,
        activation_checkpointing=False,  # it saves memory and costs time
        save_only_model=True,
        report_to="none",
        max_steps=steps,
        per_device_train_batch_size=BATCH,
        num_generations=BATCH,
        max_completion_length=REPLY_TOKENS,
        learning_rate=5e-6,
        shuffle_dataset=False,  # its buffer would hold a thousand rows of the first rung
    )
    trl.GRPOTrainer(
        model,
        reward_funcs=curriculum.recording(logicbench.make_reward(partial=True)),
        args=settings,
        train_dataset=curriculum.dataset(system=SYSTEM),
        processing_class=tokenizer,
    ).train()
    (out / "curriculum.json").write_text(json.dumps(curriculum.state_dict()))
    return str(out / f"checkpoint-{steps}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--examples", type=int, default=1320, help="to fine-tune on")
    parser.add_argument("--grpo-steps", type=int, default=0, help="to take after that")
    parser.add_argument("--test-rows", type=int, default=200, help="over all depths")
    parser.add_argument("--out", type=Path, default=Path("trained"))
    arguments = parser.parse_args()
    out, count = arguments.out, arguments.test_rows
    if out.exists():
        parser.error(f"{out} exists, and its replies came from other weights: give another --out")

    transformers.set_seed(0)
    checkpoints = {"untrained": arguments.model}
    checkpoints |= fine_tune(arguments.model, arguments.examples, out / "sft")
    if arguments.grpo_steps:
        *_, fine_tuned = checkpoints.values()
        checkpoints["after GRPO"] = reinforce(fine_tuned, arguments.grpo_steps, out / "grpo")

    *_, last = checkpoints
    tests = [(label, STYLE) for label in checkpoints] + [(last, HELD_OUT_STYLE)]
    runs = [
        measure(checkpoints[label], label, style, count, out / "runs" / str(number))
        for number, (label, style) in enumerate(tests)
    ]
    print(f"The report is {logicbench.write_report(runs, out / 'report.html')}.")


if __name__ == "__main__":
    main()

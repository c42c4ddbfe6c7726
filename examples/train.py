"""Fine-tunes a small model on the lowest rungs, then takes a few GRPO steps with the curriculum.

It prints the score on the `test` split before and after. `make train` runs it.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
import transformers
import trl

import logicbench

# These two families have the shortest prompts, which matters on a CPU.
LADDER: dict[str, Any] = {"name": "world-ladder", "depth": [1, 2], "families": "location,number"}
MOST_TOKENS = 220  # of a reply; a worked solution on these rungs takes fewer
BATCH = 20


def test(model: Any, tokenizer: Any, count: int, stage: str) -> None:
    rows = logicbench.load_dataset(**LADDER, count=count, split="test").to_list()
    replies = []
    model.eval()
    for start in range(0, count, BATCH):
        chats = [logicbench.chat_prompt(row) for row in rows[start : start + BATCH]]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
        ).to(model.device)
        tokens = model.generate(
            **inputs, max_new_tokens=MOST_TOKENS, do_sample=False, use_cache=True
        )
        for reply in tokens[:, inputs["input_ids"].shape[1] :]:
            # In the shape of a server's response, so that a reply that was cut off does not count.
            message = {"content": tokenizer.decode(reply, skip_special_tokens=True)}
            ended = "stop" if tokenizer.eos_token_id in reply else "length"
            replies.append({"choices": [{"message": message, "finish_reason": ended}]})
    result = logicbench.load_metric("world-ladder").compute(predictions=replies, references=rows)
    print(
        f"test, {stage}: solved {result['solved']:.1%} "
        f"({result['solved_low']:.1%} to {result['solved_high']:.1%}), "
        f"accuracy {result['accuracy']:.1%}, well formed {result['format_compliance']:.1%}, "
        f"of {count} rows",
        flush=True,
    )


def shared_settings(out: Path) -> dict[str, Any]:
    on_cpu = not torch.cuda.is_available()
    return {
        "output_dir": str(out),
        "use_cpu": on_cpu,
        "bf16": not on_cpu,
        "activation_checkpointing": False,  # it saves memory and costs time
        "save_strategy": "no",
        "report_to": "none",
    }


def fine_tune(model: Any, tokenizer: Any, count: int, out: Path) -> None:
    rows = logicbench.load_dataset(**LADDER, count=count, split="train")
    examples = rows.map(
        lambda row: {
            "prompt": logicbench.chat_prompt(row),
            "completion": [{"role": "assistant", "content": logicbench.solution(row)}],
        },
        remove_columns=rows.column_names,
    )
    settings = trl.SFTConfig(
        **shared_settings(out),
        num_train_epochs=1,
        per_device_train_batch_size=1,  # no time goes on padding
        learning_rate=3e-4,
        warmup_steps=10,
        max_length=None,
        logging_steps=25,
    )
    trl.SFTTrainer(model, settings, train_dataset=examples, processing_class=tokenizer).train()


def reinforce(model: Any, tokenizer: Any, steps: int, out: Path) -> None:
    # A seed of its own, so that these are not the rows that it was fine-tuned on.
    curriculum = logicbench.Curriculum(**LADDER, seed=1, threshold=0.5, window=8)
    settings = trl.GRPOConfig(
        **shared_settings(out),
        max_steps=steps,
        per_device_train_batch_size=4,
        num_generations=4,
        max_completion_length=MOST_TOKENS,
        learning_rate=5e-6,
        shuffle_dataset=False,  # its buffer would hold a thousand rows of the first rung
        logging_steps=1,
    )
    trl.GRPOTrainer(
        model,
        reward_funcs=curriculum.recording(logicbench.make_reward(partial=True)),
        args=settings,
        train_dataset=curriculum.dataset(),
        processing_class=tokenizer,
    ).train()
    (out / "curriculum.json").write_text(json.dumps(curriculum.state_dict()))
    print(f"The curriculum is at depth {curriculum.rung}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--examples", type=int, default=120, help="to fine-tune on")
    parser.add_argument("--steps", type=int, default=3, help="of GRPO")
    parser.add_argument("--test-rows", type=int, default=40)
    parser.add_argument("--out", type=Path, default=Path("trained"))
    arguments = parser.parse_args()

    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.model, padding_side="left")
    model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    test(model, tokenizer, arguments.test_rows, "before")
    fine_tune(model, tokenizer, arguments.examples, arguments.out)
    reinforce(model, tokenizer, arguments.steps, arguments.out)
    test(model, tokenizer, arguments.test_rows, "after")
    model.save_pretrained(arguments.out)
    tokenizer.save_pretrained(arguments.out)


if __name__ == "__main__":
    main()

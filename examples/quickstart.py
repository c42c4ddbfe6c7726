"""Scores a guesser and the gold answers, then finds the horizon of a simulated reasoner."""

import json
import random
from typing import Any

import logicbench

SLIP = 0.03  # the simulated reasoner's chance of overlooking each step
COLUMNS = ("accuracy", "proof_accuracy", "csr", "fabrication_rate")

chance = random.Random(0)


def guess(row: dict[str, Any]) -> str:
    if "domains" in row:
        domains = json.loads(row["domains"])
        return json.dumps({name: chance.choice(values) for name, values in domains.items()})
    return json.dumps({"answer": chance.choice(["true", "false"]), "proof": ["E1"]})


def gold(row: dict[str, Any]) -> str:
    return logicbench.solution(row)


def score_the_extremes() -> None:
    print(f"{'config':16}{'replies':9}{'n':>4}" + "".join(f"{name:>18}" for name in COLUMNS))
    for config in ("default", "logic-skeleton"):
        rows = logicbench.load_dataset(config, split="train")
        metric = logicbench.load_metric(config)
        for model in (guess, gold):  # a real model would be sent logicbench.prompt(row)
            result = metric.compute(predictions=[model(row) for row in rows], references=rows)
            rates = [f"{result[name]:.3f}" if name in result else "-" for name in COLUMNS]
            cells = "".join(f"{rate:>18}" for rate in rates)
            print(f"{config:16}{model.__name__:9}{result['n']:4}{cells}")


def find_a_horizon() -> None:
    depths = [1, 2, 4, 8, 16, 32, 64, 128]
    rows = logicbench.load_dataset("world-ladder", depth=depths, split="test")
    by_prompt = {row["prompt"]: row for row in rows}

    def simulated_reasoner(messages: list[dict[str, str]]) -> str:
        """It peeks at the gold proof. Your own function would send `messages` to a model."""
        row = by_prompt[messages[-1]["content"]]
        noticed = [step for step in row["proof"] if chance.random() >= SLIP]
        return json.dumps({"answer": row["answer"], "proof": noticed})

    print(f"\nA simulated reasoner (no real model), which overlooks {SLIP:.0%} of its steps:\n")
    print(logicbench.run(simulated_reasoner, "world-ladder", depth=depths, label="simulated"))


if __name__ == "__main__":
    score_the_extremes()
    find_a_horizon()

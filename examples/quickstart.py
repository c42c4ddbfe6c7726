"""Loads both benchmarks, and scores a guesser and the gold answers on each."""

import json
import random
from typing import Any

import logicbench

chance = random.Random(0)


def guess(row: dict[str, Any]) -> str:
    if "domains" in row:
        return json.dumps(
            {name: chance.choice(values) for name, values in json.loads(row["domains"]).items()}
        )
    return json.dumps({"answer": chance.choice(["true", "false"]), "proof": ["E1"]})


def gold(row: dict[str, Any]) -> str:
    if "domains" in row:
        return str(row["reference_witness"] or "unsatisfiable")
    return json.dumps({"answer": row["answer"], "proof": row["proof"]})


def main() -> None:
    columns = ("accuracy", "proof_accuracy", "csr", "fabrication_rate")
    table = [f"{'config':16}{'replies':9}{'n':>4}" + "".join(f"{column:>18}" for column in columns)]
    for name in ("default", "logic-skeleton"):
        rows = logicbench.load_dataset(name, split="train")
        metric = logicbench.load_metric(name)
        for model in (guess, gold):  # a real model would be sent logicbench.prompt(row)
            result = metric.compute(predictions=[model(row) for row in rows], references=rows)
            rates = (f"{result[column]:.3f}" if column in result else "-" for column in columns)
            table.append(
                f"{name:16}{model.__name__:9}{result['n']:4}"
                + "".join(f"{rate:>18}" for rate in rates)
            )
    print("\n".join(table))


if __name__ == "__main__":
    main()

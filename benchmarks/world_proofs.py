"""Measures the limits of `logic-skeleton`, every config's solutions, and worlds' partial rewards.

Run `python -m benchmarks.world_proofs [limits] [solutions] [rewards]`. It fails if a solution is
not solved, or if a lazy prover earns too much on the ladder.
"""

import json
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

import logicbench
from logicbench.audit.lazy_provers import lazy_proofs
from logicbench.configs import open_config
from logicbench.configs.proved import prompt_lines
from logicbench.configs.world_ladder import WorldCell, WorldLadderParameters, make_row
from logicbench.core.columns import Row
from logicbench.integrations.rewards import reward_of, reward_terms
from logicbench.worlds.proofs import prove
from logicbench.worlds.reading import read_names, read_record

SEED = 1
MOST_LAZY_REWARD = 0.15
ROWS_AT_DEPTH = {8: 60, 32: 15, 256: 3}
COUNTS_TO_GUESS_FROM = 5  # far fewer than a guesser really has, so that its reward is not too low


def limits() -> bool:
    rows = list(logicbench.generate_worlds(seed=SEED, count=100, families="number"))
    valid = sum(logicbench.score(row, _last_lines_on_coins(row)).solved for row in rows)
    print(f"number: the last eight lines on the subject's coins prove {valid} of {len(rows)}")

    families = "order,sets,connectivity,route"
    rows = list(logicbench.generate_worlds(seed=SEED, count=400, families=families))
    right = sum(_label_without_withdrawals(row) == row["answer"] for row in rows)
    print(f"chains: ignoring withdrawals gives the label of {right} of {len(rows)}")

    families = "location,number,switch,conditional"
    with warnings.catch_warnings(action="ignore"):
        rows = list(
            logicbench.generate_worlds(
                seed=SEED, count=80, families=families, simulation_steps=16_000
            )
        )
    late = sum(map(_is_late, rows))
    print(f"values at 16,000 steps: {late} of {len(rows)} proofs lie wholly in the last tenth")
    return True


def _last_lines_on_coins(row: Row) -> dict[str, object]:
    subject = read_names(row)[json.loads(row["query"])["args"][0]]
    lines = prompt_lines(row).items()
    ids = [id_ for id_, line in lines if re.search(rf"\b{subject}\b", line) and "coin" in line]
    return {"answer": row["answer"], "proof": ids[-8:]}


def _label_without_withdrawals(row: Row) -> str:
    record = read_record(row)
    return prove(record.history, record.query, record.history.ever).label


def _is_late(row: Row) -> bool:
    first = row["proof"][0]
    return bool(first.startswith("E") and int(first[1:]) > 0.9 * row["n_events"])


def solutions() -> bool:
    solved = [logicbench.score(row, logicbench.solution(row)).solved for row in _varied_rows()]
    print(f"solutions: {sum(solved):,} of {len(solved):,} are solved")
    return all(solved)


def _varied_rows() -> Iterator[Row]:
    for length in (3, 4, 6, 8, 10):
        yield from logicbench.generate_worlds(
            seed=SEED, count=200, length=length, unknown_fraction=0.2 if length <= 6 else 0
        )
    for cell in WorldLadderParameters.read({}).cells():
        for index in range(28 if cell.depth <= 64 else 2):
            yield make_row(cell, SEED, "train", index)
    yield from open_config("default", {}).rows()
    for name in ("generated-constraints", "constraint-ladder", "constraint-ladder-explain"):
        yield from open_config(name, {"seed": SEED, "count": 180}).rows()


def rewards() -> bool:
    """The best mean of any lazy prover, with its answer drawn evenly from the possible ones."""
    highest = 0.0
    for cell in WorldLadderParameters.read({"depth": list(ROWS_AT_DEPTH)}).cells():
        highest = max(highest, _show_best_prover(cell.label, _ladder_rows(cell)))
    rows = logicbench.generate_worlds(seed=SEED, count=48, length=8)
    _show_best_prover("logic-skeleton, length 8", rows)
    return highest <= MOST_LAZY_REWARD


def _ladder_rows(cell: WorldCell) -> Iterator[Row]:
    return (make_row(cell, SEED, "train", index) for index in range(ROWS_AT_DEPTH[cell.depth]))


def _show_best_prover(label: str, rows: Iterable[Row]) -> float:
    earned: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        for name, cited in lazy_proofs(row).items():
            earned[name].append(_guessing(row, cited))
    # Only some rows have the larger values of k.
    everywhere = max(map(len, earned.values()))
    mean, name = max((fmean(got), name) for name, got in earned.items() if len(got) == everywhere)
    print(f"{label}: {mean:.3f}, by {name}", flush=True)
    return mean


def _guessing(row: Row, cited: list[str]) -> float:
    answers, terms = _possible_answers(row), reward_terms(partial=True)
    another = next(answer for answer in answers if answer != row["answer"])
    right, wrong = (
        reward_of(row, {"answer": answer, "proof": cited}, terms)
        for answer in (row["answer"], another)
    )
    return wrong + (right - wrong) / len(answers)


def _possible_answers(row: Row) -> list[str]:
    names, query = read_names(row), json.loads(row["query"])
    if query["op"] == "count":
        return [str(int(row["answer"]) + error) for error in range(COUNTS_TO_GUESS_FROM)]
    if query["op"] == "where":
        return [name for name in names.values() if " " in name]  # people have no noun
    if query["op"] in ("joined", "under"):
        return [names[symbol] for symbol in query["args"][1:]]
    return ["true", "false"]


PARTS = {"limits": limits, "solutions": solutions, "rewards": rewards}

if __name__ == "__main__":
    passed = [PARTS[name]() for name in sys.argv[1:] or PARTS]
    sys.exit(0 if all(passed) else 1)

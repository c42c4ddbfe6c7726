"""Writes a finished run's results and summary."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from logicbench.core.files import json_line, write_whole
from logicbench.runs.folder import RunFolder
from logicbench.runs.journal import Journal
from logicbench.runs.roles import RENDERER, SOLVER
from logicbench.runs.solving import Attempt
from logicbench.runs.tasks import TEMPLATE, Task
from logicbench.scoring.outcomes import Outcome, outcome
from logicbench.scoring.responses import read_body
from logicbench.scoring.results import RESULTS, result_line, write_summary
from logicbench.scoring.summary import summarize

STATUSES = ("correct", "wrong", "unreadable", "truncated", "refused", "failed")


def write_results(task: Task, folder: RunFolder, attempts: Mapping[str, Attempt]) -> dict[str, Any]:
    outcomes, counts, sizes, rendering = (
        list[Outcome](),
        Counter[str](),
        list[int](),
        Counter[str](),
    )
    [(size_key, size_column)] = task.source.kind.sizes.items()

    def lines() -> Iterator[str]:
        for original in folder.rows():
            row, attempt = folder.rendered.get(original["id"]) or original, attempts[original["id"]]
            outcomes.append(outcome(row, attempt.score))
            line = result_line(row, attempt.reply, attempt.score, outcomes[-1])
            counts[line["status"]] += 1
            sizes.append(row[size_column])
            if how := row.get("rendering"):
                rendering.update(
                    chunks=how["chunks"], retried=how["retried"], replaced=len(how["replaced"])
                )
            yield json_line(line | ({"programs": attempt.programs} if task.mode == "asp" else {}))

    write_whole(folder.path / RESULTS, lines())
    manifest, summary = folder.manifest(), summarize(task.source.kind, outcomes)
    thinking = {None: "", True: " (thinking)", False: " (no thinking)"}
    summary["signature"] += f"|mode:{task.mode}" + f"|repair_rounds:{task.repair_rounds}" * (
        task.mode == "asp"
    )
    summary |= {
        **{
            role: (who := manifest[role] or {"model": TEMPLATE})["model"]
            + thinking[who.get("enable_thinking")]
            for role in (RENDERER, SOLVER)
        },
        "counts": {status: counts[status] for status in STATUSES},
        "scale": {
            name: value
            for name, value in manifest["task"].items()
            if name in task.source.parameter_names
        },
        size_key: {
            "mean": fmean(sizes),
            "min": min(sizes),
            "max": max(sizes),
        },
        "tokens": {role: _usage(journal) for role, journal in folder.outputs.items()},
        "rendering": dict(rendering) or None,
        "programs": dict(
            Counter(status for id_ in sorted(attempts) for status in attempts[id_].programs)
        )
        or None,
    }
    write_summary(folder.path, folder.path.resolve().name, summary)
    return summary


def _usage(journal: Journal) -> dict[str, int]:
    usage = {"responses": 0, "input": 0, "output": 0}
    for answer in filter(None, (read_body(entry.get("response")) for entry in journal)):
        usage["responses"] += 1
        usage["input"] += answer.input_tokens
        usage["output"] += answer.output_tokens
    return usage

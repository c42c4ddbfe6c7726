"""Run a task against OpenAI-compatible endpoints, or resume it. Exits 1 if some requests failed.

Each role reads its own variables, RENDERER_* or SOLVER_*: API_KEY, BASE_URL and MODEL, and optionally API_STYLE,
TIMEOUT_SECONDS and ENABLE_THINKING.
"""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logicbench.cli.summaries import summary_tables
from logicbench.cli.tables import printable, table
from logicbench.core.checks import integer
from logicbench.core.errors import EndpointError, InputError, require
from logicbench.core.records import read_records
from logicbench.runs.estimate import estimate
from logicbench.runs.folder import SKELETONS, RunFolder, borrowed_renderer, claimed
from logicbench.runs.roles import RENDERER, SOLVER, read_roles
from logicbench.runs.tally import write_results
from logicbench.runs.tasks import TEMPLATE, Task, read_task


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", type=Path, help="a JSON task file, such as tasks/short-smoke.json")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="the run's folder (default: runs/ and the task's name)",
    )
    add("--concurrency", type=int, default=4, metavar="N", help="requests at a time (default: 4)")
    add("--render-chunk-size", type=int, metavar="N", help="statements in each renderer request")
    add(
        "--rendered-from",
        type=Path,
        metavar="DIR",
        help="solve the worlds that another run rendered",
    )
    add(
        "--dry-run",
        action="store_true",
        help="print the number of requests and their size, and send none",
    )


def run(arguments: argparse.Namespace) -> int:
    chunk_size = arguments.render_chunk_size
    task = read_task(
        arguments.task, {} if chunk_size is None else {"render_chunk_size": chunk_size}
    )
    concurrency = integer("--concurrency", arguments.concurrency, 1, 1000)
    lender = RunFolder(arguments.rendered_from) if arguments.rendered_from else None
    borrowed = lender and borrowed_renderer(lender, task)
    if arguments.dry_run:
        print(_dry_run(task, lender))
        return 0

    roles = read_roles(
        [SOLVER] if lender or task.renderer == TEMPLATE else [RENDERER, SOLVER], os.environ
    )
    require("openai", extra="run")
    if task.mode == "asp":
        require("clingo")
        if os.name != "posix":
            raise InputError(
                "the asp mode limits each program with POSIX resource limits; on Windows, use WSL"
            )
    from logicbench.runs.runner import Runner

    out = arguments.out or Path("runs", arguments.task.stem)
    if lender and out.resolve() == lender.path.resolve():
        raise InputError(
            "--rendered-from and --out are the same folder; give the new run its own --out"
        )
    manifest = {"task": task.identity(), RENDERER: borrowed} | {
        name: role.identity() for name, role in roles.items()
    }
    with claimed(out, manifest) as folder:
        if not folder.has_rows(task.source.count):
            folder.write_rows(
                (row for _, row in read_records(lender.path / SKELETONS))
                if lender
                else task.source.skeletons()
            )
        try:
            attempts = Runner(
                task, roles, folder, lender, concurrency, lambda note: print(note, file=sys.stderr)
            ).run()
        except EndpointError as error:
            raise EndpointError(
                printable(f"{error} (all responses so far are saved in {out})")
            ) from None
        summary = write_results(task, folder, attempts)
    print(
        f"{summary_tables(task.source.kind, summary)}\n\n{_run_notes(summary)}\nThe results are in {out}."
    )
    if failures := [
        attempt.score.reason for attempt in attempts.values() if attempt.cause == "failed"
    ]:
        print(
            printable(
                f"{len(failures)} failed; run again to ask only for those. The first: {failures[0]}"
            ),
            file=sys.stderr,
        )
    return 1 if failures else 0


def _dry_run(task: Task, lender: RunFolder | None) -> str:
    rows = [["role", "requests", "at most", "characters", "largest", "about tokens"]]
    for role, found in estimate(task, lender).items():
        figures = (
            len(found.sizes),
            found.most,
            sum(found.sizes),
            max(found.sizes),
            sum(found.sizes) // 3,
        )
        rows.append([role, *(f"{figure:,}" for figure in figures)])
    return (
        f"{table(rows)}\n\nThese are the inputs of a fresh run of {task.source.count:,} rows, at 3 characters a token. "
        '"At most" counts every\nretried chunk and repair round. Nothing was sent or written.'
    )


def _run_notes(summary: Mapping[str, Any]) -> str:
    notes = [
        f"Of {summary['n']:,} rows: "
        + ", ".join(f"{n:,} {status}" for status, n in summary["counts"].items())
        + "."
    ]
    if rendering := summary["rendering"]:
        notes.append(
            "Of {chunks:,} chunks: {retried:,} retried, {replaced:,} replaced by our own English.".format(
                **rendering
            )
        )
    if programs := summary["programs"]:
        notes.append(
            "Programs: " + ", ".join(f"{n:,} {status}" for status, n in programs.items()) + "."
        )
    for role, used in summary["tokens"].items():
        if used["responses"]:
            notes.append(
                "The {0} used {input:,} input and {output:,} output tokens in {responses:,} responses.".format(
                    role, **used
                )
            )
    return "\n".join(notes)

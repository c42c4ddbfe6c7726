"""Ask a model about a config's rows, a file of rows or a task file, and score its replies.

On a ladder it climbs from the lowest rung until the model fails. Running again asks only for what
is missing. It exits 1 if some requests failed.

The key comes from SOLVER_API_KEY, and a server on localhost needs none. SOLVER_API_STYLE,
SOLVER_STREAM, SOLVER_TIMEOUT_SECONDS and SOLVER_ENABLE_THINKING are optional. A task's renderer
reads RENDERER_* instead.
"""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.cli.options import add_row_flags
from logicbench.cli.run_summaries import dry_run_tables, run_notes
from logicbench.cli.summaries import summary_tables
from logicbench.configs import CONFIGS
from logicbench.configs.ladder import Ladder
from logicbench.core.checks import integer, listed, shown, suggestion
from logicbench.core.errors import EndpointError, InputError, printable, require
from logicbench.runs.estimate import estimate
from logicbench.runs.folder import REPORT, RunFolder
from logicbench.runs.resuming import borrowed_renderer, claimed
from logicbench.runs.roles import FLAGS, RENDERER, SOLVER, Role, read_roles
from logicbench.runs.tally import Tally
from logicbench.runs.tasks import ASP, DIRECT, TEMPLATE, Task, config_task, read_task, row_file_task

_TASK_KEYS = (
    *("system", "max_tokens", "temperature", "samples", "all_rungs"),
    *("mode", "repair_rounds", "render_chunk_size"),
)
_LONGEST_NAME = 80  # of a model, in a folder's name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("what", nargs="?", metavar="CONFIG|TASK", help="such as world-ladder, or a JSON task file")
    add("--model", metavar="NAME", help="default: SOLVER_MODEL")
    add("--base-url", metavar="URL", help="such as https://host/v1 (default: SOLVER_BASE_URL)")
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: one under runs/)")
    add("--concurrency", type=int, default=4, metavar="N", help="requests at a time (default: 4)")
    add("--dry-run", action="store_true", help="print the size of the requests, and send none")

    add = parser.add_argument_group("how to ask; these override a task file").add_argument
    add("--system", metavar="TEXT", help="a system message")
    add("--max-tokens", type=int, metavar="N", help="the limit for a reply (default: the server's)")
    add("--temperature", type=float, metavar="T", help="default: the server's")
    add("--samples", type=int, metavar="N", help="requests for each row (default: 1)")
    add("--all-rungs", action="store_true", default=None, help="never stop a climb early")
    add("--mode", metavar="MODE", help="direct, or asp to ask for a clingo program")
    add("--repair-rounds", type=int, metavar="N", help="how often a failed program goes back")
    add("--render-chunk-size", type=int, metavar="N", help="statements in each renderer request")
    add("--rendered-from", type=Path, metavar="DIR", help="solve what another run rendered")
    add_row_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    task = _task(arguments)
    concurrency = integer("--concurrency", arguments.concurrency, 1, 1000)
    lender = RunFolder(arguments.rendered_from) if arguments.rendered_from else None
    if lender:
        borrowed_renderer(lender, task)  # refuses a wrong folder, also in a dry run
    if arguments.dry_run:
        print(dry_run_tables(task, estimate(task, lender)))
        return 0

    roles = _roles(arguments, needs_renderer=task.renderer != TEMPLATE and not lender)
    _check_installed(task)
    from logicbench.report import write_report
    from logicbench.runs.runner import Runner

    out = arguments.out or Path("runs", _folder_name(arguments, task, roles[SOLVER]))
    with claimed(out, task, roles, lender) as folder:
        try:
            stops = Runner(task, roles, folder, lender, concurrency, _notify).run()
        except EndpointError as error:
            message = f"{error} (all responses so far are saved in {out})"
            raise EndpointError(message) from None
        tally = Tally(task, roles, folder, lender, stops)
        summary = tally.write()
        write_report([out], out / REPORT)

    kind = task.source.kind
    print(f"{summary_tables(kind, summary)}\n\n{run_notes(kind, summary)}")
    print(f"The results are in {out}. The report is {out / REPORT}.")
    if tally.unfinished:
        _notify(
            f"{tally.unfinished:,} failed; run again to ask only for those. "
            f"The first: {tally.first_failure}"
        )
    return 1 if tally.unfinished else 0


def _task(arguments: argparse.Namespace) -> Task:
    what: str | None = arguments.what
    given = {key: getattr(arguments, key) for key in _TASK_KEYS}
    flags: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if arguments.rows:
        if what is not None:
            raise InputError(f"{shown(what)} and --rows both give the rows; leave one of them out")
        options.refuse_generation_flags(arguments, "the rows come from --rows")
        return row_file_task(arguments.rows, flags)

    flags |= options.generation_parameters(arguments)
    if what is None:
        if not options.asks_for_generation(arguments):
            raise InputError(
                "say what to run: a config such as world-ladder, a task file, or --rows FILE"
            )
        return config_task(options.config_name(arguments), flags)
    if arguments.name not in (None, what):
        raise InputError(f"{shown(what)} and --name both give the rows; leave one of them out")
    if _task_file(arguments):
        return read_task(Path(what), flags)
    if what not in CONFIGS:
        raise InputError(
            f"there is no task file {what}, and no such config{suggestion(what, CONFIGS)}; "
            f"the configs are {listed(CONFIGS)}"
        )
    return config_task(what, flags)


def _task_file(arguments: argparse.Namespace) -> Path | None:
    if arguments.what is None or not os.path.isfile(arguments.what):
        return None
    return Path(arguments.what)


def _roles(arguments: argparse.Namespace, *, needs_renderer: bool) -> dict[str, Role]:
    given = {"--model": arguments.model, "--base-url": arguments.base_url}
    flags = {variable: given[flag] for variable, flag in FLAGS.items() if given[flag] is not None}
    return read_roles([RENDERER, SOLVER] if needs_renderer else [SOLVER], os.environ, flags)


def _check_installed(task: Task) -> None:
    """Before anything is paid for."""
    for package in ("openai", "jinja2", "tqdm"):
        require(package)
    if task.mode == ASP:
        require("clingo")
        if os.name != "posix":
            raise InputError(
                "the asp mode limits each program with POSIX resource limits; on Windows, use WSL"
            )


def _folder_name(arguments: argparse.Namespace, task: Task, solver: Role) -> str:
    """Such as world-ladder-Qwen-Qwen3-8B, so that each model's command has a folder of its own."""
    if task_file := _task_file(arguments):
        if arguments.model is None:  # where the first release put it
            return task_file.stem
        parts = [task_file.stem]
    elif arguments.rows:
        parts = [arguments.rows.stem]
    elif isinstance(task.source, Ladder):
        parts = [task.source.kind.name.replace("_", "-")]  # each of a ladder's tasks is a kind
    else:
        parts = [task.source.name]
    if task.mode != DIRECT and task.mode not in parts[0]:
        parts.append(task.mode)
    parts.append(re.sub(r"[^\w.]+", "-", solver.model)[-_LONGEST_NAME:].strip("-."))
    return "-".join(parts)


def _notify(note: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(note), file=sys.stderr)  # above the progress bar, if there is one

"""Ask a model about a config's rows, a file of rows or a task file, and score its replies.

On a ladder it finds the horizon: to a --precision or within a --budget, or else by climbing from
the lowest rung until the model fails. Running again asks only for what
is missing. It exits 1 if some requests failed.

The key comes from SOLVER_API_KEY, and a server on localhost needs none. SOLVER_API_STYLE,
SOLVER_STREAM, SOLVER_TIMEOUT_SECONDS and SOLVER_ENABLE_THINKING are optional. A task's renderer
reads RENDERER_* instead.
"""

import argparse
import os
from pathlib import Path
from typing import Any

from logicbench.cli import options
from logicbench.cli.options import add_request_flags, given_flags, request_settings
from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.models.endpoint import Endpoint
from logicbench.runs import api
from logicbench.runs.estimate import dry_run
from logicbench.runs.renderer import RenderedFrom
from logicbench.runs.tasks import open_task

_RUN_KEYS = (
    *("precision", "budget", "price", "all_rungs"),
    *("repair_rounds", "feedback", "render_chunk_size"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "what",
        nargs="?",
        metavar="CONFIG|TASK",
        help="such as world-ladder, or a task file, whose keys flags override",
    )
    add("--model", metavar="NAME", help="default: SOLVER_MODEL")
    add("--base-url", metavar="URL", help="such as https://host/v1 (default: SOLVER_BASE_URL)")
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: one under runs/)")
    add("--label", metavar="NAME", help="what reports call the model (default: the folder's name)")
    add("--concurrency", type=int, metavar="N", help="requests at a time (default: 4)")
    add("--dry-run", action="store_true", help="print what it would take, and send nothing")

    add = parser.add_argument_group("when to stop").add_argument
    add("--precision", metavar="SHARE", help="such as 20%%: the interval's reach on each side")
    add("--budget", metavar="AMOUNT", help="tokens, such as 2m, or dollars, such as 5usd")
    add("--price", metavar="IN,OUT", help="dollars for a million tokens, such as 0.15,0.60")

    add("--all-rungs", action="store_true", default=None, help="never stop a plain climb early")

    add_request_flags(parser)
    add = parser.add_argument_group("solver programs, and retold worlds").add_argument
    add("--repair-rounds", type=int, metavar="N", help="how often a failed program goes back")
    add("--feedback", metavar="KIND", help="with no answer set: core, or generic (default: core)")
    add("--render-chunk-size", type=int, metavar="N", help="statements in each renderer request")
    add("--rendered-from", type=Path, metavar="DIR", help="solve what another run rendered")
    options.add_row_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    config = _config(arguments)
    settings = (
        request_settings(arguments)
        | given_flags(arguments, _RUN_KEYS)
        | options.generation_parameters(arguments)
    )
    if arguments.dry_run:
        print(_dry_run(config, settings, arguments))
        return 0
    result = api.run(
        Endpoint(arguments.model, arguments.base_url),
        config,
        rows=arguments.rows,
        out=arguments.out,
        label=arguments.label,
        concurrency=arguments.concurrency,
        rendered_from=arguments.rendered_from,
        **settings,
    )
    print(result)
    return 1 if result.unfinished else 0


def _dry_run(config: str | None, settings: dict[str, Any], arguments: argparse.Namespace) -> str:
    task, borrowed = open_task(config, arguments.rows, settings), None
    if arguments.rendered_from:
        borrowed = RenderedFrom(arguments.rendered_from)
        borrowed.identity(task.source)  # refuses a wrong folder
    out, model = arguments.out, arguments.model or os.environ.get("SOLVER_MODEL")
    if model and not out:
        name = arguments.label or model
        out = api.default_folder(config, arguments.rows, task, Endpoint(arguments.model), name)
    return dry_run(task, out, model, borrowed)


def _config(arguments: argparse.Namespace) -> str | None:
    """The config's name, or the task file."""
    what: str | None = arguments.what
    if arguments.rows and what is None:
        options.refuse_generation_flags(arguments, "the rows come from --rows")
    if what is None:
        return options.config_name(arguments) if options.asks_for_generation(arguments) else None
    if arguments.name not in (None, what):
        raise InputError(f"{shown(what)} and --name both give the rows; leave one of them out")
    return what

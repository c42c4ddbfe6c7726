"""Ask a model about the whole suite, one config, a file of rows or a task file, and score it.

A ladder is searched for the model's horizon, unless --depth, --size or --count gives a fixed grid.
Running again in the same folder asks only for what is missing. The exit status is 1 if some rows
have no reply. The key comes from SOLVER_API_KEY, and a server on localhost needs none.
"""

import argparse
import json
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.options import Parser
from logicbench.configs import CONFIGS, KINDS
from logicbench.core.checks import shown
from logicbench.core.errors import InputError
from logicbench.models.endpoint import Endpoint
from logicbench.runs import api
from logicbench.runs.settings import ASP
from logicbench.runs.suite import SUITE, SUITE_PARAMETERS

_RUN_KEYS = (
    *("out", "label", "concurrency", "precision", "budget", "price", "protocol", "rows"),
    *("repair_rounds", "feedback", "render_chunk_size", "rendered_from"),
)


def configure(parser: Parser) -> None:
    kind = KINDS[CONFIGS[parser.config].kind_name] if parser.config else None
    is_suite = SUITE in parser.words

    def shown_if(applies: object, help_: str) -> str:
        return help_ if applies else argparse.SUPPRESS

    add = parser.add_argument
    add(
        "what",
        nargs="?",
        metavar="WHAT",
        help="suite, a config such as world-ladder, or a task file",
    )
    add("--model", metavar="NAME", help="default: SOLVER_MODEL")
    add("--base-url", metavar="URL", help="such as https://host/v1 (default: SOLVER_BASE_URL)")
    add(
        "--api-style",
        metavar="STYLE",
        help="chat_completions, responses, or completions for a base model",
    )
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: one under runs/)")
    add("--label", metavar="NAME", help="what tables call the model (default: its name)")
    add(
        "--protocol", metavar="TEXT", help="what the server adds that we cannot see, such as a tool"
    )
    add(
        "--concurrency",
        type=int,
        metavar="N",
        help="requests at a time (default: 16, or 4 on localhost)",
    )
    add("--dry-run", action="store_true", help="print what it would take, and send nothing")
    add("--json", action="store_true", help="print the summary, with the rates at each rung")

    add = parser.add_argument_group("when to stop").add_argument
    precision = "how far a horizon's interval may reach to each side (default: 20%%)"
    add("--precision", metavar="SHARE", help=shown_if(not kind or kind.rung, precision))
    add("--budget", metavar="AMOUNT", help="tokens, such as 2m, or dollars, such as 5usd")
    add("--price", metavar="IN,OUT", help="dollars for a million tokens, such as 0.15,0.60")
    options.add_request_flags(parser, has_modes=bool(kind and len(kind.modes) > 1))

    has_programs, has_renderer = kind and ASP in kind.modes, kind and len(kind.renderers) > 1
    add = parser.add_argument_group("with --mode asp" if has_programs else None).add_argument
    add(
        "--repair-rounds",
        type=int,
        metavar="N",
        help=shown_if(has_programs, "how often a failed program goes back"),
    )
    add("--feedback", metavar="KIND", help=shown_if(has_programs, "core (the default) or generic"))
    add = parser.add_argument_group("with a renderer" if has_renderer else None).add_argument
    add(
        "--render-chunk-size",
        type=int,
        metavar="N",
        help=shown_if(has_renderer, "statements in each request"),
    )
    add(
        "--rendered-from",
        type=Path,
        metavar="DIR",
        help=shown_if(has_renderer, "solve what another run rendered"),
    )

    rows = "ask about these rows, as JSON Lines or Parquet"
    parser.add_argument(
        "--rows", type=Path, metavar="FILE", help=shown_if(not (kind or is_suite), rows)
    )
    accepted = CONFIGS["world-ladder"].accepted if is_suite else {}
    options.add_generation_flags(
        parser, {name: accepted[name] for name in SUITE_PARAMETERS} if is_suite else None
    )


def run(arguments: argparse.Namespace) -> int:
    result = api.run(
        Endpoint(arguments.model, arguments.base_url, api_style=arguments.api_style),
        _config(arguments),
        dry_run=arguments.dry_run,
        **options.request_settings(arguments),
        **options.given_flags(arguments, _RUN_KEYS),
        **options.generation_parameters(arguments),
    )
    print(json.dumps(result.summary) if arguments.json else result)
    return 0 if arguments.dry_run or result.is_complete else 1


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

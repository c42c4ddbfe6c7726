"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from logicbench.cli.options import Parser, every_generation_flag
from logicbench.core.checks import one_of, suggestion
from logicbench.core.errors import InputError, LogicbenchError, printable
from logicbench.core.version import __version__

_COMMANDS = {
    "generate": "make rows, or training data",
    "show": "print one row and its worked solution",
    "run": "ask a model and score it: the whole suite, or one config",
    "score": "score a file of replies",
    "rescore": "check that a run's results follow from its replies",
    "compare": "test whether models differ, and rank them",
    "report": "write an HTML page of the leaderboard, rates and failures",
    "export": "write what to publish of a run, with a table for a model card",
    "certify": "check labels, proofs and English independently",
    "audit": "try to guess answers and proofs without reasoning",
    "push": "upload the dataset to the Hugging Face Hub",
    "lm-eval-path": "print the folder of the lm-evaluation-harness tasks",
}


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (LogicbenchError, OSError) as error:
        print(f"logicbench: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("logicbench: interrupted", file=sys.stderr)
        return 130


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Python's own form adds a file and a line of our code, which mean nothing to a user."""
    print(f"warning: {printable(str(message))}", file=sys.stderr)


def _run(words: list[str]) -> int:
    if not words or words[0].startswith("-"):
        parser = Parser(
            prog="logicbench", description="Reasoning benchmarks with machine-checked labels."
        )
        parser.add_argument("--version", action="version", version=f"logicbench {__version__}")
        commands = parser.add_subparsers(title="commands", metavar="COMMAND")
        for name, summary in _COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(words)
        parser.print_help()
        return 0
    # Only the chosen command is imported, which keeps start-up short.
    name = one_of("command", words[0], _COMMANDS)
    command = import_module(f"logicbench.cli.{name.replace('-', '_')}")
    parser = Parser(words[1:], prog=f"logicbench {name}", description=command.__doc__)
    command.configure(parser)
    arguments, unknown = parser.parse_known_args(words[1:])
    if unknown:
        flags = parser.flags
        hint = suggestion(unknown[0].partition("=")[0], [*flags, *every_generation_flag()])
        raise InputError(f"unknown argument {unknown[0]!r}{hint}; accepted: {', '.join(flags)}")
    return int(command.run(arguments) or 0)

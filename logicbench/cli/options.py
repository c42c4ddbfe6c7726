"""The flags that several commands share, and the rows that they choose."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from logicbench.configs import CONFIGS, config_named, open_config
from logicbench.configs.source import Source
from logicbench.core.errors import InputError
from logicbench.core.parameters import COUNT, SEED, SPLIT, Parameter

# With no config named, it is the first of these that takes the most of the given flags.
_IMPLIED = (
    "logic-skeleton",
    "generated-constraints",
    "default",
    "world-ladder",
    "constraint-ladder",
)
_PARAMETER = "parameter:"  # before its name, among the parsed arguments


class Parser(argparse.ArgumentParser):
    """It knows the words that it will parse, so that it can offer just the flags that apply."""

    def __init__(self, words: Sequence[str] = (), **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.words = words

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")

    @property
    def flags(self) -> list[str]:
        """Those that the help shows."""
        shown = [action for action in self._actions if action.help != argparse.SUPPRESS]
        return [flag for action in shown for flag in action.option_strings if flag.startswith("--")]

    @property
    def undeclared(self) -> list[str]:
        """The parameters whose flags are among the words, and are not declared yet."""
        flags = [word.partition("=")[0] for word in self.words if word.startswith("--")]
        others = [flag for flag in dict.fromkeys(flags) if flag not in self._option_string_actions]
        return [flag[2:].replace("-", "_") for flag in others]

    @property
    def config(self) -> str | None:
        """The config that the words name, if any."""
        names = (word.removeprefix("--name=") for word in self.words)
        return next((name for name in names if name in CONFIGS), None)


def add_generation_flags(
    parser: Parser, shown: Mapping[str, Parameter] | None = None, **helps: str
) -> None:
    """Call this last. The help has the flags of the config in hand, or else `shown`.

    Another config's flag is taken too, as it may imply that config. `helps` replaces a flag's help.
    """
    hint = None
    if config := parser.config:
        shown = CONFIGS[config].accepted
    elif shown is None:
        shown = {"seed": SEED, "count": COUNT, "split": SPLIT}
        hint = "Each config has more flags: put its name, or --name CONFIG, before --help."
    group = parser.add_argument_group("which rows", hint)
    group.add_argument(
        "--name",
        metavar="CONFIG",
        help=f"{', '.join(_IMPLIED)} (without it, the one that the flags imply, or logic-skeleton)",
    )

    def add(name: str, parameter: Parameter, help_: str) -> None:
        flag, metavar = f"--{name.replace('_', '-')}", name.rpartition("_")[2].upper()
        dest = _PARAMETER + name
        group.add_argument(flag, dest=dest, type=parameter.parse, metavar=metavar, help=help_)

    for name, parameter in shown.items():
        add(name, parameter, helps.get(name) or parameter.help)
    for name in parser.undeclared:
        takers = (CONFIGS[each].accepted for each in _IMPLIED)
        if accepted := next((each for each in takers if name in each), None):
            add(name, accepted[name], argparse.SUPPRESS)


def every_generation_flag() -> list[str]:
    return [f"--{name.replace('_', '-')}" for each in _IMPLIED for name in CONFIGS[each].accepted]


def add_worker_flags(parser: Parser) -> None:
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes on this machine (default: 1)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler to work on instead"
    )


def generation_parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, so that each config keeps its own defaults."""
    return {
        name.removeprefix(_PARAMETER): value
        for name, value in vars(arguments).items()
        if name.startswith(_PARAMETER) and value is not None
    }


def config_name(arguments: argparse.Namespace) -> str:
    if arguments.name is not None:
        return str(arguments.name)
    given = generation_parameters(arguments)
    if "," in str(given.get("size")):
        return "constraint-ladder"
    flags = given.keys() - {"split"}  # every config takes that one
    taking_all = (config for config in _IMPLIED if flags <= CONFIGS[config].accepted.keys())
    return next(taking_all, None) or max(
        _IMPLIED, key=lambda config: len(flags & CONFIGS[config].accepted.keys())
    )


def asks_for_generation(arguments: argparse.Namespace) -> bool:
    return arguments.name is not None or bool(generation_parameters(arguments))


def refuse_generation_flags(arguments: argparse.Namespace, because: str) -> None:
    if asks_for_generation(arguments):
        flag = next(iter(generation_parameters(arguments)), "name").replace("_", "-")
        raise InputError(f"--{flag} does not apply, as {because}; leave one of them out")


def add_row_flags(parser: Parser) -> None:
    parser.add_argument(
        "--rows",
        type=Path,
        metavar="FILE",
        help="the rows, as JSON Lines or Parquet; else they are made",
    )
    add_generation_flags(parser)


def add_config_or_file(parser: Parser) -> None:
    parser.add_argument(
        "rows", nargs="?", help="a JSON Lines or Parquet file, a folder of them, or a config's name"
    )


def config_or_file(arguments: argparse.Namespace) -> str | Path:
    if arguments.rows is None or (arguments.rows in CONFIGS and arguments.name is None):
        return arguments.rows or config_name(arguments)
    refuse_generation_flags(arguments, f"the rows come from {arguments.rows}")
    return Path(arguments.rows)


def open_source(arguments: argparse.Namespace, ids: Sequence[str] = ()) -> Source:
    """`ids` are those of rows that it must have. They stand in for flags such as --split."""
    config = config_named(config_name(arguments))
    implied = config.parameters_in(ids) if ids else {}
    return open_config(config.name, implied | generation_parameters(arguments))


REQUEST_KEYS = (
    "system",
    "shots",
    "samples",
    "mode",
    "max_tokens",
    "temperature",
    "reasoning_effort",
)


def add_request_flags(parser: Parser, *, has_modes: bool = True) -> None:
    add = parser.add_argument_group("how to ask").add_argument
    add("--system", metavar="TEXT", help="a system message")
    add("--shots", type=int, metavar="N", help="worked solutions before each row (default: 0)")
    add("--samples", type=int, metavar="N", help="requests for each row (default: 1)")
    add("--max-tokens", type=int, metavar="N", help="the limit for a reply (default: the server's)")
    add("--temperature", type=float, metavar="T", help="default: the server's")
    add("--reasoning-effort", metavar="WORD", help="such as low or high (default: the server's)")
    modes = "direct; reasoned, to reason first; or asp, to write a solver program"
    add("--mode", metavar="MODE", help=modes if has_modes else argparse.SUPPRESS)


def request_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The task's keys for those flags."""
    return given_flags(arguments, REQUEST_KEYS)


def given_flags(arguments: argparse.Namespace, keys: Iterable[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(arguments, key)) is not None}

"""A task: which rows to make, and how to ask about them."""

import contextlib
import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS, config_named, open_config
from logicbench.configs.ladder import Ladder
from logicbench.configs.source import Source
from logicbench.core.checks import integer, listed, one_of, shown, suggestion
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, parse_json
from logicbench.models.base import Sampling
from logicbench.models.endpoint import ROLES, SOLVER
from logicbench.models.faults import DEEPEST_JSON, is_too_deep
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.journal import RUN_VERSION
from logicbench.runs.spending import Budget, Price

TASK_VERSION = 1
MOST_ROWS_IN_A_RUN = 1_000_000
TEMPLATE = "template"
DIRECT, REASONED, ASP = "direct", "reasoned", "asp"
CORE = "core"
FEEDBACKS = (CORE, "generic")

Settings = Mapping[str, Any]
"""The keys of a task file."""

_OUR_FIELDS = ("model", "messages", "input", "stream", "background")


@dataclass(frozen=True)
class Task:
    source: Source
    renderer: str
    render_chunk_size: int
    mode: str
    repair_rounds: int
    feedback: str
    program_seconds: int
    program_megabytes: int
    system: str | None
    samples: int
    all_rungs: bool
    precision: float | None
    budget: Budget | None
    price: Price | None
    sampling: Mapping[str, Sampling]  # by role

    @property
    def chooses_rungs(self) -> bool:
        return self.precision is not None or self.budget is not None

    def identity(self) -> dict[str, Any]:
        """The task with every default filled in, so that two spellings of it are equal."""
        return {
            "name": self.source.name,
            "kind": self.source.kind.name,
            **self.source.identity(),
            **{name: getattr(self, name) for name in _SETTINGS},
            "budget": self.budget and self.budget.as_stored(),
            **{_REQUESTS[role]: asdict(sampling) for role, sampling in self.sampling.items()},
        }

    def free_keys(self) -> list[str]:
        """The keys of `identity` that ask for more or less and change no request, so a run can grow."""
        keys = ["count", "samples", "all_rungs", "precision", "budget", "price"]
        if isinstance(self.source, GivenRows):
            keys += self.source.identity()
        elif isinstance(self.source, Ladder):
            keys += vars(self.source.parameters)
        return keys


_SETTINGS = [f.name for f in fields(Task) if f.name not in ("source", "sampling")]
_SAMPLING = [f.name for f in fields(Sampling)]
_REQUESTS = {role: f"{role}_request" for role in ROLES}


def open_task(what: str | os.PathLike[str] | None, rows: object, given: Settings) -> Task:
    """`what` is a config's name or a task file, whose keys `given` overrides."""
    if rows is not None:
        if what is not None:
            raise InputError(f"{shown(what)} and --rows both give the rows; leave one of them out")
        _check_keys(given, "your own rows", [])
        return _task(GivenRows(rows), _overridden({"renderer": TEMPLATE}, given))
    if not isinstance(what, str | os.PathLike):
        got = "" if what is None else f"; got {shown(what)}"
        raise InputError(
            f"say what to run: a config such as world-ladder, a task file, or rows= (--rows){got}"
        )
    if os.path.isfile(what):
        return _task_in_file(Path(what), given)
    if what not in CONFIGS:
        raise InputError(
            f"there is no task file {what}, and no such config{suggestion(what, CONFIGS)}; "
            f"the configs are {listed(CONFIGS)}"
        )
    settings = _overridden({"name": what, "renderer": TEMPLATE}, given)
    return _task(_source(settings), settings)


def _task_in_file(path: Path, given: Settings) -> Task:
    try:
        return _read_task(path, given)
    except InputError as error:
        if path.suffix.lower() in (".jsonl", ".parquet"):
            raise InputError(f"{error}; if it holds rows, give it as --rows {path}") from None
        raise


def _read_task(path: Path, given: Settings) -> Task:
    with naming(path):
        written = parse_json(path.read_bytes())
        if not isinstance(written, dict):
            raise InputError(f"a task must be a JSON object; got {shown(written)}")
        if isinstance(written.get("task"), dict):
            check_version("in the run", written, RUN_VERSION)
            written = _from_run(written["task"], given)
        check_version("in the task", {"format_version": TASK_VERSION} | written, TASK_VERSION)
        config = CONFIGS.get(str(written.get("name")))
        for key, parameter in config.accepted.items() if config else ():
            if parameter.locate and key in written:
                written[key] = parameter.locate(written[key], path.parent)
        settings = _overridden(written, given)
        return _task(_source(settings), settings)


def _from_run(stored: Settings, given: Settings) -> dict[str, Any]:
    """The task in a run.json, as a task file would have it."""
    if has_own_rows(stored):
        raise InputError("this run had rows of its own, which its run.json does not hold")
    defaults = {
        name: each.default for name, each in config_named(stored.get("name")).accepted.items()
    }
    defaults |= {"problems": {}, "kind": stored.get("kind"), "count": None}
    written = {key: value for key, value in stored.items() if (key, value) not in defaults.items()}
    if _is_search({**stored, **given}):
        written.pop("count", None)
    return written


def has_own_rows(stored: Settings) -> bool:
    return stored.get("name") == GivenRows.name or bool(stored.get("problems"))


def task_for_rows(rows: object, stored: Settings) -> Task:
    """A stored task's way of asking, for these rows."""
    settings = {key: stored[key] for key in [*_SETTINGS, *_REQUESTS.values()] if key in stored}
    return _task(GivenRows(rows), settings)


def _overridden(written: Settings, given: Settings) -> Settings:
    """A flag or a keyword such as `max_tokens` is for the solver alone."""
    settings = {**written, **{key: value for key, value in given.items() if key not in _SAMPLING}}
    solver = _request(settings, SOLVER) | {key: given[key] for key in _SAMPLING if key in given}
    return settings | {_REQUESTS[SOLVER]: solver}


def _check_keys(settings: Settings, whose: str, own_keys: list[str]) -> None:
    accepted = [*own_keys, *_SETTINGS, *_SAMPLING, *_REQUESTS.values(), "format_version"]
    for key in settings:
        one_of(f"key for {whose}:", key, accepted, most=len(accepted))


def _source(settings: Settings) -> Source:
    if "name" not in settings:
        raise InputError(f'a task needs a "name": one of {listed(CONFIGS)}')
    config = CONFIGS[one_of("config", settings["name"], CONFIGS)]
    parameter_names = dict.fromkeys([*config.accepted, "split"])
    _check_keys(settings, config.name, ["name", *parameter_names])
    parameters = {key: settings[key] for key in parameter_names if key in settings}
    if _is_search(settings) and issubclass(config, Ladder):
        return _ladder_to_search(config, parameters)
    source = open_config(config.name, parameters)
    integer("the count of a run", source.count, 1, MOST_ROWS_IN_A_RUN)
    return source


def _is_search(settings: Settings) -> bool:
    return settings.get("precision") is not None or settings.get("budget") is not None


def _ladder_to_search(config: type[Ladder], parameters: Settings) -> Ladder:
    name = str(config.kind.rung)
    if "count" in parameters:
        raise InputError("with a precision or a budget, the run chooses its rows; leave out count")
    with warnings.catch_warnings(action="ignore"):  # the search stays where every cell fits
        ladder = config({name: config.limits, **parameters})
    if len(vars(ladder.parameters)[name]) < 2:
        raise InputError(
            f"with a precision or a budget, {name} sets the range to search, so give its two ends"
        )
    return ladder


def _task(source: Source, settings: Settings) -> Task:
    def choice(key: str, accepted: tuple[str, ...]) -> str:
        return one_of(f"{key} for {source.name}:", settings.get(key, accepted[0]), accepted)

    def number(key: str, default: int, low: int, high: int | None = None) -> int:
        return integer(key, settings.get(key, default), low, high)

    system, all_rungs = settings.get("system"), settings.get("all_rungs", False)
    if not isinstance(system, str | None):
        raise InputError(f"system must be text; got {shown(system)}")
    if not isinstance(all_rungs, bool):
        raise InputError(f"all_rungs must be true or false; got {shown(all_rungs)}")
    precision, budget = settings.get("precision"), settings.get("budget")
    price = None if settings.get("price") is None else Price.read(settings["price"])
    modes = source.kind.modes
    if source.kind.accepts_whole_cut_off:  # as its prompt asks for the answer alone
        modes += (REASONED,)
    task = Task(
        source=source,
        renderer=choice("renderer", source.kind.renderers),
        render_chunk_size=number("render_chunk_size", 60, low=1),
        mode=choice("mode", modes),
        repair_rounds=number("repair_rounds", 0, low=0, high=20),
        feedback=choice("feedback", FEEDBACKS),
        program_seconds=number("program_seconds", 10, low=1, high=3600),
        program_megabytes=number("program_megabytes", 1024, low=256, high=1_000_000),
        system=system or None,
        samples=number("samples", 1, low=1, high=1024),
        all_rungs=all_rungs,
        precision=None if precision is None else _precision(precision),
        budget=None if budget is None else Budget.read(budget, price),
        price=price,
        sampling={role: _sampling({**settings, **_request(settings, role)}) for role in ROLES},
    )
    if task.repair_rounds and task.mode != ASP:
        raise InputError('repair_rounds needs "mode": "asp", or --mode asp')
    if task.feedback != CORE and not task.repair_rounds:
        raise InputError("feedback is for a repair, so it needs repair_rounds of 1 or more")
    if task.chooses_rungs and not isinstance(source, Ladder):
        ladders = [name for name, config in CONFIGS.items() if issubclass(config, Ladder)]
        raise InputError(
            f"a precision or a budget needs a ladder, whose rungs the run can choose; "
            f"got {source.name}; accepted: {listed(ladders)}"
        )
    if task.chooses_rungs and task.all_rungs:
        raise InputError(
            "with a precision or a budget, the run chooses its rungs; leave out all_rungs"
        )
    return task


def _precision(given: object) -> float:
    text = str(given).strip()
    with contextlib.suppress(ValueError):
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 < share <= 1:
            return share
    raise InputError(
        f'precision must be above 0 and at most 1, or a percentage: 0.2 or "20%"; got {shown(given)}'
    )


def _request(settings: Settings, role: str) -> dict[str, Any]:
    """The role's own sampling settings."""
    key = _REQUESTS[role]
    own = settings.get(key, {})
    if not isinstance(own, dict):
        raise InputError(
            f"{key} must be an object with any of {listed(_SAMPLING)}; got {shown(own)}"
        )
    for name in own:
        one_of(f"key in {key}:", name, _SAMPLING)
    return own


def _sampling(settings: Settings) -> Sampling:
    temperature, limit = settings.get("temperature"), settings.get("max_tokens")
    is_number = type(temperature) in (int, float)
    if temperature is not None and not (is_number and 0 <= temperature <= 2):
        raise InputError(f"temperature must be a number from 0 to 2; got {shown(temperature)}")
    effort = settings.get("reasoning_effort")
    if effort is not None and not (isinstance(effort, str) and effort.isalpha()):
        raise InputError(
            f"reasoning_effort must be the provider's word, such as low or high; got {shown(effort)}"
        )
    return Sampling(
        reasoning_effort=effort and effort.lower(),
        temperature=temperature,
        max_tokens=None if limit is None else integer("max_tokens", limit, 1),
        extra_body=_extra_body(settings.get("extra_body")),
    )


def _extra_body(extra: object) -> dict[str, Any]:
    if extra is None:
        return {}
    if not isinstance(extra, dict) or not extra.keys().isdisjoint(_OUR_FIELDS):
        raise InputError(f"extra_body must be an object with none of {listed(_OUR_FIELDS)}")
    if is_too_deep(extra):
        raise InputError(f"extra_body is nested more than {DEEPEST_JSON} deep")
    if not isinstance(extra.get("chat_template_kwargs"), dict | None):
        raise InputError("chat_template_kwargs in extra_body must be an object")
    if isinstance(extra.get("n"), int):
        integer("n in extra_body", extra["n"], 1, 1024)
    try:
        json.dumps(extra, allow_nan=False, ensure_ascii=False).encode()
    except ValueError as error:
        raise InputError(f"extra_body cannot be sent as JSON: {error}") from None
    return extra

"""A task: which rows to ask about, and how. It comes from keywords, a task file or a run's folder."""

import math
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from logicbench.configs import CONFIGS, KINDS, config_named, open_config
from logicbench.configs.ladder import Ladder
from logicbench.configs.source import Source
from logicbench.core.checks import integer, listed, one_of, shown, suggestion
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, parse_json
from logicbench.core.parameters import TEST
from logicbench.core.validation import Validated
from logicbench.models.base import Sampling
from logicbench.runs.budget import Budget
from logicbench.runs.folder import read_manifest
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.settings import ASP, TEMPLATE, ProgramSettings, RendererSettings, RunSettings
from logicbench.scoring.kind import Kind

TASK_VERSION = 1
MAX_ROWS_IN_A_RUN = 1_000_000
DEFAULT_PRECISION = 0.2
DEFAULT_BUDGET = 5_000_000
"""The tokens for each search, if neither a precision nor a budget is given."""

Keys = Mapping[str, Any]
"""The keys of a task file, and their values."""
V = TypeVar("V", bound=Validated)

_REQUESTS = ("solver_request", "renderer_request")


@dataclass(frozen=True)
class Task:
    source: Source
    settings: RunSettings
    sampling: Sampling
    programs: ProgramSettings
    retelling: RendererSettings
    renderer_sampling: Sampling

    @property
    def is_search(self) -> bool:
        has_goal = self.settings.precision or self.settings.budget
        return isinstance(self.source, Ladder) and bool(has_goal)

    def identity(self) -> dict[str, Any]:
        """The task with every default filled in, as `run.json` stores it."""
        return {
            "name": self.source.name,
            "kind": self.source.kind.name,
            **self.source.identity(),
            **({"count": None} if self.is_search else {}),
            **self.settings.model_dump(),
            **self.programs.model_dump(),
            **self.retelling.model_dump(),
            "solver_request": self.sampling.model_dump(),
            "renderer_request": self.renderer_sampling.model_dump(),
        }

    def free_keys(self) -> list[str]:
        """The keys of `identity` that change no request, so that a run may grow by them."""
        keys = ["count", "samples", "precision", "budget", "price"]
        if self.retelling.renderer == TEMPLATE:
            keys += ["renderer_request", "render_chunk_size"]
        if isinstance(self.source, GivenRows):
            keys += self.source.identity()
        elif isinstance(self.source, Ladder):
            keys += ["name", *vars(self.source.parameters)]
        return keys


def given_keys(config: object, keywords: Keys) -> dict[str, Any]:
    """All that the user gave: a config's name or a task file, and the keywords that override it."""
    if not isinstance(config, str | os.PathLike):
        got = "" if config is None else f"; got {shown(config)}"
        raise InputError(
            "say what to run: suite, a config such as world-ladder, a task file, or rows= (--rows)"
            + got
        )
    if os.path.isfile(config):
        return overridden(_read_task_file(Path(config)), keywords)
    if config not in CONFIGS:
        names = ["suite", *CONFIGS]
        raise InputError(
            f"there is no task file {config}, and no such config{suggestion(config, names)}; "
            f"accepted: {listed(names)}"
        )
    return overridden({"name": config}, keywords)


def overridden(keys: Keys, keywords: Keys) -> dict[str, Any]:
    """A keyword such as `max_tokens` is for the solver alone."""
    sampling = {key: value for key, value in keywords.items() if key in Sampling.model_fields}
    merged = {**keys, **{key: value for key, value in keywords.items() if key not in sampling}}
    for name in _REQUESTS:
        merged[name] = {**_request(keys, name), **_request(keywords, name, inherits=False)}
    merged["solver_request"] |= sampling
    return {key: value for key, value in merged.items() if key not in Sampling.model_fields}


def _request(keys: Keys, name: str, *, inherits: bool = True) -> dict[str, Any]:
    """One role's sampling settings. At the top level of a task file, they apply to both roles."""
    own, accepted = keys.get(name, {}), Sampling.model_fields
    if not isinstance(own, dict):
        raise InputError(
            f"{name} must be an object with any of {listed(accepted)}; got {shown(own)}"
        )
    for key in own:
        one_of(f"key in {name}:", key, accepted)
    shared = {key: value for key, value in keys.items() if inherits and key in accepted}
    return shared | own


def _read_task_file(path: Path) -> dict[str, Any]:
    with naming(path):
        try:
            written = parse_json(path.read_bytes())
            if not isinstance(written, dict):
                raise InputError(f"a task must be a JSON object; got {shown(written)}")
        except InputError as error:
            may_hold_rows = path.suffix.lower() in (".jsonl", ".parquet")
            hint = f"; if it holds rows, give it as --rows {path}" if may_hold_rows else ""
            raise InputError(f"{error}{hint}") from None
        if isinstance(written.get("task"), dict):
            stored = read_manifest(path)["task"]
            if has_own_rows(stored):
                raise InputError("this run had rows of its own, which its run.json does not hold")
            return stored_keys(stored, path.parent)
        check_version("in the task", {"format_version": TASK_VERSION} | written, TASK_VERSION)
        if "name" not in written:
            raise InputError(f'a task needs a "name": one of {listed(CONFIGS)}')
        written.setdefault("renderer", _kind_of(written).renderers[0])
        written.pop("format_version", None)
        return _located(written, path.parent)


def _kind_of(keys: Keys) -> Kind:
    return KINDS[config_named(keys["name"]).kind_name]


def _located(keys: Keys, folder: Path) -> dict[str, Any]:
    """Paths in a file are relative to its folder."""
    accepted = CONFIGS[keys["name"]].accepted if keys["name"] in CONFIGS else {}
    located = dict(keys)
    for name, parameter in accepted.items():
        if parameter.locate and name in keys:
            located[name] = parameter.locate(keys[name], folder)
    return located


def has_own_rows(stored: Keys) -> bool:
    return stored.get("name") == GivenRows.name or bool(stored.get("problems"))


def stored_keys(stored: Keys, folder: Path) -> dict[str, Any]:
    """The task in a `run.json`, as a task file would give it."""
    keys = {key: value for key, value in stored.items() if value is not None}
    for key in ("kind", "problems", "rows"):
        keys.pop(key, None)
    if stored.get("name") == GivenRows.name:
        keys.pop("count", None)
    return _located(keys, folder)


def resumed(given: Keys, stored: Keys) -> dict[str, Any]:
    """The settings that the user did not give come from the folder, and never from a default."""
    if given["name"] != stored["name"]:
        return dict(given)
    inherited, config = dict(stored), CONFIGS.get(given["name"])
    if config and issubclass(config, Ladder):
        for key in _keys_of_another_plan(config, given, stored):
            inherited.pop(key, None)
    keys = inherited | dict(given)
    for name in _REQUESTS:
        keys[name] = stored.get(name, {}) | given[name]
    if config and issubclass(config, Ladder) and "count" in inherited and "count" not in given:
        # Each cell keeps its number of rows, whichever cells there are now.
        before, after = (len(_quietly(config, each).cells) for each in (stored, keys))
        keys["count"] = math.ceil(stored["count"] * after / before)
    return keys


def _keys_of_another_plan(config: type[Ladder], given: Keys, stored: Keys) -> list[str]:
    """The stored keys that no longer apply, if a grid becomes a search."""
    rung = config.rung_name
    if "precision" not in stored and "budget" not in stored:
        return ["count", rung] if "precision" in given or "budget" in given else []
    if "precision" in given or "budget" in given:
        return []
    is_same_range = _quietly(config, {**stored, **given}).rungs == _quietly(config, stored).rungs
    if is_same_range and "count" not in given:
        return []
    raise InputError(
        "the folder holds a search, and a fixed grid would leave its replies out of the result; "
        f"choose another --out for the grid, or give a precision to search this range of {rung}"
    )


def _quietly(config: type[Ladder], keys: Keys) -> Ladder:
    """Without the warning that some depths do not fit a context."""
    with warnings.catch_warnings(action="ignore"):
        return config({key: value for key, value in keys.items() if key in config.accepted})


def open_task(keys: Keys, rows: GivenRows | None = None, *, may_search: bool = True) -> Task:
    config = GivenRows if rows else config_named(keys["name"])
    kind = rows.kind if rows else _kind_of(keys)
    _check_keys(keys, kind, [] if rows else list(config.accepted))
    if may_search and issubclass(config, Ladder):
        keys = _with_default_plan(config, keys)
    settings = _checked(RunSettings, keys)
    task = Task(
        source=rows or _open_source(config, keys, settings),
        settings=settings,
        sampling=Sampling.checked(keys.get("solver_request", {})),
        programs=_checked(ProgramSettings, keys),
        retelling=_checked(RendererSettings, keys),
        renderer_sampling=Sampling.checked(keys.get("renderer_request", {})),
    )
    _check_consistent(task)
    return task


def _checked(model: type[V], keys: Keys) -> V:
    return model.checked({key: value for key, value in keys.items() if key in model.model_fields})


def _check_keys(keys: Keys, kind: Kind, parameters: list[str]) -> None:
    """An error lists only the keys that apply to this config."""
    known = [*ProgramSettings.model_fields, *RendererSettings.model_fields, *_REQUESTS, "name"]
    accepted = [*parameters, *RunSettings.model_fields, *Sampling.model_fields]
    if ASP in kind.modes:
        accepted += ProgramSettings.model_fields
    if len(kind.renderers) > 1:
        accepted += [*RendererSettings.model_fields, *_REQUESTS]
    whose = keys["name"] if parameters else "your own rows"
    for key in keys:
        if key not in known and not (parameters and key == "split"):
            one_of(f"setting for {whose}:", key, accepted, most=len(accepted))


def _with_default_plan(config: type[Ladder], keys: Keys) -> Keys:
    if any(keys.get(key) is not None for key in ("precision", "budget", "count", config.rung_name)):
        return keys
    lowest_rung = _quietly(config, {**keys, config.rung_name: config.limits[0]})
    searches = len({cell.track for cell in lowest_rung.cells})
    return {**keys, "precision": DEFAULT_PRECISION, "budget": Budget(DEFAULT_BUDGET * searches)}


def _open_source(config: type[Source], keys: Keys, settings: RunSettings) -> Source:
    parameters = {key: keys[key] for key in [*config.accepted, "split"] if key in keys}
    if TEST in config.splits:
        parameters.setdefault("split", TEST)
    if not issubclass(config, Ladder) or not (settings.precision or settings.budget):
        source = open_config(config.name, parameters)
        integer("the count of a run", source.count, 1, MAX_ROWS_IN_A_RUN)
        return source

    rung = config.rung_name
    if "count" in parameters:
        raise InputError("with a precision or a budget, the run chooses its rows; leave out count")
    ladder = _quietly(config, {rung: config.limits, **parameters})  # it stays where cells fit
    if len(ladder.rungs) < 2:
        raise InputError(
            f"with a precision or a budget, {rung} sets the range to search, so give its two ends"
        )
    return ladder


def _check_consistent(task: Task) -> None:
    source, settings, programs = task.source, task.settings, task.programs
    one_of(f"mode for {source.name}:", settings.mode, source.kind.modes)
    one_of(f"renderer for {source.name}:", task.retelling.renderer, source.kind.renderers)
    if programs.repair_rounds and settings.mode != ASP:
        raise InputError('repair_rounds needs "mode": "asp", or --mode asp')
    if programs.feedback != "core" and not programs.repair_rounds:
        raise InputError("feedback is for a repair, so it needs repair_rounds of 1 or more")
    if settings.shots and settings.mode == ASP:
        raise InputError("there are no worked programs, so the asp mode takes no shots")
    if settings.precision and not task.is_search:
        raise InputError(
            f"a precision needs a ladder, whose rungs the run can choose; got {source.name}; "
            "accepted: world-ladder, constraint-ladder, constraint-ladder-explain"
        )
    if settings.budget and settings.budget.in_dollars and not settings.price:
        raise InputError(
            "a budget in dollars needs a price: the dollars for a million input tokens and for "
            'a million output tokens, such as "0.15,0.60"'
        )

"""A task file: which rows to make, and how to ask about them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from logicbench.configs import CONFIGS, Source, open_config
from logicbench.core.checks import integer, listed, one_of, shown
from logicbench.core.errors import InputError, naming
from logicbench.core.files import check_version, parse_json
from logicbench.runs.roles import RENDERER, SOLVER

TASK_VERSION = 1
TEMPLATE = "template"

_OURS = ("model", "messages", "input", "stream", "background")


@dataclass(frozen=True)
class Sampling:
    temperature: float | None = None
    max_tokens: int | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    source: Source
    renderer: str
    render_chunk_size: int
    mode: str
    repair_rounds: int
    program_seconds: int
    program_megabytes: int
    sampling: Mapping[str, Sampling]  # by role

    def identity(self) -> dict[str, Any]:
        """The task with every default filled in, so that two spellings of it are equal."""
        settings = {name: getattr(self, name) for name in _SETTINGS}
        requests = {f"{role}_request": asdict(sampling) for role, sampling in self.sampling.items()}
        return {"name": self.source.name, **self.source.identity(), **settings, **requests}


_SETTINGS = [f.name for f in fields(Task) if f.name not in ("source", "sampling")]
_SAMPLING = [f.name for f in fields(Sampling)]


def read_task(path: Path, overrides: Mapping[str, Any]) -> Task:
    if not path.is_file():
        raise InputError(f"there is no task file {path}")
    with naming(path):
        written = parse_json(path.read_bytes())
        if not isinstance(written, dict):
            raise InputError(f"a task must be a JSON object; got {shown(written)}")
        check_version("in the task", {"format_version": TASK_VERSION} | written, TASK_VERSION)
        return _task({**written, **overrides}, path.parent)


def _task(written: dict[str, Any], folder: Path) -> Task:
    if "name" not in written:
        raise InputError(f'a task needs a "name": one of {listed(CONFIGS)}')
    config = CONFIGS[one_of("config", written["name"], CONFIGS)]
    requests = [f"{role}_request" for role in (RENDERER, SOLVER)]
    accepted = [
        "name",
        *config.parameter_names,
        *_SETTINGS,
        *_SAMPLING,
        *requests,
        "format_version",
    ]
    for key in written:
        one_of(f"key for {config.name}:", key, accepted, most=len(accepted))
    parameters = {key: written[key] for key in config.parameter_names if key in written}
    if isinstance(parameters.get("problems"), str):
        parameters["problems"] = folder / Path(parameters["problems"]).expanduser()
    source = open_config(config.name, parameters)
    if source.count is None:
        raise InputError("a run needs a count of 1 or more")

    renderers, modes = source.kind.renderers, source.kind.modes
    task = Task(
        source,
        one_of(f"renderer for {config.name}:", written.get("renderer", renderers[0]), renderers),
        integer("render_chunk_size", written.get("render_chunk_size", 60), 1),
        one_of(f"mode for {config.name}:", written.get("mode", "direct"), modes),
        integer("repair_rounds", written.get("repair_rounds", 0), 0, 20),
        integer("program_seconds", written.get("program_seconds", 10), 1, 3600),
        integer("program_megabytes", written.get("program_megabytes", 1024), 256, 1_000_000),
        {role: _sampling(written, f"{role}_request") for role in (RENDERER, SOLVER)},
    )
    if task.repair_rounds and task.mode != "asp":
        raise InputError('repair_rounds needs "mode": "asp"')
    return task


def _sampling(written: Mapping[str, Any], own_key: str) -> Sampling:
    if not isinstance(own := written.get(own_key, {}), dict):
        raise InputError(
            f"{own_key} must be an object with any of {listed(_SAMPLING)}; got {shown(own)}"
        )
    for key in own:
        one_of(f"key in {own_key}:", key, _SAMPLING)
    temperature, limit, extra = (own.get(key, written.get(key)) for key in _SAMPLING)
    if temperature is not None and (
        type(temperature) not in (int, float) or not 0 <= temperature <= 2
    ):
        raise InputError(f"temperature must be a number from 0 to 2; got {shown(temperature)}")
    if extra is not None and (not isinstance(extra, dict) or not extra.keys().isdisjoint(_OURS)):
        raise InputError(f"extra_body must be an object with none of {listed(_OURS)}")
    return Sampling(
        temperature, None if limit is None else integer("max_tokens", limit, 1), extra or {}
    )

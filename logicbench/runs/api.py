"""`logicbench.run`: checks what it was given, and sets up the model, the plan and the folder."""

import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from logicbench.configs.ladder import Ladder
from logicbench.core.checks import integer, shown
from logicbench.core.errors import EndpointError, InputError, require
from logicbench.core.terminal import notify
from logicbench.models.base import Model, Sampling, Traffic
from logicbench.models.endpoint import RENDERER, SOLVER, Endpoint, read_settings
from logicbench.models.function import FunctionModel, is_async
from logicbench.results.folder import AnyPath
from logicbench.results.scored import UNNAMED
from logicbench.runs.folder import MANIFEST, Manifest, claimed
from logicbench.runs.journal import RUN_VERSION
from logicbench.runs.renderer import RenderedFrom, Renderer
from logicbench.runs.result import RunResult
from logicbench.runs.runner import Runner
from logicbench.runs.tasks import ASP, DIRECT, TEMPLATE, Task, open_task
from logicbench.runs.threads import CallingThread

_CONCURRENCY = 4
_LONGEST_NAME = 80  # of a model, in a folder's name
_SPARE_FILES = 300  # for idle connections, journals, child processes and Python's own


def run(
    model: Callable[..., Any] | Endpoint,
    config: AnyPath | None = None,
    *,
    rows: Any = None,
    out: AnyPath | None = None,
    label: str | None = None,
    batch_size: int | None = None,
    concurrency: int | None = None,
    rendered_from: AnyPath | None = None,
    **settings: Any,
) -> RunResult:
    """Ask a model about a config's rows, and score it. On a ladder, this finds its horizon.

    `model` is an `Endpoint`, or a function from a list of chat messages to a reply. The function may be
    `async`. With `batch_size`, it takes a list of up to that many chats, and returns a list of replies.

    `config` is a config's name or a task file, or else `rows` is a dataset. Other keywords are a task's
    keys, such as `depth`, `precision`, `budget` or `samples`. `label` names the model in reports.

    A run resumes in the folder `out`. Without one, a function gets a new folder under `runs/` each time.
    """
    config = settings.pop("name", None) if config is None else config
    task = open_task(config, rows, settings)
    _check_model(model, task, label, batch_size)
    traffic = Traffic(_concurrency(model, concurrency), notify)
    borrowed = RenderedFrom(Path(rendered_from)) if rendered_from else None
    manifest: Manifest = {"format_version": RUN_VERSION, "label": label, "task": task.identity()}
    manifest[RENDERER] = borrowed.identity(task.source) if borrowed else None
    renderers = [] if task.renderer == TEMPLATE or borrowed else [RENDERER]

    thread = CallingThread()
    threads = thread if traffic.concurrency == 1 else ThreadPoolExecutor(traffic.concurrency)
    if isinstance(model, Endpoint):
        models = _endpoints([*renderers, SOLVER], model, task, traffic)
    else:
        models = _endpoints(renderers, Endpoint(), task, traffic)
        models[SOLVER] = FunctionModel(model, label or UNNAMED, batch_size, threads, traffic)
    manifest |= {role: each.identity() for role, each in models.items()}

    if out is None:
        out = default_folder(config, rows, task, model, label or manifest[SOLVER]["model"])
        out = out if isinstance(model, Endpoint) else _new_folder(out)
    out = Path(out).expanduser()
    if rendered_from and out.resolve() == Path(rendered_from).resolve():
        raise InputError(
            "--rendered-from and --out are the same folder; give the new run its own --out"
        )
    try:
        with claimed(out, task, manifest) as folder:
            result = Runner(task, folder, models, borrowed or Renderer(), traffic).run(thread)
    except EndpointError as error:
        raise EndpointError(f"{error} (all responses so far are saved in {out})") from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    if result.unfinished:
        notify(result.unfinished)
    return result


def _check_model(model: object, task: Task, label: object, batch_size: object) -> None:
    """Before anything is paid for."""
    if not isinstance(model, Endpoint) and not callable(model):
        raise InputError(
            "the model must be a function, or logicbench.Endpoint(name, base_url=...); "
            f"got {shown(model)}"
        )
    if label is not None and not (isinstance(label, str) and label.strip() and label.isprintable()):
        raise InputError(f"label must be text on one line; got {shown(label)}")
    if batch_size is not None:
        integer("batch_size", batch_size, 1, 100_000)
        if isinstance(model, Endpoint):
            raise InputError("batch_size is for a function; for an Endpoint, set concurrency")
    if callable(model) and task.sampling[SOLVER] != Sampling():
        raise InputError(
            "max_tokens, temperature, reasoning_effort and extra_body are sent to an Endpoint; "
            "a function is given only the messages, so set them inside it"
        )
    for package in ("jinja2", "tqdm"):
        require(package)
    if task.mode == ASP:
        require("clingo")
        if os.name != "posix":
            raise InputError(
                "the asp mode limits each program with POSIX resource limits; on Windows, use WSL"
            )


def _concurrency(model: Callable[..., Any] | Endpoint, given: int | None) -> int:
    if given is None:
        return _CONCURRENCY if isinstance(model, Endpoint) or is_async(model) else 1
    concurrency = integer("concurrency", given, 1, 1000)
    _allow_open_files(concurrency)
    return concurrency


def _endpoints(
    roles: list[str], solver: Endpoint, task: Task, traffic: Traffic
) -> dict[str, Model]:
    if not roles:
        return {}
    settings = read_settings(roles, os.environ, solver)
    require("openai")
    from logicbench.models.retries import EndpointModel

    return {role: EndpointModel(settings[role], task.sampling[role], traffic) for role in roles}


def default_folder(
    config: AnyPath | None, rows: object, task: Task, model: object, name: str
) -> Path:
    """Such as runs/world-ladder-Qwen-Qwen3-8B, so that each model's command has a folder of its own."""
    if config is None:
        parts = [Path(rows).stem if isinstance(rows, str | os.PathLike) else "rows"]
    elif os.path.isfile(config) and Path(config).name != MANIFEST:
        parts = [Path(config).stem]
        if isinstance(model, Endpoint) and model.name is None:  # where the first release put it
            return Path("runs", parts[0])
    elif isinstance(task.source, Ladder):
        parts = [task.source.kind.name.replace("_", "-")]  # each of a ladder's tasks is a kind
    else:
        parts = [task.source.name]
    if task.mode != DIRECT and task.mode not in parts[0]:
        parts.append(task.mode)
    parts.append(re.sub(r"[^\w.]+", "-", name)[-_LONGEST_NAME:].strip("-."))
    return Path("runs", "-".join(parts))


def _new_folder(stem: Path) -> Path:
    """A function's weights may change between calls, so its replies are never taken up again."""
    stem.parent.mkdir(exist_ok=True)
    number = 1
    while True:
        path = Path(f"{stem}-{number}")
        try:
            path.mkdir()
            return path
        except FileExistsError:
            number += 1


def _allow_open_files(concurrency: int) -> None:
    """Each request holds a socket. With none to spare, a response could not be saved."""
    if sys.platform == "win32":
        return
    import resource

    needed = concurrency + min(_SPARE_FILES, 2 * concurrency + 100)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    except (ValueError, OSError):
        raise InputError(
            f"--concurrency {concurrency} needs {needed} open files, and this system allows {hard}"
        ) from None

"""`logicbench.run`: checks what it was given, and sets up the model, the plan and the folder."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from logicbench.configs.ladder import Ladder
from logicbench.core.checks import integer, shown
from logicbench.core.errors import EndpointError, InputError, require
from logicbench.core.terminal import notify
from logicbench.models.base import Model, Sampling, Traffic
from logicbench.models.endpoint import RENDERER, ROLES, SOLVER, Endpoint, read_settings
from logicbench.models.function import FunctionModel, is_async
from logicbench.report.page import write_report
from logicbench.results.folder import AnyPath, write_summary
from logicbench.runs.asking import Asker
from logicbench.runs.folder import REPORT, RunFolder, claimed
from logicbench.runs.renderer import ModelRenderer, RenderedFrom, Renderer
from logicbench.runs.result import RunResult
from logicbench.runs.runner import Runner
from logicbench.runs.search import plan_for
from logicbench.runs.tally import Tally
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
    borrowed = RenderedFrom(Path(rendered_from), task.source) if rendered_from else None
    roles = [SOLVER] if task.renderer == TEMPLATE or borrowed else [RENDERER, SOLVER]

    thread = CallingThread()
    threads: Executor = thread
    if traffic.concurrency > 1:
        threads = ThreadPoolExecutor(traffic.concurrency)
    if isinstance(model, Endpoint):
        models = _endpoints(roles, model, task, traffic)
    else:
        models = _endpoints(roles[:-1], Endpoint(), task, traffic)
        models[SOLVER] = FunctionModel(model, label or "function", batch_size, threads, traffic)
    identities = {RENDERER: borrowed.identity if borrowed else None}
    identities |= {role: each.identity() for role, each in models.items()}

    if out is None:
        name = _folder_name(config, rows, task, model, label or models[SOLVER].identity()["model"])
        out = Path("runs", name) if isinstance(model, Endpoint) else _new_folder(name)
    out = Path(out).expanduser()
    if rendered_from and out.resolve() == Path(rendered_from).resolve():
        raise InputError(
            "--rendered-from and --out are the same folder; give the new run its own --out"
        )
    try:
        with claimed(out, task, identities) as folder:
            return conduct(task, folder, models, identities, borrowed, traffic, thread, label)
    except EndpointError as error:
        raise EndpointError(f"{error} (all responses so far are saved in {out})") from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def conduct(
    task: Task,
    folder: RunFolder,
    models: Mapping[str, Model],
    identities: Mapping[str, Any],
    borrowed: RenderedFrom | None,
    traffic: Traffic,
    thread: CallingThread,
    label: str | None,
) -> RunResult:
    """Asks for what the folder lacks, and writes its results, summary and report."""
    source = task.source
    askers = {
        role: Asker(role, models.get(role), task.sampling[role], folder.outputs[role], notify)
        for role in ROLES
    }
    renderer = borrowed or Renderer()
    if RENDERER in models:
        name = identities[RENDERER]["model"]
        renderer = ModelRenderer(name, askers[RENDERER], task.render_chunk_size, folder.rendered)
    plan = plan_for(task, askers[SOLVER].ledger, notify)

    with tempfile.TemporaryFile(dir=folder.path) as scratch:
        tally = Tally(task, scratch)
        Runner(task, plan, folder, renderer, askers, tally, traffic).run(thread)
        tally.write_results(folder.path)
    summary = tally.summary(identities, askers) | plan.summary() | {"label": label}
    stored = write_summary(folder.path, label or folder.path.resolve().name, summary)
    write_report([folder.path], folder.path / REPORT)
    unfinished = tally.unfinished(has_answered=askers[SOLVER].ledger.total.responses > 0)
    if unfinished:
        notify(unfinished)
    return RunResult(json.loads(json.dumps(stored)), folder.path, unfinished, source.kind)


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


def _folder_name(config: AnyPath | None, rows: object, task: Task, model: object, name: str) -> str:
    """Such as world-ladder-Qwen-Qwen3-8B, so that each model's command has a folder of its own."""
    if config is None:
        parts = [Path(rows).stem if isinstance(rows, str | os.PathLike) else "rows"]
    elif os.path.isfile(config):
        parts = [Path(config).stem]
        if isinstance(model, Endpoint) and model.name is None:  # where the first release put it
            return parts[0]
    elif isinstance(task.source, Ladder):
        parts = [task.source.kind.name.replace("_", "-")]  # each of a ladder's tasks is a kind
    else:
        parts = [task.source.name]
    if task.mode != DIRECT and task.mode not in parts[0]:
        parts.append(task.mode)
    parts.append(re.sub(r"[^\w.]+", "-", name)[-_LONGEST_NAME:].strip("-."))
    return "-".join(parts)


def _new_folder(name: str) -> Path:
    """A function's weights may change between calls, so its replies are never taken up again."""
    Path("runs").mkdir(exist_ok=True)
    number = 1
    while True:
        path = Path("runs", f"{name}-{number}")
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

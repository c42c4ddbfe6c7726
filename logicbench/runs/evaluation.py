"""Sets up one run, or the runs of a suite, and checks all of it before anything is paid for."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from logicbench.core.checks import integer, shown
from logicbench.core.errors import EndpointError, InputError, require
from logicbench.core.terminal import notify
from logicbench.models.base import RAISED_LIMIT
from logicbench.models.endpoint import SOLVER, Endpoint, EndpointSettings, check_complete
from logicbench.models.function import FunctionModel, is_async
from logicbench.models.session import Session, gather
from logicbench.replies.reply import Usage
from logicbench.results.folder import RESULTS
from logicbench.results.result import UNNAMED
from logicbench.runs.budget import Ledger, priced
from logicbench.runs.client import Connection
from logicbench.runs.folder import MANIFEST, RunFolder
from logicbench.runs.forecast import Forecast, Forecaster
from logicbench.runs.given_rows import GivenRows
from logicbench.runs.result import AnyPath, RunResult
from logicbench.runs.resuming import Identities, check_resumable, claimed, earlier_run
from logicbench.runs.retelling.renderer import open_wording
from logicbench.runs.runner import Runner, open_mode
from logicbench.runs.settings import DIRECT
from logicbench.runs.suite import PARTS, SUITE, is_suite, part_keys, read_suite, write_suite
from logicbench.runs.tasks import (
    Keys,
    Task,
    given_keys,
    open_task,
    overridden,
    resumed,
    stored_keys,
)
from logicbench.runs.wording import Wording

Function = Callable[..., Any]

CONCURRENCY, LOOPBACK_CONCURRENCY = 16, 4
_MAX_NAME_LENGTH = 80  # of a model, in a folder's name
_SPARE_FILES = 300  # for idle connections, journals, child processes and Python's own


@dataclass
class _Part:
    """One run. `earlier` is what its folder holds already."""

    task: Task
    wording: Wording
    earlier: RunFolder | None


class Evaluation:
    def __init__(
        self,
        model: Function | Endpoint,
        config: AnyPath | None,
        keywords: Keys,
        rows: object,
        out: Path | None,
        label: str | None,
        rendered_from: Path | None,
    ) -> None:
        if config is not None and rows is not None:
            raise InputError(
                f"{shown(config)} and --rows both give the rows; leave one of them out"
            )
        if config is None and rows is None and out:
            config = SUITE if is_suite(out) else out / MANIFEST if earlier_run(out) else None
        self._model, self._is_suite = model, config == SUITE
        if self._is_suite:
            keys = {"name": SUITE}
        elif rows is not None:
            keys = overridden({"name": GivenRows.name}, keywords)
        else:
            keys = given_keys(config, keywords)

        # A function's weights may have changed, so without `out` it gets a new folder each time.
        self._out = out or _default_folder(config or rows, keys, label or _name_of(model))
        self._needs_new_folder = out is None and callable(model)
        self._check_folder(rendered_from)
        if self._is_suite:
            self._parts = self._suite_parts(keywords, rendered_from)
        else:
            self._parts = {"": self._part("", keys, rows, rendered_from)}

        stored: Keys = next((part.earlier.manifest for part in self._paid_parts()), {})
        self._label = label or stored.get("label")
        self._endpoint = None
        if isinstance(model, Endpoint):
            self._endpoint = EndpointSettings.read(SOLVER, model, stored.get(SOLVER))
        elif any(part.task.sampling.chat_fields() for part in self._parts.values()):
            raise InputError(
                "max_tokens, temperature, reasoning_effort and extra_body are sent to an Endpoint; "
                "a function is given only the messages, so set them inside it"
            )

    @property
    def has_replies(self) -> bool:
        return bool(self._paid_parts())

    @property
    def _api_style(self) -> str | None:
        return self._endpoint.api_style if self._endpoint else None

    def forecast(self) -> Forecast:
        self._check_parts()
        parts = self._parts.values()
        return Forecast([each for part in parts for each in self._forecaster(part).estimates()])

    def run(self, batch_size: int | None, concurrency: int | None) -> RunResult:
        endpoints = [each for part in self._parts.values() for each in part.wording.endpoints]
        check_complete(*endpoints, *filter(None, [self._endpoint]))
        for package in ("jinja2", "matplotlib", "tqdm"):
            require(package)
        self._check_parts()
        expected = self._expected_usage()
        session = Session(self._concurrency(concurrency), notify)
        if self._endpoint:
            connection = Connection.to_endpoint(self._endpoint, session)
        else:
            assert callable(self._model)
            connection = Connection.to(FunctionModel(self._model, batch_size, session), session)

        out = _new_folder(self._out) if self._needs_new_folder else self._out
        with ExitStack() as stack:
            runners = {}
            for name, part in self._parts.items():
                claim = claimed(out / name, part.task, self._identities(part), self._label)
                runner = Runner(
                    part.task, stack.enter_context(claim), part.wording, session, connection
                )
                runners[name] = stack.enter_context(closing(runner))
            if self._is_suite:
                tasks = {name: part.task for name, part in self._parts.items()}
                write_suite(out, tasks, shares_budget=bool(expected))
            _share_budgets(runners, expected)
            try:
                session.run(_run_all(list(runners.values()), connection))
            except EndpointError as error:
                raise EndpointError(f"{error} (all responses so far are saved in {out})") from None
            results = [
                each.write_results(each.folder.path, each.store) for each in runners.values()
            ]
            result = RunResult(out, [replace(each, path=out) for each in results])
            result.write_overview()
        return result

    def _check_folder(self, rendered_from: Path | None) -> None:
        if self._needs_new_folder:
            return
        if rendered_from and self._out.resolve() == rendered_from.resolve():
            raise InputError(
                "--rendered-from and --out are the same folder; give the new run its own --out"
            )
        holds_one_result = (self._out / MANIFEST).exists() or (self._out / RESULTS).exists()
        if holds_one_result if self._is_suite else is_suite(self._out):
            held = "one config's result" if self._is_suite else "a suite"
            raise InputError(f"{self._out} holds {held}; choose another --out")

    def _earlier(self, name: str) -> RunFolder | None:
        return None if self._needs_new_folder else earlier_run(self._out / name)

    def _paid_parts(self) -> list[Any]:
        return [part for part in self._parts.values() if part.earlier and part.earlier.paid_roles]

    def _part(self, name: str, keys: Keys, rows: object, rendered_from: Path | None) -> _Part:
        # Until something is paid for, a mistaken setting is dropped by leaving it out.
        if (earlier := self._earlier(name)) and self._inherits(earlier):
            keys = resumed(keys, stored_keys(earlier.manifest["task"], earlier.path))
        task = open_task(keys, None if rows is None else GivenRows(rows))
        return _Part(task, open_wording(task, rendered_from, earlier), earlier)

    def _inherits(self, earlier: RunFolder) -> bool:
        """A suite's parts go together."""
        folders = map(self._earlier, PARTS) if self._is_suite else [earlier]
        return any(folder and folder.paid_roles for folder in folders)

    def _suite_parts(self, keywords: Keys, rendered_from: Path | None) -> dict[str, _Part]:
        if rendered_from:
            raise InputError("the suite uses our own English, so it takes no rendered_from")
        earlier = self._earlier(PARTS[0])
        is_new = not (earlier and self._inherits(earlier) and is_suite(self._out))
        stored_budget = None if is_new else read_suite(self._out)["budget"]
        self._shares_budget = bool(keywords.get("budget") or stored_budget)
        keys = {name: part_keys(keywords, name, is_new) for name in PARTS}
        return {name: self._part(name, keys[name], None, None) for name in PARTS}

    def _identities(self, part: _Part) -> Identities:
        solver = self._endpoint.identity() if self._endpoint else {"model": self._label or UNNAMED}
        return {**part.wording.identities(), SOLVER: solver}

    def _forecaster(self, part: _Part) -> Forecaster:
        mode = open_mode(part.task, self._api_style)
        earlier = part.earlier if part.earlier and part.earlier.paid_roles else None
        return Forecaster(part.task, mode, part.wording, earlier)

    def _check_parts(self) -> None:
        """So that one part's refusal comes before another's folder is changed."""
        for part in self._parts.values():
            open_mode(part.task, self._api_style)
            if "api_key" in part.task.sampling.extra_body | part.task.renderer_sampling.extra_body:
                raise InputError(
                    "extra_body is saved in run.json, so give the key in SOLVER_API_KEY"
                )
            if part.earlier:
                check_resumable(part.earlier, part.task, self._identities(part))

    def _expected_usage(self) -> dict[str, Usage]:
        """The least that each part of a suite needs of a shared budget. Refuses one that is too small."""
        task = next(iter(self._parts.values())).task
        if not (self._is_suite and self._shares_budget and (budget := task.settings.budget)):
            return {}
        least = {name: self._forecaster(part).min_usage() for name, part in self._parts.items()}
        one_reply = Usage(output=task.sampling.token_limit or RAISED_LIMIT)
        needed = budget.amount(sum(least.values(), priced(one_reply, task.settings.price)))
        if budget.limit < needed and not self.has_replies:
            raise InputError(
                f"the budget is too small for the suite, which needs at least "
                f"{budget.describe(needed)}; raise it, or run one config"
            )
        return least

    def _concurrency(self, given: int | None) -> int:
        if given is not None:
            concurrency = integer("concurrency", given, 1, 1000)
            _allow_open_files(concurrency)
            return concurrency
        if self._endpoint:
            return LOOPBACK_CONCURRENCY if self._endpoint.is_loopback else CONCURRENCY
        return CONCURRENCY if callable(self._model) and is_async(self._model) else 1


def _share_budgets(runners: dict[str, Runner], expected: dict[str, Usage]) -> None:
    """With `expected` usage all runs share one budget, and otherwise each has its own."""
    ledgers: list[Ledger] = []
    for name, runner in runners.items():
        if not (expected and ledgers):
            ledgers.append(Ledger(runner.task.settings.budget))
        runner.join(ledgers[-1], None if runner.task.is_search else expected.get(name))
    for ledger in ledgers:
        ledger.share_out()


async def _run_all(runners: Sequence[Runner], connection: Connection) -> None:
    try:
        await gather(runner.run() for runner in runners)
    finally:
        await connection.model.close()


def _name_of(model: Function | Endpoint) -> str:
    return EndpointSettings.read(SOLVER, model).model if isinstance(model, Endpoint) else UNNAMED


def _default_folder(what: object, keys: Keys, model: str) -> Path:
    """Such as runs/world-ladder-Qwen-Qwen3-8B, so that each model's command has a folder of its own."""
    is_file = isinstance(what, str | os.PathLike) and os.path.isfile(what)
    if is_file and (path := Path(str(what))).name != MANIFEST:
        parts = [path.stem]
    elif keys["name"] == "constraint-ladder" and keys.get("task") == "explain":
        parts = ["constraint-ladder-explain"]
    else:
        parts = [keys["name"].strip("-")]
    if (mode := str(keys.get("mode", DIRECT))) != DIRECT and mode not in parts[0]:
        parts.append(mode)
    parts.append(re.sub(r"[^\w.]+", "-", model)[-_MAX_NAME_LENGTH:].strip("-."))
    return Path("runs", "-".join(parts))


def _new_folder(stem: Path) -> Path:
    stem.parent.mkdir(exist_ok=True)
    for number in count(1):
        try:
            (path := Path(f"{stem}-{number}")).mkdir()
            break
        except FileExistsError:
            continue
    return path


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

"""Runs one function over many tasks: here, in worker processes, or on a Dask cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from logicbench.core.checks import integer
from logicbench.core.errors import InputError, LogicbenchError, require
from logicbench.core.version import code_hash

T = TypeVar("T")
R = TypeVar("R")


class _Workers(NamedTuple):
    submit: Callable[..., Any]  # takes a function and its argument, and returns a future
    width: Callable[[], int]  # how many tasks run at once; a cluster's can change


def ordered_map(
    function: Callable[[T], R],
    tasks: Iterable[T],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[R]:
    """The results in the order of the tasks. Only a few tasks are taken ahead, so memory stays flat."""
    if scheduler is not None and workers is not None:
        raise InputError("give either --workers, for this machine, or --scheduler, for a cluster")
    if scheduler is not None:
        yield from _through(_cluster(scheduler), function, tasks)
    elif (width := _width(workers)) > 1:
        yield from _through(_processes(width), function, tasks)
    else:
        yield from map(function, tasks)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def map_in_fresh_processes(
    function: Callable[[T], R],
    tasks: Iterable[T],
    workers: int | None,
    scheduler: str | None,
    *,
    every: int,
    weigh: Callable[[R], int] = lambda result: 1,
) -> Iterator[R]:
    """`ordered_map` for work that leaks memory.

    A process on this machine is replaced once its results weigh about `every`.
    """
    if scheduler is not None:
        yield from ordered_map(function, tasks, workers, scheduler)
        return
    width = _width(workers)
    rest, weight = iter(tasks), 0

    def while_fresh() -> Iterator[T]:
        for task in rest:
            yield task
            if weight >= every * width:
                return

    if width == 1:  # a small job needs no other process
        for result in map(function, while_fresh()):
            weight += weigh(result)
            yield result
    for first in rest:
        weight = 0
        for result in _through(_processes(width), function, chain([first], while_fresh())):
            weight += weigh(result)
            yield result


def _width(workers: int | None) -> int:
    return 1 if workers is None else integer("workers", workers, 1, 1024)


def _through(
    pool: AbstractContextManager[_Workers],
    function: Callable[[T], R],
    tasks: Iterable[T],
) -> Iterator[R]:
    with pool as (submit, width):
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(submit(function, task))
            if len(pending) >= 3 * width():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _processes(workers: int) -> Iterator[_Workers]:
    context = get_context("spawn")  # a fork with threads can deadlock
    pool = ProcessPoolExecutor(workers, context, _tie_to_parent)
    try:
        yield _Workers(pool.submit, lambda: workers)
    except BrokenProcessPool:
        raise LogicbenchError(
            "a worker process died, perhaps for want of memory; try fewer --workers"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _tie_to_parent() -> None:
    """Ctrl-C ends a worker quietly, as the parent reports it. So does the parent's death."""

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=follow, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[_Workers]:
    require("distributed", extra="cluster")
    import asyncio

    import distributed

    async def knock() -> None:
        security = distributed.Security().get_connection_args("client")
        await (await distributed.comm.connect(address, timeout=10, **security)).close()

    def submit(function: Callable[[T], R], task: T) -> Any:
        # As an argument of its own, Dask would search the task's lists and tuples for more tasks.
        return client.submit(partial(_on_same_code, code_hash(), function, task), pure=False)

    try:
        # A client that was given a malformed address holds up the exit for 20 s.
        asyncio.run(knock())
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address!r} (expected tcp://HOST:PORT): {error}"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=120)
            yield _Workers(submit, lambda: max(1, sum(client.nthreads().values())))
        except distributed.exceptions.WorkerStartTimeoutError:
            raise LogicbenchError(f"the scheduler at {address} has no workers") from None
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise LogicbenchError(f"the cluster gave up on a task: {error}") from None


def _on_same_code(version: str, function: Callable[[T], R], task: T) -> R:
    if version != code_hash():
        raise LogicbenchError(
            "a worker has another version of logicbench; install the same one on every machine"
        )
    return function(task)

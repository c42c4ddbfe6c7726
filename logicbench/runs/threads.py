"""Runs a run's event loop on a thread of its own, as a notebook's thread already has one."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class CallingThread(Executor):
    """Does its work on the thread that called `run`.

    A model's function thus keeps that thread's state, such as `torch.no_grad()`, and Ctrl-C
    reaches it.
    """

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._is_working = False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, partial(function, *arguments, **options)))
        return future

    def serve(self, main: Coroutine[Any, Any, None], interrupt: Callable[[], None]) -> None:
        """Runs `main` in a new event loop, where each Ctrl-C or SIGTERM calls `interrupt`."""
        loop = asyncio.new_event_loop()

        def run_loop() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(main)

        def pass_on() -> None:
            with contextlib.suppress(RuntimeError):  # the loop has just ended
                loop.call_soon_threadsafe(interrupt)

        def on_signal(*_: object) -> None:
            if self._is_working:
                self._is_working = False
                raise KeyboardInterrupt
            pass_on()

        with _catching_signals(on_signal), ThreadPoolExecutor(1) as loop_thread:
            ended = loop_thread.submit(run_loop)
            ended.add_done_callback(lambda _: self._jobs.put(None))
            for future, job in iter(self._jobs.get, None):
                try:
                    self._work(future, job)
                except BaseException:  # noqa: BLE001 - such as Ctrl-C; the loop must still end
                    pass_on()
                    future.cancel()
        ended.result()

    def _work(self, future: Future[T], job: Callable[[], T]) -> None:
        if future.cancelled():
            return
        try:
            try:
                self._is_working = True
                result = job()
            finally:
                self._is_working = False
        except Exception as error:  # noqa: BLE001 - raised again where the future is awaited
            future.set_exception(error)
        else:
            future.set_result(result)


@contextlib.contextmanager
def _catching_signals(handler: Callable[..., None]) -> Iterator[None]:
    """Only the main thread gets signals. A program's own handlers are left alone."""
    defaults = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number, default in defaults.items():
                if signal.getsignal(number) == default:
                    restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


async def together(steps: Iterable[Awaitable[T]]) -> list[T]:
    """Their results. If one raises, the others still finish first, so their responses are saved."""
    results = []
    for result in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results

"""What all requests of a run share: an event loop, a limit on concurrency, and a way to stop.

The loop has a thread of its own, as a notebook's thread already runs one.
"""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

_Job = tuple[Future[Any], Callable[[], Any]]


class Stopped(Exception):
    """The session is stopping, so this request was not sent."""


class Session:
    def __init__(self, concurrency: int, notify: Callable[[str], None]) -> None:
        self.concurrency, self.notify = concurrency, notify
        self.slots = asyncio.Semaphore(concurrency)
        self.in_flight = 0
        self.stopped_by: BaseException | None = None
        self._stopping = asyncio.Event()
        self._cpu_thread = ThreadPoolExecutor(1)
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()  # for the thread that calls `run`
        self._is_in_a_job = False
        self._is_waiting_to_save = False

    def run(self, main: Coroutine[Any, Any, None]) -> None:
        """Runs `main` to its end, and then raises whatever stopped the session.

        Ctrl-C or SIGTERM stops it, but waits for the requests in flight. A second signal does not.
        """
        loop, ended = asyncio.new_event_loop(), Future[None]()
        task = loop.create_task(main)

        def run_loop() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
            task.result()

        def in_loop(callback: Callable[[], object]) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has just ended
                loop.call_soon_threadsafe(callback)

        def interrupt() -> None:
            # `timeout` and other launchers send one signal twice, which must not give anything up.
            if self._is_waiting_to_save:
                in_loop(task.cancel)
                raise KeyboardInterrupt
            in_loop(lambda: self.stop(KeyboardInterrupt()))
            # From a timer, as a hung `async` function may be blocking the loop.
            timer = threading.Timer(1, self._announce_wait)
            timer.daemon = True
            timer.start()

        def on_signal(*_: object) -> None:
            if self._is_in_a_job:
                self._is_in_a_job = False
                raise KeyboardInterrupt
            interrupt()

        ended.add_done_callback(lambda _: self._jobs.put(None))
        with _handling_signals(on_signal), self._cpu_thread:
            _start_daemon(ended, run_loop)
            for future, job in iter(self._jobs.get, None):
                try:
                    _settle(future, partial(self._interruptibly, job))
                except BaseException:  # noqa: BLE001 - such as Ctrl-C; the loop must still end
                    future.set_exception(Stopped())
                    interrupt()
        if self.stopped_by:
            raise self.stopped_by
        ended.result()

    def stop(self, cause: BaseException) -> None:
        """Send nothing more. Requests in flight are paid for, so their responses are still saved."""
        if self.stopped_by is None:
            self.stopped_by = cause
            self._stopping.set()
            asyncio.get_running_loop().call_later(1, self._announce_wait)

    def check_running(self) -> None:
        if self.stopped_by:
            raise Stopped

    async def sleep(self, seconds: float) -> None:
        """Ends early if the session stops."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)

    async def compute(self, work: Callable[..., T], *arguments: Any) -> T:
        """Making a long row, or grading a long reply, must not delay the saving of a response."""
        return await asyncio.wrap_future(self._cpu_thread.submit(work, *arguments))

    async def call(self, function: Callable[[], T]) -> T:
        """Calls a user's function.

        With no concurrency, that is on the thread that called `run`, so that it keeps that
        thread's state, such as `torch.no_grad()`, and Ctrl-C reaches it.
        """
        future = Future[T]()
        if self.concurrency == 1:
            self._jobs.put((future, function))
        else:
            _start_daemon(future, function)
        return await asyncio.wrap_future(future)

    @contextlib.contextmanager
    def sending(self) -> Iterator[None]:
        self.check_running()
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1

    def _interruptibly(self, job: Callable[[], T]) -> T:
        try:
            self._is_in_a_job = True
            return job()
        finally:
            self._is_in_a_job = False

    def _announce_wait(self) -> None:
        if self.in_flight and not self._is_waiting_to_save:
            why = str(self.stopped_by or "") or "interrupted"
            self.notify(
                f"Stopping ({why}). Waiting to save {self.in_flight} more; Ctrl-C gives them up."
            )
        self._is_waiting_to_save = True


def _start_daemon(future: Future[T], job: Callable[[], T]) -> None:
    """Unlike a pool's threads, a daemon that hangs does not keep the process from exiting."""

    def work() -> None:
        try:
            _settle(future, job)
        except BaseException as error:  # noqa: BLE001 - such as SystemExit, which would be lost
            future.set_exception(RuntimeError(repr(error)))

    threading.Thread(target=work, daemon=True).start()


def _settle(future: Future[T], job: Callable[[], T]) -> None:
    if not future.set_running_or_notify_cancel():
        return
    try:
        future.set_result(job())
    except StopIteration as error:  # asyncio cannot pass this one on, and would wait for ever
        wrapped = RuntimeError("the function raised StopIteration")
        wrapped.__cause__ = error
        future.set_exception(wrapped)
    except Exception as error:  # noqa: BLE001 - raised again where the future is awaited
        future.set_exception(error)


@contextlib.contextmanager
def _handling_signals(handler: Callable[..., None]) -> Iterator[None]:
    """Only the main thread gets signals. A program's own handlers are left alone."""
    defaults = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number, default in defaults.items():
                if signal.getsignal(number) == default:
                    restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


async def gather(steps: Iterable[Awaitable[T]]) -> list[T]:
    """If one step raises, the others still finish first, so that their responses are saved."""
    results = []
    for result in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results

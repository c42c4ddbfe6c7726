"""How the benchmarks measure time and memory."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable

Figure = tuple[str, float, float, str, str]
"""What is measured, our cost, the cost beside it, their unit, and the target for the ratio."""

Work = Callable[[], object]


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def duel(
    ours: Work, beside: Work, rounds: int, clock: Callable[[], float] = cpu
) -> tuple[float, float]:
    """The least seconds of each, as a busy machine only ever adds time. They take turns, so it slows both alike."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for work, record in zip((ours, beside), times, strict=True):
            start = clock()
            work()
            record.append(clock() - start)
    return min(times[0]), min(times[1])


def peak(script: str) -> float:
    """In MB. Linux alone reports a peak that starts afresh with the process."""
    report = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    return (
        int(
            subprocess.check_output(
                [sys.executable, "-c", f"import logicbench\n{script}\n{report}"]
            )
        )
        / 1024
    )

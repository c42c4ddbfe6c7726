"""How the benchmarks measure time and memory."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable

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
    code = f"import logicbench\n{script}\n{report}"
    kilobytes = int(subprocess.check_output([sys.executable, "-c", code]))
    return kilobytes / 1024


def show(figures: Iterable[Figure]) -> int:
    """Prints each ratio beside its target. Returns an exit status, which is 1 if one is missed."""
    status = 0
    print(f"{'':60}{'ours':>13}{'beside':>13}{'ratio':>9}  target")
    for name, ours, beside, unit, target in figures:
        ratio = ours / beside
        line = f"{name:60}{ours:10.3f} {unit:2}{beside:10.3f} {unit:2}{ratio:9.2f}  {target}"
        if not _meets(ratio, target):
            line, status = f"{line} MISSED", 1
        print(line, flush=True)
    return status


def _meets(ratio: float, target: str) -> bool:
    """A target is like "<= 1.5" or ">= 1.6", or empty."""
    if not target:
        return True
    sign, bound = target[:2], target[2:]
    return ratio <= float(bound) if sign == "<=" else ratio >= float(bound)

"""How the benchmarks measure time and memory, and print a figure."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

Work = Callable[[], object]

TABLE_HEADER = (
    "| Work | Cost | Baseline | Baseline cost | Ratio | Bound |\n|---|--:|---|--:|--:|--:|"
)


class Cost(NamedTuple):
    work: str
    amount: float


class Figure(NamedTuple):
    """Two costs from one run, and the most that their ratio may be."""

    ours: Cost
    beside: Cost
    unit: str  # "s" or "MB"
    bound: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours.amount / self.beside.amount

    @property
    def missed(self) -> bool:
        return self.bound is not None and self.ratio > self.bound

    def table_row(self) -> str:
        bound = "" if self.bound is None else str(self.bound)
        if self.missed:
            bound += " MISSED"
        cells = [*self._cells(self.ours), *self._cells(self.beside), f"{self.ratio:.3g}", bound]
        return f"| {' | '.join(cells)} |"

    def _cells(self, cost: Cost) -> tuple[str, str]:
        if self.unit == "s" and cost.amount < 1:
            return cost.work, f"{1000 * cost.amount:.3g} ms"
        return cost.work, f"{cost.amount:.3g} {self.unit}"


def cpu_seconds(work: Work) -> float:
    """The time of child processes counts too."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    work()
    return used() - start


def in_turns(first: Work, second: Work, rounds: int) -> tuple[float, float]:
    """The least CPU seconds of each, as a busy machine only ever adds time."""
    firsts, seconds = [], []
    for _ in range(rounds):
        firsts.append(cpu_seconds(first))
        seconds.append(cpu_seconds(second))
    return min(firsts), min(seconds)


def peak_megabytes(script: str) -> float:
    """Linux alone reports a peak that starts afresh with the process."""
    report = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    printed = python("-c", f"import logicbench\n{script}\n{report}")
    kilobytes = int(printed.split()[-1])
    return kilobytes / 1024


def python(*arguments: str) -> str:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"python {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout

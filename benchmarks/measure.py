"""Clocks. Every figure is CPU time unless it says otherwise, so other work on the machine matters little."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

SOLVER = (sys.executable, "-m", "solver")
Row = tuple[str, ...]


class Usage(NamedTuple):
    cpu: float  # seconds, the processes it waited for included
    wall: float
    megabytes: float  # the peak of the largest process


def command(*arguments: object, cwd: Path | None = None, status: Iterable[int] = (0,)) -> Usage:
    # A child starts with its parent's peak memory, so a small process of its own launches it and reads the meter.
    meter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(status, used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss)"
    )
    run = subprocess.run(
        [sys.executable, "-S", "-c", meter, *map(str, arguments)], cwd=cwd, capture_output=True, text=True
    )
    code, cpu, wall, peak = map(float, run.stdout.split())
    if code not in status:
        raise RuntimeError(f"{arguments} exited with {code:.0f}: {run.stderr}")
    return Usage(cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10))


def typical(*arguments: object, times: int = 5, cwd: Path | None = None) -> float:
    return median(command(*arguments, cwd=cwd).cpu for _ in range(times))


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    def now() -> float:
        return time.process_time() + sum(os.times()[2:4])

    gc.collect()  # or a run would be charged for the garbage of those before it
    start = now()
    work(*arguments)
    return now() - start


def each(work: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    """The time for each input but the first, which warms up."""
    return [seconds(work, item) for item in inputs][1:]


def ms(time: float) -> str:
    return f"{time:.1f} s" if time >= 10 else f"{time:.2f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.02)}f} ms"


def judged(case: str, measured: str, beside: str, target: str, met: bool) -> Row:
    return case, measured, beside, target, "yes" if met else "**no**"


def within(case: str, time: float, limit: float, beside: str = "") -> Row:
    return judged(case, ms(time), beside, ms(limit), time <= limit)


def faster(case: str, ours: float, peer: str, theirs: float, factor: float) -> Row:
    return judged(
        case, ms(ours), f"{peer} {ms(theirs)}: {theirs / ours:.1f}×", f"{factor}× as fast", theirs >= factor * ours
    )


def at_most(case: str, ours: float, peer: str, theirs: float, factor: float) -> Row:
    return judged(
        case, ms(ours), f"{peer} {ms(theirs)}: {ours / theirs:.2f}×", f"at most {factor}×", ours <= factor * theirs
    )

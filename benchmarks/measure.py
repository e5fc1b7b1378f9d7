"""Time and peak memory of a function or a command, each in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from tempfile import TemporaryFile
from typing import Any, NamedTuple

PAUSE_BERT = (sys.executable, "-m", "pause_bert")


class Measured(NamedTuple):
    seconds: float
    peak_mb: float
    answer: Any


def function(work: Callable[..., tuple[float, Any]], *arguments: Any) -> Measured:
    """Call `work`, which returns its own timing and its answer, in a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, work, arguments).result()


def _call(work: Callable[..., tuple[float, Any]], arguments: Sequence[Any]) -> Measured:
    with redirect_stdout(sys.stderr):
        seconds, answer = work(*arguments)
    return Measured(seconds, getrusage(RUSAGE_SELF).ru_maxrss / 1024, answer)


def command(*words: str | Path | int) -> Measured:
    """Run a command to its end. The answer is its standard output."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, words)), stdout=output, stderr=errors, stdin=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{process.args!r} failed:\n{errors.read()}")
        return Measured(seconds, usage.ru_maxrss / 1024, output.read())


def median_seconds(work: Callable[[], object], budget: float) -> float:
    """The median time of as many calls as fit in `budget` seconds, three at least, after one to warm up."""
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]

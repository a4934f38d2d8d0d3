"""Start-up time and memory, each measured in a process of its own."""

import mmap
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fh_eval.speed import loops

FIRST_STEPS = {
    "AEC environment": "import fh_env; env = fh_env.env(); env.reset(); env.last(); env.step(84)",
    "Batch": "import fh_env; batch = fh_env.Batch(1024); batch.step(batch.random_actions())",
    "Gymnasium env against club": (
        "import gymnasium; env = gymnasium.make('fh_env:FiveHundred-v0'); env.reset(); env.step(84)"
    ),
}

_RESIDENT = Path("/proc/self/statm")


def start_up(script: str) -> dict[str, float]:
    """Time a script from launching Python to its exit, in seconds: first with no kernels compiled, then with all."""
    with tempfile.TemporaryDirectory() as cache:

        def launch() -> float:
            start = time.perf_counter()
            environment = os.environ | {"FH_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-P", "-c", script], env=environment, check=True, capture_output=True)
            return time.perf_counter() - start

        first_time = launch()
        once_compiled = statistics.median(launch() for _ in range(3))
    return {"first time": first_time, "once compiled": once_compiled}


def memory(steps: int = 100_000_000, sizes: tuple[int, ...] = (1000, 10_000, 100_000)) -> dict[str, float]:
    """Measure resident memory in megabytes, over a long run and for batches of some sizes. Only Linux gives any."""
    if not _RESIDENT.exists():
        return {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        figures = pool.submit(_over_steps, steps).result()
        for size in sizes:
            figures[f"Added by a Batch of {size:,}"] = pool.submit(_of_tables, size).result()
    return figures


def _over_steps(steps: int) -> dict[str, float]:
    loop = loops.batch(1000)
    done = 0
    figures = {}
    for stop in (steps // 100, steps):
        while done < stop:
            done += next(loop)
        figures[f"The process, after {done:,} decisions"] = _megabytes()
    return figures


def _of_tables(size: int) -> float:
    next(loops.batch(1))  # Load the kernels first.
    before = _megabytes()
    loop = loops.batch(size)
    for _ in range(10):
        next(loop)
    return _megabytes() - before


def _megabytes() -> float:
    resident_pages = int(_RESIDENT.read_text().split()[1])
    return resident_pages * mmap.PAGESIZE / 1e6

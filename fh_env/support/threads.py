"""Sharing a kernel's work among threads, which kernels allow by releasing the GIL."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import psutil

Result = TypeVar("Result")


def cores() -> int:
    """Count the physical cores that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(filter(None, [psutil.cpu_count(logical=False), allowed]), default=1)


def even_shares(size: int, threads: int) -> list[slice]:
    """Cut `size` items into a slice for each thread, as evenly as can be."""
    return [slice(size * n // threads, size * (n + 1) // threads) for n in range(threads)]


def share_out(work: Callable[[slice], Result], shares: Sequence[slice]) -> list[Result]:
    """Do the first share of the work here, and each of the rest on another thread. Return their results in order."""
    ours, *others = shares
    pending = [_workers(os.getpid(), len(others)).submit(work, share) for share in others]
    return [work(ours), *[each.result() for each in pending]]


@functools.cache
def _workers(process: int, count: int) -> ThreadPoolExecutor:
    """Return a pool of threads. Each process keeps its own, as a fork inherits a pool but not its threads."""
    return ThreadPoolExecutor(count, "fh-env")

"""Sharing blocks between processes. They come back in order, so the number of workers changes nothing."""

import collections
import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from typing import Any

from fh_eval.blocks import Played, play_block
from fh_eval.contest import Block, Contest
from fh_eval.errors import ArenaError

Progress = Callable[[float], None]

_QUEUED_EACH = 4
_POLL_SECONDS = 0.1

# In a worker: the shared count of deals done, and the contests that it has played a block of.
_deals_done: Any = None
_warmed_up: list[Contest] = []


class Workers:
    """`count` processes, started when first needed and stopped on leaving the `with` block. One means this one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: futures.ProcessPoolExecutor | None = None
        self._processes: set[multiprocessing.process.BaseProcess] = set()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._processes:
            process.kill()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def play(self, contest: Contest, count: int, recording: bool, progress: Progress) -> Iterator[Played]:
        if self.count > 1 and not all(isinstance(member.source, str) for member in contest.members):
            raise ArenaError("each worker makes its own agents, so give them by name or as module:attribute")
        blocks = contest.blocks(count)
        # The first block is always played here, so that kernels are compiled once and not in every worker.
        for block in itertools.islice(blocks, None if self.count == 1 else 1):
            played = play_block(contest, block, recording, lambda done: progress(block.first + done))  # noqa: B023
            progress(block.first + played.deals)
            yield played if block.first else _untimed(played)
        if self.count > 1 and count > 1:
            try:
                yield from self._share(contest, blocks, recording, progress)
            except futures.BrokenExecutor:
                raise ArenaError(
                    "a worker process died: try one worker to see why. A script that uses several must "
                    'start them under `if __name__ == "__main__":`'
                ) from None

    def _share(
        self, contest: Contest, blocks: Iterator[Block], recording: bool, progress: Progress
    ) -> Iterator[Played]:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")  # Forking would copy ONNX Runtime's and torch's locks.
            self._done = context.Value("d")
            self._pool = futures.ProcessPoolExecutor(self.count, context, _start_worker, (self._done,))
        self._done.value = 1
        waiting: collections.deque[futures.Future[Played]] = collections.deque()
        while True:
            with self._adopting_children():
                for block in itertools.islice(blocks, _QUEUED_EACH * self.count - len(waiting)):
                    waiting.append(self._pool.submit(_work, contest, block, recording))
            if not waiting:
                return
            if futures.wait([waiting[0]], _POLL_SECONDS).done:
                yield waiting.popleft().result()
            progress(self._done.value)

    @contextlib.contextmanager
    def _adopting_children(self) -> Iterator[None]:
        """Note the processes that the pool starts, and have them born deaf to Ctrl-C, which is ours to handle."""
        others = set(multiprocessing.active_children())
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]) if sys.platform != "win32" else None
        try:
            yield
        finally:
            self._processes |= set(multiprocessing.active_children()) - others
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _untimed(played: Played) -> Played:
    """A process's first block pays for loading and compiling, which is no part of a decision."""
    return played._replace(clocks=0 * played.clocks)


def _start_worker(deals_done: Any) -> None:
    global _deals_done
    _deals_done = deals_done
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # An agent's chatter must not land in the JSON.
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(contest: Contest, block: Block, recording: bool) -> Played:
    reported = 0.0

    def report(done: float) -> None:
        nonlocal reported
        with _deals_done.get_lock():
            _deals_done.value += done - reported
        reported = done

    played = play_block(contest, block, recording, report)
    report(played.deals)
    if contest in _warmed_up:
        return played
    _warmed_up.append(contest)
    return _untimed(played)

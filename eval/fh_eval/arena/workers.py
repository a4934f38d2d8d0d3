"""Sharing parts between processes. They come back in order, so the number of workers changes nothing.

Each worker has a pipe of its own, and this process no helper thread. The pools of `concurrent.futures` and loky share
one pipe, and so wait for ever if a worker is killed in the middle of a reply.
"""

import collections
import contextlib
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from multiprocessing import connection, resource_tracker
from typing import Any, Self

import numpy as np

from fh_env.support.signals import deaf_children, ignore_ctrl_c
from fh_eval.arena.blocks import Played, Progress, play_part
from fh_eval.arena.contest import Contest
from fh_eval.arena.schedule import Part, Schedule
from fh_eval.errors import ArenaError
from fh_eval.limits import MAX_WORKERS, whole_number

_PARTS_AHEAD = 4  # For each worker, the parts handed out beyond the one awaited. This bounds the memory used.
_MOST_PIPES_IN_A_WAIT = 60  # Windows can wait on no more than 63 things at once.
_POLL_SECONDS = 0.005

Pipe = Any  # Its class differs on Windows.


class _Worker:
    """A process that, given a part, replies with its progress now and then, and at last with `Played` or an error."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # Forking would copy ONNX Runtime's and torch's locks.
        self.pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._far_end,))
        self._contest: Contest | None = None

    def start(self) -> None:
        """Start the process."""
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Or the first process would start it, which unblocks the signals.
        with deaf_children(), self._far_end:
            self._process.start()

    def give(self, contest: Contest, part: Part, record_format: str | None) -> None:
        """Send the worker a part. Its contest is sent only once, as it may hold a tier's whole file."""
        new_contest = None if contest is self._contest else contest
        with _talking_to_a_worker():
            self.pipe.send((new_contest, part, record_format))
        self._contest = contest

    def stop(self) -> None:
        """End the process at once."""
        if self._process.pid is not None:
            self._process.kill()
            self._process.join()
        self.pipe.close()


class Workers:
    """A pool of `count` processes, which start when first needed and stop at the end of the `with` block.

    With a count of one, all is played in this process.
    """

    def __init__(self, count: int) -> None:
        self.count = whole_number("the number of workers", count, 1, MAX_WORKERS)
        self._started: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End every process, and drop any work in hand. More may be given afterwards."""
        for worker in self._started:
            worker.stop()
        self._started.clear()

    def play(
        self, contest: Contest, count: int, done: int, record_format: str | None, progress: Progress
    ) -> Iterator[Played]:
        """Play the deals from `done` up to `count`, and yield the finished parts in order."""
        if self.count > 1 and not all(member.pinned for member in contest.members):
            raise ArenaError("each worker makes its own agents, so give them by name or as module:attribute")
        schedule = Schedule(contest, count, done)

        def report(done_in_the_part: float) -> None:
            progress(done + done_in_the_part)

        is_first = True
        # The first part is always played here, so that kernels are compiled once and not in every worker.
        while self.count == 1 or is_first:
            part = schedule.next_part()
            if part is None:
                return
            played = play_part(contest, part, record_format, report)
            schedule.note(part, played.deals, played.seconds)
            done += played.deals
            progress(done)
            yield _untimed(played) if is_first else played
            is_first = False
        yield from self._share(contest, schedule, done, record_format, progress)

    def _share(
        self, contest: Contest, schedule: Schedule, done: int, record_format: str | None, progress: Progress
    ) -> Iterator[Played]:
        awaited: collections.deque[Part] = collections.deque()
        # In these three, a part is known by its first deal.
        busy: dict[Pipe, int] = {}
        replies: dict[int, Played | Exception] = {}
        partly_done: dict[int, float] = {}
        while True:
            while len(busy) < self.count and len(awaited) < _PARTS_AHEAD * self.count:
                part = schedule.next_part()
                if part is None:
                    break
                worker = self._idle_worker(busy)
                worker.give(contest, part, record_format)
                busy[worker.pipe] = part.first
                awaited.append(part)
            if not awaited:
                return

            for pipe in ready_pipes(list(busy)):
                with _talking_to_a_worker():
                    reply = pipe.recv()
                if isinstance(reply, float):
                    partly_done[busy[pipe]] = reply
                else:
                    replies[busy.pop(pipe)] = reply
            progress(done + sum(partly_done.get(part.first, 0) for part in awaited if part.first >= done))

            while awaited and awaited[0].first in replies:
                part = awaited.popleft()
                outcome = replies.pop(part.first)
                if part.first < done:  # An earlier part went on to the end of their block.
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                schedule.note(part, outcome.deals, outcome.seconds)
                done += outcome.deals
                yield outcome

    def _idle_worker(self, busy: dict[Pipe, int]) -> _Worker:
        for worker in self._started:
            if worker.pipe not in busy:
                return worker
        worker = _Worker()
        self._started.append(worker)
        worker.start()
        return worker


def ready_pipes(pipes: list[Pipe]) -> list[Pipe]:
    """Wait until some of the pipes can be read, and return those. There may be more than Windows can wait on."""
    if len(pipes) <= _MOST_PIPES_IN_A_WAIT:
        return connection.wait(pipes)
    while True:
        ready = []
        for start in range(0, len(pipes), _MOST_PIPES_IN_A_WAIT):
            ready += connection.wait(pipes[start : start + _MOST_PIPES_IN_A_WAIT], timeout=0)
        if ready:
            return ready
        time.sleep(_POLL_SECONDS)


@contextlib.contextmanager
def _talking_to_a_worker() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise ArenaError(
            "a worker process died: try one worker to see why. A script that uses several must "
            'start them under `if __name__ == "__main__":`'
        ) from None


def _untimed(played: Played) -> Played:
    """Clear the clocks of a process's first part, which pays for loading and compiling as well as for deciding."""
    return played._replace(clocks=np.zeros_like(played.clocks))


def _serve(pipe: Pipe) -> None:
    ignore_ctrl_c()
    sys.stdout = sys.stderr  # An agent's chatter must not land in the JSON.
    threading.Thread(target=_die_with_parent, daemon=True).start()

    def report(done: float) -> None:
        pipe.send(float(done))

    contest: Any = None
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            new_contest, part, record_format = pipe.recv()
            contest = new_contest or contest
            try:
                played = play_part(contest, part, record_format, report)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                pipe.send(error)
            else:
                report(played.deals)
                pipe.send(_untimed(played) if new_contest else played)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)

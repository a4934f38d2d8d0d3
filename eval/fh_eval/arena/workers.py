"""Workers on this machine.

Each worker has a pipe of its own, and this process no helper thread. The pools of `concurrent.futures` and loky share
one pipe, and so wait for ever if a worker is killed in the middle of a reply.
"""

import contextlib
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from multiprocessing import connection, resource_tracker
from typing import Any

from fh_env.support.signals import deaf_children, ignore_ctrl_c
from fh_eval.arena.blocks import play_part
from fh_eval.arena.contest import Contest
from fh_eval.arena.pools import Pool, Reply, untimed
from fh_eval.arena.schedule import Part
from fh_eval.errors import ArenaError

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


class Workers(Pool):
    """A pool of `count` processes, which start when first needed. With a count of one, all is played in this one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.is_in_this_process = count == 1
        self._started: list[_Worker] = []
        self._busy: dict[Pipe, int] = {}  # With the first deal of each one's part.

    def stop(self) -> None:
        """End every process, and drop any work in hand. More may be given afterwards."""
        for worker in self._started:
            worker.stop()
        self._started.clear()
        self._busy.clear()

    def _has_room(self) -> bool:
        return len(self._busy) < self.count

    def _give(self, contest: Contest, part: Part, record_format: str | None) -> None:
        worker = self._idle_worker()
        worker.give(contest, part, record_format)
        self._busy[worker.pipe] = part.first

    def _replies(self) -> list[tuple[int, Reply]]:
        replies = []
        for pipe in ready_pipes(list(self._busy)):
            with _talking_to_a_worker():
                reply = pipe.recv()
            replies.append((self._busy[pipe], reply))
            if not isinstance(reply, float):
                del self._busy[pipe]
        return replies

    def _idle_worker(self) -> _Worker:
        for worker in self._started:
            if worker.pipe not in self._busy:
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
                pipe.send(untimed(played) if new_contest else played)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)

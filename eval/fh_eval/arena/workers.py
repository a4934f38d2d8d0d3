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
import traceback
from collections.abc import Callable, Iterator
from multiprocessing import connection, resource_tracker
from typing import Any

from fh_env.support.signals import deaf_children, ignore_ctrl_c
from fh_eval.arena.blocks import Played, play_part
from fh_eval.arena.contest import Contest
from fh_eval.arena.schedule import Part, Schedule
from fh_eval.errors import ArenaError

Progress = Callable[[float], None]

_AHEAD_EACH = 4  # Parts handed out beyond the one awaited. This bounds the memory used.


class _Worker:
    """Given a part, it replies with how many deals are done now and then, and at last with `Played` or an error."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # Forking would copy ONNX Runtime's and torch's locks.
        self.pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._far_end,))
        self._contest: Contest | None = None

    def start(self) -> None:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Or the first process would start it, which unblocks the signals.
        with deaf_children(), self._far_end:
            self._process.start()

    def give(self, contest: Contest, part: Part, recording: bool) -> None:
        """A contest is sent once, as it may hold a tier's whole file."""
        with _talking_to_a_worker():
            self.pipe.send((None if contest is self._contest else contest, part, recording))
        self._contest = contest

    def stop(self) -> None:
        if self._process.pid is not None:
            self._process.kill()
            self._process.join()
        self.pipe.close()


class Workers:
    """`count` processes, started when first needed and stopped on leaving the `with` block. One means this one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._hired: list[_Worker] = []

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Any work in hand is dropped. More may be given afterwards."""
        for worker in self._hired:
            worker.stop()
        self._hired.clear()

    def play(self, contest: Contest, count: int, done: int, recording: bool, progress: Progress) -> Iterator[Played]:
        """The deals from `done` up to `count`."""
        if self.count > 1 and not all(member.pinned for member in contest.members):
            raise ArenaError("each worker makes its own agents, so give them by name or as module:attribute")
        schedule, is_first = Schedule(contest, count, done), True
        # The first deal is always played here, so that kernels are compiled once and not in every worker.
        while (self.count == 1 or not done) and (part := schedule.next_part()):
            played = play_part(contest, part, recording, lambda so_far: progress(part.first + so_far))
            schedule.note(part, played.deals, played.seconds)
            progress(done := done + played.deals)
            yield _untimed(played) if is_first else played
            is_first = False
        yield from self._share(contest, schedule, done, recording, progress)

    def _share(
        self, contest: Contest, schedule: Schedule, done: int, recording: bool, progress: Progress
    ) -> Iterator[Played]:
        awaited: collections.deque[Part] = collections.deque()
        # Here a part is known by its first deal.
        busy: dict[Any, int] = {}
        replies: dict[int, Played | Exception] = {}
        so_far: dict[int, float] = {}
        while True:
            while len(busy) < self.count and len(awaited) < _AHEAD_EACH * self.count and (part := schedule.next_part()):
                (worker := self._idle(busy)).give(contest, part, recording)
                busy[worker.pipe] = part.first
                awaited.append(part)
            if not awaited:
                return
            ready: list[Any] = connection.wait(busy)
            for pipe in ready:
                with _talking_to_a_worker():
                    reply = pipe.recv()
                if isinstance(reply, float):
                    so_far[busy[pipe]] = reply
                else:
                    replies[busy.pop(pipe)] = reply
            progress(done + sum(so_far.get(each.first, 0) for each in awaited if each.first >= done))
            while awaited and awaited[0].first in replies:
                outcome = replies.pop((part := awaited.popleft()).first)
                if part.first < done:  # An earlier part went on to the end of their block.
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                schedule.note(part, outcome.deals, outcome.seconds)
                done += outcome.deals
                yield outcome

    def _idle(self, busy: dict[Any, int]) -> _Worker:
        if len(busy) == len(self._hired):
            self._hired.append(_Worker())
            self._hired[-1].start()
        return next(worker for worker in self._hired if worker.pipe not in busy)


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
    """A process's first part pays for loading and compiling, which is no part of a decision."""
    return played._replace(clocks=0 * played.clocks)


def _serve(pipe: Any) -> None:
    ignore_ctrl_c()
    sys.stdout = sys.stderr  # An agent's chatter must not land in the JSON.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    contest: Any = None
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            new, part, recording = pipe.recv()
            contest = new or contest
            try:
                played = play_part(contest, part, recording, lambda done: pipe.send(float(done)))
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                pipe.send(error)
            else:
                pipe.send(float(played.deals))
                pipe.send(_untimed(played) if new else played)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

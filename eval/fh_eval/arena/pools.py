"""Sharing a contest's parts among processes. They come back in order, so who plays them changes nothing."""

import abc
import collections
from collections.abc import Iterator
from typing import Self

import numpy as np

from fh_eval.arena.blocks import Played, Progress, play_part
from fh_eval.arena.contest import Contest
from fh_eval.arena.schedule import Part, Schedule
from fh_eval.errors import ArenaError

_PARTS_AHEAD = 4  # For each worker, the parts handed out beyond the one awaited. This bounds the memory used.

Reply = Played | Exception | float
"""A worker's word on a part: the result, the error that it ended in, or how many deals are done so far."""


class Pool(abc.ABC):
    """A pool plays contests on `count` workers, and drops any work in hand at the end of its `with` block."""

    count: int
    is_in_this_process = False
    plays_the_first_part_here = True
    """That way kernels are compiled once, and not in every worker."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @abc.abstractmethod
    def stop(self) -> None:
        """Drop any work in hand. More may be given afterwards."""

    @abc.abstractmethod
    def _has_room(self) -> bool:
        """Tell whether another part can be given out now."""

    @abc.abstractmethod
    def _give(self, contest: Contest, part: Part, record_format: str | None) -> None:
        """Have a worker begin a part."""

    @abc.abstractmethod
    def _replies(self) -> list[tuple[int, Reply]]:
        """Wait for news, and return each reply with the first deal of its part."""

    def play(
        self, contest: Contest, count: int, done: int, record_format: str | None, progress: Progress
    ) -> Iterator[Played]:
        """Play the deals from `done` up to `count`, and yield the finished parts in order."""
        if not self.is_in_this_process and not all(member.pinned for member in contest.members):
            raise ArenaError("each worker makes its own agents, so give them by name or as module:attribute")
        schedule = Schedule(contest, count, done)

        def report(done_in_the_part: float) -> None:
            progress(done + done_in_the_part)

        is_first = True
        while self.is_in_this_process or (is_first and self.plays_the_first_part_here):
            part = schedule.next_part()
            if part is None:
                return
            played = play_part(contest, part, record_format, report)
            schedule.note(part, played.deals, played.seconds)
            done += played.deals
            progress(done)
            yield untimed(played) if is_first else played
            is_first = False
        yield from self._share(contest, schedule, done, record_format, progress)

    def _share(
        self, contest: Contest, schedule: Schedule, done: int, record_format: str | None, progress: Progress
    ) -> Iterator[Played]:
        awaited: collections.deque[Part] = collections.deque()
        # In these two, a part is known by its first deal.
        outcomes: dict[int, Played | Exception] = {}
        partly_done: dict[int, float] = {}
        while True:
            while self._has_room() and len(awaited) < _PARTS_AHEAD * self.count:
                part = schedule.next_part()
                if part is None:
                    break
                self._give(contest, part, record_format)
                awaited.append(part)
            if not awaited:
                return

            for first, reply in self._replies():
                if isinstance(reply, float):
                    partly_done[first] = reply
                    continue
                outcomes[first] = reply
                if isinstance(reply, Played):
                    partly_done[first] = reply.deals
            progress(done + sum(partly_done.get(part.first, 0) for part in awaited if part.first >= done))

            while awaited and awaited[0].first in outcomes:
                part = awaited.popleft()
                outcome = outcomes.pop(part.first)
                if part.first < done:  # An earlier part went on to the end of their block.
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                schedule.note(part, outcome.deals, outcome.seconds)
                done += outcome.deals
                yield outcome


def untimed(played: Played) -> Played:
    """Clear the clocks of a process's first part, which pays for loading and compiling as well as for deciding."""
    return played._replace(clocks=np.zeros_like(played.clocks))

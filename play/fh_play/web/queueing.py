"""Taking turns at slow work, such as hints and reviews, so that nobody's share depends on how much they ask for."""

import collections
import contextlib
import threading
from collections.abc import Iterator
from typing import NamedTuple

from fh_play.errors import Busy

MAX_FOR_ONE = 4
"""The most pieces of work that one visitor may have under way or waiting in a queue."""

MAX_IN_ALL = 50

_POLL_INTERVAL = 1.0  # Seconds between looks at whether waiting work is still wanted.


class _Ticket(NamedTuple):
    """One piece of work's place in a queue. Only the next is called, or a long queue's threads would slow the moves."""

    abandoned: threading.Event
    called: threading.Condition


class FairQueue:
    """A queue for one piece of work at a time, which goes round the visitors who are waiting."""

    def __init__(self, work: str) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._waiting = collections.OrderedDict[str, list[_Ticket]]()
        self._served: str | None = None

    @contextlib.contextmanager
    def turn(self, visitor: str, abandoned: threading.Event) -> Iterator[None]:
        """Wait for a visitor's turn, which lasts for the block.

        It raises `Busy` at once if the queue is full, and within a second if `abandoned` is set while it waits.
        """
        ticket = _Ticket(abandoned, threading.Condition(self._lock))
        with self._lock:
            self._join(visitor, ticket)
            try:
                while not abandoned.is_set() and self._next() is not ticket:
                    ticket.called.wait(_POLL_INTERVAL)
            finally:
                self._leave(visitor, ticket)
            if abandoned.is_set():
                self._call_the_next()
                raise Busy("nobody is waiting for this any more")
            self._served = visitor
        try:
            yield
        finally:
            with self._lock:
                self._served = None
                if visitor in self._waiting:  # Their next piece goes behind everyone who came meanwhile.
                    self._waiting.move_to_end(visitor)
                self._call_the_next()

    def _join(self, visitor: str, ticket: _Ticket) -> None:
        wanted = [each for each in self._waiting.get(visitor, ()) if not each.abandoned.is_set()]
        if len(wanted) + (self._served == visitor) >= MAX_FOR_ONE:
            raise Busy(f"you have {MAX_FOR_ONE} {self._work} under way already: try again shortly")
        if sum(len(tickets) for tickets in self._waiting.values()) >= MAX_IN_ALL:
            raise Busy(f"too many {self._work} are waiting: try again shortly")
        self._waiting.setdefault(visitor, []).append(ticket)

    def _next(self) -> _Ticket | None:
        """Return the ticket whose work may begin now, if there is one."""
        if self._served is not None or not self._waiting:
            return None
        first_in_line = next(iter(self._waiting.values()))
        return first_in_line[0]

    def _call_the_next(self) -> None:
        ticket = self._next()
        if ticket is not None:
            ticket.called.notify()

    def _leave(self, visitor: str, ticket: _Ticket) -> None:
        self._waiting[visitor].remove(ticket)
        if not self._waiting[visitor]:
            del self._waiting[visitor]


class Queues:
    """A server's queues. Each kind of work has its own, so that a hint never waits for a review. Moves use none."""

    def __init__(self) -> None:
        self.hints = FairQueue("hints")
        self.reviews = FairQueue("reviews")
        self.solver = FairQueue("hands for the solver")
        self.comparisons = FairQueue("comparisons with the expert")
        self.scorebooks = FairQueue("scorebooks")
        self.replays = FairQueue("hands to lay out")
        self.files = FairQueue("uploads and downloads")

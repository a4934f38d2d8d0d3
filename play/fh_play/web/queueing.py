"""Taking turns at slow work, such as hints and reviews, so that nobody's share depends on how much they ask for."""

import collections
import contextlib
import threading
from collections.abc import Iterator

from fh_play.errors import Busy

MAX_FOR_ONE = 4
"""The most pieces of work that one visitor may have under way or waiting in a queue."""

MAX_IN_ALL = 50

_POLL_INTERVAL = 0.1  # Seconds between looks at whether waiting work is still wanted.


class FairQueue:
    """A queue for one piece of work at a time, which goes round the visitors who are waiting."""

    def __init__(self, work: str) -> None:
        self._work = work
        self._changed = threading.Condition()
        self._waiting = collections.OrderedDict[str, list[threading.Event]]()
        self._served: str | None = None

    @contextlib.contextmanager
    def turn(self, visitor: str, abandoned: threading.Event) -> Iterator[None]:
        """Wait for a visitor's turn, which lasts for the block. `abandoned` must belong to this piece of work alone.

        It raises `Busy` at once if the queue is full, and as soon as `abandoned` is set while it waits.
        """
        with self._changed:
            self._join(visitor, abandoned)
            try:
                while not abandoned.is_set() and not self._is_next(abandoned):
                    self._changed.wait(_POLL_INTERVAL)
            finally:
                self._leave(visitor, abandoned)
            if abandoned.is_set():
                raise Busy("nobody is waiting for this any more")
            self._served = visitor
        try:
            yield
        finally:
            with self._changed:
                self._served = None
                if visitor in self._waiting:  # Their next piece goes behind everyone who came meanwhile.
                    self._waiting.move_to_end(visitor)
                self._changed.notify_all()

    def _join(self, visitor: str, ticket: threading.Event) -> None:
        wanted = [each for each in self._waiting.get(visitor, ()) if not each.is_set()]
        if len(wanted) + (self._served == visitor) >= MAX_FOR_ONE:
            raise Busy(f"you have {MAX_FOR_ONE} {self._work} under way already: try again shortly")
        if sum(len(tickets) for tickets in self._waiting.values()) >= MAX_IN_ALL:
            raise Busy(f"too many {self._work} are waiting: try again shortly")
        self._waiting.setdefault(visitor, []).append(ticket)

    def _is_next(self, ticket: threading.Event) -> bool:
        first_in_line = next(iter(self._waiting.values()))
        return self._served is None and first_in_line[0] is ticket

    def _leave(self, visitor: str, ticket: threading.Event) -> None:
        self._waiting[visitor].remove(ticket)
        if not self._waiting[visitor]:
            del self._waiting[visitor]
        self._changed.notify_all()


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

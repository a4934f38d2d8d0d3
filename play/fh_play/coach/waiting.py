"""Waiting for the coach, which does one piece of slow work at a time."""

import contextlib
import threading
from collections.abc import Iterator

from fh_play.errors import Busy

MAX_REVIEWS = 4
"""The most reviews that may be under way or waiting."""

_POLL_INTERVAL = 0.05  # Seconds between looks at whether a waiting review is still wanted.


class ReviewQueue:
    """A short queue, which a thread leaves as soon as nobody wants its result."""

    def __init__(self) -> None:
        self._places = threading.Semaphore(MAX_REVIEWS)
        self._working = threading.Lock()

    @contextlib.contextmanager
    def turn(self, abandoned: threading.Event) -> Iterator[None]:
        """Wait until no other thread is in this block. Raise `Busy` if the queue is full, or `abandoned` gets set."""
        with contextlib.ExitStack() as on_leaving:
            if not self._places.acquire(timeout=4 * _POLL_INTERVAL):  # Long enough for abandoned reviews to leave.
                raise Busy(f"{MAX_REVIEWS} hands are being reviewed already: try again shortly")
            on_leaving.callback(self._places.release)
            while not self._working.acquire(timeout=_POLL_INTERVAL):
                stop_if_abandoned(abandoned)
            on_leaving.callback(self._working.release)
            yield


def stop_if_abandoned(abandoned: threading.Event) -> None:
    """Raise `Busy` if nobody is waiting for the work any more."""
    if abandoned.is_set():
        raise Busy("nobody is waiting for this review")

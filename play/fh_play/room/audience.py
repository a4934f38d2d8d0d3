"""Who is following each match, so that they hear of its changes, and so that friends can tell who is away."""

import collections
import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from fh_env import FhError
from fh_play.room.match import Match

GRACE = 5.0
"""The seconds after their last sign of life for which a person is still present, which is enough for a reload."""

PATIENCE = 60.0
"""The seconds for which a person may hold up the table before they count as away, even with the page open."""

News = Match | FhError
"""A match as it has just been saved, or why it cannot go on."""


class Audience:
    """The followers of every match. Nothing here is saved: after a restart, each page comes back by itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._followers: dict[str, list[tuple[str, Callable[[News], None]]]] = {}
        self._last_seen = collections.OrderedDict[tuple[str, str], float]()
        self._opened_at = time.monotonic()

    @contextlib.contextmanager
    def following(self, match_id: str, visitor: str, hear: Callable[[News], None]) -> Iterator[None]:
        """Have `hear` called with each piece of a match's news, in order and from any thread. It must be quick."""
        follower = (visitor, hear)
        with self._lock:
            self._followers.setdefault(match_id, []).append(follower)
        try:
            yield
        finally:
            self.notice(match_id, visitor)
            with self._lock:
                self._followers[match_id].remove(follower)
                if not self._followers[match_id]:
                    del self._followers[match_id]

    def tell(self, match_id: str, news: News) -> None:
        """Pass some news on to everyone who follows a match."""
        with self._lock:
            for _, hear in self._followers.get(match_id, ()):
                hear(news)

    def notice(self, match_id: str, visitor: str) -> None:
        """Note a sign of life from a visitor at a match, and forget those that are too old to matter."""
        now = time.monotonic()
        with self._lock:
            self._last_seen[match_id, visitor] = now
            self._last_seen.move_to_end((match_id, visitor))
            while self._last_seen and next(iter(self._last_seen.values())) < now - GRACE:
                self._last_seen.popitem(last=False)

    def away(self, match: Match) -> set[int]:
        """Return the seats of the friends who have not come, have dropped out, or have held the table up too long."""
        if match.company is None or match.is_over:
            return set()
        present = {seat for visitor, seat in match.seats.items() if self._is_present(match.id, visitor)}
        if time.time() - match.changed_at > PATIENCE:
            present -= set(match.held_up_by)
        return match.company.chairs.keys() - present

    def _is_present(self, match_id: str, visitor: str) -> bool:
        with self._lock:
            if any(follower == visitor for follower, _ in self._followers.get(match_id, ())):
                return True
            return time.monotonic() - self._last_seen.get((match_id, visitor), self._opened_at) <= GRACE

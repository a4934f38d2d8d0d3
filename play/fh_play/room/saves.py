"""Visitors, with their stars, matches and scorebooks, in the database.

The database is the only state. A match is read again before each use, so two servers can share a folder.
"""

import collections
import contextlib
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar, cast

from fh_env import FhError
from fh_env.support.paths import data_folder
from fh_play.errors import NotFound
from fh_play.room.database import Database
from fh_play.room.formats import SavedMatch, SavedPage
from fh_play.room.match import Match
from fh_play.room.scorebook import Page

CACHED_BYTES = 8_000_000  # Of JSON. What it is read into takes about ten times as much memory.

State = Literal["open", "finished", "practice"]
Contents = TypeVar("Contents", Match, Page)


def no_such_match() -> NotFound:
    """Return the one refusal for a match that is gone, was never there, or is somebody else's."""
    return NotFound("that match is no longer here")


def state_of(match: Match) -> State:
    """Return the state under which a match is filed."""
    if match.is_practice:
        return "practice"
    return "finished" if match.is_over else "open"


class Saves:
    """Everything that is kept in one folder, by default the one that `fh play` uses. It asks nobody's permission.

    A match or a page that cannot be read is marked as damaged, and is from then on as good as absent. `notices`
    says why, by visitor.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "table"
        self.database = Database(self.folder)
        self.notices: dict[str, list[str]] = {}
        self._cache = _Cache()

    def knows(self, visitor: str) -> bool:
        """Say whether anything has been kept for a visitor."""
        return bool(self.database.run("SELECT 1 FROM visitors WHERE id = ?", visitor))

    def visitor_count(self) -> int:
        """Return for how many visitors something is kept."""
        return self.database.value("SELECT count(*) FROM visitors")

    def enrol(self, visitor: str, name: str | None = None) -> None:
        """Make room for a visitor's things, if there is none yet, and note any name that they have given."""
        self.database.run("INSERT OR IGNORE INTO visitors (id) VALUES (?)", visitor)
        if name is not None:
            self.database.run("UPDATE visitors SET name = ? WHERE id = ?", name, visitor)

    def name(self, visitor: str) -> str | None:
        """Return the name that a visitor last gave to friends."""
        return self.database.value("SELECT name FROM visitors WHERE id = ?", visitor)

    def forget(self, visitor: str) -> None:
        """Delete a visitor, their stars and scorebook, and every match at which nobody else sits."""
        with self.database.transaction():
            self.database.run(
                """DELETE FROM matches WHERE id IN (SELECT match FROM seats WHERE visitor = ?)
                AND NOT EXISTS (SELECT 1 FROM seats WHERE match = matches.id AND visitor != ?)""",
                visitor,
                visitor,
            )
            self.database.run("DELETE FROM visitors WHERE id = ?", visitor)
        self.notices.pop(visitor, None)

    def forget_the_empty_handed(self) -> None:
        """Delete the visitors who have no match, star or scorebook, and are in no study."""
        self.database.run(
            """DELETE FROM visitors WHERE id NOT IN (SELECT visitor FROM seats UNION SELECT visitor FROM stars
            UNION SELECT visitor FROM pages UNION SELECT visitor FROM participants)"""
        )

    def size_of(self, visitor: str) -> int:
        """Return the bytes that a visitor's matches and scorebook take."""
        in_matches = "SELECT total(length(saved)) FROM seats JOIN matches ON id = match WHERE visitor = ?"
        in_pages = "SELECT total(length(saved)) FROM pages WHERE visitor = ?"
        return int(self.database.value(in_matches, visitor) + self.database.value(in_pages, visitor))

    def stars(self, visitor: str) -> dict[int, int]:
        """Return the most stars that a visitor has won at each table, by its number."""
        return dict(self.database.run("SELECT venue, stars FROM stars WHERE visitor = ?", visitor))

    def award(self, visitor: str, table: int, stars: int) -> None:
        """Save a win at one of the ladder's tables, if it is the visitor's best there so far."""
        with self.database.transaction():
            self.enrol(visitor)
            best = max(stars, self.stars(visitor).get(table, 0))
            self.database.run("REPLACE INTO stars VALUES (?, ?, ?)", visitor, table, best)

    def match_ids(self, visitor: str, state: State) -> list[str]:
        """Return the ids of a visitor's matches in one state, the most recently played first."""
        query = """SELECT id FROM seats JOIN matches ON id = match WHERE visitor = ? AND state = ?
            ORDER BY written_at DESC"""
        return [match_id for (match_id,) in self.database.run(query, visitor, state)]

    def visitors_at(self, match_id: str) -> set[str]:
        """Return the visitors who sit at a match."""
        return {visitor for (visitor,) in self.database.run("SELECT visitor FROM seats WHERE match = ?", match_id)}

    def matches(self, visitor: str, state: State) -> list[Match]:
        """Return a visitor's matches in one state, the most recently played first."""
        found = []
        for match_id in self.match_ids(visitor, state):
            with contextlib.suppress(NotFound):
                found.append(self.match(match_id))
        return found

    def match(self, match_id: str) -> Match:
        """Return anybody's match, or raise `NotFound` if it is gone or damaged."""
        content = self.database.value("SELECT saved FROM matches WHERE id = ? AND state != 'damaged'", match_id)
        if content is None:
            raise no_such_match()
        try:
            return self._cache.get("match", match_id, content, lambda: SavedMatch.from_json(content).to_match(match_id))
        except FhError as error:
            self.database.run("UPDATE matches SET state = 'damaged' WHERE id = ?", match_id)
            for visitor in self.visitors_at(match_id):
                self.give_notice(visitor, f"A saved match could not be read: {error}. It has been set aside.")
            raise no_such_match() from error

    def keep(self, match: Match, written_at: float | None = None) -> None:
        """Save a match, in place of any earlier state of it, for the visitors who now sit at it.

        A finished one keeps its place among the others, even if it is saved again because a friend has left.
        """
        content = SavedMatch.of(match).to_json()
        with self.database.transaction():
            self.database.run(
                """INSERT INTO matches VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
                SET state = excluded.state, saved = excluded.saved,
                written_at = CASE state WHEN 'finished' THEN written_at ELSE excluded.written_at END""",
                match.id,
                state_of(match),
                written_at or time.time(),
                content,
            )
            seated = self.visitors_at(match.id)
            for visitor in seated - match.seats.keys():
                self.database.run("DELETE FROM seats WHERE visitor = ? AND match = ?", visitor, match.id)
            for visitor in match.seats.keys() - seated:
                self.enrol(visitor)
                self.database.run("INSERT INTO seats VALUES (?, ?)", visitor, match.id)
        self._cache.put("match", match.id, content, match)

    def remove(self, match_id: str) -> None:
        """Delete a match. Its page of the scorebook stays."""
        self.database.run("DELETE FROM matches WHERE id = ?", match_id)

    def keep_decision(self, match: Match, server_seconds: float, page_seconds: float | None) -> None:
        """Save how long a study's participant took over the move that they are about to make in a match."""
        record = match.hands[-1].record
        values = (match.id, record.hand, len(record.moves), server_seconds, page_seconds)
        self.database.run("INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", *values)

    def page_ids(self, visitor: str) -> list[str]:
        """Return the ids of the matches that have a page in a visitor's scorebook, the most recent first."""
        query = "SELECT match FROM pages WHERE visitor = ? AND state = 'sound' ORDER BY written_at DESC"
        return [match_id for (match_id,) in self.database.run(query, visitor)]

    def page(self, visitor: str, match_id: str) -> Page | None:
        """Return a match's page of a visitor's scorebook, or None if it has none."""
        query = "SELECT saved FROM pages WHERE visitor = ? AND match = ? AND state = 'sound'"
        content = self.database.value(query, visitor, match_id)
        if content is None:
            return None
        try:
            return self._cache.get("page", match_id, content, lambda: SavedPage.from_json(content).to_page(match_id))
        except FhError as error:
            self.database.run("UPDATE pages SET state = 'damaged' WHERE visitor = ? AND match = ?", visitor, match_id)
            self.give_notice(visitor, f"A page of your scorebook could not be read: {error}. It has been set aside.")
            return None

    def keep_page(self, visitor: str, page: Page, written_at: float | None = None) -> None:
        """Save a page of a visitor's scorebook, in place of any earlier state of it. A damaged one is left as it is."""
        content = SavedPage.of(page).to_json()
        self.database.run(
            """INSERT INTO pages VALUES (?, ?, 'sound', ?, ?) ON CONFLICT (visitor, match) DO UPDATE
            SET saved = excluded.saved WHERE state = 'sound'""",
            visitor,
            page.match,
            written_at or time.time(),
            content,
        )
        self._cache.put("page", page.match, content, page)

    def fact(self, name: str) -> str | None:
        """Return something that has been noted about the whole database, or None."""
        return self.database.value("SELECT value FROM facts WHERE name = ?", name)

    def note_fact(self, name: str, value: str) -> None:
        """Note something about the whole database."""
        self.database.run("REPLACE INTO facts VALUES (?, ?)", name, value)

    def give_notice(self, visitor: str, notice: str) -> None:
        """Tell a visitor's lobby, and the terminal, of damage."""
        self.notices.setdefault(visitor, []).append(notice)
        print(notice, file=sys.stderr)


class _Cache:
    """What the latest rows were found to hold. Reading one plays it through, which is too slow for every move."""

    def __init__(self) -> None:
        self._entries = collections.OrderedDict[tuple[str, str], tuple[bytes, Match | Page]]()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, kind: str, match_id: str, content: bytes, parse: Callable[[], Contents]) -> Contents:
        known_content, known = self._entries.get((kind, match_id), (None, None))
        if known_content == content:
            return cast(Contents, known)
        parsed = parse()
        self.put(kind, match_id, content, parsed)
        return parsed

    def put(self, kind: str, match_id: str, content: bytes, parsed: Match | Page) -> None:
        with self._lock:
            replaced, _ = self._entries.pop((kind, match_id), (b"", None))
            self._entries[kind, match_id] = (content, parsed)
            self._bytes += len(content) - len(replaced)
            while self._bytes > CACHED_BYTES:
                _, (oldest, _) = self._entries.popitem(last=False)
                self._bytes -= len(oldest)

"""Stars, matches and the scorebook, as JSON files in the user's data folder.

The files are the only state. Each is read again before use, under a lock, so two servers can share a folder,
and damage is noticed before anything is written over it.
"""

import contextlib
import itertools
import json
import re
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fh_env import FhError
from fh_env.support.files import write_atomically
from fh_env.support.locks import locked
from fh_env.support.paths import data_folder
from fh_play.errors import NotFound
from fh_play.room.formats import SavedFile, SavedMatch, SavedPage, SavedProgress
from fh_play.room.match import Match
from fh_play.room.scorebook import Page
from fh_play.validation import MalformedError

LOCK_PATIENCE = 10  # seconds
MAX_BYTES = 1_000_000  # A match of 200 hands takes about 150,000, and its page of the scorebook twice that.

Contents = TypeVar("Contents")

_MATCH_ID = re.compile("[0-9a-f]{12}")


class _Cached(NamedTuple):
    """What a file's bytes were found to hold. Reading a match plays it through, which is too slow for every move."""

    content: bytes
    parsed: Any


class Saves:
    """The folder in which a card room keeps everything. Use it only while it is `held`.

    A file that cannot be read is renamed, and is from then on as good as absent. `notices` says why.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "table"
        self.notices: list[str] = []
        self._progress_file = self.folder / "progress.json"
        self._match_folder = self.folder / "matches"
        self._page_folder = self.folder / "scorebook"
        self._cache: dict[Path, _Cached] = {}
        self._thread_lock = threading.Lock()
        self._match_folder.mkdir(parents=True, exist_ok=True)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep other threads out of the folder, and other processes too. It cannot be held twice over."""
        self.folder.mkdir(parents=True, exist_ok=True)
        complaint = f"another table will not let go of {self.folder}"
        with self._thread_lock, locked(self.folder / ".lock", complaint, LOCK_PATIENCE):
            yield

    def stars(self) -> dict[int, int]:
        """Return the most stars won at each table, by its number."""

        def parse(content: bytes) -> dict[int, int]:
            return SavedProgress.from_json(content).to_stars()

        return self._read(self._progress_file, parse, "Your saved progress") or {}

    def award(self, table: int, stars: int) -> None:
        """Save a result at one of the ladder's tables, if it is the best there so far."""
        best = self.stars()
        if stars > best.get(table, 0):
            best = best | {table: stars}
            self._write(self._progress_file, SavedProgress.of(best), best)

    def matches(self) -> list[Match]:
        """Return every match and practice, the most recently played first."""
        found = []
        for match_id in _ids_in(self._match_folder):
            with contextlib.suppress(NotFound):
                found.append(self.match(match_id))
        return found

    def match(self, match_id: str) -> Match:
        """Return a match, or raise `NotFound` if it is gone or damaged."""

        def parse(content: bytes) -> Match:
            return SavedMatch.from_json(content).to_match(match_id)

        notices_before = len(self.notices)
        match = self._read(_file_in(self._match_folder, match_id), parse, "A saved match")
        if match is None:
            was_damaged = len(self.notices) > notices_before
            raise NotFound(self.notices[-1] if was_damaged else "that match is no longer here")
        return match

    def keep(self, match: Match) -> None:
        """Save a match, in place of any earlier state of it."""
        self._write(_file_in(self._match_folder, match.id), SavedMatch.of(match), match)

    def remove(self, match: Match) -> None:
        """Delete a match. Its page of the scorebook stays."""
        path = _file_in(self._match_folder, match.id)
        path.unlink(missing_ok=True)
        self._cache.pop(path, None)

    def page_ids(self) -> list[str]:
        """Return the ids of the matches that have a page in the scorebook, the most recently written first."""
        return _ids_in(self._page_folder)

    def page(self, match_id: str) -> Page | None:
        """Return a match's page of the scorebook, or None if it has none."""

        def parse(content: bytes) -> Page:
            return SavedPage.from_json(content).to_page(match_id)

        return self._read(_file_in(self._page_folder, match_id), parse, "A page of your scorebook")

    def keep_page(self, page: Page) -> None:
        """Save a page of the scorebook, in place of any earlier state of it."""
        self._write(_file_in(self._page_folder, page.match), SavedPage.of(page), page)

    def _write(self, path: Path, saved: SavedFile, parsed: object) -> None:
        content = json.dumps(saved.model_dump(exclude_defaults=True), separators=(",", ":")).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        self._cache[path] = _Cached(content, parsed)

    def _read(self, path: Path, parse: Callable[[bytes], Contents], title: str) -> Contents | None:
        """Return what a file holds, or None if it is absent or damaged. `title` is what a notice calls it."""
        try:
            content = _content_of(path)
            if path not in self._cache or self._cache[path].content != content:
                self._cache[path] = _Cached(content, parse(content))
        except FileNotFoundError:
            return None
        except FhError as error:
            notice = f"{title} could not be read: {error}. The file has been set aside as {_set_aside(path)}."
            self.notices.append(notice)
            print(notice, file=sys.stderr)
            return None
        return self._cache[path].parsed


def _file_in(folder: Path, match_id: str) -> Path:
    if not _MATCH_ID.fullmatch(match_id):
        raise NotFound(f"there is no match {match_id!r:.40}")
    return folder / f"{match_id}.json"


def _ids_in(folder: Path) -> list[str]:
    """Return the ids of a folder's files, the most recently written first."""
    written_at = {}
    for path in folder.glob("*.json"):
        if _MATCH_ID.fullmatch(path.stem):
            with contextlib.suppress(FileNotFoundError):
                written_at[path.stem] = path.stat().st_mtime_ns
    return sorted(written_at, key=lambda match_id: written_at[match_id], reverse=True)


def _content_of(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise MalformedError(f"it is larger than {MAX_BYTES:,} bytes")
    return content


def _set_aside(path: Path) -> Path:
    """Rename a damaged file, so that nothing reads it or writes over it, and return its new path."""
    candidates = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    unused = next(candidate for candidate in candidates if not candidate.exists())
    return path.rename(unused)

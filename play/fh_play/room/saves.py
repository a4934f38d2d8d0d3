"""Stars, matches and the scorebook in the user's data folder.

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
from typing import Any, TypeVar

from fh_env import FhError
from fh_env.support.files import write_atomically
from fh_env.support.locks import locked
from fh_env.support.paths import data_folder
from fh_play.errors import NotFound
from fh_play.room import ladder
from fh_play.room.match import Match
from fh_play.room.scorebook import Page

VERSION = 1
PATIENCE = 10  # seconds
MAX_BYTES = 1_000_000  # A match of 200 hands takes about 150,000, and its page of the scorebook twice that.

Saved = TypeVar("Saved")

_MATCH_ID = re.compile("[0-9a-f]{12}")


class Saves:
    """Use it only while it is `held`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "table"
        (self.folder / "matches").mkdir(parents=True, exist_ok=True)
        self.notices: list[str] = []
        self._progress = self.folder / "progress.json"
        self._parsed: dict[Path, tuple[bytes, Any]] = {}
        self._threads = threading.Lock()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Against other threads, and other tables that use the folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._threads, locked(self.folder / ".lock", f"another table will not let go of {self.folder}", PATIENCE):
            yield

    def stars(self) -> dict[int, int]:
        """The most won at each table, by its number."""
        return self._read(self._progress, _parse_stars) or {}

    def award(self, table: int, stars: int) -> None:
        if stars > (held := self.stars()).get(table, 0):
            held = held | {table: stars}
            self._write(self._progress, {"stars": held}, held)

    def matches(self) -> list[Match]:
        """The most recently played first."""
        found = []
        for match_id in self.ids("matches"):
            with contextlib.suppress(NotFound):
                found.append(self.match(match_id))
        return found

    def ids(self, shelf: str) -> list[str]:
        """Of the files among the "matches" or in the "scorebook", the most recently written first."""
        written = {}
        for path in (self.folder / shelf).glob("*.json"):
            with contextlib.suppress(FileNotFoundError):
                written[path.stem] = path.stat().st_mtime_ns
        return sorted(filter(_MATCH_ID.fullmatch, written), key=lambda match_id: -written[match_id])

    def match(self, match_id: str) -> Match:
        notices = len(self.notices)
        if match := self._read(self._path(match_id), lambda fields: Match.from_dict(match_id, fields)):
            return match
        raise NotFound(self.notices[-1] if len(self.notices) > notices else "that match is no longer here")

    def keep(self, match: Match) -> None:
        self._write(self._path(match.id), match.to_dict(), match)

    def remove(self, match: Match) -> None:
        self._path(match.id).unlink(missing_ok=True)
        self._parsed.pop(self._path(match.id), None)

    def page(self, match_id: str) -> Page | None:
        return self._read(self._path(match_id, "scorebook"), lambda fields: Page.from_dict(match_id, fields))

    def keep_page(self, page: Page) -> None:
        self._write(self._path(page.match, "scorebook"), page.to_dict(), page)

    def _path(self, match_id: str, shelf: str = "matches") -> Path:
        if not _MATCH_ID.fullmatch(match_id):
            raise NotFound(f"there is no match {match_id!r:.40}")
        return self.folder / shelf / f"{match_id}.json"

    def _write(self, path: Path, fields: dict[str, Any], parsed: object) -> None:
        content = json.dumps({"version": VERSION, **fields}, separators=(",", ":")).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        self._parsed[path] = content, parsed

    def _read(self, path: Path, parse: Callable[[dict[str, Any]], Saved]) -> Saved | None:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return None
        if path not in self._parsed or self._parsed[path][0] != content:
            try:
                self._parsed[path] = content, parse(_fields(content))
            except (FhError, ValueError, KeyError) as error:
                self._set_aside(path, f"it lacks its {error.args[0]}" if isinstance(error, KeyError) else str(error))
                return None
        return self._parsed[path][1]

    def _set_aside(self, path: Path, reason: str) -> None:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
        aside = path.rename(next(name for name in names if not name.exists()))
        saved = "A page of your scorebook" if path.parent.name == "scorebook" else "A saved match"
        what = "Your saved progress" if path == self._progress else saved
        self.notices.append(f"{what} could not be read: {reason}. The file has been set aside as {aside}.")
        print(self.notices[-1], file=sys.stderr)


def _fields(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not complete JSON") from error
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if fields["version"] != VERSION:
        raise ValueError(f"its format is version {fields['version']!r:.20}, and this fh-env reads version {VERSION}")
    return fields


def _parse_stars(fields: dict[str, Any]) -> dict[int, int]:
    stars, tables = fields["stars"], {str(venue.number) for venue in ladder.LADDER}
    if not isinstance(stars, dict) or stars.keys() - tables or any(won not in (1, 2, 3) for won in stars.values()):
        raise ValueError(f"it should give 1 to 3 stars for tables 1 to {len(tables)}")
    return {int(table): int(won) for table, won in stars.items()}

"""Importing the JSON files in which the releases before the database kept one person's stars, matches and scorebook."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from fh_env import FhError
from fh_play.errors import StorageError
from fh_play.room.formats import SavedMatch, SavedPage, SavedProgress
from fh_play.room.match import OWNER
from fh_play.room.saves import Saves
from fh_play.validation import MalformedError

MAX_BYTES = 1_000_000  # A match of 200 hands takes about 150,000, and its page of the scorebook twice that.

_IMPORTED = "imported JSON files"
_NAMED_BY_ID = "[0-9a-f]" * 12 + ".json"


def import_once(saves: Saves) -> None:
    """Copy the folder's JSON files into its database, all in one transaction, unless that has been done before.

    The files are left as they are. A damaged one is passed over with a notice. One that cannot be opened stops the
    import, so that it is tried again at the next start.
    """
    with saves.database.transaction():
        if saves.fact(_IMPORTED):
            return
        progress = _files_in(saves.folder, "progress.json")
        matches = _files_in(saves.folder / "matches", _NAMED_BY_ID)
        pages = _files_in(saves.folder / "scorebook", _NAMED_BY_ID)
        if not (progress or matches or pages):
            return
        saves.enrol(OWNER)
        for path in progress:
            with _passing_over_damage(saves, path):
                for table, stars in SavedProgress.from_json(_content_of(path)).stars.items():
                    saves.award(OWNER, table, stars)
        for path in matches:
            with _passing_over_damage(saves, path):
                saves.keep(SavedMatch.from_json(_content_of(path)).to_match(path.stem), path.stat().st_mtime)
        for path in pages:
            with _passing_over_damage(saves, path):
                saves.keep_page(OWNER, SavedPage.from_json(_content_of(path)).to_page(path.stem), path.stat().st_mtime)
        saves.note_fact(_IMPORTED, "yes")


@contextlib.contextmanager
def _passing_over_damage(saves: Saves, path: Path) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except FhError as error:
        saves.give_notice(OWNER, f"{path} could not be read: {error}. It was not imported, and is left as it is.")


def _files_in(folder: Path, pattern: str) -> list[Path]:
    """List a folder's files. `Path.glob` would take one that cannot be read for an empty one."""
    if not folder.exists():
        return []
    return [path for path in folder.iterdir() if path.match(pattern)]


def _content_of(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise MalformedError(f"it is larger than {MAX_BYTES:,} bytes")
    return path.read_bytes()

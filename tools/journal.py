"""A measurement's journal: a line of JSON for each finished piece, so a run can be stopped, resumed or added to."""

import json
from pathlib import Path
from typing import Any

from fh_env import FhError

Entry = dict[str, Any]


class Journal:
    """The finished pieces of a measurement, each under a key. With no path, they are kept only in memory.

    A key should hold all that the piece depends on, such as the digests of the networks, so that stale ones are not
    used. It cannot see a change to the code: start a new file after one.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        if path is None:
            return
        path.touch()
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            try:
                piece = json.loads(line)
                self._entries[json.dumps(piece["key"])] = piece["entry"]
            except (ValueError, KeyError, TypeError):
                raise FhError(f"line {number} of {path} is not from a journal: delete it, or name a new file") from None

    def get(self, key: Entry) -> Entry | None:
        """Return the piece with this key, or None if it is not finished."""
        return self._entries.get(json.dumps(key))

    def add(self, key: Entry, entry: Entry) -> None:
        """Keep a finished piece, and write it to the file at once."""
        self._entries[json.dumps(key)] = entry
        if self._path is not None:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"key": key, "entry": entry}) + "\n")

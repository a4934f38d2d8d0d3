"""Hands and matches on disk: as JSON Lines, or in the PBN and PTN files of Trickster Cards."""

import io
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fh_env.errors import RecordWarning
from fh_env.records import jsonl
from fh_env.records.jsonl import MAX_DEPTH
from fh_env.records.lines import MAX_LINE, Line, LineError, Notify, lines_of
from fh_env.records.ptn import reading, tags, writing
from fh_env.records.record import MAX_NAME, VERSION, Record, RecordError
from fh_env.support.files import NotTextError, atomic_writer, open_text

__all__ = [
    "FORMATS",
    "MAX_DEPTH",
    "MAX_LINE",
    "MAX_NAME",
    "VERSION",
    "Record",
    "RecordError",
    "dumps",
    "format_of",
    "loads",
    "read",
    "read_numbered",
    "write",
]

FORMATS: dict[str, Callable[[Record], str]] = {"jsonl": jsonl.text_of, "ptn": writing.text_of}
"""The name of each format, with the function that writes one record in it."""


def dumps(records: Iterable[Record], format: str = "jsonl") -> str:
    """Write records as text. In either format, two such texts joined are one valid file."""
    return "".join(_texts(records, format))


def write(path: str | os.PathLike[str], records: Iterable[Record], format: str | None = None) -> None:
    """Write records to a file, by default in the format that its name asks for.

    They are taken one at a time, and the file changes only once all are written.
    """
    with atomic_writer(path) as file:
        for text in _texts(records, format or format_of(path)):
            file.write(text.encode())


def format_of(path: str | os.PathLike[str]) -> str:
    """Name the format that a file's name asks for: "ptn" if it ends in .ptn or .pbn, and otherwise "jsonl"."""
    return "ptn" if Path(path).suffix.lower() in (".ptn", ".pbn") else "jsonl"


def read(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Yield the records of a file in either format, one at a time, checking each by playing it through.

    A bad one raises `RecordError`, which names the line and the cause. Whatever the file leaves in doubt, such as a
    last record that is cut off, gives a `RecordWarning`.
    """
    try:
        with open_text(path) as file:
            yield from _parse(file, f"{os.fspath(path)}, ", _warn)
    except NotTextError as error:
        raise RecordError(str(error)) from None


def read_numbered(path: str | os.PathLike[str], only: int | None = None) -> Iterator[tuple[int, Record]]:
    """Yield each record with its place in the file, from 1, or `only` that one. To find none is an error."""
    count = 0
    for count, record in enumerate(read(path), 1):
        if only in (None, count):
            yield count, record
        if only == count:
            return
    wanted = only or 1
    if count < wanted:
        raise RecordError(f"{os.fspath(path)} has no hand {wanted}: it holds {count}")


def loads(text: str, notify: Callable[[str], None] | None = None) -> Iterator[Record]:
    """Yield the records in some text, as `read` does. `notify` is told what would otherwise be each warning."""
    return _parse(io.StringIO(text, newline=None), "", notify or _warn)


def _warn(notice: str) -> None:
    warnings.warn(notice, RecordWarning, stacklevel=2)


def _parse(file: io.TextIOBase, source: str, notify: Notify) -> Iterator[Record]:
    """Read the format whose opening comes first, after any title."""
    lines = lines_of(file, source)
    seen: list[Line] = []
    size = 0
    for line in lines:
        seen.append(line)
        ptn_opening = tags.OPENING.search(line.text)
        json_opening = jsonl.OPENING.search(line.text, 0, ptn_opening.start() if ptn_opening else MAX_LINE)
        if json_opening or ptn_opening:
            records_in = jsonl.records_in if json_opening else reading.records_in
            yield from records_in(itertools.chain(seen, lines), notify)
            return
        size += len(line.text)
        if size > MAX_LINE:
            break
    text = " ".join(line.text for line in seen)
    if text.strip("[] "):  # An empty file or array holds no records, and is no mistake.
        forms = 'ours start with {"version": and Trickster\'s with [Event "'
        raise LineError.at(seen[0], f"{text!r:.40} is not a record: {forms}")


def _texts(records: Iterable[Record], format: str) -> Iterator[str]:
    if format not in FORMATS:
        raise RecordError(f"records are written as {' or '.join(FORMATS)}, not {format!r:.40}")
    for number, record in enumerate(records, 1):
        try:
            yield FORMATS[format](record)
        except RecordError as error:
            raise RecordError(f"hand {number}: {error}") from error

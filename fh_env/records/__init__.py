"""Hands and matches on disk: as JSON Lines, or in the PBN and PTN files of Trickster Cards."""

import io
import itertools
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fh_env.errors import RecordWarning
from fh_env.records import jsonl
from fh_env.records.jsonl import MAX_DEPTH
from fh_env.records.lines import MAX_LINE, lines_of
from fh_env.records.ptn import reading, writing
from fh_env.records.record import MAX_NAME, VERSION, Record, RecordError
from fh_env.support.files import atomic_writer, open_text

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

_OPENS_PTN = re.compile(r'%|\[\s*[A-Za-z]\w*\s*"')


def dumps(records: Iterable[Record], format: str = "jsonl") -> str:
    return "".join(_texts(records, format))


def write(path: str | os.PathLike[str], records: Iterable[Record], format: str = "jsonl") -> None:
    """Take the records one at a time. `path` changes only once all are written."""
    with atomic_writer(path) as file:
        for text in _texts(records, format):
            file.write(text.encode())


def format_of(path: str | os.PathLike[str]) -> str:
    """The one that a file's name asks for."""
    return "ptn" if Path(path).suffix.lower() in (".ptn", ".pbn") else "jsonl"


def read(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Yield the records one at a time. A bad one raises `RecordError`, which names the line and the cause."""
    with open_text(path) as text:
        yield from _parse(text, f"{os.fspath(path)}, ", _warn)


def read_numbered(path: str | os.PathLike[str], only: int | None = None) -> Iterator[tuple[int, Record]]:
    """Each record with its place in the file, from 1, or `only` that one. To find none is an error."""
    count = 0
    for count, record in enumerate(read(path), 1):
        if only in (None, count):
            yield count, record
        if only == count:
            return
    if count < (only or 1):
        raise RecordError(f"{os.fspath(path)} has no hand {only or 1}: it holds {count}")


def loads(text: str, notify: Callable[[str], None] | None = None) -> Iterator[Record]:
    """`notify` is given what would otherwise be each `RecordWarning`."""
    return _parse(io.StringIO(text, newline=None), "", notify or _warn)


def _warn(notice: str) -> None:
    warnings.warn(notice, RecordWarning, stacklevel=2)


def _parse(text: io.TextIOBase, source: str, notify: Callable[[str], None]) -> Iterator[Record]:
    """The first line says which format it is."""
    lines = lines_of(text, source)
    if first := next(lines, None):
        lines = itertools.chain([first], lines)
        yield from reading.records_in(lines, notify) if _OPENS_PTN.match(first.text) else jsonl.records_in(lines)


def _texts(records: Iterable[Record], format: str) -> Iterator[str]:
    if format not in FORMATS:
        raise RecordError(f"records are written as {' or '.join(FORMATS)}, not {format!r:.40}")
    for number, record in enumerate(records, 1):
        try:
            yield FORMATS[format](record)
        except RecordError as error:
            raise RecordError(f"hand {number}: {error}") from error

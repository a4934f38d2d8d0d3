"""The lines of a file of records, and errors that say which one is at fault."""

import contextlib
import io
from collections.abc import Iterator
from typing import NamedTuple

from fh_env.errors import FhError
from fh_env.records.record import RecordError
from fh_env.support.files import NOT_TEXT

MAX_LINE = 65_536


class Line(NamedTuple):
    place: str
    """Such as "hands.ptn, line 3"."""
    text: str


class LineError(RecordError):
    """One that already names its line."""

    @classmethod
    def at(cls, line: Line, reason: object) -> "LineError":
        return cls(f"{line.place}: {reason}")


def lines_of(text: io.TextIOBase, source: str) -> Iterator[Line]:
    """Those that are not blank, stripped."""
    for number, raw in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        line = Line(f"{source}line {number}", raw.lstrip("\ufeff").strip())  # Joined files have a BOM at each seam.
        if len(raw) > MAX_LINE:
            raise LineError.at(line, f"the line is longer than {MAX_LINE:,} characters")
        if NOT_TEXT in raw:
            raise LineError.at(line, "this is not UTF-8 text")
        if line.text:
            yield line


@contextlib.contextmanager
def blaming(line: Line) -> Iterator[None]:
    try:
        yield
    except LineError:
        raise
    except FhError as error:
        raise LineError.at(line, error) from error

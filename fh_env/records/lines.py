"""The lines of a file of records, without what mail and word processors add, and errors that name a line."""

import contextlib
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fh_env.errors import FhError
from fh_env.records.record import RecordError

MAX_LINE = 65_536
"""The most characters in one record, however many lines it is spread over."""

PLAIN_SIGNS = str.maketrans("−–—‑‐\u00a0\u202f", "-----  ")
"""Undoes a word processor's minus signs and spaces. Names keep theirs, so each format applies it where it may."""

Notify = Callable[[str], None]
"""Is told of anything that a file leaves in doubt."""

_CURLY_QUOTES = "“”„"
_STRAIGHT_QUOTES = str.maketrans(_CURLY_QUOTES, '"""')
_ANY_QUOTE = re.compile(f'["{_CURLY_QUOTES}]')
# The marks of a quoted mail or a code fence. Files that were joined have a byte-order mark at each seam.
_MARGIN = re.compile(r"[\s>`\ufeff\u200b]*")


class Line(NamedTuple):
    """A line of a file, or one piece of a line that is longer than `MAX_LINE`."""

    place: str
    """Where it is, such as "hands.ptn, line 3"."""
    text: str
    is_whole: bool = True
    """Whether a line break follows it."""


class LineError(RecordError):
    """An error that already names its line."""

    @classmethod
    def at(cls, line: Line, reason: object) -> "LineError":
        """Make the error for a fault in this line."""
        return cls(f"{line.place}: {reason}")


def lines_of(file: io.TextIOBase, source: str) -> Iterator[Line]:
    """Yield the lines that are not blank. A last line that is cut off inside a character has no text."""
    number = 1
    starts_line = True
    while True:
        place = f"{source}line {number}"
        try:
            text = file.readline(MAX_LINE)
        except UnicodeDecodeError as error:
            if error.reason != "unexpected end of data":
                raise
            yield Line(place, "", is_whole=False)
            return
        if not text:
            return

        is_whole = text.endswith("\n")
        ends_line = is_whole or len(text) < MAX_LINE
        if starts_line and (margin := _MARGIN.match(text)):
            text = text[margin.end() :]
        if ends_line:
            text = text.rstrip().rstrip("`")
        if text:
            yield Line(place, _with_straight_quotes(text), is_whole)
        if is_whole:
            number += 1
        starts_line = is_whole


def _with_straight_quotes(text: str) -> str:
    """Undo a word processor's quotes. Those that stand between straight ones are part of a name, and stay."""
    if text.isascii():
        return text
    quotes = _ANY_QUOTE.findall(text)
    if quotes and quotes[0] == quotes[-1] == '"':
        return text
    return text.translate(_STRAIGHT_QUOTES)


def check_size(start: Line, size: int) -> None:
    """Refuse the record that starts at this line, if it has grown too long."""
    if size > MAX_LINE:
        raise LineError.at(start, f"the record is longer than {MAX_LINE:,} characters")


@contextlib.contextmanager
def blaming(line: Line) -> Iterator[None]:
    """Name this line in any error from the block that does not name one yet."""
    try:
        yield
    except LineError:
        raise
    except FhError as error:
        raise LineError.at(line, error) from error

"""The layout of a file: each record is some tags, and the auction and the play have rows of words under theirs.

A file that was pasted may have been wrapped or joined into one line, so a tag may start and end anywhere.
"""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fh_env.records.lines import MAX_LINE, PLAIN_SIGNS, Line, LineError, check_size
from fh_env.records.ptn.spelling import NOTHING, SEAT_TAGS, has_moves
from fh_env.rules import HAND_SIZE

_HEADER = r"%\s*P[BT]N\b"
_TAG_START = r'\[\s*[A-Za-z]\w*\s*"(?!\])'

OPENING = re.compile(rf'{_HEADER}|\[\s*[A-Za-z]\w*\s*"|\[Event$')
"""Matches the start of a file: its header or its first tag."""

_EVENT = re.compile(r'(?<!^% )(?<!^%)(?=\[\s*Event\s*(?:"(?!\])|$))', re.IGNORECASE)
# Older files escape no quotes and may lack the last bracket, so a value ends at the quote that could end the tag.
_TAG = rf"""
    \[ \s* (?P<name>[A-Za-z]\w*) \s* "
    (?P<value> (?: (?!{_TAG_START}) (?> \\\\ | \\"(?!\]$) | . ) )*? )
    " (?: \s*+ \] (?![,}}\]"]) | (?= \s*+ (?: \[\s*[A-Za-z] | ^% | \Z ) ) )
"""
_BROKEN_TAG = r'\[\s*(?:[A-Za-z]\w*\s*"|\w*\s*\Z|(?:Auction|Play|Cards(?:Added|Removed))\b)'
_PART = re.compile(
    rf"""
    (?P<comment> {_HEADER} (?: (?!{_BROKEN_TAG}) . )* | %[^\n]* )
    | {_TAG}
    | (?P<broken> {_BROKEN_TAG} [^\n]* )
    | (?P<words> \S (?: (?!{_BROKEN_TAG}) [^%\n] )* )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_WITH_ROWS = ("auction", "play")
_WITH_NAMES = ("event", "fhmatch", *(name.lower() for name in SEAT_TAGS.values()))


class Tag(NamedTuple):
    """A tag's value, and the rows of words that follow it."""

    line: Line
    value: str
    rows: list[Line]
    is_last: bool = False
    """Whether it ends its record, so that a signature may follow its rows."""


Tags = dict[str, Tag]
"""The tags of one record, by their names in lower case."""


def split_records(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each record in turn. An `Event` starts one, and the first has any title too."""
    record: list[Line] = []
    size = 0
    for line in lines:
        if len(line.text) >= MAX_LINE and not line.is_whole:
            raise LineError.at(line, f"the line is longer than {MAX_LINE:,} characters")
        pieces = _EVENT.split(line.text)
        for number, piece in enumerate(pieces):
            if number > 0 and record:
                yield record
                record = []
                size = 0
            if piece or len(pieces) == 1:
                record.append(line._replace(text=piece, is_whole=line.is_whole or number < len(pieces) - 1))
                size += len(piece)
                check_size(record[0], size)
    if record:
        yield record


def tags_in(lines: list[Line]) -> Tags:
    """Read the tags in the lines of one record. Comments, a title and a signature are passed over."""
    tags: Tags = {}
    name = ""
    for line, part in _parts_of(lines):
        if part["broken"]:
            raise LineError.at(line, f'a tag looks like [Name "value"], not {part[0]!r:.60}')
        if part["name"]:
            _refuse_stray_rows(tags, name)
            name = part["name"].lower()
            if name in tags:
                raise LineError.at(
                    line, f"{part['name']!r:.40} is given twice, with no Event between to start a record"
                )
            tags[name] = Tag(line, _value_of(name, part["value"]), [])
        elif part["words"] and tags:
            tags[name].rows.append(line._replace(text=part["words"].translate(PLAIN_SIGNS)))
    if tags:
        last = tags[name]
        if name not in _WITH_ROWS and not any(has_moves(row.text.split()) for row in last.rows):
            last.rows.clear()
        _refuse_stray_rows(tags, name)
        tags[name] = last._replace(is_last=True)
    return tags


def tag_line(name: str, value: str) -> str:
    """Write a tag, with its quotes and backslashes escaped."""
    printable = "".join(char if char.isprintable() else " " for char in value)
    escaped = re.sub(r'["\\]', r"\\\g<0>", printable)
    return f'[{name} "{escaped}"]'


def _parts_of(lines: list[Line]) -> Iterator[tuple[Line, re.Match[str]]]:
    """Yield each comment, tag and run of words, with the line on which it starts."""
    ends = list(itertools.accumulate(len(line.text) + 1 for line in lines))
    for part in _PART.finditer("\n".join(line.text for line in lines)):
        yield lines[bisect.bisect(ends, part.start())], part


def _refuse_stray_rows(tags: Tags, name: str) -> None:
    if tags and name not in _WITH_ROWS and tags[name].rows:
        row = tags[name].rows[0]
        raise LineError.at(
            row, f'{row.text!r:.40} is not a tag like [Name "value"], and does not follow Auction or Play'
        )


def _value_of(name: str, written: str) -> str:
    if name not in _WITH_NAMES:
        written = written.translate(PLAIN_SIGNS)
    if name == "gameoptionsjson":
        joined = written.replace("\n", "")
    elif name == "deal":
        joined = _join_hands(written)
    else:
        joined = written.replace("\n", " ")
    return re.sub(r'\\(["\\])', r"\1", joined).strip()


def _join_hands(written: str) -> str:
    """Join the lines of a deal that was wrapped, whether between two hands or inside one."""
    joined, *others = written.split("\n")
    for other in others:
        hand = joined.rpartition(" ")[2].rpartition(":")[2]
        has_every_card = hand.count(".") >= 3 and len(hand.replace(".", "")) >= HAND_SIZE
        joined += f" {other}" if has_every_card or hand == NOTHING else other
    return joined

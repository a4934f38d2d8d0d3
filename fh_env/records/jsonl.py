"""Our own format. It is written as JSON Lines, and read however the JSON is laid out, singly or in an array."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from fh_env.records.lines import PLAIN_SIGNS, Line, LineError, Notify, blaming, check_size
from fh_env.records.record import Record, RecordError

MAX_DEPTH = 8
"""How deep the JSON of a record may nest."""

OPENING = re.compile(r'\{\s*(?:["\'}]|$)')
"""Matches the start of a record, but not a brace in a sentence."""

_STRING = r'"(?:[^"\\]|\\.)*+"'
# A string, perhaps one that runs on past the end of the text, or else a brace.
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+(?P<end>"|\\?\Z)|[{}]', re.DOTALL)
_STRING_OR_OTHER = re.compile(f'(?P<string>{_STRING}?)|[^"]+', re.DOTALL)
_NAMES = re.compile(rf'"match"\s*:\s*{_STRING}|"players"\s*:\s*\[(?:\s*{_STRING}\s*,?)*+', re.DOTALL | re.IGNORECASE)
_PART_OF_A_RECORD = re.compile(r'"\s*[:,]\s*["\[{\d]|[\]"]\s*\}')
_LONGEST_TOKEN = len(r"\u00e9")


def text_of(record: Record) -> str:
    """Write a record as one line of JSON."""
    return json.dumps(record.to_dict(), separators=(",", ":")) + "\n"


def records_in(lines: Iterable[Line], notify: Notify) -> Iterator[Record]:
    """Yield each record in these lines. One that is cut off is left out with a notice, unless it is the first."""
    for number, draft in enumerate(_drafts_in(lines)):
        text = _as_typed(draft.text)
        if not draft.is_closed and _is_cut_off(text):
            if number == 0:
                raise LineError.at(draft.start, "the record is cut off before its closing }")
            notify(f"{draft.start.place}: the record is cut off, so it is left out")
            continue
        with blaming(draft.start):
            record = Record.from_dict(parse_json(text, "the record"))
        yield record


def parse_json(text: str, subject: str) -> Any:
    """Parse some JSON within our limits, with every key in lower case. An error calls the text `subject`."""
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        where = repr(text[error.pos : error.pos + 20]) if error.pos < len(text) else "its end"
        raise RecordError(f"{subject} is not JSON: {error.msg.removesuffix(' at')} at {where}") from error


@dataclasses.dataclass
class _Draft:
    """The text of one JSON object, gathered line by line until its braces balance."""

    start: Line
    text: str = ""
    is_closed: bool = False
    depth: int = 0
    open_string: str = ""
    """The quote of a string that runs on into the next line, and any backslash that it broke off at."""

    def take(self, text: str) -> str:
        """Add as much of this text as belongs to the object, and return the rest."""
        carried = self.open_string
        self.open_string = ""
        taken = len(text)
        for token in _STRING_OR_BRACE.finditer(carried + text):
            if token[0] == "{":
                self.depth += 1
            elif token[0] == "}":
                self.depth -= 1
            elif token["end"] != '"':
                self.open_string = '"' + token["end"]
            if self.depth == 0:
                self.is_closed = True
                taken = token.end() - len(carried)
                break
        self.text += text[:taken]
        check_size(self.start, len(self.text))
        return text[taken:]


def _drafts_in(lines: Iterable[Line]) -> Iterator[_Draft]:
    """Yield each outermost object. A title, a signature and the punctuation of an array are passed over."""
    draft = None
    for line in lines:
        if draft and line.text.startswith('{"version"'):  # The record before was cut off, and more were added.
            yield draft
            draft = None
        if not line.text:
            draft = draft or _Draft(line)
        rest = line.text + "\n" if line.is_whole else line.text
        while rest:
            if draft is None:
                rest = _from_next_record(line, rest)
                if not rest:
                    break
                draft = _Draft(line)
            rest = draft.take(rest)
            if draft.is_closed:
                yield draft
                draft = None
    if draft:
        yield draft


def _from_next_record(line: Line, text: str) -> str:
    """Drop the text before the next record, unless it is what remains of a damaged one."""
    opening = OPENING.search(text)
    start = opening.start() if opening else len(text)
    if _PART_OF_A_RECORD.search(text[:start]):
        raise LineError.at(line, f"{text.strip()!r:.40} is part of a record that has no opening {{, or a }} too many")
    return text[start:]


def _as_typed(text: str) -> str:
    """Join wrapped lines, and undo a word processor's signs. Only in a name does a line break stand for a space."""
    if "\n" in text:
        text = _NAMES.sub(lambda names: names[0].replace("\n", " "), text)
        text = text.replace("\n", "")
    if text.isascii():
        return text
    return _STRING_OR_OTHER.sub(lambda part: part["string"] or part[0].translate(PLAIN_SIGNS), text)


def _is_cut_off(text: str) -> bool:
    """Whether this is sound JSON as far as it goes."""
    try:
        parse_json(text, "")
    except RecordError as refusal:
        error = refusal.__cause__
        if isinstance(error, json.JSONDecodeError):
            return error.msg.startswith("Unterminated string") or len(text) - error.pos <= _LONGEST_TOKEN
    return False


def _check_depth(text: str) -> None:
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", re.sub(f"{_STRING}?", "", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_DEPTH:
            raise RecordError(f"the JSON is nested more than {MAX_DEPTH} deep")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in fields:
            raise RecordError(f"{name!r:.40} is given twice")
        fields[name] = value
    return fields


def _whole_number(digits: str) -> int:
    if len(digits) > 20:
        raise RecordError(f"the number {digits[:20]}... is too large")
    return int(digits)

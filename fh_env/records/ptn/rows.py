"""The words under `Auction` and `Play`, sorted into their columns however the lines were broken."""

import itertools
import re
from typing import NamedTuple

from fh_env.game import Game
from fh_env.records.lines import Line, LineError, blaming
from fh_env.records.ptn.spelling import NOTHING, has_moves, is_like_a_move, read_card, read_seat
from fh_env.records.ptn.tags import Tag

_OPEN_AND_ITS_WORD = re.compile(r"\bopen\s+(?=mis|nul)", re.IGNORECASE)


class Word(NamedTuple):
    """A call, a card or a dash, and the line that it is on."""

    line: Line
    text: str


class TrickRow(NamedTuple):
    """A trick as the file gives it, by seat."""

    line: Line
    cards: dict[int, str]
    dashes: set[int]
    """The seats that are shown as not having played."""


def words_of(tag: Tag, columns: int) -> list[Word]:
    """List the words under a tag, without any signature that follows them."""
    words = []
    for line in tag.rows:
        words += [Word(line, text) for text in _OPEN_AND_ITS_WORD.sub("open", line.text).split()]
    return words[: _start_of_signature(words, columns)] if tag.is_last else words


def _start_of_signature(words: list[Word], columns: int) -> int:
    """Find where the moves end. A word in the middle of a row, or with more moves after it, is a mistake instead."""
    start = next((place for place, word in enumerate(words) if not is_like_a_move(word.text)), len(words))
    if start == len(words) or has_moves(word.text for word in words[start:]):
        return len(words)
    line = [word.text for word in words if word.line is words[start].line]
    place_in_line = line.index(words[start].text)
    if place_in_line == 1 and (line[0] == NOTHING or len(line) > 2):  # As in "- Ann", or "Pass it on".
        return start - 1
    return start if place_in_line == 0 or start % columns == 0 else len(words)


def trick_rows(game: Game, play: Tag) -> list[TrickRow]:
    """Read the tricks under `Play`, whose columns are fixed by seat, starting from the first leader."""
    seats = game.rules.seats
    with blaming(play.line):
        first = read_seat(play.value, seats)
    rows = []
    for words in _split_into_tricks(play, seats):
        line = words[0].line
        if len(words) > seats or (len(words) < seats and game.sitting_out is not None):
            hint = "" if game.sitting_out is None else ", with - for the seat that sits out"
            raise LineError.at(line, f"a trick has a column for each of {seats} seats{hint}, not {len(words)}")
        row = TrickRow(line, {}, set())
        for place, word in enumerate(words, first):
            if word.text == NOTHING:
                row.dashes.add(place % seats)
                continue
            with blaming(word.line):
                row.cards[place % seats] = read_card(word.text)
        rows.append(row)
    return rows


def _split_into_tricks(play: Tag, seats: int) -> list[list[Word]]:
    """Take each line for a trick, unless the lines have been run together."""
    words = words_of(play, seats)
    lines = [list(line) for _, line in itertools.groupby(words, lambda word: word.line.place)]
    starts_beside_tag = bool(words) and words[0].line.place == play.line.place
    if starts_beside_tag or len(words) > (seats + 1) * len(lines):
        return [words[start : start + seats] for start in range(0, len(words), seats)]
    for line in lines:
        while len(line) > seats and line[-1].text == NOTHING:  # Padding, as in the auction.
            line.pop()
    return lines

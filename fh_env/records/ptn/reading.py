"""From a record's tags to a `Record`."""

import dataclasses
import re
from collections.abc import Iterable, Iterator

from fh_env.game import Game
from fh_env.notation.names import card_names
from fh_env.records.lines import Line, LineError, Notify, blaming
from fh_env.records.ptn.moves import played_through
from fh_env.records.ptn.options import read_rules
from fh_env.records.ptn.scores import scores_before
from fh_env.records.ptn.spelling import (
    CALLS_TO_A_LINE,
    NOTHING,
    is_like_a_move,
    read_by_seat,
    read_cards,
    read_hand,
    read_number,
    read_seat,
    seat_name,
)
from fh_env.records.ptn.tags import Tag, Tags, split_records, tags_in
from fh_env.records.record import Record, RecordError
from fh_env.rules import Rules

GAME_CODE = "FiveHundred"

ACCOUNT = re.compile(r"\s?\(\s*(?:Auto|\d+)(?:[\s,][^()]*)?\)$", re.IGNORECASE)
"""Matches what follows a name: (Auto) for a bot, or a person's account number, perhaps with a word after it."""

_UNCLOSED_TAG = re.compile(r'\[\w*+\s*+(?:"(?:(?!"\]).)*+)?$')


def records_in(lines: Iterable[Line], notify: Notify) -> Iterator[Record]:
    """Yield each record in these lines. A file that is cut off in mid-line gives up its whole lines, with a notice."""
    is_first = True
    for its_lines in split_records(lines):
        last = its_lines[-1]
        try:
            if not last.text:
                raise LineError.at(last, "the file is cut off in this line")
            record = _read(its_lines, notify, is_cut_off=_ends_inside_a_tag(last))
        except RecordError as error:
            if not _looks_cut_off(last):
                raise
            record = _salvage(its_lines, notify)
            if record is None:
                # Once the play has begun, any whole lines make a record, so the fault must lie elsewhere.
                if is_first or any(line.text.startswith("[Play ") for line in its_lines[:-1]):
                    raise
                notify(f"{error}. The file seems to be cut off, so its last record is left out")
        if record is not None:
            is_first = False
            yield record


def _ends_inside_a_tag(line: Line) -> bool:
    return not line.is_whole and _UNCLOSED_TAG.search(line.text) is not None


def _looks_cut_off(line: Line) -> bool:
    """Whether this line ends the file in the middle of a tag or a row."""
    if line.is_whole or "[" in line.text:
        return _ends_inside_a_tag(line)
    *earlier, last = line.text.split() or [""]
    is_full_row = len(earlier) + 1 >= CALLS_TO_A_LINE and is_like_a_move(last)
    return not is_full_row and all(is_like_a_move(word) for word in earlier)


def _salvage(lines: list[Line], notify: Notify) -> Record | None:
    """Read a record without its last line, if what is left is one."""
    notices = [f"{lines[-1].place}: the file is cut off in this line, so the line is left out"]
    try:
        record = _read(lines[:-1], notices.append, is_cut_off=True)
    except RecordError:
        return None
    if record is not None:
        for notice in notices:
            notify(notice)
    return record


def _read(lines: list[Line], notify: Notify, is_cut_off: bool) -> Record | None:
    """Read the lines of one record. None means that they hold only a title or comments."""
    given = tags_in(lines)
    if not given:
        return None
    start = next(iter(given.values())).line
    tags = {name: tag for name, tag in given.items() if tag.rows or tag.value not in ("", NOTHING)}
    with blaming(start):
        game = played_through(_dealt_game(tags), tags)
        scores = scores_before(game, tags, start, is_cut_off, notify)
        match = tags["fhmatch"].value if "fhmatch" in tags else None
        record = Record.of(game, _players(tags, game.rules), match)
    record = dataclasses.replace(record, deal={**record.deal, "scores": scores})
    if number := tags.get("fhhand"):
        with blaming(number.line):
            record = dataclasses.replace(record, hand=read_number(number.value))
    return record


def _dealt_game(tags: Tags) -> Game:
    """Set up the hand at its first call, as if it began at 0–0."""
    code = _required(tags, "GameCode")
    if code.value.lower() != GAME_CODE.lower():
        raise LineError.at(code.line, f"GameCode is {code.value!r:.40}, which is another game than {GAME_CODE}")
    deal = _required(tags, "Deal")
    with blaming(deal.line):
        written_hands = read_by_seat(deal.value, "hands")
    options = tags.get("gameoptionsjson", code._replace(value=""))
    with blaming(options.line):
        rules = read_rules(options.value, len(written_hands))
    dealer = _dealer(tags, rules)
    kitty = _kitty(tags, rules)
    with blaming(deal.line):
        hands = [[] if hand == NOTHING else read_hand(hand) for hand in written_hands]
        *hands, kitty = _completed([*hands, kitty], rules)
        return Game(rules, seed=0, deal={"hands": hands, "kitty": kitty, "dealer": dealer}, episode="hand")


def _required(tags: Tags, name: str) -> Tag:
    if name.lower() not in tags:
        raise RecordError(f"the record that starts here has no {name}")
    return tags[name.lower()]


def _dealer(tags: Tags, rules: Rules) -> int:
    """Trickster starts `Deal` from the dealer. Not every writer does, so a `Dealer` tag comes first."""
    tag = tags.get("dealer", tags["deal"])
    with blaming(tag.line):
        return read_seat(tag.value.partition(":")[0], rules.seats)


def _kitty(tags: Tags, rules: Rules) -> list[str]:
    if "undealt" not in tags:
        return []
    with blaming(tags["undealt"].line):
        kitty = read_cards(tags["undealt"].value)
        if len(kitty) != rules.kitty_size:
            raise RecordError(f"Undealt has {len(kitty)} cards, for a kitty of {rules.kitty_size}")
    return kitty


def _completed(piles: list[list[str]], rules: Rules) -> list[list[str]]:
    """Complete the hands and the kitty. If just one is unknown, it holds the rest of the pack."""
    names = [f"{seat_name(seat, rules)}'s hand" for seat in range(rules.seats)] + ["the kitty"]
    unknown = [name for name, pile in zip(names, piles, strict=True) if not pile]
    if len(unknown) > 1:
        raise RecordError(f"{' and '.join(unknown)} are unknown, and a record needs every card")
    known = {card for pile in piles for card in pile}
    rest = [card for card in card_names(rules.cards) if card not in known]
    return [pile or rest for pile in piles]


def _players(tags: Tags, rules: Rules) -> list[str] | None:
    name_tags = [tags.get(seat_name(seat, rules).lower()) for seat in range(rules.seats)]
    if not any(name_tags):
        return None
    return [ACCOUNT.sub("", tag.value) if tag else "" for tag in name_tags]

"""The calls and the cards of a record. Their columns are fixed by seat, so the rules must put them in order."""

import re

from fh_env.errors import IllegalMoveError
from fh_env.game import Game
from fh_env.notation.names import SUIT_LETTERS, pretty
from fh_env.position import Phase
from fh_env.records.lines import Line, LineError, blaming
from fh_env.records.ptn.spelling import JOKER, NOTHING, SEAT_TAGS, SEATS, read_call, read_card, read_cards, read_seat
from fh_env.records.ptn.tags import Tag, Tags
from fh_env.records.record import RecordError

Row = tuple[Line, dict[int, str]]
"""A trick: the card of each seat that has played."""

_OPEN_AND_ITS_WORD = re.compile(r"\bopen\s+(?=mis|nul)", re.IGNORECASE)


def played_through(game: Game, tags: Tags) -> Game:
    if auction := tags.get("auction"):
        _make_calls(game, auction)
    _close_auction(game, tags)
    if added := tags.get("cardsadded"):
        with blaming(added.line):
            if sorted(_declarers_cards(game, added)) not in ([], sorted(game.kitty)):
                raise RecordError("CardsAdded differs from the kitty in Undealt")
    if removed := tags.get("cardsremoved"):
        with blaming(removed.line):
            if len(cards := _declarers_cards(game, removed)) > game.rules.kitty_size:
                raise RecordError(f"CardsRemoved has {len(cards)} cards, for a kitty of {game.rules.kitty_size}")
            for card in cards:
                _step(game, card)
    return _play_cards(game, _rows(game, play)) if (play := tags.get("play")) else game


def _name(game: Game, seat: int) -> str:
    return SEAT_TAGS[SEATS[game.rules.seats][seat]]


def _step(game: Game, move: str) -> None:
    seat = game.to_act
    try:
        game.step(move)
    except IllegalMoveError as error:
        raise RecordError(f"{pretty(move)}{'' if seat is None else f' by {_name(game, seat)}'}: {error}") from None


def _make_calls(game: Game, auction: Tag) -> None:
    """A pass may be left out, and a seat that is out of the auction may be shown as passing again."""
    seats = game.rules.seats
    with blaming(auction.line):
        if (first := read_seat(auction.value, seats)) != game.to_act:
            raise RecordError(f"the auction starts on the dealer's left, not with {_name(game, first)}")
    words = [(line, word) for line in auction.rows for word in _OPEN_AND_ITS_WORD.sub("open", line.text).split()]
    for place, (line, word) in enumerate(words, first):
        if word == NOTHING:
            continue
        with blaming(line):
            seat, call = place % seats, read_call(word, game.rules)
            is_out = game.rules.final_pass and (seat, "PASS") in game.calls
            while game.phase is Phase.AUCTION and game.to_act != seat and not is_out:
                game.step("PASS")
            if game.phase is Phase.AUCTION and not is_out:
                _step(game, call)
            elif call != "PASS":
                too_late = "has passed" if is_out else "calls after the auction has ended"
                raise RecordError(f"{pretty(call)} by {_name(game, seat)}, who {too_late}")


def _close_auction(game: Game, tags: Tags) -> None:
    """Fill in the closing passes if the file shows that the auction ended, and check that it ended as it says."""
    contract, declarer = tags.get("contract"), tags.get("declarer")
    if contract or tags.keys() & {"cardsadded", "cardsremoved", "play"}:
        while game.phase is Phase.AUCTION:
            game.step("PASS")
    bidder, bid = next((call for call in reversed(game.calls) if call.name != "PASS"), (None, "PASS"))
    if contract:
        with blaming(contract.line):
            if read_call(contract.value, game.rules) not in (bid, game.contract or "PASS"):
                ending = "has no bid, or is cut short" if bidder is None else f"ends in {pretty(bid)}"
                raise RecordError(f"Contract is {contract.value!r}, but the auction {ending}")
    if declarer:
        with blaming(declarer.line):
            if read_seat(declarer.value, game.rules.seats) != bidder:
                who = "nobody" if bidder is None else _name(game, bidder)
                raise RecordError(f"Declarer is {declarer.value!r}, but {who} bid highest")


def _declarers_cards(game: Game, tag: Tag) -> list[str]:
    seat, _, cards = tag.value.partition(":")
    if read_seat(seat, game.rules.seats) != game.declarer:
        raise RecordError(f"only the declarer exchanges cards with the kitty, and {seat!r} is not")
    return read_cards(cards)


def _rows(game: Game, play: Tag) -> list[Row]:
    seats, rows = game.rules.seats, []
    with blaming(play.line):
        first = read_seat(play.value, seats)
    for line in play.rows:
        with blaming(line):
            words = line.text.split()
            words = words[:seats] if set(words[seats:]) == {NOTHING} else words  # Padding, as in the auction.
            if len(words) > seats or (len(words) < seats and game.sitting_out is not None):
                hint = ", with - for the seat that sits out" * (game.sitting_out is not None)
                raise RecordError(f"a trick has a column for each of {seats} seats{hint}, not {len(words)}")
            cards = {place % seats: read_card(word) for place, word in enumerate(words, first) if word != NOTHING}
        rows.append((line, cards))
    if any(cards for _, cards in rows):
        if game.phase is Phase.DISCARD:
            raise LineError.at(play.line, "cards are played before CardsRemoved has given the whole discard")
        if first != game.declarer:
            raise LineError.at(play.line, f"the declarer leads to the first trick, not {_name(game, first)}")
    return rows


def _play_cards(game: Game, rows: list[Row]) -> Game:
    for number, (line, cards) in enumerate(rows):
        with blaming(line):
            if cards and (game.trick or not all(earlier for _, earlier in rows[:number])):
                raise RecordError("the trick before this one is unfinished")
            if cards.get(game.to_act or 0) == "JK" and game.trumps is None and not game.is_over:
                return _lead_joker(game, rows, number)
            _play_trick(game, cards)
    return game


def _play_trick(game: Game, cards: dict[int, str]) -> None:
    left = dict(cards)
    while game.to_act in left:
        _step(game, left.pop(game.to_act or 0))
    for seat, card in left.items():
        reason = "the hand is over" if game.to_act is None else f"{_name(game, game.to_act)} is to play"
        raise RecordError(
            f"{pretty(card)} by {_name(game, seat)}: {'that seat sits out' if seat == game.sitting_out else reason}"
        )


def _lead_joker(game: Game, rows: list[Row], number: int) -> Game:
    """The file does not say which suit it was led as, so try each."""
    (line, cards), readings, faults = rows[number], {}, []
    for suit in SUIT_LETTERS:
        named = (line, cards | {game.to_act or 0: f"JK:{suit}"})
        try:
            readings[suit] = _play_cards(game.copy(), [named, *rows[number + 1 :]])
        except LineError as fault:
            faults.append(fault)
    if len(readings) > 1:
        spellings = " or ".join(f"{JOKER}:{suit}" for suit in readings)
        raise RecordError(f"the cards do not show which suit the Joker was led as: write {spellings}")
    if not readings:
        later = (fault for fault in faults if not str(fault).startswith(f"{line.place}:"))
        raise next(later, RecordError("no suit that the Joker could be led as fits the other cards of this trick"))
    return readings.popitem()[1]

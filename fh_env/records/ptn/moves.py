"""The calls and the cards of a record. Their columns are fixed by seat, so the rules must put them in order."""

from fh_env.errors import IllegalMoveError
from fh_env.game import Game
from fh_env.notation.names import SUIT_LETTERS, pretty
from fh_env.position import Phase
from fh_env.records.lines import LineError, blaming
from fh_env.records.ptn.rows import TrickRow, trick_rows, words_of
from fh_env.records.ptn.spelling import CALLS_TO_A_LINE, JOKER, NOTHING, read_call, read_cards, read_seat, seat_name
from fh_env.records.ptn.tags import Tag, Tags
from fh_env.records.record import RecordError


def played_through(game: Game, tags: Tags) -> Game:
    """Make every move that the tags give, and return the game at the end. It may be a copy of the one given."""
    if "auction" in tags:
        _make_calls(game, tags["auction"])
    _close_auction(game, tags)
    _exchange(game, tags)
    if "play" not in tags:
        return game
    rows = trick_rows(game, tags["play"])
    if any(row.cards for row in rows):
        _check_first_lead(game, tags["play"])
    return _play_cards(game, rows)


def shows_whose_turn(game: Game, tags: Tags) -> bool:
    """Whether the last trick has a dash for the seat to act, which shows that the file was made at this point."""
    rows = trick_rows(game, tags["play"]) if "play" in tags else []
    return bool(rows) and game.to_act in rows[-1].dashes


def _step(game: Game, move: str) -> None:
    seat = game.to_act
    try:
        game.step(move)
    except IllegalMoveError as error:
        mover = "" if seat is None else f" by {seat_name(seat, game.rules)}"
        raise RecordError(f"{pretty(move)}{mover}: {error}") from None


def _make_calls(game: Game, auction: Tag) -> None:
    seats = game.rules.seats
    with blaming(auction.line):
        first = read_seat(auction.value, seats)
        if first != game.to_act:
            raise RecordError(f"the auction starts on the dealer's left, not with {seat_name(first, game.rules)}")
    for place, word in enumerate(words_of(auction, CALLS_TO_A_LINE), first):
        if word.text != NOTHING:
            with blaming(word.line):
                _make_call(game, place % seats, read_call(word.text, game.rules))


def _make_call(game: Game, seat: int, call: str) -> None:
    """Passes before this call may have been left out, and a seat that is out may be shown as passing again."""
    if game.rules.final_pass and (seat, "PASS") in game.calls:
        if call != "PASS":
            raise RecordError(f"{pretty(call)} by {seat_name(seat, game.rules)}, who has passed")
        return
    while game.phase is Phase.AUCTION and game.to_act != seat:
        game.step("PASS")
    if game.phase is Phase.AUCTION:
        _step(game, call)
    elif call != "PASS":
        raise RecordError(f"{pretty(call)} by {seat_name(seat, game.rules)}, who calls after the auction has ended")


def _close_auction(game: Game, tags: Tags) -> None:
    """Fill in the closing passes if the file shows that the auction ended, and check that it ended as it says."""
    if tags.keys() & {"contract", "cardsadded", "cardsremoved", "play"}:
        while game.phase is Phase.AUCTION:
            game.step("PASS")
    bids = [call for call in game.calls if call.name != "PASS"]
    bidder, bid = bids[-1] if bids else (None, "PASS")
    if contract := tags.get("contract"):
        with blaming(contract.line):
            if read_call(contract.value, game.rules) not in (bid, game.contract or "PASS"):
                ending = "has no bid, or is cut short" if bidder is None else f"ends in {pretty(bid)}"
                raise RecordError(f"Contract is {contract.value!r}, but the auction {ending}")
    if declarer := tags.get("declarer"):
        with blaming(declarer.line):
            if read_seat(declarer.value, game.rules.seats) != bidder:
                who = "nobody" if bidder is None else seat_name(bidder, game.rules)
                raise RecordError(f"Declarer is {declarer.value!r}, but {who} bid highest")


def _exchange(game: Game, tags: Tags) -> None:
    if added := tags.get("cardsadded"):
        with blaming(added.line):
            cards = _declarers_cards(game, added)
            if cards and sorted(cards) != sorted(game.kitty):
                raise RecordError("CardsAdded differs from the kitty in Undealt")
    if removed := tags.get("cardsremoved"):
        with blaming(removed.line):
            cards = _declarers_cards(game, removed)
            if len(cards) > game.rules.kitty_size:
                raise RecordError(f"CardsRemoved has {len(cards)} cards, for a kitty of {game.rules.kitty_size}")
            for card in cards:
                _step(game, card)


def _declarers_cards(game: Game, tag: Tag) -> list[str]:
    seat, _, cards = tag.value.partition(":")
    if read_seat(seat, game.rules.seats) != game.declarer:
        raise RecordError(f"only the declarer exchanges cards with the kitty, and {seat!r} is not")
    return read_cards(cards)


def _check_first_lead(game: Game, play: Tag) -> None:
    if game.phase is Phase.DISCARD:
        raise LineError.at(play.line, "cards are played before CardsRemoved has given the whole discard")
    leader = read_seat(play.value, game.rules.seats)
    if leader != game.declarer:
        raise LineError.at(play.line, f"the declarer leads to the first trick, not {seat_name(leader, game.rules)}")


def _play_cards(game: Game, rows: list[TrickRow]) -> Game:
    has_gap = False
    for number, row in enumerate(rows):
        if not row.cards:
            has_gap = True
            continue
        with blaming(row.line):
            if has_gap or game.trick:
                raise RecordError("the trick before this one is unfinished")
            leader = game.to_act
            if leader is not None and row.cards.get(leader) == "JK" and game.trumps is None:
                return _lead_joker(game, leader, rows[number:])
            _play_trick(game, row.cards)
    return game


def _play_trick(game: Game, cards: dict[int, str]) -> None:
    unplayed = dict(cards)
    while game.to_act is not None and game.to_act in unplayed:
        _step(game, unplayed.pop(game.to_act))
    if not unplayed:
        return
    seat = next(iter(unplayed))
    if seat == game.sitting_out:
        reason = "that seat sits out"
    elif game.to_act is None:
        reason = "the hand is over"
    else:
        reason = f"{seat_name(game.to_act, game.rules)} is to play"
    raise RecordError(f"{pretty(unplayed[seat])} by {seat_name(seat, game.rules)}: {reason}")


def _lead_joker(game: Game, leader: int, rows: list[TrickRow]) -> Game:
    """Play out the rows from one that the Joker leads. The file does not say as which suit, so try each."""
    row, *later_rows = rows
    readings = {}
    later_faults = []
    for suit in SUIT_LETTERS:
        named = row._replace(cards=row.cards | {leader: f"JK:{suit}"})
        try:
            reading = _play_cards(game.copy(), [named])
        except LineError:
            continue
        try:
            readings[suit] = _play_cards(reading, later_rows)
        except LineError as fault:
            later_faults.append(fault)
    if len(readings) == 1:
        return readings.popitem()[1]
    if readings:
        spellings = " or ".join(f"{JOKER}:{suit}" for suit in readings)
        raise RecordError(f"the cards do not show which suit the Joker was led as: write {spellings}")
    if later_faults:
        raise later_faults[0]
    raise RecordError("no suit that the Joker could be led as fits the other cards of this trick")

"""From a `Record` to Trickster's newer layout. What it has no known spelling for gets one of ours, and a comment."""

import dataclasses
from collections.abc import Iterator, Sequence

from fh_env.game import Game
from fh_env.position import Phase, Trick
from fh_env.records.ptn.options import spell_rules
from fh_env.records.ptn.reading import ACCOUNT, GAME_CODE
from fh_env.records.ptn.scores import hides_the_scores_before
from fh_env.records.ptn.spelling import CALLS_TO_A_LINE, NOTHING, SEATS, seat_name, spell_call, spell_cards, spell_hand
from fh_env.records.ptn.tags import tag_line
from fh_env.records.record import Record, RecordError


def text_of(record: Record) -> str:
    """Write a record as Trickster would, with a blank line after it."""
    game = record.replay()
    own_tags = _own_tags(record, game)
    tags = {
        "Event": record.match or "Five Hundred",
        "GameCode": GAME_CODE,
        "GameOptionsJson": spell_rules(record.rules),
        "GameScores": _scores(game, game.scores),
        **own_tags,
        **_names(record),
        "Dealer": _letter(game, game.dealer),
        "Deal": _deal(game),
        "Undealt": spell_cards(game.deal["kitty"]),
    }
    play = list(_play(record, game))
    own_spellings = [f"the tag {name}" for name in own_tags] + _own_spellings(record, game, play)

    lines = ["% PTN -----"]
    if own_spellings:
        lines.append(f"% These spellings are fh-env's own: {'; '.join(own_spellings)}.")
    lines += [tag_line(name, value) for name, value in tags.items()]
    lines += [*_auction(game), *_exchange(game), *play]
    return "\n".join(lines) + "\n\n"


def _own_tags(record: Record, game: Game) -> dict[str, str]:
    tags = {}
    if record.match is not None:
        tags["FhMatch"] = record.match
    if record.hand > 1:
        tags["FhHand"] = str(record.hand)
    if hides_the_scores_before(game, game.scores):
        tags["FhScoresBefore"] = _scores(game, record.deal["scores"])
    return tags


def _own_spellings(record: Record, game: Game, play: list[str]) -> list[str]:
    is_used = {
        "names without (Auto) or a number": record.players is not None,
        "Misere and OpenMisere": any("MIS" in call.name for call in game.calls),
        "Pass as the Contract of a hand thrown in": game.is_over and game.contract is None,
        "- for a seat that sits out": game.sitting_out is not None and bool(game.plays),
        "JH:S for the Joker led as a suit": any(":" in row for row in play),
    }
    return [spelling for spelling in is_used if is_used[spelling]]


def _letter(game: Game, seat: int) -> str:
    return SEATS[game.rules.seats][seat]


def _clockwise_from(game: Game, first: int) -> list[int]:
    return [(first + places) % game.rules.seats for places in range(game.rules.seats)]


def _names(record: Record) -> dict[str, str]:
    tags = {}
    for seat, name in enumerate(record.players or ()):
        # Reading takes one such ending off, so a name that has its own gets a second.
        tags[seat_name(seat, record.rules)] = f"{name} (Auto)" if ACCOUNT.search(name) else name
    return tags


def _scores(game: Game, scores: Sequence[int]) -> str:
    return "S:" + " ".join(str(scores[game.rules.side_of(seat)]) for seat in range(game.rules.seats))


def _deal(game: Game) -> str:
    """Spell the hands from the dealer's, as Trickster takes the seat named there for the dealer."""
    hands = game.deal["hands"]
    spelt = [spell_hand(hands[seat]) for seat in _clockwise_from(game, game.dealer)]
    return f"{_letter(game, game.dealer)}:{' '.join(spelt)}"


def _auction(game: Game) -> Iterator[str]:
    seats = game.rules.seats
    if game.phase is not Phase.AUCTION:
        if game.declarer is not None:
            yield tag_line("Declarer", _letter(game, game.declarer))
        yield tag_line("Contract", spell_call(game.contract or "PASS", game.rules))
    first = (game.dealer + 1) % seats
    yield tag_line("Auction", _letter(game, first))
    words: list[str] = []
    for seat, call in game.calls:
        while (first + len(words)) % seats != seat:
            words.append(NOTHING)
        words.append(spell_call(call, game.rules))
    while len(words) % CALLS_TO_A_LINE:
        words.append(NOTHING)
    for start in range(0, len(words), CALLS_TO_A_LINE):
        yield " ".join(words[start : start + CALLS_TO_A_LINE])


def _exchange(game: Game) -> Iterator[str]:
    if game.phase is Phase.AUCTION or game.declarer is None:
        return
    seat = _letter(game, game.declarer)
    yield tag_line("CardsAdded", f"{seat}:{spell_cards(game.kitty)}")
    after_auction = game.moves[len(game.calls) :]
    discards = [move.name for move in after_auction[: len(game.discards)]]
    if discards:
        yield tag_line("CardsRemoved", f"{seat}:{spell_cards(discards)}")


def _play(record: Record, game: Game) -> Iterator[str]:
    if not game.plays:
        return
    columns = _clockwise_from(game, game.plays[0].seat)
    yield tag_line("Play", _letter(game, columns[0]))
    tricks = [*game.tricks, game.trick] if game.trick else game.tricks
    for trick in tricks:
        names_suit = _must_name_suit(record, trick)
        cards = {seat: card if names_suit else card.partition(":")[0] for seat, card in trick.plays}
        yield " ".join(spell_cards([cards.get(seat, NOTHING)]) for seat in columns)
    if not game.is_over and not game.trick:
        # This shows that the hand stopped here, and that no line has been lost.
        yield " ".join(NOTHING for _ in columns)


def _must_name_suit(record: Record, trick: Trick) -> bool:
    """Whether the Joker leads this trick, and the rest of the hand would fit it as another suit."""
    lead = trick.plays[0].name
    if ":" not in lead:
        return False
    place = record.moves.index(lead)
    other_leads = [move for move in record.replay(place).legal_moves if ":" in move and move != lead]
    return any(_could_be_played(record, place, other) for other in other_leads)


def _could_be_played(record: Record, place: int, move: str) -> bool:
    """Whether the hand is still legal with another move in this place."""
    moves = (*record.moves[:place], move, *record.moves[place + 1 :])
    try:
        dataclasses.replace(record, moves=moves).replay()
    except RecordError:
        return False
    return True

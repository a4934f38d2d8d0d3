"""From a record's tags to a `Record`."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator

from fh_env.deals import Deal
from fh_env.errors import DealError
from fh_env.game import Game
from fh_env.notation.names import card_names
from fh_env.records.lines import Line, blaming
from fh_env.records.ptn.moves import played_through
from fh_env.records.ptn.options import read_rules
from fh_env.records.ptn.spelling import NOTHING, SEAT_TAGS, SEATS, read_cards, read_hand, read_seat
from fh_env.records.ptn.tags import Tag, Tags, tags_in
from fh_env.records.record import Record, RecordError
from fh_env.rules import TRICK_POINTS, Rules

GAME_CODE = "FiveHundred"
ACCOUNT = re.compile(r"\s?\((Auto|\d+)\)$", re.IGNORECASE)


class _UnknownScores(Exception):
    """Says why the scores before a hand cannot be told."""


def records_in(lines: Iterable[Line], notify: Callable[[str], None]) -> Iterator[Record]:
    for given in tags_in(lines):
        tags = {name: tag for name, tag in given.items() if tag.rows or tag.value not in ("", NOTHING)}
        with blaming(start := next(iter(given.values())).line):
            record, game = _from_nothing(tags)
        scores = tags.get("fhscoresbefore") or tags.get("gamescores")
        try:
            record = _with_scores(record, game, scores, is_before="fhscoresbefore" in tags)
        except _UnknownScores as reason:
            notify(f"{(scores.line if scores else start).place}: {reason}, so the hand starts from 0–0")
        yield record


def _from_nothing(tags: Tags) -> tuple[Record, Game]:
    """The hand, as if it began at 0–0."""
    with blaming((code := _required(tags, "GameCode")).line):
        if code.value.lower() != GAME_CODE.lower():
            raise RecordError(f"GameCode is {code.value!r:.40}, which is another game than {GAME_CODE}")
    with blaming((dealt := _required(tags, "Deal")).line):
        hands = _by_seat(dealt.value, "hands")
    options = tags.get("gameoptionsjson", code._replace(value=""))
    with blaming(options.line):
        rules = read_rules(options.value, len(hands))
    with blaming((dealer := _required(tags, "Dealer")).line):
        seat = read_seat(dealer.value, rules.seats)
    with blaming(tags.get("undealt", dealt).line):
        kitty = read_cards(tags["undealt"].value) if "undealt" in tags else []
        if len(kitty) not in (0, rules.kitty_size):
            raise RecordError(f"Undealt has {len(kitty)} cards, for a kitty of {rules.kitty_size}")
    with blaming(dealt.line):
        *known, kitty = _completed([*([] if hand == NOTHING else read_hand(hand) for hand in hands), kitty], rules)
        game = Game(rules, seed=0, deal={"hands": known, "kitty": kitty, "dealer": seat}, episode="hand")
    game = played_through(game, tags)
    record = Record.of(game, _players(tags, rules), tags["fhmatch"].value if "fhmatch" in tags else None)
    if number := tags.get("fhhand"):
        with blaming(number.line):
            record = dataclasses.replace(record, hand=_number(number.value))
    return record, game


def _required(tags: Tags, name: str) -> Tag:
    if name.lower() not in tags:
        raise RecordError(f"the record that starts here has no {name}")
    return tags[name.lower()]


def _by_seat(value: str, what: str) -> list[str]:
    """The words of "E:a b c d", which run clockwise from the seat named, in order from South."""
    first, _, rest = value.partition(":")
    if len(words := rest.split()) not in SEATS:
        raise RecordError(f"we need a seat, a colon and the {what} of three or four players, not {value!r:.60}")
    south = -read_seat(first, len(words))
    return words[south:] + words[:south]


def _completed(piles: list[list[str]], rules: Rules) -> list[list[str]]:
    """The hands and the kitty. If just one is unknown, it holds the rest of the pack."""
    names = [*(f"{SEAT_TAGS[seat]}'s hand" for seat in SEATS[rules.seats]), "the kitty"]
    if len(unknown := [name for name, pile in zip(names, piles, strict=True) if not pile]) > 1:
        raise RecordError(f"{' and '.join(unknown)} are unknown, and a record needs every card")
    rest = [card for card in card_names(rules.cards) if not any(card in pile for pile in piles)]
    return [pile or rest for pile in piles]


def _players(tags: Tags, rules: Rules) -> list[str] | None:
    seats = [SEAT_TAGS[seat] for seat in SEATS[rules.seats]]
    if not any(seat.lower() in tags for seat in seats):
        return None
    return [ACCOUNT.sub("", tags[seat.lower()].value) if seat.lower() in tags else "" for seat in seats]


def _number(word: str) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,10}", word):
        raise RecordError(f"{word!r:.40} is not a whole number")
    return int(word)


def _with_scores(record: Record, game: Game, tag: Tag | None, is_before: bool) -> Record:
    if tag is None:
        raise _UnknownScores("there are no GameScores")
    try:
        by_seat = [_number(word) for word in _by_seat(tag.value, "scores")]
    except RecordError as error:
        raise _UnknownScores(error) from None
    if len(by_seat) != record.rules.seats:
        raise _UnknownScores(f"there are {len(by_seat)} scores for {record.rules.seats} players")
    scores = by_seat[: record.rules.sides]
    if by_seat != [scores[record.rules.side_of(seat)] for seat in range(len(by_seat))]:
        raise _UnknownScores("partners' scores differ")
    if not is_before:
        if hides_the_scores_before(game, scores):
            raise _UnknownScores("the stop hides the defenders' score before the hand")
        scores = [score - points for score, points in zip(scores, game.points, strict=True)]
    try:
        scored = dataclasses.replace(record, deal=Deal(**{**record.deal, "scores": scores}))
        scored.replay(0)
    except DealError as error:
        raise _UnknownScores(f"before the hand, {error}") from None
    return scored


def hides_the_scores_before(game: Game, scores: Iterable[int]) -> bool:
    """Whether defenders who score for their tricks stand on the stop, which they could have reached from several."""
    rules = game.rules
    if not rules.stop or not game.is_over or game.declarer is None or game.tricks_needed is None:
        return False
    return any(
        score == rules.target - TRICK_POINTS and tricks and side != rules.side_of(game.declarer)
        for side, (score, tricks) in enumerate(zip(scores, game.tricks_won, strict=True))
    )

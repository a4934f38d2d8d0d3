"""Writing a seat's observation. `layout` says what goes where."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fh_env.core import layout
from fh_env.core.bids import BIDS, OPEN_MISERE, TOP_VALUE, TRICK_POINTS, VALUE
from fh_env.core.bits import count
from fh_env.core.cards import BEATERS, HAND_SIZE, SUIT_CARDS, SUITS
from fh_env.core.knowledge import exposed_cards, took_kitty, unseen_cards
from fh_env.core.native.instructions import WORD, blank_words, spread
from fh_env.core.native.jit import brief_kernel, kernel
from fh_env.core.ranking import masters
from fh_env.core.scoring import tricks_needed
from fh_env.core.table import (
    AUCTION,
    MAX_SEATS,
    MAX_SIDES,
    NOBODY,
    TRICK_DIGITS,
    Table,
    is_misere,
    side_of,
)
from fh_env.core.turn import write_mask

Packed: TypeAlias = Any  # The observation at a bit an element, which is far cheaper to fill in.

_WORDS = layout.OBSERVATION_SIZE // WORD
assert _WORDS * WORD == layout.OBSERVATION_SIZE

# [tens of points]: the bids worth that much or more, but for open misère, whose value varies
_BIDS_WORTH = np.array(
    [
        sum(1 << bid for bid in range(BIDS) if VALUE[bid] >= points and bid != OPEN_MISERE)
        for points in range(0, TOP_VALUE + 2 * TRICK_POINTS, TRICK_POINTS)
    ]
)

# Looking these up is quicker than working them out, the more so by unsigned indices, which cannot count from the end.
_CLOCKWISE = np.tile(np.arange(MAX_SEATS, dtype=np.uint8), (MAX_SEATS + 1, MAX_SEATS, 1))  # [seats, seat, places on]
_SEEN_FROM = np.zeros((MAX_SEATS + 1, MAX_SEATS, MAX_SEATS + 1), np.uint8)  # [seats, seat, other + 1]
for _seats in 2, 3, 4:  # Two is for the sides, which go round as the seats do.
    for _seat in range(_seats):
        _CLOCKWISE[_seats, _seat, :_seats] = np.roll(np.arange(_seats), -_seat)
        _SEEN_FROM[_seats, _seat, 1 : _seats + 1] = 1 << np.roll(np.arange(_seats), _seat)


@brief_kernel
def observe(table: Table, seat: int, observation: NDArray[np.int8], mask: NDArray[np.int8]) -> None:
    """Write a seat's observation and its action mask."""
    write_observation(table, seat, observation)
    write_mask(table, seat, mask)


@kernel
def write_observation(table: Table, seat: int, observation: NDArray[np.int8]) -> None:
    """Overwrite all of `observation`. `table` may be the full game or the seat's view: the result is the same."""
    packed = blank_words(_WORDS)
    _pack(table, seat, packed)
    for word in range(_WORDS):
        spread(observation, word * WORD, packed[word])


@kernel
def write_packed(table: Table, seat: int, words: NDArray[np.int64]) -> None:
    """Write a seat's observation at a bit an element, low bits first."""
    packed = blank_words(_WORDS)
    _pack(table, seat, packed)
    for word in range(_WORDS):
        words[word] = packed[word]


@kernel
def _pack(table: Table, seat: int, packed: Packed) -> None:
    """Set the fields that the hand has got as far as. The others stay blank."""
    _write_cards(table, seat, packed)
    _write_auction(table, seat, packed)
    _write_sides(table, seat, packed)
    if table.phase != AUCTION and table.declarer != NOBODY:
        _write_contract(table, seat, packed)
        if table.leads:
            _write_play(table, seat, packed)
            if table.trick:
                _write_trick(table, seat, packed)


@kernel
def _put(out: Packed, field: layout.Field, row: int, bits: int) -> None:
    """Set one row of a field to `bits`, which must fit in it. The row may straddle two words."""
    word, shift = divmod(field.start + row * field.width, WORD)
    out[word] |= bits << shift
    if shift + field.width > WORD:
        out[word + 1] |= bits >> WORD - shift


@kernel
def _put_low(out: Packed, field: layout.Field, row: int, bits: int) -> None:
    """Set one row of a field to as many of the low bits of `bits` as fit."""
    _put(out, field, row, bits & _unary(field.width))


@kernel
def _unary(n: int) -> int:
    return (1 << n) - 1


@kernel
def _clockwise(size: int, first: int, places: int) -> int:
    """Return the seat or the side that is so many places on from `first`, where there are `size` of them."""
    return _CLOCKWISE[np.uint8(size), np.uint8(first), np.uint8(places)]


@kernel
def _relative(table: Table, seat: int, other: int) -> int:
    """Return `other` as a set of one seat, counted from `seat`. It is empty for NOBODY."""
    return _SEEN_FROM[np.uint8(table.rules.seats), np.uint8(seat), np.uint8(other + 1)]


@kernel
def _write_cards(table: Table, seat: int, out: Packed) -> None:
    hand = table.hands[seat]
    unseen = unseen_cards(table, seat)
    exposed = exposed_cards(table)
    _put(out, layout.HAND, 0, hand)
    _put(out, layout.UNSEEN, 0, unseen)
    _put(out, layout.EXPOSED, 0, exposed)
    _put(out, layout.MASTERS, 0, masters(hand, unseen | exposed & ~hand, table.trumps))
    for suit in range(SUITS):
        cards = SUIT_CARDS[table.trumps, suit]
        _put_low(out, layout.LENGTHS, suit, _unary(count(hand & cards)))
        _put_low(out, layout.UNSEEN_LENGTHS, suit, _unary(count(unseen & cards)))


@kernel
def _write_auction(table: Table, seat: int, out: Packed) -> None:
    seats = table.rules.seats
    for row in range(MAX_SEATS):
        # A seat that the preset lacks has empty fields in the table too.
        _put(out, layout.BIDS_MADE, row, table.bids[_clockwise(seats, seat, row)])
    passed_twice_round = table.passed | table.passed << seats
    _put(out, layout.PASSED, 0, passed_twice_round >> seat & _unary(seats))
    _put(out, layout.CONTRACT, 0, 1 << table.contract if table.declarer != NOBODY else 0)
    _put(out, layout.DECLARER, 0, _relative(table, seat, table.declarer))
    _put(out, layout.DEALER, 0, _relative(table, seat, table.dealer))
    _put(out, layout.TO_ACT, 0, _relative(table, seat, table.to_act))
    _put(out, layout.PHASE, 0, 1 << table.phase)


@kernel
def _write_contract(table: Table, seat: int, out: Packed) -> None:
    _put(out, layout.TRUMPS, 0, 1 << table.trumps)
    _put_low(out, layout.DISCARD_COUNT, 0, _unary(table.discard_count))
    if took_kitty(table, seat):
        _put(out, layout.KITTY, 0, table.kitty)
        _put(out, layout.DISCARDS, 0, table.discards)
    if is_misere(table):
        _put(out, layout.SITTING_OUT, 0, _relative(table, seat, table.sitting_out))
    else:
        to_make = tricks_needed(table) - table.tricks[side_of(table, table.declarer)]
        to_set = HAND_SIZE - table.tricks_played - to_make + 1
        _put(out, layout.TO_MAKE, 0, _unary(max(to_make, 0)))
        _put_low(out, layout.TO_SET, 0, _unary(max(to_set, 0)))


@kernel
def _write_play(table: Table, seat: int, out: Packed) -> None:
    for row in range(MAX_SEATS):
        other = _clockwise(table.rules.seats, seat, row)
        _put(out, layout.PLAYED, row, table.played[other])
        _put(out, layout.VOIDS, row, table.voids[other])
    for digit in range(TRICK_DIGITS):
        _put(out, layout.TRICK_NUMBER, digit, table.trick_digits[digit])
    _put(out, layout.LEADS, 0, table.leads)
    _put(out, layout.TRICKS_PLAYED, 0, _unary(table.tricks_played))
    _put(out, layout.SUITS_LED, 0, table.suits_led)
    # NO_SUIT is one past the end of a field of suits, so it leaves the field empty.
    _put_low(out, layout.JOKER_SUIT, 0, 1 << table.joker_suit)


@kernel
def _write_trick(table: Table, seat: int, out: Packed) -> None:
    beaters = BEATERS[np.uint8(table.trumps), np.uint8(table.winning_card)]
    _put(out, layout.TRICK, 0, table.trick)
    _put(out, layout.WINNING_CARD, 0, 1 << table.winning_card)
    _put(out, layout.BEATING, 0, table.hands[seat] & beaters)
    _put(out, layout.TRICK_SIZE, 0, _unary(count(table.trick)))
    _put(out, layout.WINNING_SEAT, 0, _relative(table, seat, table.winning_seat))
    _put_low(out, layout.LED, 0, 1 << table.led)


@kernel
def _write_sides(table: Table, seat: int, out: Packed) -> None:
    sides = table.rules.sides
    ours = side_of(table, seat)
    for row in range(MAX_SIDES):
        if row < sides:
            _write_side(table, _clockwise(sides, ours, row), row, out)


@kernel
def _write_side(table: Table, side: int, row: int, out: Packed) -> None:
    target = table.rules.target
    score = table.scores[side]
    standing = min(int(max(score + target, 0) * 10 / target), layout.STANDING.width)
    tens_to_go = max(target - score, 0) // TRICK_POINTS
    winning_bids = _BIDS_WORTH[min(tens_to_go, len(_BIDS_WORTH) - 1)]
    winning_bids |= (table.rules.open_misere_value >= target - score) << OPEN_MISERE
    _put(out, layout.TRICKS, row, _unary(table.tricks[side]))
    _put(out, layout.STANDING, row, _unary(standing))
    _put(out, layout.WINNING_BIDS, row, winning_bids)
    _put_low(out, layout.SCORES, row, score // TRICK_POINTS)

"""A hand as the solver plays it: sixteen bits to a suit, in order of rank, and a stack of plies to take moves back."""

from typing import Any, TypeAlias

import numpy as np

from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import CARDS, HAND_SIZE, JOKER, JOKER_LEAD, NO_TRUMPS, STRAINS, SUITS, suit_order
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.native.unboxing import unbox_quickly
from fh_env.core.play import ALL_SUITS
from fh_env.core.table import MAX_SEATS, NOBODY, Table, side_of

SUIT_BITS = 16
LOOSE_JOKER = 62  # Without trumps it is a trump suit of one card, above the hearts.
LEAD_JOKER = 64  # `LEAD_JOKER + suit` is the move that leads it as that suit.
MOST_MOVES = HAND_SIZE + SUITS
BUCKETS, ENTRIES = 1 << 14, 1 << 17

PLACE = np.full((STRAINS, CARDS), LOOSE_JOKER, np.int64)  # [trumps, card]
for _trumps, _suit in np.ndindex(STRAINS, SUITS):
    _order = suit_order(_trumps, _suit)
    PLACE[_trumps, _order] = SUIT_BITS * _suit + np.arange(len(_order))


def _words(*names: str) -> list[tuple[str, type]]:
    return [(name, np.int64) for name in names]


PLY = np.dtype(
    [
        *_words("seat", "led", "trick", "winning_card", "winning_seat"),
        *_words("need"),  # how many more tricks the declarer's side is asked to take
        *_words("voids", "suits_led"),  # of the loose Joker's holder, which limit how it may be led
        *_words("ranks"),  # the cards whose rank the answer depends on
        *_words("deciding_card"),  # if this ply's move ended a trick that rank decided, as a set
        *_words("tried", "move_count", "move", "killer"),
        *_words("hopeless"),  # cards too small to do better than one that has failed
        *_words("shape", "owners_low", "owners_high", "bucket"),  # as the memory files the position
        ("moves", np.int64, (MOST_MOVES,)),
        ("merits", np.int64, (MOST_MOVES,)),
    ]
)
ENTRY = np.dtype([*_words("shape", "owners_low", "owners_high", "ranks"), ("next", np.int32), ("facts", np.int8, (4,))])
BOARD = np.dtype(
    [
        ("hands", np.int64, (MAX_SEATS + 1,)),  # The last is NOBODY's, and stays empty.
        ("suits", np.int64, (SUITS,)),
        ("declares", np.int64, (MAX_SEATS,)),
        ("ally", np.int64, (MAX_SEATS,)),
        ("left", np.int64, (MAX_SEATS,)),
        *_words("seats", "trumps", "loose_joker", "joker_free", "joker_leads_new_suit", "entry_count"),
        ("plies", PLY, (MAX_SEATS * HAND_SIZE + 1,)),
        ("buckets", np.int32, (BUCKETS,)),
        ("entries", ENTRY, (ENTRIES,)),
    ]
)
unbox_quickly(BOARD)

Board: TypeAlias = Any
Ply: TypeAlias = Any


def new_board() -> Board:
    """About 5 MB, of which a search touches only what it needs."""
    return np.empty(BOARD.itemsize, np.uint8).view(BOARD)[0]


@large_kernel
def lay_out(table: Table, board: Board) -> None:
    """From a full table in play, in any contract but misère."""
    trumps, seats, ply = table.trumps, table.rules.seats, board.plies[0]
    board.seats, board.joker_free = seats, table.rules.joker_free
    board.joker_leads_new_suit = table.rules.joker_leads_new_suit
    for suit in range(SUITS):
        board.suits[suit] = (0x7FFF if suit == trumps else 0x1FFF) << SUIT_BITS * suit
    board.loose_joker = 1 << LOOSE_JOKER if trumps == NO_TRUMPS else 0
    board.trumps = board.loose_joker if trumps == NO_TRUMPS else board.suits[trumps]
    board.hands[NOBODY] = ply.voids = 0
    for seat in range(MAX_SEATS):
        board.hands[seat], board.left[seat] = _placed(table.hands[seat], trumps), (seat + 1) % seats
        board.declares[seat] = side_of(table, seat) == side_of(table, table.declarer)
        lone_defenders_ally = NOBODY if seat == table.declarer else 3 - seat - table.declarer
        board.ally[seat] = seat ^ 2 if seats == MAX_SEATS else lone_defenders_ally
        ply.voids |= table.voids[seat] * has(table.hands[seat], JOKER)
    ply.seat, ply.led, ply.trick, ply.suits_led = table.to_act, table.led, _placed(table.trick, trumps), table.suits_led
    ply.winning_card, ply.winning_seat = PLACE[trumps, table.winning_card], table.winning_seat
    for depth in range(len(board.plies)):
        board.plies[depth].killer = NOBODY


@kernel
def _placed(cards: int, trumps: int) -> int:
    placed = 0
    while cards:
        placed |= 1 << PLACE[trumps, lowest(cards)]
        cards &= cards - 1
    return placed


@kernel
def move_for(action: int, trumps: int) -> int:
    return LEAD_JOKER + action - JOKER_LEAD if action >= JOKER_LEAD else PLACE[trumps, action]


@kernel
def in_play(board: Board) -> int:
    return board.hands[0] | board.hands[1] | board.hands[2] | board.hands[3]


@kernel
def above(card: int) -> int:
    return -2 << card


@kernel
def suit_of(board: Board, card: int) -> int:
    """All the cards of its suit."""
    return board.trumps if has(board.trumps, card) else board.suits[card >> 4]


@kernel
def beaters(board: Board, card: int) -> int:
    return (
        board.trumps & above(card) if has(board.trumps, card) else board.suits[card >> 4] & above(card) | board.trumps
    )


@kernel
def followers(board: Board, seat: int, led: int) -> int:
    hand: int = board.hands[seat]
    following = hand & board.suits[led]
    return following | hand & board.loose_joker * board.joker_free if following else hand


@kernel
def joker_leads(board: Board, ply: Ply) -> int:
    """The suits that the loose Joker's holder may name."""
    not_shown_out: int = ALL_SUITS & ~ply.voids
    if not board.joker_leads_new_suit:
        return ALL_SUITS if board.joker_free else not_shown_out
    if ply.suits_led != ALL_SUITS:
        return ALL_SUITS & ~ply.suits_led
    return not_shown_out if board.hands[ply.seat] == board.loose_joker else 0


@kernel
def make(board: Board, ply: Ply, after: Ply) -> None:
    """Make `ply.move`, and set `after` to the position that follows."""
    seat, card = ply.seat, min(ply.move, LOOSE_JOKER)
    led, winning_card, winner = ply.led, ply.winning_card, ply.winning_seat
    if not ply.trick:
        led, winning_card, winner = ply.move - LEAD_JOKER if ply.move >= LEAD_JOKER else card >> 4, card, seat
    elif has(beaters(board, winning_card), card):
        winning_card, winner = card, seat
    board.hands[seat] ^= 1 << card
    shows_out = board.hands[seat] & board.loose_joker != 0 and not has(board.suits[led], card)
    after.voids, after.suits_led = ply.voids | shows_out << led, ply.suits_led | 1 << led
    trick = ply.trick | 1 << card
    if count(trick) == board.seats:
        ply.deciding_card = (count(trick & suit_of(board, winning_card)) > 1) << winning_card
        after.seat, after.trick, after.need = winner, 0, ply.need - board.declares[winner]
    else:
        ply.deciding_card = 0
        after.seat, after.trick, after.need = board.left[seat], trick, ply.need
        after.led, after.winning_card, after.winning_seat = led, winning_card, winner


@kernel
def take_back(board: Board, ply: Ply) -> None:
    board.hands[ply.seat] |= 1 << min(ply.move, LOOSE_JOKER)

"""A hand as the solver plays it: sixteen bits to a suit, in order of rank, and a stack of plies to take moves back."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import CARDS, HAND_SIZE, JOKER, JOKER_LEAD, NO_TRUMPS, RANKS, STRAINS, SUITS, suit_order
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.native.unboxing import unbox_quickly
from fh_env.core.play import ALL_SUITS
from fh_env.core.table import MAX_SEATS, NOBODY, Table, side_of

SUIT_BITS = 16
LOOSE_JOKER = 62  # Without trumps it is a trump suit of one card, above the hearts.
LEAD_JOKER = 64  # `LEAD_JOKER + suit` is the move that leads it as that suit.
MOST_MOVES = HAND_SIZE + SUITS
BUCKETS = 1 << 14
ENTRIES = 1 << 17

_PLAIN_SUIT = (1 << RANKS) - 1
_TRUMP_SUIT = (1 << (RANKS + 2)) - 1  # With the Joker and the left bower.


def _places() -> NDArray[np.int64]:
    places = np.full((STRAINS, CARDS), LOOSE_JOKER, np.int64)
    for trumps, suit in np.ndindex(STRAINS, SUITS):
        order = suit_order(trumps, suit)
        places[trumps, order] = SUIT_BITS * suit + np.arange(len(order))
    return places


PLACE = _places()  # [trumps, card]: the card's bit on the board

PLY = np.dtype(
    [
        ("seat", np.int64),
        ("led", np.int64),
        ("trick", np.int64),
        ("winning_card", np.int64),
        ("winning_seat", np.int64),
        ("need", np.int64),  # how many more tricks the declarer's side is asked to take
        ("voids", np.int64),  # of the loose Joker's holder, which with `suits_led` limit how it may be led
        ("suits_led", np.int64),
        ("ranks", np.int64),  # the cards whose rank the answer depends on
        ("deciding_card", np.int64),  # as a set, if this ply's move ended a trick that rank decided
        ("tried", np.int64),
        ("move_count", np.int64),
        ("move", np.int64),
        ("killer", np.int64),  # the move that last succeeded at this depth
        ("hopeless", np.int64),  # cards too small to do better than one that has failed
        ("shape", np.int64),  # this and the next three are how the memory files the position
        ("owners_low", np.int64),
        ("owners_high", np.int64),
        ("bucket", np.int64),
        ("moves", np.int64, (MOST_MOVES,)),
        ("merits", np.int64, (MOST_MOVES,)),
    ]
)
ENTRY = np.dtype(
    [
        ("shape", np.int64),  # each seat's length in each suit
        ("owners_low", np.int64),  # for each card in play, the two bits of the seat that holds it
        ("owners_high", np.int64),
        ("ranks", np.int64),  # those of the cards in play whose owners must match
        ("next", np.int32),  # in its bucket
        ("at_least", np.int8),
        ("at_most", np.int8),
        ("leader", np.int8),  # and who holds a loose Joker
        ("joker_limits", np.int8),
    ]
)
BOARD = np.dtype(
    [
        ("hands", np.int64, (MAX_SEATS + 1,)),  # The last is NOBODY's, and stays empty.
        ("suits", np.int64, (SUITS,)),
        ("declares", np.int64, (MAX_SEATS,)),  # 1 for a seat on the declarer's side
        ("ally", np.int64, (MAX_SEATS,)),
        ("left", np.int64, (MAX_SEATS,)),
        ("seats", np.int64),
        ("trumps", np.int64),  # as a set of cards
        ("loose_joker", np.int64),  # as a set, which is empty in a suit contract
        ("joker_free", np.int64),
        ("joker_leads_new_suit", np.int64),
        ("entry_count", np.int64),
        ("plies", PLY, (MAX_SEATS * HAND_SIZE + 1,)),
        ("buckets", np.int32, (BUCKETS,)),
        ("entries", ENTRY, (ENTRIES,)),
    ]
)
unbox_quickly(BOARD)

Board: TypeAlias = Any
Ply: TypeAlias = Any


def new_board() -> Board:
    """Return a blank board. It takes about 5 MB, of which a search touches only what it needs."""
    return np.empty(BOARD.itemsize, np.uint8).view(BOARD)[0]


@large_kernel
def lay_out(table: Table, board: Board) -> None:
    """Set up the board and its first ply from a full table in play, in any contract but misère."""
    trumps = table.trumps
    board.seats = table.rules.seats
    board.joker_free = table.rules.joker_free
    board.joker_leads_new_suit = table.rules.joker_leads_new_suit
    for suit in range(SUITS):
        board.suits[suit] = (_TRUMP_SUIT if suit == trumps else _PLAIN_SUIT) << (SUIT_BITS * suit)
    board.loose_joker = 1 << LOOSE_JOKER if trumps == NO_TRUMPS else 0
    board.trumps = board.loose_joker if trumps == NO_TRUMPS else board.suits[trumps]

    root = board.plies[0]
    root.voids = 0
    board.hands[NOBODY] = 0
    for seat in range(MAX_SEATS):
        board.hands[seat] = _placed(table.hands[seat], trumps)
        board.left[seat] = (seat + 1) % board.seats
        board.declares[seat] = side_of(table, seat) == side_of(table, table.declarer)
        board.ally[seat] = _ally_of(table, seat)
        if has(table.hands[seat], JOKER):
            root.voids = table.voids[seat]

    root.seat = table.to_act
    root.led = table.led
    root.trick = _placed(table.trick, trumps)
    root.suits_led = table.suits_led
    root.winning_card = PLACE[trumps, table.winning_card]
    root.winning_seat = table.winning_seat
    for depth in range(len(board.plies)):
        board.plies[depth].killer = NOBODY


@kernel
def _ally_of(table: Table, seat: int) -> int:
    if table.rules.seats == MAX_SEATS:
        return seat ^ 2
    if seat == table.declarer:
        return NOBODY
    return int(0 + 1 + 2 - seat - table.declarer)  # The third of the three seats.


@kernel
def _placed(cards: int, trumps: int) -> int:
    placed = 0
    while cards:
        placed |= 1 << PLACE[trumps, lowest(cards)]
        cards &= cards - 1
    return placed


@kernel
def move_for(action: int, trumps: int) -> int:
    """Return the board's move for one of the game's plays."""
    return LEAD_JOKER + action - JOKER_LEAD if action >= JOKER_LEAD else PLACE[trumps, action]


@kernel
def in_play(board: Board) -> int:
    """Return the cards that are still in the hands."""
    return board.hands[0] | board.hands[1] | board.hands[2] | board.hands[3]


@kernel
def above(card: int) -> int:
    """Return all the places above a card's, in its suit and beyond."""
    return -2 << card


@kernel
def suit_number(card: int) -> int:
    """Return the number of the suit whose sixteen bits hold a card."""
    return card >> 4


@kernel
def suit_of(board: Board, card: int) -> int:
    """Return all the cards of a card's suit."""
    return board.trumps if has(board.trumps, card) else board.suits[suit_number(card)]


@kernel
def beaters(board: Board, card: int) -> int:
    """Return the cards that would take a trick from this one."""
    if has(board.trumps, card):
        return board.trumps & above(card)
    return (board.suits[suit_number(card)] & above(card)) | board.trumps


@kernel
def followers(board: Board, seat: int, led: int) -> int:
    """Return the cards that a seat may play to a lead of this suit."""
    hand: int = board.hands[seat]
    following = hand & board.suits[led]
    free_joker = hand & board.loose_joker if board.joker_free else 0
    return following | free_joker if following else hand


@kernel
def joker_leads(board: Board, ply: Ply) -> int:
    """Return the set of suits that the loose Joker's holder may lead it as."""
    not_shown_out: int = ALL_SUITS & ~ply.voids
    if not board.joker_leads_new_suit:
        return ALL_SUITS if board.joker_free else not_shown_out
    if ply.suits_led != ALL_SUITS:
        return ALL_SUITS & ~ply.suits_led
    is_last_card = board.hands[ply.seat] == board.loose_joker
    return not_shown_out if is_last_card else 0


@kernel
def make(board: Board, ply: Ply, after: Ply) -> None:
    """Make `ply.move`, and set `after` to the position that follows."""
    seat = ply.seat
    card = min(ply.move, LOOSE_JOKER)
    led = ply.led
    winning_card = ply.winning_card
    winner = ply.winning_seat
    if not ply.trick:
        led = ply.move - LEAD_JOKER if ply.move >= LEAD_JOKER else suit_number(card)
    if not ply.trick or has(beaters(board, winning_card), card):
        winning_card = card
        winner = seat

    board.hands[seat] ^= 1 << card
    joker_holder_shows_out = board.hands[seat] & board.loose_joker != 0 and not has(board.suits[led], card)
    after.voids = ply.voids | (joker_holder_shows_out << led)
    after.suits_led = ply.suits_led | (1 << led)

    trick = ply.trick | (1 << card)
    if count(trick) == board.seats:
        is_won_by_rank = count(trick & suit_of(board, winning_card)) > 1
        ply.deciding_card = is_won_by_rank << winning_card
        after.seat = winner
        after.trick = 0
        after.need = ply.need - board.declares[winner]
    else:
        ply.deciding_card = 0
        after.seat = board.left[seat]
        after.trick = trick
        after.need = ply.need
        after.led = led
        after.winning_card = winning_card
        after.winning_seat = winner


@kernel
def take_back(board: Board, ply: Ply) -> None:
    """Return the card of `ply.move` to its hand."""
    board.hands[ply.seat] |= 1 << min(ply.move, LOOSE_JOKER)

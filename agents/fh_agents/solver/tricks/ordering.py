"""The moves to try, likeliest first. Only speed depends on the order, so the merits here are rules of thumb."""

from fh_agents.solver.tricks.board import (
    LEAD_JOKER,
    SUIT_BITS,
    Board,
    Ply,
    above,
    beaters,
    followers,
    in_play,
    joker_leads,
    suit_number,
    suit_of,
)
from fh_env.core.bits import count, has, highest
from fh_env.core.cards import SUITS
from fh_env.core.native.jit import kernel

_KILLER_LEAD = 18  # The merit of the lead that last succeeded at the same depth.


@kernel
def equals_below(board: Board, ply: Ply, card: int) -> int:
    """Return the set of a card and of the mover's cards that touch it from beneath."""
    hand = board.hands[ply.seat]
    no_higher = suit_of(board, card) & ~above(card)
    others = ((in_play(board) & ~hand) | ply.trick) & no_higher
    return hand & no_higher & above(highest(others)) if others else hand & no_higher


@kernel
def list_moves(board: Board, ply: Ply) -> None:
    """Fill in the ply's moves, best first. The highest of any equals stands for them all."""
    ply.tried = 0
    ply.move_count = 0
    ply.hopeless = 0
    if ply.trick:
        _list_follows(board, ply)
    else:
        _list_leads(board, ply)


@kernel
def _list_follows(board: Board, ply: Ply) -> None:
    cards = followers(board, ply.seat, ply.led)
    while cards:
        card = highest(cards)
        cards &= ~equals_below(board, ply, card)
        is_only_move = not cards and not ply.move_count
        _insert(ply, card, 0 if is_only_move else _merit_of_following(board, ply, card))


@kernel
def _list_leads(board: Board, ply: Ply) -> None:
    hand = board.hands[ply.seat]
    cards = hand & ~board.loose_joker
    while cards:
        card = highest(cards)
        cards &= ~equals_below(board, ply, card)
        _insert(ply, card, _merit_of_leading(board, ply, card) + _KILLER_LEAD * (card == ply.killer))
    if hand & board.loose_joker:
        for suit in range(SUITS):
            if has(joker_leads(board, ply), suit):
                move = LEAD_JOKER + suit
                _insert(ply, move, 2 * count(hand & board.suits[suit]) + _KILLER_LEAD * (move == ply.killer))


@kernel
def _insert(ply: Ply, move: int, merit: int) -> None:
    place = ply.move_count
    while place and ply.merits[place - 1] < merit:
        ply.moves[place] = ply.moves[place - 1]
        ply.merits[place] = ply.merits[place - 1]
        place -= 1
    ply.moves[place] = move
    ply.merits[place] = merit
    ply.move_count += 1


@kernel
def _takes_the_trick(board: Board, seat: int, to_come: int, led: int, card: int, is_ours: bool) -> bool:
    """Say whether the side of `seat` ends up with a trick that `card` is winning, if later seats do all they can."""
    side = board.declares[seat]
    for _ in range(to_come):
        seat = board.left[seat]
        better = followers(board, seat, led) & beaters(board, card)
        if better:
            card = highest(better & board.trumps or better)
            is_ours = board.declares[seat] == side
    return is_ours


@kernel
def _merit_of_leading(board: Board, ply: Ply, card: int) -> int:
    seat = ply.seat
    suit = board.suits[suit_number(card)]
    hand = board.hands[seat]
    allys_hand = board.hands[board.ally[seat]]
    cards_above = count(in_play(board) & suit & above(card))

    # The fewer answers the opponents have, the smaller the tree.
    merit = 0
    other = seat
    for _ in range(board.seats - 1):
        other = board.left[other]
        if other != board.ally[seat]:
            held = count(board.hands[other] & suit)
            merit -= 4 * held if held else count(board.hands[other]) + 4

    if _takes_the_trick(board, seat, board.seats - 1, suit_number(card), card, True):
        merit += 45
        ally_ruffs = not allys_hand & suit and allys_hand & board.trumps != 0
        if ally_ruffs and cards_above:
            merit += 15
        return merit + (10 if cards_above == 0 else cards_above)
    prepares_a_ruff = count(hand & suit) == 1 and hand & board.trumps != 0
    return merit + cards_above + 12 * prepares_a_ruff


@kernel
def _merit_of_following(board: Board, ply: Ply, card: int) -> int:
    seat = ply.seat
    suit = suit_of(board, card)
    to_come = board.seats - 1 - count(ply.trick)
    beats = has(beaters(board, ply.winning_card), card)
    is_allys = board.ally[seat] == ply.winning_seat
    wins = _takes_the_trick(board, seat, to_come, ply.led, card if beats else ply.winning_card, beats or is_allys)

    rank = card & (SUIT_BITS - 1)
    merit = 100 * wins - rank
    if suit == board.suits[ply.led]:
        forces_a_higher_card = beats and not wins and to_come == 1 and not is_allys
        return merit + 20 * forces_a_higher_card
    if suit == board.trumps:
        return merit - (30 if beats else 150)
    is_master = card == highest(in_play(board) & suit)
    return merit + 3 * count(board.hands[seat] & suit) - 10 * is_master + 6 * (card == ply.killer)

"""The moves to try, likeliest first. Only speed depends on the order."""

from fh_agents.solver.board import LEAD_JOKER, Board, Ply, above, beaters, followers, in_play, joker_leads, suit_of
from fh_env.core.bits import count, has, highest
from fh_env.core.cards import SUITS
from fh_env.core.native.jit import kernel


@kernel
def equals_below(board: Board, ply: Ply, card: int) -> int:
    """`card`, and the mover's cards that touch it from beneath."""
    hand, lower = board.hands[ply.seat], suit_of(board, card) & ~above(card)
    others = (in_play(board) & ~hand | ply.trick) & lower
    return hand & lower & above(highest(others)) if others else hand & lower


@kernel
def list_moves(board: Board, ply: Ply) -> None:
    """The highest of any equals stands for them all."""
    ply.tried = ply.move_count = ply.hopeless = 0
    hand = board.hands[ply.seat]
    cards = followers(board, ply.seat, ply.led) if ply.trick else hand & ~board.loose_joker
    while cards:
        card = highest(cards)
        cards &= ~equals_below(board, ply, card)
        if ply.trick:
            _insert(ply, card, _merit_of_following(board, ply, card) if cards or ply.move_count else 0)
        else:
            _insert(ply, card, _merit_of_leading(board, ply, card) + 18 * (card == ply.killer))
    if not ply.trick and hand & board.loose_joker:
        for suit in range(SUITS):
            if has(joker_leads(board, ply), suit):
                move = LEAD_JOKER + suit
                _insert(ply, move, 2 * count(hand & board.suits[suit]) + 18 * (move == ply.killer))


@kernel
def _insert(ply: Ply, move: int, merit: int) -> None:
    place = ply.move_count
    while place and ply.merits[place - 1] < merit:
        ply.moves[place], ply.merits[place] = ply.moves[place - 1], ply.merits[place - 1]
        place -= 1
    ply.moves[place], ply.merits[place] = move, merit
    ply.move_count += 1


@kernel
def _takes_the_trick(board: Board, seat: int, to_come: int, led: int, card: int, is_ours: bool) -> bool:
    """Whether the side of `seat` ends up with a trick that `card` is winning, if later seats do all that they can."""
    side = board.declares[seat]
    for _ in range(to_come):
        seat = board.left[seat]
        better = followers(board, seat, led) & beaters(board, card)
        if better:
            card, is_ours = highest(better & board.trumps or better), board.declares[seat] == side
    return is_ours


@kernel
def _merit_of_leading(board: Board, ply: Ply, card: int) -> int:
    seat, suit, live = ply.seat, board.suits[card >> 4], in_play(board)
    hand, allys = board.hands[seat], board.hands[board.ally[seat]]
    rank = count(live & suit & above(card))
    # The fewer answers the opponents have, the smaller the tree.
    merit, other = 0, seat
    for _ in range(board.seats - 1):
        other = board.left[other]
        if other != board.ally[seat]:
            held = count(board.hands[other] & suit)
            merit -= 4 * held if held else count(board.hands[other]) + 4
    if _takes_the_trick(board, seat, board.seats - 1, card >> 4, card, True):
        merit += 45
        if not allys & suit and allys & board.trumps and rank:
            merit += 15
        return merit + (10 if rank == 0 else rank)
    return merit + rank + 12 * (count(hand & suit) == 1 and hand & board.trumps != 0)


@kernel
def _merit_of_following(board: Board, ply: Ply, card: int) -> int:
    seat, to_come, suit = ply.seat, board.seats - 1 - count(ply.trick), suit_of(board, card)
    beats, is_ours = has(beaters(board, ply.winning_card), card), board.ally[seat] == ply.winning_seat
    wins = _takes_the_trick(board, seat, to_come, ply.led, card if beats else ply.winning_card, beats or is_ours)
    merit = 100 * wins - (card & 15)
    if suit == board.suits[ply.led]:
        return merit + (20 if beats and not wins and to_come == 1 and not is_ours else 0)
    if suit == board.trumps:
        return merit - (30 if beats else 150)
    held = board.hands[seat] & suit
    return merit + 3 * count(held) - 10 * (card == highest(in_play(board) & suit)) + 6 * (card == ply.killer)

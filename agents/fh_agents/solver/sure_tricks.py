"""Tricks that a side can count on without a search. Each count comes with the cards whose rank it rests on."""

from fh_agents.solver.board import Board, above, in_play
from fh_env.core.bits import count, has, highest, nth
from fh_env.core.cards import SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.table import NOBODY


@kernel
def _tops(cards: int, others: int) -> int:
    """Those of some cards of one suit that outrank all the others."""
    return cards & above(highest(others)) if others else cards


@kernel
def _opponents(board: Board, seat: int) -> tuple[int, int]:
    """Their hands. With three seats, a defender has only one."""
    left = board.left[seat]
    if board.seats == 4:
        return board.hands[left], board.hands[left ^ 2]
    first, second = board.hands[left], board.hands[board.left[left]]
    return first * (left != board.ally[seat]), second * (board.left[left] != board.ally[seat])


@kernel
def trump_tricks(board: Board, seat: int, wanted: int) -> tuple[bool, int]:
    """Whether the seat's side takes so many tricks in trumps, whoever leads."""
    one, other = _opponents(board, seat)
    theirs = (one | other) & board.trumps
    for holder in (seat, board.ally[seat]):
        held = board.hands[holder] & board.trumps
        if count(held) - count(theirs) >= wanted:
            return True, 0
        # Each of their higher trumps can beat only one of ours.
        for taken in range(wanted, count(held) + 1):
            card = nth(held, count(held) - taken)
            if taken - count(theirs & above(card)) >= wanted:
                return True, 1 << card
    return False, 0


@kernel
def cashable(board: Board, leader: int, wanted: int) -> tuple[bool, int]:
    """Whether the leader's side can cash so many: from the leader's hand, or from an ally's that it can reach."""
    can, ranks = _cashes(board, leader, wanted)
    ally = board.ally[leader]
    if can or ally == NOBODY:
        return can, ranks
    (one, other), live = _opponents(board, leader), in_play(board)
    for suit in range(SUITS):
        cards = board.suits[suit]
        is_safe = cards == board.trumps or not (_ruffs(board, one, cards) or _ruffs(board, other, cards))
        if is_safe and cards & board.hands[leader] and has(board.hands[ally], highest(live & cards)):
            can, ranks = _cashes(board, ally, wanted)
            return can, ranks | 1 << highest(live & cards)
    return False, 0


@kernel
def _ruffs(board: Board, hand: int, suit: int) -> bool:
    return hand & board.trumps != 0 and (not hand & suit or board.loose_joker * board.joker_free != 0)


@kernel
def _cashes(board: Board, seat: int, wanted: int) -> tuple[bool, int]:
    """Top trumps first, and then the top cards of each side suit for as long as no opponent can ruff."""
    hand, allys, (one, other) = board.hands[seat], board.hands[board.ally[seat]], _opponents(board, seat)
    trumps, ranks, taken = board.trumps, 0, 0
    if board.loose_joker:
        taken = (hand | allys) & trumps != 0  # It wins a trick sooner or later.
        if (one | other) & trumps and board.joker_free:
            return taken >= wanted, 0
    else:
        taken, ranks = _run(hand & trumps, allys & trumps, one & trumps, other & trumps, wanted)
    rounds = 0 if board.loose_joker else taken
    one_ruffs, other_ruffs = count(one & trumps) > rounds, count(other & trumps) > rounds
    # An ally that is down to trumps has to ruff, and so takes the lead.
    most = taken + count(allys & ~trumps) if count(allys & trumps) > rounds else wanted
    for suit in range(SUITS):
        cards = board.suits[suit]
        if taken < min(wanted, most) and cards != trumps and hand & cards:
            limit = min(wanted, most) - taken
            limit = min(limit, count(one & cards)) if one_ruffs else limit
            limit = min(limit, count(other & cards)) if other_ruffs else limit
            tricks, deciding = _run(hand & cards, allys & cards, one & cards, other & cards, limit)
            taken, ranks = taken + tricks, ranks | deciding
    return taken >= wanted, ranks


@kernel
def _run(held: int, allys: int, one: int, other: int, limit: int) -> tuple[int, int]:
    """Up to `limit` tricks from the top of one suit, and all of it once the others have none left."""
    tops, longest = _tops(held, allys | one | other), max(count(allys), count(one), count(other))
    tricks = min(count(held) if count(tops) >= longest else count(tops), limit)
    contested = min(tricks, longest)
    return tricks, 1 << nth(tops, count(tops) - contested) if contested else 0

"""Tricks that a side can count on without a search. Each count comes with the set of cards whose rank it rests on."""

from fh_agents.solver.tricks.board import Board, above, in_play
from fh_env.core.bits import count, has, highest, nth
from fh_env.core.cards import SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.table import MAX_SEATS, NOBODY


@kernel
def trump_tricks(board: Board, seat: int, wanted: int) -> tuple[bool, int]:
    """Say whether a seat's side takes so many tricks in trumps, whoever leads, and on which ranks that rests."""
    one, other = _opponents(board, seat)
    theirs = (one | other) & board.trumps
    for holder in (seat, board.ally[seat]):
        held = board.hands[holder] & board.trumps
        if count(held) - count(theirs) >= wanted:
            return True, 0
        # Each of their higher trumps can beat only one of ours.
        for used in range(wanted, count(held) + 1):
            lowest_used = nth(held, count(held) - used)
            if used - count(theirs & above(lowest_used)) >= wanted:
                return True, 1 << lowest_used
    return False, 0


@kernel
def cashable(board: Board, leader: int, wanted: int) -> tuple[bool, int]:
    """Say whether the leader's side can cash so many tricks, and on which ranks that rests.

    They come from the leader's own hand, or from an ally's that it can reach.
    """
    can_cash, ranks = _cashes(board, leader, wanted)
    ally = board.ally[leader]
    if can_cash or ally == NOBODY:
        return can_cash, ranks
    one, other = _opponents(board, leader)
    live = in_play(board)
    for suit in range(SUITS):
        cards = board.suits[suit]
        is_safe = cards == board.trumps or not (_may_ruff(board, one, cards) or _may_ruff(board, other, cards))
        if is_safe and cards & board.hands[leader]:
            entry = highest(live & cards)
            if has(board.hands[ally], entry):
                can_cash, ranks = _cashes(board, ally, wanted)
                return can_cash, ranks | (1 << entry)
    return False, 0


@kernel
def _opponents(board: Board, seat: int) -> tuple[int, int]:
    """Return the hands of a seat's opponents. With three seats a defender has only one, and the other is empty."""
    left = board.left[seat]
    if board.seats == MAX_SEATS:
        return board.hands[left], board.hands[left ^ 2]
    right = board.left[left]
    left_hand = 0 if left == board.ally[seat] else board.hands[left]
    right_hand = 0 if right == board.ally[seat] else board.hands[right]
    return left_hand, right_hand


@kernel
def _may_ruff(board: Board, hand: int, suit: int) -> bool:
    is_joker_free = board.loose_joker != 0 and board.joker_free != 0
    return hand & board.trumps != 0 and (not hand & suit or is_joker_free)


@kernel
def _cashes(board: Board, seat: int, wanted: int) -> tuple[bool, int]:
    """Cash the top trumps, and then the top cards of each side suit for as long as no opponent can ruff."""
    hand = board.hands[seat]
    allys = board.hands[board.ally[seat]]
    one, other = _opponents(board, seat)
    trumps = board.trumps
    if board.loose_joker:
        taken = 1 if (hand | allys) & trumps else 0  # The Joker wins a trick sooner or later.
        if (one | other) & trumps and board.joker_free:
            return taken >= wanted, 0
        ranks = 0
        trump_rounds = 0
    else:
        taken, ranks = _run(hand & trumps, allys & trumps, one & trumps, other & trumps, wanted)
        trump_rounds = taken

    one_ruffs = count(one & trumps) > trump_rounds
    other_ruffs = count(other & trumps) > trump_rounds
    most = wanted
    if count(allys & trumps) > trump_rounds:
        # An ally that is down to trumps has to ruff, and so takes the lead.
        most = min(wanted, taken + count(allys & ~trumps))
    for suit in range(SUITS):
        cards = board.suits[suit]
        if taken < most and cards != trumps and hand & cards:
            limit = most - taken
            if one_ruffs:
                limit = min(limit, count(one & cards))
            if other_ruffs:
                limit = min(limit, count(other & cards))
            tricks, deciding = _run(hand & cards, allys & cards, one & cards, other & cards, limit)
            taken += tricks
            ranks |= deciding
    return taken >= wanted, ranks


@kernel
def _run(held: int, allys: int, one: int, other: int, limit: int) -> tuple[int, int]:
    """Count up to `limit` tricks from the top of one suit, and all of it once the others have none left."""
    others = allys | one | other
    tops = held & above(highest(others)) if others else held
    longest = max(count(allys), count(one), count(other))
    runs = count(tops) >= longest
    tricks = min(count(held) if runs else count(tops), limit)
    contested = min(tricks, longest)
    if not contested:
        return tricks, 0
    return tricks, 1 << nth(tops, count(tops) - contested)

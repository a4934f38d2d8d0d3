"""The solver of misère: with every hand face up, can the defenders set the contract?

It is quick for a whole misère, where most suits are plainly safe. It answers for any other contract too, quickly in the
last few tricks. `counter-v1`'s moves depend on where it gives up, and so on the order in which it tries moves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Flags
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import ABOVE, ALL_CARDS, BEATERS, HAND_SIZE, JOKER, JOKER_BIT, NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays, play
from fh_env.core.scoring import tricks_needed
from fh_env.core.table import MAX_SEATS, OVER, TABLE, Table, Tables, copy_into, is_misere, side_of

SAFE, SET, UNKNOWN = range(3)

NO_LIMIT = 2**62  # On the moves that a search may try.
MEMORY_BITS = 16  # Enough for a whole misère.

_DEPTH = MAX_SEATS * HAND_SIZE + 1
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Workspace(NamedTuple):
    """The search's stack, since Numba cannot cache recursion, and its memory. One serves any number of searches."""

    line: Tables
    """The position at each depth."""
    untried: NDArray[np.int64]
    """The set of moves left to try at each depth."""
    memory: NDArray[np.uint64]
    """Solved positions between tricks: each is a hash, with the verdict as its last bit."""


@kernel
def new_workspace(memory_bits: int) -> Workspace:
    """Return a workspace that remembers up to `2 ** memory_bits` positions."""
    return Workspace(np.empty(_DEPTH, TABLE), np.empty(_DEPTH, np.int64), np.zeros(1 << memory_bits, np.uint64))


def can_be_set(tables: Tables, max_moves: int = NO_LIMIT) -> Flags:
    """Flag the full tables, after the discard, at which a search of at most `max_moves` sets the contract."""
    space = new_workspace(MEMORY_BITS)
    return np.array([solve(table, space, max_moves) == SET for table in tables], np.bool_)


@large_kernel
def solve(table: Table, space: Workspace, max_moves: int) -> int:
    """Return `SAFE` or `SET` for a full table after the discard, or `UNKNOWN` after trying `max_moves` moves."""
    line, untried, memory = space
    copy_into(table, line[0])
    depth = 0
    verdict = _at_a_glance(line[0], memory)
    if verdict == UNKNOWN:
        untried[0] = _moves(line[0])

    while True:
        if verdict == UNKNOWN:
            # Go down, by the next move.
            if max_moves == 0:
                return UNKNOWN
            max_moves -= 1
            move = _most_promising(line[depth], untried[depth])
            untried[depth] ^= 1 << move
            child = line[depth + 1]
            copy_into(line[depth], child)
            play(child, move)
            depth += 1
            verdict = _at_a_glance(child, memory)
            if verdict == UNKNOWN:
                untried[depth] = _moves(child)
        elif depth == 0:
            return verdict
        else:
            # Go up. The verdict stands, unless it goes against the mover and another move is left.
            depth -= 1
            parent = line[depth]
            is_declaring = side_of(parent, parent.to_act) == side_of(parent, parent.declarer)
            goes_against_mover = (verdict == SET) == is_declaring
            if goes_against_mover and untried[depth]:
                verdict = UNKNOWN
            elif not parent.trick:
                key = _hash(parent)
                memory[_slot(key, memory)] = key | np.uint64(verdict)


@kernel
def rounds_to_catch(cards: int, held: int) -> int:
    """Count the leads from `cards` that leave a declarer with `held` unable to duck. It is 0 if it always can."""
    rounds = 1
    while cards and held:
        if lowest(cards) < lowest(held):
            return rounds
        cards &= cards - 1
        held &= held - 1
        rounds += 1
    return 0


@kernel
def _hash(table: Table) -> np.uint64:
    """Hash all that the verdict depends on, within one contract. The last bit is left clear."""
    bidders_tricks = table.tricks[side_of(table, table.declarer)]
    key = np.uint64(table.declarer | (table.to_act << 2) | (bidders_tricks << 4) | (1 << 8))
    if table.trumps == NO_TRUMPS:
        for seat in range(table.rules.seats):
            if has(table.hands[seat], JOKER):  # What it may be led as depends on the play so far.
                key |= np.uint64(table.voids[seat] << 9)
                if table.rules.joker_leads_new_suit:
                    key |= np.uint64(table.suits_led << 13)
    for seat in range(table.rules.seats):
        hand = 0 if seat == table.sitting_out else table.hands[seat]
        key = ((key * _MIX) ^ np.uint64(hand)) * _MIX
        key ^= key >> np.uint64(32)
    return key & ~np.uint64(1)


@kernel
def _slot(key: np.uint64, memory: NDArray[np.uint64]) -> int:
    return int(np.int64(key >> np.uint64(1))) & (len(memory) - 1)


@kernel
def _others_cards(table: Table) -> int:
    """Return the cards in play in every hand but the declarer's."""
    cards = 0
    for seat in range(table.rules.seats):
        if seat != table.declarer and seat != table.sitting_out:
            cards |= table.hands[seat]
    return cards


@kernel
def _weak_suits(table: Table) -> int:
    """Return all the cards of each suit in which the declarer could be caught if the defenders pooled their hands."""
    held = table.hands[table.declarer]
    theirs = _others_cards(table)
    weak = 0
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        if rounds_to_catch(theirs & whole, held & whole) > 0:
            weak |= whole
    return weak


@kernel
def _at_a_glance(table: Table, memory: NDArray[np.uint64]) -> int:
    """Return the verdict if it is plain or remembered, and otherwise `UNKNOWN`."""
    if table.phase == OVER:
        return SAFE if table.made else SET
    if is_misere(table):
        if has(table.hands[table.declarer], JOKER):
            return SET
        if not table.trick and table.to_act != table.declarer and not _weak_suits(table):
            return SAFE
    else:
        wanted = tricks_needed(table) - table.tricks[side_of(table, table.declarer)]
        if wanted <= 0:
            return SAFE
        if wanted > HAND_SIZE - table.tricks_played:
            return SET
    if table.trick:
        return UNKNOWN
    key = _hash(table)
    known = memory[_slot(key, memory)] ^ key
    return int(np.int64(known)) if known <= np.uint64(1) else UNKNOWN


@kernel
def _moves(table: Table) -> int:
    """Return the legal moves, less any that another is sure to equal or better."""
    legal = legal_plays(table)
    cards = legal & ALL_CARDS & ~JOKER_BIT
    if is_misere(table) and table.to_act == table.declarer and table.trick:
        return _declarers_moves(table, cards)
    others = (_others_cards(table) | table.hands[table.declarer] | table.trick) & ~cards
    rest = cards & ~SUIT_CARDS[table.trumps, table.trumps]  # Bowers put trumps out of numerical order.
    while rest:
        card = lowest(rest)
        rest ^= 1 << card
        above = (rest | others) & ABOVE[table.trumps, card]
        next_up = above & -above
        if next_up & rest:
            legal ^= 1 << card
    return legal


@kernel
def _declarers_moves(table: Table, cards: int) -> int:
    """In misère the declarer never leads again, so of two cards of a suit that both lose it should keep the lower."""
    covers = cards & ABOVE[NO_TRUMPS, table.winning_card]
    may_be_overtaken = count(table.trick) == 1
    moves = covers if may_be_overtaken or covers == cards else 0
    for suit in range(SUITS):
        losers = cards & ~covers & SUIT_CARDS[NO_TRUMPS, suit]
        if losers:
            moves |= 1 << highest(losers)
    return moves


@kernel
def _most_promising(table: Table, moves: int) -> int:
    cards = moves & ALL_CARDS & ~JOKER_BIT
    if not cards or count(moves) == 1:
        return lowest(moves)
    if not is_misere(table):
        winners = moves & BEATERS[table.trumps, table.winning_card] if table.trick else moves
        return highest(winners) if winners else lowest(moves)
    if table.trick and cards & SUIT_CARDS[NO_TRUMPS, table.led]:
        ducks = cards & ~ABOVE[NO_TRUMPS, table.winning_card]
        wants_to_duck = table.declarer in (table.to_act, table.winning_seat)
        return highest(ducks) if ducks and wants_to_duck else highest(cards)
    in_weak_suits = cards & _weak_suits(table)
    if in_weak_suits:
        cards = in_weak_suits
    return highest(cards) if table.trick else lowest(cards)

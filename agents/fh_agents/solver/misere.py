"""Double dummy, which is exact search with every hand face up: can the defenders set the contract?

It is quick for a whole misère, where most suits are plainly safe, and for the last few tricks of anything else.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import ABOVE, ALL_CARDS, BEATERS, HAND_SIZE, JOKER, JOKER_BIT, NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays, play
from fh_env.core.scoring import tricks_needed
from fh_env.core.table import MAX_SEATS, OVER, TABLE, Table, Tables, copy_into, is_misere, side_of

SAFE, SET, UNKNOWN = range(3)

_DEPTH = MAX_SEATS * HAND_SIZE + 1
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Workspace(NamedTuple):
    line: Tables  # The position at each depth.
    untried: NDArray[np.int64]  # The moves left to try there.
    memory: NDArray[np.uint64]  # Solved positions between tricks: a hash, with the verdict as its last bit.


@kernel
def new_workspace(memory_bits: int) -> Workspace:
    return Workspace(np.empty(_DEPTH, TABLE), np.empty(_DEPTH, np.int64), np.zeros(1 << memory_bits, np.uint64))


@large_kernel
def solve(table: Table, space: Workspace, max_moves: int) -> int:
    """SAFE or SET with best play from a full table after the discard, or UNKNOWN after trying `max_moves` moves."""
    line, untried, memory = space
    copy_into(table, line[0])
    depth, verdict = 0, _verdict(line[0], memory)
    untried[0] = _moves(line[0]) if verdict == UNKNOWN else 0
    while True:
        if verdict == UNKNOWN:
            if max_moves == 0:
                return UNKNOWN
            max_moves -= 1
            move, child = _most_promising(line[depth], untried[depth]), line[depth + 1]
            untried[depth] ^= 1 << move
            copy_into(line[depth], child)
            play(child, move)
            depth, verdict = depth + 1, _verdict(child, memory)
            if verdict == UNKNOWN:
                untried[depth] = _moves(child)
        elif depth == 0:
            return verdict
        else:
            depth -= 1
            parent = line[depth]
            if untried[depth] and (verdict == SET) == (
                side_of(parent, parent.to_act) == side_of(parent, parent.declarer)
            ):
                verdict = UNKNOWN
            elif not parent.trick:
                key = _hash(parent)
                memory[_slot(key, memory)] = key | np.uint64(verdict)


@large_kernel
def solve_all(tables: Tables, space: Workspace, max_moves: int) -> NDArray[np.int64]:
    verdicts = np.empty(len(tables), np.int64)
    for n in range(len(tables)):
        verdicts[n] = solve(tables[n], space, max_moves)
    return verdicts


@kernel
def _hash(table: Table) -> np.uint64:
    """Of all that the verdict depends on, within one contract."""
    key = np.uint64(table.declarer | table.to_act << 2 | table.tricks[side_of(table, table.declarer)] << 4 | 1 << 8)
    if table.trumps == NO_TRUMPS:
        for seat in range(table.rules.seats):
            if has(table.hands[seat], JOKER):  # What it may be led as depends on the play so far.
                key |= np.uint64(table.voids[seat] << 9 | table.suits_led * table.rules.joker_leads_new_suit << 13)
    for seat in range(table.rules.seats):
        key = (key * _MIX ^ np.uint64(table.hands[seat] * (seat != table.sitting_out))) * _MIX
        key ^= key >> np.uint64(32)
    return key & ~np.uint64(1)


@kernel
def _slot(key: np.uint64, memory: NDArray[np.uint64]) -> int:
    return int(np.int64(key >> np.uint64(1))) & len(memory) - 1


@kernel
def _others_cards(table: Table) -> int:
    """Those in play in every hand but the declarer's."""
    cards = 0
    for seat in range(table.rules.seats):
        cards |= table.hands[seat] * (seat != table.declarer and seat != table.sitting_out)
    return cards


@kernel
def rounds_to_catch(cards: int, held: int) -> int:
    """How many leads from `cards` leave the declarer, with `held`, unable to duck. 0 if it always can."""
    rounds = 1
    while cards and held:
        if lowest(cards) < lowest(held):
            return rounds
        cards, held, rounds = cards & cards - 1, held & held - 1, rounds + 1
    return 0


@kernel
def _weak_suits(table: Table) -> int:
    """The cards of each suit in which the declarer could be caught if the defenders pooled their hands."""
    held, theirs, weak = table.hands[table.declarer], _others_cards(table), 0
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        weak |= whole * (rounds_to_catch(theirs & whole, held & whole) > 0)
    return weak


@kernel
def _verdict(table: Table, memory: NDArray[np.uint64]) -> int:
    """What can be said without searching."""
    if table.phase == OVER:
        return SAFE if table.made else SET
    if not is_misere(table):
        wanted = tricks_needed(table) - table.tricks[side_of(table, table.declarer)]
        if wanted <= 0 or wanted > HAND_SIZE - table.tricks_played:
            return SAFE if wanted <= 0 else SET
    elif has(table.hands[table.declarer], JOKER):
        return SET
    elif not table.trick and table.to_act != table.declarer and not _weak_suits(table):
        return SAFE
    if table.trick:
        return UNKNOWN
    key = _hash(table)
    known = memory[_slot(key, memory)] ^ key
    return int(np.int64(known)) if known <= np.uint64(1) else UNKNOWN


@kernel
def _moves(table: Table) -> int:
    """The legal moves, less any that another is sure to equal or better."""
    legal = legal_plays(table)
    cards = legal & ALL_CARDS & ~JOKER_BIT
    if is_misere(table) and table.to_act == table.declarer and table.trick:
        # The declarer never leads again, so of two cards that both lose it should keep the lower.
        covers = cards & ABOVE[NO_TRUMPS, table.winning_card]
        moves = covers if count(table.trick) == 1 or covers == cards else 0
        for suit in range(SUITS):
            losers = cards & ~covers & SUIT_CARDS[NO_TRUMPS, suit]
            moves |= 1 << highest(losers) if losers else 0
        return moves
    others = (_others_cards(table) | table.hands[table.declarer] | table.trick) & ~cards
    rest = cards & ~SUIT_CARDS[table.trumps, table.trumps]  # Bowers put trumps out of numerical order.
    while rest:
        card = lowest(rest)
        rest ^= 1 << card
        above = (rest | others) & ABOVE[table.trumps, card]
        if above & -above & rest:
            legal ^= 1 << card
    return legal


@kernel
def _most_promising(table: Table, moves: int) -> int:
    cards = moves & ALL_CARDS & ~JOKER_BIT
    if not cards or not moves & moves - 1:
        return lowest(moves)
    if not is_misere(table):
        beating = moves & BEATERS[table.trumps, table.winning_card] if table.trick else moves
        return highest(beating) if beating else lowest(moves)
    if table.trick and cards & SUIT_CARDS[NO_TRUMPS, table.led]:
        ducks = cards & ~ABOVE[NO_TRUMPS, table.winning_card]
        return highest(ducks if ducks and table.declarer in (table.to_act, table.winning_seat) else cards)
    weak = cards & _weak_suits(table) or cards
    return highest(weak) if table.trick else lowest(weak)

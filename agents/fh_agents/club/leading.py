"""Leading to a trick, in any contract but misère."""

from fh_agents.reading import allies, enemies, higher, lower, shown_out
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import SUIT_CARDS, SUITS, bottom_card, masters, top_card
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.knowledge import unseen_cards
from fh_env.core.table import Table


@large_kernel
def lead(table: Table, legal: int) -> int:
    hand, trumps, out = table.hands[table.to_act], table.trumps, unseen_cards(table, table.to_act)
    mine, theirs = hand & SUIT_CARDS[trumps, trumps], out & SUIT_CARDS[trumps, trumps]
    ruffers = ~shown_out(table, trumps) if theirs else 0
    top = masters(hand, out, trumps)
    if legal & ~hand and count(hand & ~top) <= 1:
        return lowest(legal & ~hand)
    if mine == hand:
        return _from_suit(mine, out, trumps)
    if mine and not has(enemies(table), table.declarer):
        if ruffers & enemies(table):
            if top & mine or (count(mine) >= 2 and count(theirs) >= 2):
                return _from_suit(mine, out, trumps)
        elif count(hand & ~mine & ~top) <= 1:
            return top_card(mine, trumps)
    chosen, most = lowest(legal), -1000
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[trumps, suit]
        if cards and suit != trumps:
            void = shown_out(table, suit) if out & SUIT_CARDS[trumps, suit] else -1
            merit = count(cards) + 10 * (cards & top != 0)
            merit += 6 * (void & ruffers & allies(table) != 0) - 12 * (void & ruffers & enemies(table) != 0)
            if merit > most:
                chosen, most = _from_suit(cards, out, trumps), merit
    return chosen


@kernel
def _from_suit(cards: int, out: int, trumps: int) -> int:
    """A master or the top of a high sequence; otherwise the lowest."""
    top = top_card(cards, trumps)
    above = higher(top, out, trumps)
    rest = lower(top, cards, trumps)
    if not above or (rest and count(above) <= 2 and higher(top_card(rest, trumps), out, trumps) == above):
        return top
    return bottom_card(cards, trumps)

"""Following to a trick, in any contract but misère."""

from fh_agents.reading import allies, enemies, higher, shown_out, still_to_play
from fh_env.core.bits import count, has
from fh_env.core.cards import (
    ABOVE,
    BEATERS,
    JOKER,
    NO_TRUMPS,
    SUIT_CARDS,
    SUITS,
    bottom_card,
    top_card,
)
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.knowledge import unseen_cards
from fh_env.core.table import Table


@large_kernel
def follow(table: Table, legal: int) -> int:
    trumps, out = table.trumps, unseen_cards(table, table.to_act)
    suit, trump_suit = SUIT_CARDS[trumps, table.led], SUIT_CARDS[trumps, trumps]
    behind = still_to_play(table)
    foes, void = behind & enemies(table), shown_out(table, table.led) if out & suit else -1
    threats = out & suit if foes & ~void else 0
    if foes & void & ~shown_out(table, trumps):
        threats |= out & trump_suit
    ours = has(allies(table), table.winning_seat)
    secure = ours and not threats & BEATERS[trumps, table.winning_card]
    beating = legal & BEATERS[trumps, table.winning_card]
    following = legal & suit
    if following:
        low, winners = bottom_card(following, trumps), beating & suit
        if secure:
            return low
        sure = winners & ABOVE[trumps, top_card(threats & suit, trumps)] if threats & suit else winners
        if sure and not (ours and threats & ~suit):
            return bottom_card(sure, trumps)
        if beating & ~suit and not ours and not higher(table.winning_card, out, trumps):
            return JOKER
        if winners and not behind & allies(table):
            high = top_card(winners, trumps)
            if not ours or count(higher(table.winning_card, threats, trumps)) > count(higher(high, threats, trumps)):
                return high
        return low
    if beating and not secure:
        return JOKER if trumps == NO_TRUMPS else bottom_card(beating, trumps)
    return _throw(legal, out, trumps)


@kernel
def _throw(hand: int, out: int, trumps: int) -> int:
    """The card that will be missed least."""
    chosen, least = -1, 1000
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[trumps, suit]
        if cards:
            card, length = bottom_card(cards, trumps), count(cards)
            above, above_top = count(higher(card, out, trumps)), count(higher(top_card(cards, trumps), out, trumps))
            cost = 100 * (suit == trumps) + 20 * (above == 0) - above + length
            if length == above_top + 1 and above_top <= 2:
                cost += 8
            if cost < least:
                chosen, least = card, cost
    return chosen

"""The declarer's discard."""

from fh_agents.club.misere import misere_discard
from fh_agents.reading import higher
from fh_env.core.bits import count
from fh_env.core.cards import NO_TRUMPS, SUIT_CARDS, SUITS, bottom_card, top_card
from fh_env.core.jit import large_kernel
from fh_env.core.knowledge import unseen_cards
from fh_env.core.table import Table, is_misere


@large_kernel
def choose_discard(table: Table) -> int:
    hand, trumps = table.hands[table.to_act], table.trumps
    out, left = unseen_cards(table, table.to_act), table.rules.kitty_size - table.discard_count
    if is_misere(table):
        return misere_discard(hand, out, left)
    chosen, least = -1, 1000
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[trumps, suit]
        if cards and suit != trumps:
            card, length = bottom_card(cards, trumps), count(cards)
            above, above_top = count(higher(card, out, trumps)), count(higher(top_card(cards, trumps), out, trumps))
            cost = 3 * length - 2 * min(above_top, 3) + 20 * (above == 0)
            if trumps == NO_TRUMPS and length == above_top + 1 and above_top <= 2:
                cost += 8
            if cost < least:
                chosen, least = card, cost
    return chosen if chosen >= 0 else bottom_card(hand & SUIT_CARDS[trumps, trumps], trumps)

"""Starts that self-play hardly ever reaches, though people do: freak deals, and timid or wild calls."""

from fh_env.core.auction import legal_calls
from fh_env.core.bids import BID_OF, FIRST_BID, NO_BID, PASS
from fh_env.core.bits import count, has
from fh_env.core.cards import HAND_SIZE, JOKER_BIT, NO_TRUMPS, STRAINS, SUIT_CARDS, SUITS
from fh_env.core.chance import below, pick_many, uniform
from fh_env.core.deal import begin_hand
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import top_card
from fh_env.core.table import Rng, Table, Tables
from fh_env.core.turn import apply

FREAK_DEALS = 0.3
WILD_CALLS = 0.2  # The rest are passes.
_SIDE_WINNERS = 0.4  # The chance that the rest of a freak hand is the top cards of any suits.
_GAPS = 0.15  # The chance that a freak hand lacks each of the top cards.


@large_kernel
def make_unusual(tables: Tables, rng: Rng) -> None:
    """Make the first calls at each table, of up to all seats but one, without a look at their cards."""
    for i in range(len(tables)):
        table = tables[i]
        calls = min(below(rng, table.rules.seats + 1), table.rules.seats - 1)
        if uniform(rng) < FREAK_DEALS:
            deal_a_freak(table, (table.to_act + calls) % table.rules.seats, rng)
        for _ in range(calls):
            bid = BID_OF[below(rng, 3), below(rng, STRAINS)]
            is_wild = uniform(rng) < WILD_CALLS and has(legal_calls(table), bid)
            apply(table, FIRST_BID + bid if is_wild else PASS)
            if table.passes_in_a_row and table.contract != NO_BID and not table.rules.final_pass:
                break  # Another pass would end the auction.


@kernel
def deal_a_freak(table: Table, seat: int, rng: Rng) -> None:
    """Deal again, with most of one strain's top five to ten cards in that seat, and often side winners beside them."""
    strain = below(rng, STRAINS)
    left = table.rules.cards
    tops = 0
    in_strain = 5 + below(rng, HAND_SIZE - 4)
    wanted = HAND_SIZE if uniform(rng) < _SIDE_WINNERS else in_strain
    for n in range(wanted):
        suit = strain if n < in_strain and strain != NO_TRUMPS else below(rng, SUITS)
        card = top_card(left & (SUIT_CARDS[strain, suit] | JOKER_BIT), strain)
        if card >= 0:
            left ^= 1 << card
            if uniform(rng) > _GAPS:
                tops |= 1 << card
    stock = table.rules.cards ^ tops
    for each in range(table.rules.seats):
        given = tops if each == seat else 0
        drawn = pick_many(rng, stock, HAND_SIZE - count(given))
        table.dealt[each] = given | drawn
        stock ^= drawn
    table.kitty = pick_many(rng, stock, table.rules.kitty_size)
    begin_hand(table)

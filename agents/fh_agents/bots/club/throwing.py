"""Parting with a card: the declarer's discard, and throwing away on a trick. Not for misère."""

from fh_agents.bots.reading import DEFENDER, enemies, higher, role_of, shown_out
from fh_agents.bots.weights import Column, WeightsRecord
from fh_env.core.bits import count
from fh_env.core.cards import NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import bottom_card, top_card
from fh_env.core.table import DISCARD, Table

# The columns of weights. Those for no-trumps follow, in the same order.
_DISCARDING, _AS_BIDDERS, _AS_DEFENDER = range(3)
_OCCASIONS = 3

_MANY = 9


@large_kernel
def throw(weights: WeightsRecord, table: Table, out: int) -> int:
    """Return the lowest card of the side suit that will miss it least, or the lowest trump if there is no other."""
    hand = table.hands[table.to_act]
    trumps = table.trumps
    weight = weights.throw[_column(table)]
    best = trumps
    most = -1_000_000
    for suit in range(SUITS):
        if suit != trumps and hand & SUIT_CARDS[trumps, suit]:
            merit = throw_merit(weight, table, hand, out, suit)
            if merit > most:
                best = suit
                most = merit
    return bottom_card(hand & SUIT_CARDS[trumps, best], trumps)


@kernel
def _column(table: Table) -> int:
    if table.phase == DISCARD:
        occasion = _DISCARDING
    elif role_of(table) == DEFENDER:
        occasion = _AS_DEFENDER
    else:
        occasion = _AS_BIDDERS
    return occasion + _OCCASIONS if table.trumps == NO_TRUMPS else occasion


@kernel
def throw_merit(weight: Column, table: Table, hand: int, out: int, suit: int) -> int:
    """Return the merit of parting with the lowest card of a suit, as a sum of weighted terms."""
    trumps = table.trumps
    cards = hand & SUIT_CARDS[trumps, suit]
    theirs = out & SUIT_CARDS[trumps, suit]
    length = count(cards)

    # How many unseen cards outrank the one to be thrown, the top one, and the next to the top.
    top = top_card(cards, trumps)
    above = count(higher(bottom_card(cards, trumps), theirs, trumps))
    above_top = count(higher(top, theirs, trumps))
    above_next = _MANY
    if length > 1:
        above_next = count(higher(top_card(cards ^ (1 << top), trumps), theirs, trumps))

    to_throw = table.rules.kitty_size - table.discard_count if table.phase == DISCARD else 1
    can_ruff = hand & SUIT_CARDS[trumps, trumps] != 0
    return (
        weight.master * (above == 0)
        + weight.spare_master * (above == 0 and length > 1)
        + weight.second_best * (above == 1)
        + weight.each_above * min(above, 6)
        + weight.each_above_top * min(above_top, 4)
        + weight.under_master * (above_top == 0 and above > 0)
        + weight.under_two_honours * (above_next <= 1 and length > 2)
        + weight.bares_second_best * (above_top == 1 and length == 2)
        + weight.bares_third_best * (above_top == 2 and length == 3)
        + weight.each_held * length
        + weight.singleton * (length == 1)
        + weight.long_suit * (length >= 4)
        + weight.will_be_good * (2 * length > count(theirs) + 1 and above_top <= 1)
        + weight.makes_void * (can_ruff and length <= to_throw and above_top > 0)
        + weight.leaves_master * (length - 1 <= to_throw and above_top == 0 and above_next > 0 and length > 1)
        + weight.each_out * count(theirs)
        + weight.none_out * (theirs == 0)
        + weight.enemy_is_void * (shown_out(table, suit) & enemies(table) != 0)
    )

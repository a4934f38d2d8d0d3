"""How many tricks a hand is worth, by its cards and by the auction so far. All counts are in hundredths of a trick."""

from fh_agents.bots.reading import all_seats, bids_by, partner_of
from fh_agents.bots.weights import Column, WeightsRecord
from fh_env.core.auction import is_inkle
from fh_env.core.bids import BIDS_IN, LEVEL, LOWEST_LEVEL, MISERE, OPEN_MISERE
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import ACE, JACK, JOKER, KING, NO_TRUMPS, QUEEN, RANKS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.table import NOBODY, Table
from fh_env.rules import PRESETS

MISERES = (1 << MISERE) | (1 << OPEN_MISERE)

_PRESETS = len(PRESETS)


@kernel
def trick_weights(weights: WeightsRecord, table: Table, strain: int) -> Column:
    """Return the column of weights that counts tricks in this strain, under the table's preset."""
    first_column = _PRESETS if strain == NO_TRUMPS else 0
    return weights.tricks[first_column + table.rules.preset_number]


@kernel
def card_count(weight: Column, hand: int, strain: int) -> int:
    """Count the tricks that this hand's side can expect in a strain if it takes the kitty."""
    tricks = weight.base + weight.joker * has(hand, JOKER)
    if strain != NO_TRUMPS:
        tricks += _trump_count(weight, hand, strain)
    for suit in range(SUITS):
        if suit != strain:
            ranks = (hand & SUIT_CARDS[strain, suit]) >> (suit * RANKS)
            tricks += _side_suit_count(weight, ranks)
    return tricks


@kernel
def _trump_count(weight: Column, hand: int, trumps: int) -> int:
    length = count(hand & SUIT_CARDS[trumps, trumps])
    ranks = hand >> (trumps * RANKS)
    left_bower = (trumps ^ 1) * RANKS + JACK
    return (
        weight.each_trump * length
        + weight.each_trump_past_five * max(length - 5, 0)
        + weight.right_bower * has(ranks, JACK)
        + weight.left_bower * has(hand, left_bower)
        + weight.trump_ace * has(ranks, ACE)
        + weight.trump_king * has(ranks, KING)
    )


@kernel
def _side_suit_count(weight: Column, ranks: int) -> int:
    ace = has(ranks, ACE)
    king = has(ranks, KING)
    queen = has(ranks, QUEEN)
    length = count(ranks)
    past_three = max(length - 3, 0)
    return (
        weight.ace * ace
        + weight.king * king
        + weight.queen * queen
        + weight.jack * has(ranks, JACK)
        + weight.ace_and_king * (ace & king)
        + weight.supported_queen * (queen & (ace | king))
        + weight.bare_king * (king & (length == 1))
        + weight.void * (length == 0)
        + weight.each_past_three * past_three
        + weight.each_past_three_with_ace * past_three * ace
    )


@kernel
def auction_count(weight: Column, table: Table, strain: int) -> int:
    """Count the tricks that the seat to act should add in a strain for what the other seats have called."""
    partner = partner_of(table, table.to_act)
    opponents = all_seats(table) & ~(1 << table.to_act)
    if partner == NOBODY:
        return _opponents_count(weight, table, opponents, strain)
    opponents &= ~(1 << partner)
    return _partners_count(weight, table, partner, strain) + _opponents_count(weight, table, opponents, strain)


@kernel
def _partners_count(weight: Column, table: Table, partner: int, strain: int) -> int:
    mine = table.bids[table.to_act] & BIDS_IN[strain]
    same = table.bids[partner] & BIDS_IN[strain]
    elsewhere = table.bids[partner] & ~BIDS_IN[strain] & ~MISERES
    tricks = 0
    if same and mine and lowest(mine) < lowest(same):
        tricks += weight.partner_raised + weight.each_level_raised * (LEVEL[lowest(same)] - LEVEL[lowest(mine)])
    elif same and is_inkle(table, lowest(same)):
        tricks += weight.partner_inkled_it
    elif same:
        tricks += weight.partner_bid_it + weight.each_level_of_it * (LEVEL[lowest(same)] - LOWEST_LEVEL)
    elif elsewhere:
        tricks += weight.partner_bid_another + weight.each_level_of_another * (LEVEL[highest(elsewhere)] - LOWEST_LEVEL)
    elif table.bids[partner]:
        tricks += weight.partner_bid_misere
    if not same and has(table.passed, partner):
        tricks += weight.partner_passed
    return tricks


@kernel
def _opponents_count(weight: Column, table: Table, opponents: int, strain: int) -> int:
    bids = bids_by(table, opponents)
    for_tricks = bids & ~MISERES
    tricks = weight.each_enemy_pass * count(table.passed & opponents)
    if for_tricks:
        tricks += weight.enemy_bid + weight.each_level_of_enemy * (LEVEL[highest(for_tricks)] - LOWEST_LEVEL)
    if bids & BIDS_IN[strain]:
        tricks += weight.enemy_bid_it
    if bids & MISERES:
        tricks += weight.enemy_bid_misere
    return tricks

"""Leading to a trick, in any contract but misère: choose the suit with most merit, and then the card in it."""

from fh_agents.bots.reading import (
    DEFENDER,
    EVERYONE,
    ROLES,
    allies,
    bids_by,
    enemies,
    has_partners,
    higher,
    is_sequence,
    played_by,
    role_of,
    shown_out,
)
from fh_agents.bots.weights import Column, WeightsRecord
from fh_env.core.bids import BIDS_IN
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import JOKER_BIT, JOKER_LEAD, NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import bottom_card, masters, top_card
from fh_env.core.table import Table, left_of


@large_kernel
def lead(weights: WeightsRecord, table: Table, legal: int) -> int:
    """Return the card that the seat to act leads."""
    hand = table.hands[table.to_act]
    out = unseen_cards(table, table.to_act)
    winners = masters(hand, out, table.trumps)
    losers = hand & ~winners
    joker_suits = legal >> JOKER_LEAD  # Those that the Joker may be led as, in no-trumps.
    if joker_suits and hand & winners == JOKER_BIT and count(losers) <= 1:
        return JOKER_LEAD + _suit_for_the_joker(joker_suits, losers)

    suit = _best_suit(weights, table, hand, out, losers)
    if has(joker_suits, suit) and _joker_clears(hand, out, losers, suit):
        return JOKER_LEAD + suit
    return _card_to_lead(table, hand, out, suit)


@kernel
def _best_suit(weights: WeightsRecord, table: Table, hand: int, out: int, losers: int) -> int:
    trumps = table.trumps
    role = role_of(table)
    side_suit_column = role + ROLES if trumps == NO_TRUMPS else role
    best = -1
    most = -1_000_000
    for suit in range(SUITS):
        if not hand & SUIT_CARDS[trumps, suit]:
            continue
        if suit == trumps:
            merit = trump_merit(weights.trump_lead[role], table, hand, out, losers)
        else:
            merit = suit_merit(weights.suit_lead[side_suit_column], table, hand, out, losers, suit)
        if merit > most:
            best = suit
            most = merit
    return best


@kernel
def _joker_clears(hand: int, out: int, losers: int, suit: int) -> bool:
    """Say whether a round of a suit that the Joker wins is likely to set up the rest of it."""
    whole = SUIT_CARDS[NO_TRUMPS, suit]
    has_master = hand & whole & ~losers != 0
    most_out = 4 if has_master else 2
    return losers & whole != 0 and count(out & whole) <= most_out


@kernel
def _suit_for_the_joker(suits: int, losers: int) -> int:
    """Name the suit of a loser if that is allowed, in the hope of setting it up."""
    for suit in range(SUITS):
        if has(suits, suit) and losers & SUIT_CARDS[NO_TRUMPS, suit]:
            return suit
    return lowest(suits)


@kernel
def _card_to_lead(table: Table, hand: int, out: int, suit: int) -> int:
    """Lead a master, a high card to drive out theirs, or else the lowest."""
    trumps = table.trumps
    cards = hand & SUIT_CARDS[trumps, suit]
    top = top_card(cards, trumps)
    low = bottom_card(cards, trumps)
    if top == low:
        return top

    second = top_card(cards ^ (1 << top), trumps)
    above_top = count(higher(top, out, trumps))
    above_second = count(higher(second, out, trumps))
    is_master = above_top == 0
    if suit == trumps:
        if is_master:
            return top
        return second if above_second <= 3 else low

    is_with_the_bidders = has_partners(table) and role_of(table) != DEFENDER
    if is_with_the_bidders and count(out & SUIT_CARDS[trumps, suit]) > 4:
        # The suit will not run. Lead towards partner, and in no-trumps keep a lone master as the way back.
        return top if is_master and (trumps != NO_TRUMPS or above_second <= 1) else low
    is_high_sequence = above_top == above_second and above_top <= 2
    return top if is_master or is_high_sequence else low


@kernel
def trump_merit(weight: Column, table: Table, hand: int, out: int, losers: int) -> int:
    """Return the merit of leading a trump, as a sum of weighted terms."""
    trumps = table.trumps
    cards = hand & SUIT_CARDS[trumps, trumps]
    theirs = out & SUIT_CARDS[trumps, trumps]
    void_seats = shown_out(table, trumps)
    side_losers = count(losers & ~cards)
    are_drawn = not theirs or not enemies(table) & ~void_seats
    if are_drawn:
        return (
            weight.drawn
            + weight.drawn_with_one_loser * (side_losers <= 1)
            + weight.drawn_with_spares * (count(cards) > side_losers)
            + weight.drawn_and_last * (count(cards) == 1)
            + weight.drawn_but_for_ally * (theirs != 0)
        )

    top = top_card(cards, trumps)
    above = count(higher(top, theirs, trumps))
    return (
        weight.undrawn
        + weight.master * (above == 0)
        + weight.two_masters * (count(cards & ~losers) >= 2)
        + weight.master_draws_last * (above == 0 and count(theirs) == 1)
        + weight.only_master_is_out * (above == 1 and count(theirs) == 1)
        + weight.second_best * (above == 1)
        + weight.sequence * (0 < above <= 2 and is_sequence(top, cards, out, trumps))
        + weight.each_held * min(count(cards), 5)
        + weight.last_held * (count(cards) == 1)
        + weight.each_out * min(count(theirs), 6)
        + weight.outnumbers * (count(cards) > count(theirs))
        + weight.each_side_loser * min(side_losers, 4)
        + weight.side_master * (hand & ~cards & ~losers != 0)
        + weight.ally_is_void * (not allies(table) & ~void_seats)
        + weight.an_enemy_is_void * (enemies(table) & void_seats != 0)
        + weight.ally_bid_them * (bids_by(table, allies(table)) & BIDS_IN[trumps] != 0)
    )


@kernel
def suit_merit(weight: Column, table: Table, hand: int, out: int, losers: int, suit: int) -> int:
    """Return the merit of leading a suit that is not trumps, as a sum of weighted terms."""
    trumps = table.trumps
    whole = SUIT_CARDS[trumps, suit]
    cards = hand & whole
    theirs = out & whole
    my_trumps = hand & SUIT_CARDS[trumps, trumps]
    length = count(cards)

    top = top_card(cards, trumps)
    above = count(higher(top, theirs, trumps))
    master = above == 0
    sequence = is_sequence(top, cards, out, trumps)

    friends = allies(table)
    foes = enemies(table)
    void_seats = shown_out(table, suit) if theirs else EVERYONE
    ruffers = ~shown_out(table, trumps) if out & SUIT_CARDS[trumps, trumps] else 0
    enemy_ruffs = void_seats & ruffers & foes != 0
    ally_ruffs = void_seats & ruffers & friends != 0
    return (
        weight.master * master
        + weight.safe_master * (master and not ruffers & foes)
        + weight.two_masters * (master and sequence)
        + weight.runs * (master and (not cards & losers or 2 * count(cards & ~losers) >= count(theirs)))
        + weight.last_stopper * (master and not sequence and count(theirs) >= 4)
        + weight.master_with_one_loser * (master and count(losers) <= 1)
        + weight.second_best * (above == 1 and not sequence and length > 1)
        + weight.second_best_sequence * (above == 1 and sequence)
        + weight.lower_sequence * (above > 1 and sequence)
        + weight.each_above * min(above, 4)
        + weight.each_held * length
        + weight.singleton * (length == 1)
        + weight.singleton_to_ruff * (length == 1 and my_trumps != 0)
        + weight.each_out * count(theirs)
        + weight.each_out_for_master * count(theirs) * master
        + weight.none_out * (theirs == 0)
        + weight.enemy_ruffs * enemy_ruffs
        + weight.ally_ruffs * (ally_ruffs and not enemy_ruffs)
        + weight.ally_is_void * (void_seats & friends != 0 and not master)
        + weight.enemy_is_void * (void_seats & foes != 0 and not master)
        + weight.ally_bid_it * (bids_by(table, friends) & BIDS_IN[suit] != 0)
        + weight.enemy_bid_it * (bids_by(table, foes) & BIDS_IN[suit] != 0)
        + weight.enemy_threw_it * (not has(table.suits_led, suit) and played_by(table, foes) & whole != 0)
        + weight.we_led_it * (table.played[table.to_act] & table.leads & whole != 0)
        + weight.into_declarer * (above == 1 and not sequence and left_of(table, table.declarer) == table.to_act)
        + weight.ally_led_it * (played_by(table, friends) & table.leads & whole != 0)
        + weight.enemy_led_it * (played_by(table, foes) & table.leads & whole != 0)
    )

"""What the calls and cards so far suggest about the hidden cards.

A call brackets the caller's trick count. A card makes certain others less likely in the same hand: a seat that
followed with a loser seldom holds a lower card, or one that would have won. All evidence is soft, in hundredths
of log odds, so that a player with other habits is unlikely but never impossible.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.club.misere import suit_risk
from fh_agents.bots.club.valuation import MISERES, auction_count, card_count, trick_weights
from fh_agents.bots.reading import ROLES, allies, lower, partner_of, role_of, still_to_play
from fh_agents.bots.weights import Column, WeightsRecord
from fh_agents.search.determinization.metropolis import DISCARDS, PLACES, deal_by_swaps
from fh_env.core.auction import legal_calls
from fh_env.core.bids import BIDS_IN, FIRST_BID, LEVEL, PASS_CALL, STRAIN
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import ABOVE, BEATERS, CARDS, JOKER, JOKER_BIT, NO_TRUMPS, STRAINS, SUIT_CARDS, SUIT_OF, SUITS
from fh_env.core.deal import begin_hand
from fh_env.core.knowledge import ruled_out, took_kitty
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import top_card
from fh_env.core.sampling import Ways
from fh_env.core.table import AUCTION, MAX_SEATS, PLAY, TABLE, Rng, Table, Tables, copy_into, is_misere, played_cards
from fh_env.core.turn import apply

IMPOSSIBLE = -1_000_000

# In hundredths of a trick:
_UNBOUNDED = 10_000
_NEAR = 60
_MOST_SURPRISE = 200  # Further out than this, a bid means something that we do not understand.
_SPARED_FOR_PARTNER = 50  # A seat may hold this much more when it leaves its partner's bid alone.

# The columns of `discard_clues`.
_WITH_TRUMPS, _WITHOUT_TRUMPS, _IN_MISERE = range(3)

Odds = NDArray[np.int64]


class Evidence(NamedTuple):
    """What the moves so far suggest about the hidden cards."""

    odds: Odds
    """The log odds that a card is in a place, as `[place, card]`."""
    floors: Odds
    """The least that a seat's hand should count in a strain, as `[seat, strain]`."""
    ceilings: Odds
    """The most that it should count."""


@large_kernel
def gather_evidence(weights: WeightsRecord, clues: WeightsRecord, deal: Table, viewer: int) -> Evidence:
    """Go through the hand again, reading only what was public. `deal` is any full table that fits the view."""
    odds = np.zeros((PLACES, CARDS), np.int64)
    floors = np.full((MAX_SEATS, STRAINS), -_UNBOUNDED, np.int64)
    ceilings = np.full((MAX_SEATS, STRAINS), _UNBOUNDED, np.int64)

    replay = np.empty(1, TABLE)[0]
    copy_into(deal, replay)
    begin_hand(replay)
    for n in range(deal.move_count):
        seat = replay.to_act
        move = deal.moves[n]
        if replay.phase == AUCTION:
            _note_call(weights, replay, move - FIRST_BID, floors[seat], ceilings[seat])
        elif replay.phase == PLAY and seat != viewer and move <= JOKER:
            _note_card(clues, replay, move, odds[seat])
        apply(replay, move)

    if deal.discard_count:
        _note_discards(clues, deal, odds[DISCARDS])
    for seat in range(deal.rules.seats):
        _add(odds[seat], ruled_out(deal, seat), IMPOSSIBLE)
    return Evidence(odds, floors, ceilings)


@large_kernel
def deal_by_evidence(
    weights: WeightsRecord, clues: WeightsRecord, view: Table, ways: Ways, evidence: Evidence, rng: Rng, deals: Tables
) -> None:
    """Fill `deals` with full tables that agree with the view, each as likely as the evidence makes it."""
    known = (weights, clues, evidence.floors, evidence.ceilings)
    deal_by_swaps(view, ways, evidence.odds, pile_odds, known, rng, deals)


@kernel
def pile_odds(view: Table, known: tuple[WeightsRecord, WeightsRecord, Odds, Odds], place: int, pile: int) -> int:
    """Return the `hand_odds` of a seat that still holds this pile. Any other place has no calls to fit."""
    if place >= MAX_SEATS or not pile:
        return 0
    weights, clues, floors, ceilings = known
    return hand_odds(weights, clues, view, place, pile | view.played[place], floors[place], ceilings[place])


@large_kernel
def hand_odds(
    weights: WeightsRecord, clues: WeightsRecord, table: Table, seat: int, cards: int, floors: Odds, ceilings: Odds
) -> int:
    """Return how well ten cards fit a seat's calls. For the declarer they are the ten that it kept."""
    clue = clues.hand_clues[int(took_kitty(table, seat))]
    if table.bids[seat] & MISERES:
        odds = clue.misere_with_joker * has(cards, JOKER)
        for suit in range(SUITS):
            whole = SUIT_CARDS[NO_TRUMPS, suit]
            risk = suit_risk(weights, cards & whole, table.rules.cards & whole & ~cards)
            odds += clue.misere_risk * risk // 100
        return odds

    odds = 0
    for strain in range(STRAINS):
        if ceilings[strain] < _UNBOUNDED:
            tricks = card_count(trick_weights(weights, table, strain), cards, strain)
            short = floors[strain] - tricks
            over = tricks - ceilings[strain]
            odds += clue.near_floor * _surprise(short + _NEAR) + clue.under_floor * _surprise(short)
            odds += clue.over_ceiling * _surprise(over) + clue.far_over_ceiling * _surprise(over - _NEAR)
    if table.trumps != NO_TRUMPS:
        for suit in range(SUITS):
            if not cards & SUIT_CARDS[table.trumps, suit]:
                odds += 100 * clue.each_void
    return odds // 100


@kernel
def _surprise(hundredths: int) -> int:
    return min(max(hundredths, 0), _MOST_SURPRISE)


@large_kernel
def _add(odds: Odds, cards: int, weight: int) -> None:
    while cards:
        odds[lowest(cards)] += weight
        cards &= cards - 1


@kernel
def _note_call(weights: WeightsRecord, table: Table, call: int, floors: Odds, ceilings: Odds) -> None:
    """A bid shows its level in its strain and not a trick more in any. A pass denies the cheapest bid in each."""
    for strain in range(STRAINS):
        weight = trick_weights(weights, table, strain)
        added = auction_count(weight, table, strain) + 100 * table.rules.discard_credit
        open_bids = legal_calls(table) & BIDS_IN[strain]
        if call != PASS_CALL and LEVEL[call]:
            ceilings[strain] = min(ceilings[strain], 100 * (LEVEL[call] + 1) - added)
            if strain == STRAIN[call]:
                floors[strain] = max(floors[strain], 100 * LEVEL[call] - added)
        elif call == PASS_CALL and open_bids:
            ceiling = 100 * LEVEL[lowest(open_bids)] - added
            if table.bids[table.declarer] != 0 and table.declarer == partner_of(table, table.to_act):
                ceiling += _SPARED_FOR_PARTNER
            ceilings[strain] = min(ceilings[strain], ceiling)


@kernel
def _note_card(clues: WeightsRecord, table: Table, card: int, odds: Odds) -> None:
    if is_misere(table):
        column = 0 if table.to_act == table.declarer else 1
        _note_misere_card(clues.misere_clues[column], table, card, odds)
        return
    column = role_of(table) + ROLES if table.trumps == NO_TRUMPS else role_of(table)
    if table.trick:
        _note_follow(clues.play_clues[column], table, card, odds)
    else:
        _note_lead(clues.play_clues[column], table, card, odds)


@kernel
def _note_lead(clue: Column, table: Table, card: int, odds: Odds) -> None:
    trumps = table.trumps
    live = table.rules.cards & ~played_cards(table)
    tops = _tops(live, trumps)
    suit = SUIT_CARDS[trumps, SUIT_OF[trumps, card]]
    trump_suit = SUIT_CARDS[trumps, trumps] | JOKER_BIT
    over = live & ABOVE[trumps, card]
    is_high = count(over) <= 2

    _add(odds, lower(card, live, trumps), clue.high_lead_lower if is_high else clue.low_lead_lower)
    _add(odds, over, clue.high_lead_higher if is_high else clue.low_lead_higher)
    _add(odds, over & tops, clue.lead_master_of_suit)
    if over:
        _add(odds, tops & ~suit & ~trump_suit, clue.lead_other_masters)
    _add(odds, trump_suit & ~suit, clue.side_lead_trumps)
    _add(odds, trump_suit & tops & ~suit, clue.side_lead_master_trump)


@kernel
def _note_follow(clue: Column, table: Table, card: int, odds: Odds) -> None:
    trumps = table.trumps
    live = table.rules.cards & ~played_cards(table)
    under = lower(card, live, trumps)
    over = live & ABOVE[trumps, card]
    beaters = live & BEATERS[trumps, table.winning_card]
    follows_suit = SUIT_OF[trumps, card] == table.led
    is_enemy_winning = not has(allies(table), table.winning_seat)

    if has(beaters, card):
        is_last = count(table.trick) + 1 == table.rules.seats
        _add(odds, under & beaters, clue.win_cheaper if is_last else clue.try_cheaper)
        if follows_suit and still_to_play(table):
            _add(odds, over, clue.try_higher)
    elif follows_suit:
        _add(odds, under, clue.follow_lower)
        if is_enemy_winning:
            winners = beaters & SUIT_CARDS[trumps, table.led]
            has_help = still_to_play(table) & allies(table) != 0
            _add(odds, winners, clue.second_hand_winners if has_help else clue.follow_winners)
            _add(odds, winners & _tops(live, trumps), clue.follow_master)
    else:
        _add(odds, under, clue.throw_lower)
        _add(odds, over, clue.throw_higher)
        if is_enemy_winning:
            _add(odds, beaters & (SUIT_CARDS[trumps, trumps] | JOKER_BIT), clue.throw_ruffs)


@kernel
def _tops(live: int, trumps: int) -> int:
    """Return the highest card left in each suit, and the Joker."""
    tops = live & JOKER_BIT
    for suit in range(SUITS):
        cards = live & SUIT_CARDS[trumps, suit]
        if cards:
            tops |= 1 << top_card(cards, trumps)
    return tops


@kernel
def _note_misere_card(clue: Column, table: Table, card: int, odds: Odds) -> None:
    under = lower(card, table.rules.cards, NO_TRUMPS)
    over = ABOVE[NO_TRUMPS, card]
    ducks = ~BEATERS[NO_TRUMPS, table.winning_card]
    is_defender = table.to_act != table.declarer
    if not table.trick:
        _add(odds, under, clue.lead_lower)
        _add(odds, over, clue.lead_higher)
    elif SUIT_OF[NO_TRUMPS, card] != table.led:
        _add(odds, over, clue.throw_higher)
    elif is_defender and has(still_to_play(table), table.declarer):
        _add(odds, under, clue.early_lower)
    elif is_defender and table.winning_seat != table.declarer:
        _add(odds, over, clue.free_higher)
    elif has(ducks, card):
        _add(odds, over & ducks, clue.duck_closer)
    else:
        _add(odds, under & ducks, clue.cover_ducks)


@kernel
def _note_discards(clues: WeightsRecord, table: Table, odds: Odds) -> None:
    trumps = table.trumps
    if is_misere(table):
        column = _IN_MISERE
    elif trumps == NO_TRUMPS:
        column = _WITHOUT_TRUMPS
    else:
        column = _WITH_TRUMPS
    clue = clues.discard_clues[column]
    for card in range(JOKER):
        above = count(ABOVE[trumps, card] & table.rules.cards)
        if SUIT_OF[trumps, card] == trumps:
            odds[card] = clue.trump
        else:
            odds[card] = clue.ace * (above == 0) + clue.king * (above == 1) + clue.each_above * above
    odds[JOKER] = clue.joker

"""The auction: make the call after which the match score is expected to be worth most."""

import math

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.club.misere import misere_odds
from fh_agents.bots.club.valuation import auction_count, card_count, trick_weights
from fh_agents.bots.reading import partner_of
from fh_agents.bots.weights import Column, WeightsRecord
from fh_agents.bots.worth import worth_after, worth_of_a_point
from fh_env.core.auction import INKLING_SEATS, is_inkle, is_last_raise
from fh_env.core.bids import BID_OF, BIDS, LEVEL, LOWEST_LEVEL, MISERE, NO_BID, OPEN_MISERE, PASS_CALL, STRAIN
from fh_env.core.bits import has
from fh_env.core.cards import HAND_SIZE, NO_TRUMPS, STRAINS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.scoring import value_of
from fh_env.core.table import NOBODY, Table, is_misere, side_of

HOPELESS = 0.12  # A bid with less chance is not worth weighing.

_SHARE_OF_SPARE_TRICKS = 0.7  # The defenders take this much of what a contract that makes could afford to lose,
_USUAL_UNDERTRICKS = 1.4  # and this many more than all of that when it fails.
_USUAL_COUNT = 4  # The tricks that an ordinary hand counts in the opponents' strain.


@large_kernel
def choose_call(weights: WeightsRecord, table: Table, calls: int) -> int:
    """Return the best of a set of calls for the seat to act. It may pass whether or not that is among them."""
    best = PASS_CALL
    most = worth_of_passing(weights, table)
    for strain in range(STRAINS):
        tricks = expected_tricks(weights, table, strain)
        top_level = min(int(tricks) + 2, HAND_SIZE)
        for level in range(LOWEST_LEVEL, top_level + 1):
            bid = BID_OF[level - LOWEST_LEVEL, strain]
            if has(calls, bid):
                worth = worth_of_bid(weights, table, bid, chance_of(weights, table, bid, tricks))
                if worth > most:
                    best = bid
                    most = worth
    for bid in (MISERE, OPEN_MISERE):
        if has(calls, bid):
            worth = worth_of_bid(weights, table, bid, chance_of_misere(weights, table, bid))
            if worth > most:
                best = bid
                most = worth
    return best


@kernel
def expected_tricks(weights: WeightsRecord, table: Table, strain: int) -> float:
    """Return the tricks that the seat to act expects its side to be credited with, if it declares in this strain."""
    weight = trick_weights(weights, table, strain)
    hundredths = card_count(weight, table.hands[table.to_act], strain) + auction_count(weight, table, strain)
    return hundredths / 100 + table.rules.discard_credit


@kernel
def chance_of(weights: WeightsRecord, table: Table, bid: int, tricks: float) -> float:
    """Return the chance that a side which expects so many tricks makes this bid, which is not a misère."""
    weight = _judgement(weights, table)
    level = LEVEL[bid]
    odds = weight.odds_when_level + weight.odds_for_each_level * (level - LOWEST_LEVEL)
    if level == HAND_SIZE:
        odds += weight.odds_for_ten
    if STRAIN[bid] == NO_TRUMPS:
        return _chance(odds + weight.odds_in_no_trumps + weight.odds_for_each_no_trump_trick * (tricks - level))
    return _chance(odds + weight.odds_for_each_trick * (tricks - level))


@kernel
def chance_of_misere(weights: WeightsRecord, table: Table, bid: int) -> float:
    """Return the chance that the seat to act makes this misère, closed or open."""
    column = 1 if bid == OPEN_MISERE else 0
    if table.rules.kitty_size > 3:
        column += 2
    return _chance(misere_odds(weights, weights.misere_odds[column], table))


@large_kernel
def chances_of_bids(weights: WeightsRecord, table: Table, bids: int) -> NDArray[np.float64]:
    """Return, by bid, the chance that the seat to act makes it. A bid that is not in the set has 0."""
    chances = np.zeros(BIDS)
    for strain in range(STRAINS):
        tricks = expected_tricks(weights, table, strain)
        for bid in BID_OF[:, strain]:
            if has(bids, bid):
                chances[bid] = chance_of(weights, table, bid, tricks)
    for bid in (MISERE, OPEN_MISERE):
        if has(bids, bid):
            chances[bid] = chance_of_misere(weights, table, bid)
    return chances


@kernel
def worth_of_bid(weights: WeightsRecord, table: Table, bid: int, chance: float) -> float:
    """Return what it is worth to the seat to act to make a bid that has this chance."""
    if chance < HOPELESS:
        return -math.inf
    if is_inkle(table, bid):  # It is never played, so it is a pass that also tells partner of a strain.
        weight = _judgement(weights, table)
        points = weight.points_for_inkle + weight.points_for_sure_inkle * chance
        return worth_of_passing(weights, table) + points * worth_of_a_point(table)
    return _worth_of_declaring(weights, table, bid, chance)


@large_kernel
def worth_of_passing(weights: WeightsRecord, table: Table) -> float:
    """Return what it is worth to the seat to act to let the standing bid, if any, be."""
    weight = _judgement(weights, table)
    contract = table.contract
    partner_may_bid = _partner_may_bid(table)

    if contract == NO_BID or is_inkle(table, contract):
        points = weight.points_for_first_pass
        if table.rules.one_round and not partner_may_bid:
            is_last_to_call = table.call_count + 1 >= table.rules.seats
            points = 0 if is_last_to_call else weight.points_for_third_pass
        return worth_after(table, side_of(table, table.to_act), 0, 0.0) + points * worth_of_a_point(table)

    if is_last_raise(table):
        chance = chance_of(weights, table, contract, expected_tricks(weights, table, STRAIN[contract]))
        return _worth_of_declaring(weights, table, contract, chance)

    chance = _chance_of_standing_bid(weights, table)
    worth = _worth_of_contract(table, side_of(table, table.declarer), contract, chance)
    if partner_may_bid:
        worth += weight.points_left_to_partner * worth_of_a_point(table)
    return worth


@kernel
def _judgement(weights: WeightsRecord, table: Table) -> Column:
    return weights.judgement[table.rules.preset_number]


@kernel
def _chance(odds: float) -> float:
    """Turn log odds, in hundredths, into a chance."""
    return 1 / (1 + math.exp(-odds / 100))


@kernel
def _partner_may_bid(table: Table) -> bool:
    partner = partner_of(table, table.to_act)
    if partner == NOBODY:
        return False
    if partner == table.declarer or has(table.passed, partner):
        return False
    return not table.rules.one_round or table.call_count < INKLING_SEATS


@kernel
def _chance_of_standing_bid(weights: WeightsRecord, table: Table) -> float:
    """Return the chance that another seat makes the bid that stands."""
    weight = _judgement(weights, table)
    if is_misere(table):
        return _chance(weight.odds_of_their_misere)
    strain = STRAIN[table.contract]
    if table.declarer == partner_of(table, table.to_act):
        tricks = expected_tricks(weights, table, strain) + weight.tricks_left_to_partner / 100
        return chance_of(weights, table, table.contract, tricks)
    level = LEVEL[table.contract]
    hundredths = card_count(trick_weights(weights, table, strain), table.hands[table.to_act], strain)
    odds = weight.odds_of_theirs + weight.odds_for_each_defensive_trick * (hundredths / 100 - _USUAL_COUNT)
    odds += weight.odds_for_each_of_their_levels * (level - LOWEST_LEVEL)
    odds += weight.odds_for_each_past_eight * max(level - 8, 0)
    return _chance(odds)


@kernel
def _worth_of_declaring(weights: WeightsRecord, table: Table, bid: int, chance: float) -> float:
    weight = _judgement(weights, table)
    points_for_failing = weight.points_for_failing_open if bid == OPEN_MISERE else weight.points_for_failing
    points = points_for_failing * (1 - chance)
    if LEVEL[bid] == LOWEST_LEVEL:
        points += weight.points_for_six
    return _worth_of_contract(table, side_of(table, table.to_act), bid, chance) + points * worth_of_a_point(table)


@large_kernel
def _worth_of_contract(table: Table, bidders: int, bid: int, chance: float) -> float:
    """Return what it is worth to the seat to act that a side plays this contract, with this chance of making it."""
    is_for_tricks = LEVEL[bid] > 0
    spare_tricks = HAND_SIZE - LEVEL[bid] if is_for_tricks else 0
    undertricks = _USUAL_UNDERTRICKS if is_for_tricks else 0.0
    each_sides_share = 1 / (table.rules.sides - 1)
    value = value_of(table, bid)
    made = worth_after(table, bidders, value, _SHARE_OF_SPARE_TRICKS * spare_tricks * each_sides_share)
    failed = worth_after(table, bidders, -value, (spare_tricks + undertricks) * each_sides_share)
    return chance * made + (1 - chance) * failed

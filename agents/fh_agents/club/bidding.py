"""The auction: make the call after which the match score is expected to be worth most."""

import math

from fh_agents.club.misere import misere_risk
from fh_agents.club.valuation import trick_count
from fh_agents.reading import partner_of
from fh_agents.standing import worth_after
from fh_env.core.bids import BID_OF, LEVEL, LOWEST_LEVEL, MISERE, NO_BID, OPEN_MISERE, PASS_CALL, STRAIN, VALUE
from fh_env.core.bits import has, highest
from fh_env.core.cards import HAND_SIZE, STRAINS
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.table import NOBODY, Table, is_misere, side_of


@large_kernel
def choose_call(table: Table, calls: int) -> int:
    hand, side = table.hands[table.to_act], side_of(table, table.to_act)
    best, most = PASS_CALL, _worth_of_passing(table, hand)
    for strain in range(STRAINS):
        tricks = _side_tricks(table, hand, strain)
        for level in range(LOWEST_LEVEL, min(int(tricks) + 2, HAND_SIZE) + 1):
            bid = BID_OF[level - LOWEST_LEVEL, strain]
            if has(calls, bid):
                worth = _worth(table, side, bid, _chance(1.5 * (tricks - level + 0.3)))
                if worth > most:
                    best, most = bid, worth
    if calls & (1 << MISERE | 1 << OPEN_MISERE):
        risk = misere_risk(hand, table.rules.cards & ~hand)
        for bid in (MISERE, OPEN_MISERE):
            if has(calls, bid):
                worth = _worth(table, side, bid, _chance((2.2 if bid == MISERE else 1.6) - risk))
                if worth > most:
                    best, most = bid, worth
    return best


@kernel
def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


@kernel
def _side_tricks(table: Table, hand: int, strain: int) -> float:
    tricks = trick_count(table, hand, strain) + table.rules.discard_credit
    partner = partner_of(table, table.to_act)
    if partner != NOBODY:
        if table.bids[partner] and not table.bids[table.to_act]:
            bid = highest(table.bids[partner])
            tricks += 1.1 + 0.7 * (LEVEL[bid] - LOWEST_LEVEL) if STRAIN[bid] == strain and LEVEL[bid] else 0.2
        elif not table.bids[partner] and has(table.passed, partner):
            tricks -= 0.2
    if table.contract != NO_BID and table.declarer != partner and STRAIN[table.contract] == strain:
        tricks -= 1
    return tricks


@kernel
def _worth(table: Table, bidders: int, bid: int, chance: float) -> float:
    left = (HAND_SIZE - LEVEL[bid]) / (table.rules.sides - 1) if LEVEL[bid] else 0.0
    made = worth_after(table, bidders, VALUE[bid], 0.7 * left)
    return chance * made + (1 - chance) * worth_after(table, bidders, -VALUE[bid], left + (left > 0))


@kernel
def _worth_of_passing(table: Table, hand: int) -> float:
    if table.contract == NO_BID:
        return worth_after(table, side_of(table, table.to_act), -20, 0.0)
    chance = 0.7
    if not is_misere(table) and table.declarer == partner_of(table, table.to_act):
        chance = _chance(1.5 * (_side_tricks(table, hand, STRAIN[table.contract]) - LEVEL[table.contract] + 0.5))
    return _worth(table, side_of(table, table.declarer), table.contract, chance)

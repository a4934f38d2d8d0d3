"""The hands that an iteration starts from: any state of the match, and a few in contracts that are seldom bid."""

import functools

import numpy as np

from fh_env.core.batched import Indices
from fh_env.core.bids import BID_OF, FIRST_BID, LOWEST_LEVEL, MISERE, OPEN_MISERE, PASS, TRICK_POINTS
from fh_env.core.bits import count, lowest
from fh_env.core.cards import JOKER, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.deal import next_hand
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, Table, Tables, left_of
from fh_env.core.turn import apply
from fh_env.deals import new_tables
from fh_env.notation.names import BID_NAMES
from fh_env.rules import Rules
from fh_train.starts.unusual import make_unusual

LEVEL_SCORES = 0.35  # The share of hands that open a match.
_SEVENS = BID_OF[7 - LOWEST_LEVEL]
# Each contract is given the most suitable of so many deals.
_BEST_OF = {BID_OF[0, NO_TRUMPS]: 2, _SEVENS[NO_TRUMPS]: 6, BID_OF[2, NO_TRUMPS]: 20, MISERE: 20, OPEN_MISERE: 100}


def openings(rules: Rules, n: int, forced: float, rng: np.random.Generator, unusual: float = 0.0) -> Tables:
    """Deal so many hands at random scores. The shares `forced` and `unusual` are as in a stage's settings."""
    tables = new_tables(rules, rng.integers(2**64, size=n, dtype=np.uint64))
    scores = rng.normal(0.2 * rules.target, 0.5 * rules.target, (n, rules.sides)) // TRICK_POINTS * TRICK_POINTS
    scores[rng.random(n) < LEVEL_SCORES] = 0
    furthest = rules.target - TRICK_POINTS
    tables["scores"][:, : rules.sides] = scores.clip(-furthest, furthest)

    contracts = rng.choice(_forcible(rules), rng.binomial(n, forced))
    _force_all(tables, contracts, np.array([_BEST_OF[bid] for bid in contracts], np.int64))
    if unusual:
        rest = tables[len(contracts) :]
        make_unusual(rest[: rng.binomial(n, unusual)], rng.integers(2**64, size=1, dtype=np.uint64))
    return tables


@functools.cache
def _forcible(rules: Rules) -> list[int]:
    played = [name for name in rules.bid_values if not rules.is_inkle(name)]
    return [bid for bid in _BEST_OF if BID_NAMES[bid] in played and not _is_out_of_reach(rules, bid)]


def _is_out_of_reach(rules: Rules, bid: int) -> bool:
    """A cheap open misère does not outrank every bid of the level that it must be bid over."""
    highest_needed = rules.bid_values.get(f"{rules.open_misere_over}H", 0)
    return bid == OPEN_MISERE and highest_needed >= rules.open_misere_value


@large_kernel
def _force_all(tables: Tables, contracts: Indices, deals: Indices) -> None:
    """Have the second seat to call win each contract. A misère may need a bid for tricks before it."""
    for i in range(len(contracts)):
        table = tables[i]
        contract = contracts[i]
        _redeal(table, deals[i], -1 if contract in (MISERE, OPEN_MISERE) else 1)
        level_before = 0
        if contract == MISERE:
            level_before = 7
        elif contract == OPEN_MISERE:
            level_before = table.rules.open_misere_over
        while table.phase == AUCTION:
            if table.call_count == 0 and level_before:
                suit = _longest_suit(table.hands[table.to_act])
                apply(table, FIRST_BID + BID_OF[level_before - LOWEST_LEVEL, suit])
            else:
                apply(table, FIRST_BID + contract if table.call_count == 1 else PASS)


@kernel
def _redeal(table: Table, deals: int, direction: int) -> None:
    """Of several deals, keep the one where the second seat to call has the highest or the lowest cards."""
    best = -np.inf
    best_rng, best_dealer = table.rng[0], table.dealer
    for _ in range(deals):
        rng, dealer = table.rng[0], table.dealer
        next_hand(table)
        merit = direction * _height(table.hands[left_of(table, table.to_act)])
        if merit > best:
            best = merit
            best_rng, best_dealer = rng, dealer
    table.rng[0], table.dealer = best_rng, best_dealer
    next_hand(table)


@kernel
def _height(hand: int) -> int:
    total = 0
    while hand:
        card = lowest(hand)
        total += (RANKS + 2 if card == JOKER else card % RANKS) ** 2
        hand &= hand - 1
    return total


@kernel
def _longest_suit(hand: int) -> int:
    longest = 0
    for suit in range(1, SUITS):
        if count(hand & SUIT_CARDS[suit, suit]) > count(hand & SUIT_CARDS[longest, longest]):
            longest = suit
    return longest

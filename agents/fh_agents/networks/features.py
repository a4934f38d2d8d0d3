"""The network's input: the observation, rearranged so that like positions look alike.

Each suit is one row, trumps first, with the bowers and the Joker where they belong. Within a row, cards
still in play close ranks, so "the second-best heart left" always sits in the same place. The network
scores places, and `slots` says which place stands for each action.

A `Wiring` holds the index tables. The kernels here follow them, and `fh_train.SuitFeatures` does so in torch.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core import layout
from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID, MISERE, OPEN_MISERE, PASS
from fh_env.core.cards import JACK, JOKER, JOKER_LEAD, NO_TRUMPS, RANKS, STRAINS, SUITS, suit_order
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.observe import observe, write_observation
from fh_env.core.table import Tables
from fh_env.rules import Rules

# Features are picked from the observation, followed by the action mask, a zero and a one.
MASK = layout.OBSERVATION_SIZE
ZERO = MASK + ACTION_COUNT
ONE = ZERO + 1

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

NO_CARD = -1
CLOSED_PLANES = np.array(
    [field.start for field in (layout.HAND, layout.UNSEEN, layout.EXPOSED, layout.TRICK, layout.WINNING_CARD)]
)
SUIT_ACTIONS = 1 + len(BID_OF)  # Leading the Joker as the suit, and its bids.
_SUITLESS_BIDS = [*BID_OF[:, NO_TRUMPS], MISERE, OPEN_MISERE]
SUITLESS_ACTIONS = [JOKER, *(FIRST_BID + bid for bid in _SUITLESS_BIDS), PASS]


class Wiring(NamedTuple):
    cards: NDArray[np.int64]  # [trumps, row, place]: from the top of the suit, then NO_CARD
    suit_sources: NDArray[np.uint16]  # [trumps, row, feature]
    table_sources: NDArray[np.uint16]  # [feature]
    slots: NDArray[np.int64]  # [trumps, action], but for the cards in rows, whose places move
    places: int  # in a row
    suit_features: int


class Features(NamedTuple):
    suits: NDArray[np.float32]  # [row, n, feature]
    table: NDArray[np.float32]  # [n, feature]
    slots: NDArray[np.int64]  # [n, action]


@functools.cache
def wiring_for(preset: str) -> Wiring:
    rules = Rules.of(preset)
    rows = [[suit ^ (trumps % SUITS) for suit in range(SUITS)] for trumps in range(STRAINS)]
    places = (rules.cards >> (SUITS - 1) * RANKS).bit_count() + 1  # A red suit with its Joker and left bower.
    cards = np.full((STRAINS, SUITS, places), NO_CARD)
    slots = np.zeros((STRAINS, ACTION_COUNT), np.int64)
    slots[:, SUITLESS_ACTIONS] = SUITS * (places + SUIT_ACTIONS) + np.arange(len(SUITLESS_ACTIONS))
    suit_sources = []
    for trumps, row in np.ndindex(STRAINS, SUITS):
        suit = rows[trumps][row]
        in_pack = [card for card in reversed(suit_order(trumps, suit)) if rules.cards >> card & 1]
        cards[trumps, row, : len(in_pack)] = in_pack
        actions = [JOKER_LEAD + suit, *(FIRST_BID + BID_OF[:, suit])]
        slots[trumps, actions] = row * (places + SUIT_ACTIONS) + places + np.arange(SUIT_ACTIONS)
        suit_sources.append(_suit_sources(rules, trumps, suit, cards[trumps, row].tolist()))
    return Wiring(
        cards,
        np.array(suit_sources, np.uint16).reshape(STRAINS, SUITS, -1),
        np.array(_table_sources(rules), np.uint16),
        slots,
        places,
        len(CLOSED_PLANES) * places + len(suit_sources[0]),
    )


def _at(field: layout.Field, columns: list[int], rows: int = 1) -> list[int]:
    return [
        ZERO if column == NO_CARD else field.start + row * field.width + column
        for row in range(rows)
        for column in columns
    ]


def _row(field: layout.Field, row: int = 0) -> list[int]:
    return [field.start + row * field.width + column for column in range(field.width)]


def _about_bids(rules: Rules, bids: list[int]) -> list[int]:
    return [
        *_at(layout.BIDS_MADE, bids, rules.seats),
        *_at(layout.CONTRACT, bids),
        *_at(layout.WINNING_BIDS, bids, rules.sides),
        *(MASK + FIRST_BID + bid for bid in bids),
    ]


def _suit_sources(rules: Rules, trumps: int, suit: int, cards: list[int]) -> list[int]:
    left_bower = (suit ^ 1) * RANKS + JACK
    return [
        *_at(layout.HAND, [*cards, left_bower if trumps == NO_TRUMPS else NO_CARD, JOKER]),
        *_at(layout.PLAYED, cards, rules.seats),
        *_at(layout.LEADS, cards),
        *_row(layout.LENGTHS, suit),
        *_row(layout.UNSEEN_LENGTHS, suit),
        *_at(layout.VOIDS, [suit], rules.seats),
        *(field.start + suit for field in (layout.TRUMPS, layout.LED, layout.SUITS_LED)),
        *_about_bids(rules, BID_OF[:, suit].tolist()),
        *(ONE if suit >= other else ZERO for other in range(1, SUITS)),
    ]


def _table_sources(rules: Rules) -> list[int]:
    whole = (
        *(layout.PASSED, layout.DECLARER, layout.DEALER, layout.PHASE, layout.DISCARD_COUNT),
        *(layout.TRICK_SIZE, layout.WINNING_SEAT, layout.TRICKS_PLAYED, layout.TO_MAKE, layout.TO_SET),
    )
    return [
        *(source for field in whole for source in _row(field)),
        *(source for side in range(rules.sides) for source in _row(layout.TRICKS, side)[:7]),
        *(source for side in range(rules.sides) for source in _row(layout.STANDING, side)),
        *(CLOSED_PLANES + JOKER),
        layout.TRUMPS.start + NO_TRUMPS,
        *_about_bids(rules, _SUITLESS_BIDS),
    ]


def features_of(wiring: Wiring, observations: NDArray[Any], masks: NDArray[Any]) -> Features:
    features = Features(
        np.empty((SUITS, len(masks), wiring.suit_features), np.float32),
        np.empty((len(masks), len(wiring.table_sources)), np.float32),
        np.empty((len(masks), ACTION_COUNT), np.int64),
    )
    _encode_arrays(wiring, observations, masks, features)
    return features


@large_kernel
def _encode_arrays(wiring: Wiring, observations: NDArray[Any], masks: NDArray[Any], features: Features) -> None:
    source = _new_source()
    for n in range(len(masks)):
        for i in range(MASK):
            source[i] = observations[n, i] != 0
        for action in range(ACTION_COUNT):
            source[MASK + action] = masks[n, action] != 0
        _encode(wiring, source, n, features)


@large_kernel
def encode_tables(wiring: Wiring, tables: Tables, where: Indices, features: Features) -> None:
    """For the seat to act at each chosen table."""
    source = _new_source()
    for n in range(len(where)):
        table = tables[where[n]]
        observe(table, table.to_act, source, source[MASK:])
        _encode(wiring, source, n, features)


@kernel
def _new_source() -> NDArray[np.int8]:
    source = np.zeros(ONE + 1, np.int8)
    source[ONE] = 1
    return source


@kernel
def _encode(wiring: Wiring, source: NDArray[np.int8], n: int, features: Features) -> None:
    cards, suit_sources, table_sources, fixed_slots, places, _ = wiring
    suits, whole, slots = features
    closed, trumps = len(CLOSED_PLANES) * places, NO_TRUMPS
    for suit in range(SUITS):
        trumps = suit if source[layout.TRUMPS.start + suit] else trumps
    for action in range(ACTION_COUNT):
        slots[n, action] = fixed_slots[trumps, action]
    for feature in range(len(table_sources)):
        whole[n, feature] = source[table_sources[feature]]
    for row in range(SUITS):
        out, sources = suits[row, n], suit_sources[trumps, row]
        for feature in range(closed):
            out[feature] = 0
        for feature in range(len(sources)):
            out[np.uint64(closed + feature)] = source[sources[feature]]
        place = 0
        for card in cards[trumps, row]:
            if card == NO_CARD:
                break
            in_play = 0
            for plane in range(len(CLOSED_PLANES)):
                bit = source[np.uint64(CLOSED_PLANES[plane] + card)]
                out[np.uint64(plane * places + place)] = bit
                in_play |= bit
            slots[n, card] = row * (places + SUIT_ACTIONS) + place
            place += in_play


@large_kernel
def fingerprints(tables: Tables, where: Indices) -> Indices:
    """A hash of the observation of the seat to act, at each chosen table."""
    prints, observation = np.empty(len(where), np.int64), np.empty(MASK, np.int8)
    for n in range(len(where)):
        table, mixed = tables[where[n]], np.uint64(0)
        write_observation(table, table.to_act, observation)
        for word in observation.view(np.uint64):
            mixed = (mixed ^ word) * _ODD_MULTIPLIER
            mixed ^= mixed >> np.uint64(29)
        prints[n] = mixed
    return prints

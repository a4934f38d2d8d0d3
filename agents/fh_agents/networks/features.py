"""The network's input: the observation, rearranged so that like positions look alike.

Each suit is one row, trumps first, with the bowers and the Joker where they belong. Within a row, cards
still in play close ranks, so "the second-best heart left" always sits in the same place. The network
scores places, and `slots` says which place stands for each action.

A `Wiring` holds the index tables. The kernels here follow them, and the trainer's model does so in torch.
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
from fh_env.core.options import RULES_SIZE, write_options
from fh_env.core.table import Tables
from fh_env.rules import Rules

# Features are picked from the observation, followed by the action mask, a zero, a one and the house options.
MASK = layout.OBSERVATION_SIZE
ZERO = MASK + ACTION_COUNT
ONE = ZERO + 1
OPTIONS = ONE + 1

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_TRICKS_COUNTED = 7  # For each side. Any more show in the tricks still needed.

NO_CARD = -1
# The sets of cards that close ranks. Between them they hold every card that is still in play.
CLOSED_PLANES = np.array(
    [field.start for field in (layout.HAND, layout.UNSEEN, layout.EXPOSED, layout.TRICK, layout.WINNING_CARD)]
)
SUIT_ACTIONS = 1 + len(BID_OF)  # Leading the Joker as the suit, and its bids.
_SUITLESS_BIDS = [*BID_OF[:, NO_TRUMPS], MISERE, OPEN_MISERE]
SUITLESS_ACTIONS = [JOKER, *(FIRST_BID + bid for bid in _SUITLESS_BIDS), PASS]


class Wiring(NamedTuple):
    """The index tables that turn one preset's observations into features, and the network's outputs into logits."""

    cards: NDArray[np.int64]
    """The cards of each row from the top of the suit, and then `NO_CARD`, as `[trumps, row, place]`."""
    suit_sources: NDArray[np.uint16]
    """Where each of a row's features comes from, after those that close ranks, as `[trumps, row, feature]`."""
    table_sources: NDArray[np.uint16]
    """Where each feature of the whole table comes from."""
    slots: NDArray[np.int64]
    """The output that scores each action, as `[trumps, action]`. The cards in rows have none, as their places move."""
    places: int
    """The number of places in a row."""
    suit_features: int
    """The number of features in a row."""


class Features(NamedTuple):
    """The network's input for some positions."""

    suits: NDArray[np.float32]
    """Each row's features, as `[row, n, feature]`."""
    table: NDArray[np.float32]
    """The whole table's features, as `[n, feature]`."""
    slots: NDArray[np.int64]
    """The output that scores each action, as `[n, action]`."""


@functools.cache
def wiring_for(preset: str, reads_rules: bool = False) -> Wiring:
    """Return the index tables for a preset. With `reads_rules`, the house options end the table's features."""
    rules = Rules.of(preset)
    # The longest row is a red suit, with the Joker and the left bower.
    places = (rules.cards >> ((SUITS - 1) * RANKS)).bit_count() + 1
    row_slots = places + SUIT_ACTIONS

    cards = np.full((STRAINS, SUITS, places), NO_CARD)
    slots = np.zeros((STRAINS, ACTION_COUNT), np.int64)
    slots[:, SUITLESS_ACTIONS] = SUITS * row_slots + np.arange(len(SUITLESS_ACTIONS))
    suit_sources = []
    for trumps, row in np.ndindex(STRAINS, SUITS):
        suit = row ^ (trumps % SUITS)  # Trumps come first, and then the other suit of their colour.
        in_pack = [card for card in reversed(suit_order(trumps, suit)) if (rules.cards >> card) & 1]
        cards[trumps, row, : len(in_pack)] = in_pack
        actions = [JOKER_LEAD + suit, *(FIRST_BID + BID_OF[:, suit])]
        slots[trumps, actions] = row * row_slots + places + np.arange(SUIT_ACTIONS)
        suit_sources.append(_suit_sources(rules, trumps, suit, cards[trumps, row].tolist()))

    table_sources = _table_sources(rules)
    if reads_rules:
        table_sources += range(OPTIONS, OPTIONS + RULES_SIZE)
    return Wiring(
        cards=cards,
        suit_sources=np.array(suit_sources, np.uint16).reshape(STRAINS, SUITS, -1),
        table_sources=np.array(table_sources, np.uint16),
        slots=slots,
        places=places,
        suit_features=len(CLOSED_PLANES) * places + len(suit_sources[0]),
    )


def _at(field: layout.Field, columns: list[int], rows: int = 1) -> list[int]:
    """Return the sources of some columns of a field, in each of its first few rows."""
    return [
        ZERO if column == NO_CARD else field.start + row * field.width + column
        for row in range(rows)
        for column in columns
    ]


def _row(field: layout.Field, row: int = 0) -> list[int]:
    """Return the sources of one whole row of a field."""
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
        *(ONE if suit >= other else ZERO for other in range(1, SUITS)),  # The suit's rank in the auction.
    ]


def _table_sources(rules: Rules) -> list[int]:
    whole_fields = (
        layout.PASSED,
        layout.DECLARER,
        layout.DEALER,
        layout.PHASE,
        layout.DISCARD_COUNT,
        layout.TRICK_SIZE,
        layout.WINNING_SEAT,
        layout.TRICKS_PLAYED,
        layout.TO_MAKE,
        layout.TO_SET,
    )
    sources = []
    for field in whole_fields:
        sources += _row(field)
    for side in range(rules.sides):
        sources += _row(layout.TRICKS, side)[:_TRICKS_COUNTED]
    for side in range(rules.sides):
        sources += _row(layout.STANDING, side)
    return [*sources, *(CLOSED_PLANES + JOKER), layout.TRUMPS.start + NO_TRUMPS, *_about_bids(rules, _SUITLESS_BIDS)]


def features_of(wiring: Wiring, observations: NDArray[Any], masks: NDArray[Any]) -> Features:
    """Return the features of some observations, with their action masks."""
    features = Features(
        suits=np.empty((SUITS, len(masks), wiring.suit_features), np.float32),
        table=np.empty((len(masks), len(wiring.table_sources)), np.float32),
        slots=np.empty((len(masks), ACTION_COUNT), np.int64),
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
    """Write the features of the seat to act at each chosen table."""
    source = _new_source()
    for n in range(len(where)):
        table = tables[where[n]]
        observe(table, table.to_act, source, source[MASK:])
        write_options(table, source[OPTIONS:])
        _encode(wiring, source, n, features)


@kernel
def _new_source() -> NDArray[np.int8]:
    source = np.zeros(OPTIONS + RULES_SIZE, np.int8)
    source[ONE] = 1
    return source


@kernel
def _encode(wiring: Wiring, source: NDArray[np.int8], n: int, features: Features) -> None:
    """Write the `n`th position's features. An unsigned index spares Numba's check for one that counts from the end."""
    cards, suit_sources, table_sources, fixed_slots, places, _ = wiring
    suits, whole_table, slots = features
    trumps = NO_TRUMPS
    for suit in range(SUITS):
        if source[layout.TRUMPS.start + suit]:
            trumps = suit
    for action in range(ACTION_COUNT):
        slots[n, action] = fixed_slots[trumps, action]
    for feature in range(len(table_sources)):
        whole_table[n, feature] = source[table_sources[feature]]

    closed_features = len(CLOSED_PLANES) * places
    for row in range(SUITS):
        out = suits[row, n]
        sources = suit_sources[trumps, row]
        for feature in range(closed_features):
            out[feature] = 0
        for feature in range(len(sources)):
            out[np.uint64(closed_features + feature)] = source[sources[feature]]

        # Close ranks: a card that is out of play leaves its place to the next.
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
    """Return a hash of the observation of the seat to act at each chosen table."""
    hashes = np.empty(len(where), np.int64)
    observation = np.empty(layout.OBSERVATION_SIZE, np.int8)
    for n in range(len(where)):
        table = tables[where[n]]
        write_observation(table, table.to_act, observation)
        mixed = np.uint64(0)
        for word in observation.view(np.uint64):
            mixed = (mixed ^ word) * _ODD_MULTIPLIER
            mixed ^= mixed >> np.uint64(29)
        hashes[n] = mixed
    return hashes

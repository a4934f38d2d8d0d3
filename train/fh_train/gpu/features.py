"""The built-in network's input at a bit a feature, which is all that a GPU's thread has room for."""

import functools
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from fh_agents.networks.features import CLOSED_PLANES, MASK, NO_CARD, ONE, SUIT_ACTIONS, ZERO, wiring_for
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import lowest
from fh_env.core.cards import STRAINS, SUITS
from fh_env.core.many import Indices
from fh_env.core.native.instructions import WORD, blank_words
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.observe import write_packed
from fh_env.core.table import Tables
from fh_env.core.turn import choices, first_choice
from fh_train.gpu.launch import for_each
from fh_train.models.features import Aligned, SuitFeatures, unpack

ROWS = SUITS + 1  # The last is the table's.
BITS = 32  # in a word of a row
_SOURCE_WORDS = ONE // WORD + 1


class Packed(NamedTuple):
    words: Any  # int32[n, row, word]
    slots: Any  # int8[n, action]

    def only(self, rows: slice | Tensor) -> "Packed":
        return Packed(self.words[rows], self.slots[rows])

    def aligned(self, features: SuitFeatures) -> Aligned:
        rows = unpack(self.words.view(torch.uint8))
        return Aligned(rows[:, :SUITS, : features.suit_size], rows[:, SUITS, : features.table_size], self.slots.long())


class _Wiring(NamedTuple):
    sources: Any  # [trumps, row, feature]: ZERO where cards close ranks, and to fill the last word
    cards: Any
    slots: Any


def packed_features(preset: str, tables: Tensor, where: Tensor) -> Packed:
    """For the seat to act at each chosen table."""
    wiring = _wiring_on(tables.device, preset)
    words = tables.new_empty(len(where), ROWS, wiring.sources.shape[2] // BITS, dtype=torch.int32)
    packed = Packed(words, tables.new_empty(len(where), ACTION_COUNT, dtype=torch.int8))
    for_each(len(where), _encode, tables, where, wiring, packed)
    return packed


@functools.cache
def _wiring_on(device: torch.device, preset: str) -> _Wiring:
    wiring = wiring_for(preset)
    longest = max(wiring.suit_features, len(wiring.table_sources))
    sources = np.full((STRAINS, ROWS, longest + -longest % BITS), ZERO, np.uint16)
    sources[:, :SUITS, len(CLOSED_PLANES) * wiring.places : wiring.suit_features] = wiring.suit_sources
    sources[:, SUITS, : len(wiring.table_sources)] = wiring.table_sources
    return _Wiring(*(torch.from_numpy(each).to(device) for each in (sources, wiring.cards, wiring.slots)))


@large_kernel
def _encode(n: int, tables: Tables, where: Indices, wiring: _Wiring, packed: Packed) -> None:
    table, source = tables[where[n]], blank_words(_SOURCE_WORDS)
    write_packed(table, table.to_act, source)
    _set(source, ONE)
    legal, trumps, places = choices(table), table.trumps, wiring.cards.shape[2]
    while legal:
        _set(source, MASK + first_choice(table) + lowest(legal))
        legal &= legal - 1

    for row in range(ROWS):
        for word in range(packed.words.shape[2]):
            bits = 0
            for bit in range(BITS):
                bits |= _get(source, wiring.sources[trumps, row, np.uint32(word * BITS + bit)]) << bit
            packed.words[n, row, word] = bits
    for action in range(ACTION_COUNT):
        packed.slots[n, action] = wiring.slots[trumps, action]
    for row in range(SUITS):
        place = 0
        for card in wiring.cards[trumps, row]:
            if card == NO_CARD:
                break
            packed.slots[n, card], in_play = row * (places + SUIT_ACTIONS) + place, 0
            for plane in range(len(CLOSED_PLANES)):
                if _get(source, CLOSED_PLANES[plane] + card):
                    feature, in_play = plane * places + place, 1
                    packed.words[n, row, feature // BITS] |= 1 << feature % BITS
            place += in_play


@kernel
def _get(words: Indices, bit: int) -> int:
    return int(words[bit >> 6] >> (bit & WORD - 1) & 1)


@kernel
def _set(words: Indices, bit: int) -> None:
    words[bit >> 6] |= 1 << (bit & WORD - 1)

"""The suit-aligned features as a torch module, for any model to start with."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fh_agents.networks.features import (
    CLOSED_PLANES,
    NO_CARD,
    SUIT_ACTIONS,
    SUITLESS_ACTIONS,
    ZERO,
    features_of,
    wiring_for,
)
from fh_env import Rules
from fh_env.core import layout
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import NO_TRUMPS, STRAINS, SUITS
from fh_env.rules import RulesLike


class Aligned(NamedTuple):
    """A batch of observations, as `SuitFeatures` rearranges them."""

    suits: Tensor  # [n, 4, suit_size]: trumps first
    table: Tensor  # [n, table_size]
    slots: Tensor  # [n, action]: for `by_action`


class SuitFeatures(nn.Module):
    """The observation as a row for each suit, in which cards still in play close ranks. It has no weights.

    Score `suit_slots` moves for each row and `table_slots` for the table, and `by_action` puts them in order.
    """

    closed_sources: Tensor
    suit_sources: Tensor
    table_sources: Tensor
    homes: Tensor
    fixed_slots: Tensor

    def __init__(self, rules: RulesLike = "australian") -> None:
        super().__init__()
        self.wiring = wiring = wiring_for(Rules.of(rules).preset)
        self.suit_size = wiring.suit_features
        self.table_size = len(wiring.table_sources)
        self.suit_slots = wiring.places + SUIT_ACTIONS
        self.table_slots = len(SUITLESS_ACTIONS)

        # An action's home is its card's place in the rows before they close ranks, or else a place after those.
        homes = np.tile(SUITS * wiring.places + np.arange(ACTION_COUNT), (STRAINS, 1))
        for trumps, cards_by_place in enumerate(wiring.cards.reshape(STRAINS, -1)):
            homes[trumps, cards_by_place[cards_by_place != NO_CARD]] = np.flatnonzero(cards_by_place != NO_CARD)
        cards = wiring.cards[:, :, None]
        tables = {
            "closed_sources": np.where(cards == NO_CARD, ZERO, CLOSED_PLANES[:, None] + cards),
            "suit_sources": wiring.suit_sources,
            "table_sources": wiring.table_sources,
            "homes": homes,
            "fixed_slots": wiring.slots,
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table.astype(np.int64)), persistent=False)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Aligned:
        """Return `suits` as `[n, 4, suit_size]`, `table` as `[n, table_size]`, and the `slots` for `by_action`."""
        is_traced = torch.compiler.is_compiling() or torch.jit.is_tracing() or observation.requires_grad  # type: ignore[attr-defined]
        if is_traced or not observation.is_cpu:
            return self._in_torch(observation.float(), action_mask.float())
        # The kernel gives the same, many times sooner.
        arrays = (tensor.float().contiguous().numpy() for tensor in (observation, action_mask))
        suits, table, slots = map(torch.from_numpy, features_of(self.wiring, *arrays))
        return Aligned(suits.transpose(0, 1), table, slots)

    def _in_torch(self, observation: Tensor, action_mask: Tensor) -> Aligned:
        places = self.wiring.places
        zero = torch.zeros_like(action_mask[:, :1])
        source = torch.cat([observation, action_mask, zero, torch.ones_like(zero)], 1)
        trumps = trumps_in(observation)

        def pick(sources: Tensor) -> Tensor:
            return source.gather(1, sources.flatten(1)[trumps]).view(-1, *sources.shape[1:])

        planes = pick(self.closed_sources)  # [n, row, plane, place]
        is_in_play = planes.amax(2)
        place = (is_in_play @ source.new_ones(places, places).triu(1)).long()  # The cards in play above each.
        closed = torch.zeros_like(planes).scatter_add(3, place[:, :, None].expand_as(planes), planes)
        moved = place + torch.arange(SUITS, device=place.device)[:, None] * self.suit_slots
        return Aligned(
            torch.cat([closed.flatten(2), pick(self.suit_sources)], 2),
            source.index_select(1, self.table_sources),
            torch.cat([moved.flatten(1), self.fixed_slots[trumps]], 1).gather(1, self.homes[trumps]),
        )

    @staticmethod
    def by_action(suits: Tensor, table: Tensor, slots: Tensor) -> Tensor:
        """Put scores of `[n, 4, suit_slots]` and `[n, table_slots]` in order, as `[n, 85]`. A further axis is kept."""
        by_slot = torch.cat([suits.flatten(1, 2), table], 1)
        if by_slot.ndim > 2:
            slots = slots[..., None].expand(-1, -1, by_slot.shape[2])
        return by_slot.gather(1, slots)


def trumps_in(observation: Tensor) -> Tensor:
    """The strain that is trumps in each observation. It is no-trumps until the auction ends."""
    is_trumps = observation[:, layout.TRUMPS.start : layout.TRUMPS.start + SUITS].long()
    return NO_TRUMPS + (is_trumps * (torch.arange(SUITS, device=is_trumps.device) - NO_TRUMPS)).sum(1)


def unpack(packed: Tensor) -> Tensor:
    """Turn packed observations, `uint8[..., 184]`, into float32 ones on the same device."""
    shifts = torch.arange(8, dtype=torch.uint8, device=packed.device)
    return (packed[..., None] >> shifts & 1).flatten(-2).float()

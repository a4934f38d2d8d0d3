"""A specialist with its wiring around it, as one torch module from observations to logits, for a tier's file."""

import numpy as np
import torch
from torch import Tensor, nn

from fh_agents.network.features import CLOSED_PLANES, NO_CARD, SUIT_ACTIONS, ZERO
from fh_env.core import layout
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import CARDS, NO_TRUMPS, STRAINS, SUITS
from fh_train.policy import RULED_OUT
from fh_train.specialist import Specialist

_HIGHER_EQUAL = RULED_OUT / 2  # Of cards that are equals, the network is trained to play only the lowest.


class TierGraph(nn.Module):
    closed_sources: Tensor
    suit_sources: Tensor
    table_sources: Tensor
    homes: Tensor
    fixed_slots: Tensor

    def __init__(self, network: Specialist) -> None:
        super().__init__()
        self.network, wiring = network, network.wiring
        cards = wiring.cards[:, :, None]
        closed_sources = np.where(cards == NO_CARD, ZERO, CLOSED_PLANES[:, None] + cards)

        # An action's home is its card's place in the rows before they close ranks, or else a place after those.
        in_rows = SUITS * wiring.places
        homes = np.tile(in_rows + np.arange(ACTION_COUNT), (STRAINS, 1))
        for trumps, cards_by_place in enumerate(wiring.cards.reshape(STRAINS, -1)):
            homes[trumps, cards_by_place[cards_by_place != NO_CARD]] = np.flatnonzero(cards_by_place != NO_CARD)

        tables = {"closed_sources": closed_sources, "homes": homes, "fixed_slots": wiring.slots}
        for name, table in (
            tables | {"suit_sources": wiring.suit_sources, "table_sources": wiring.table_sources}
        ).items():
            self.register_buffer(name, torch.from_numpy(table.astype(np.int64)))

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        places, zero = self.network.wiring.places, torch.zeros_like(action_mask[:, :1])
        source = torch.cat([observation, action_mask, zero, torch.ones_like(zero)], 1)
        suit_is_trumps = observation[:, layout.TRUMPS.start : layout.TRUMPS.start + SUITS].long()
        trumps = NO_TRUMPS + (suit_is_trumps * (torch.arange(SUITS) - NO_TRUMPS)).sum(1)

        def pick(sources: Tensor) -> Tensor:
            return source.gather(1, sources.flatten(1)[trumps]).float().unflatten(1, sources.shape[1:])

        planes = pick(self.closed_sources)  # [n, row, plane, place]
        in_play = planes.amax(2)
        place = (in_play @ torch.ones(places, places).triu(1)).long()
        closed = torch.zeros_like(planes).scatter_add(3, place[:, :, None].expand_as(planes), planes)
        suits = torch.cat([closed.flatten(2), pick(self.suit_sources)], 2).transpose(0, 1)
        hidden = self.network.trunk(suits, source.index_select(1, self.table_sources).float())

        moved = place + torch.arange(SUITS)[:, None] * (places + SUIT_ACTIONS)
        slots = torch.cat([moved.flatten(1), self.fixed_slots[trumps]], 1).gather(1, self.homes[trumps])

        held_below = nn.functional.pad(closed[:, :, 0, 1:], (0, 1 + SUIT_ACTIONS)).flatten(1)
        policy = self.network.policy(*hidden)
        policy = policy + _HIGHER_EQUAL * nn.functional.pad(held_below, (0, policy.shape[1] - held_below.shape[1]))
        logits = torch.where(action_mask > 0, policy.gather(1, slots), RULED_OUT)

        beliefs = self.network.beliefs(*hidden)
        return logits, beliefs.gather(1, slots[:, :CARDS, None].expand(-1, -1, beliefs.shape[2])).softmax(2)

"""A model of how a contract turns out, from every hand and the kitty. It is never exported."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from fh_agents.networks.features import NO_CARD, wiring_for
from fh_env import Rules
from fh_env.core.bids import BIDS
from fh_env.core.bits import has
from fh_env.core.cards import HAND_SIZE, JOKER, SUITS
from fh_env.core.many import Flags
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import MAX_SEATS, Tables
from fh_train.models.network import in_bfloat16

_WIDTH = 64
_PILES = MAX_SEATS + 1  # The seats from the declarer's, then the kitty.
_TABLE_SIZE = BIDS + _PILES + MAX_SEATS


class OutcomeModel(nn.Module):
    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.cards = wiring_for(rules.preset).cards
        self.read_suit = nn.Linear(2 * _PILES * self.cards.shape[2], _WIDTH, bias=False)
        self.context = nn.Linear(_TABLE_SIZE, _WIDTH)
        self.trumps = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.expand = nn.Linear(_WIDTH, 2 * _WIDTH)
        self.trunk = nn.Sequential(
            nn.Linear(5 * _WIDTH, 4 * _WIDTH), nn.ReLU(), nn.Linear(4 * _WIDTH, 2 * _WIDTH), nn.ReLU()
        )
        self.head = nn.Linear(2 * _WIDTH, HAND_SIZE + 1)

    def forward(self, tables: Tables, bots: Flags) -> Tensor:
        """`[n, tricks]`: logits of what the declarer's side takes. `bots[n, seat]` marks the scripted players."""
        device = self.head.weight.device
        suits, table = (torch.from_numpy(each).to(device) for each in _features(tables, bots, self.cards))
        with in_bfloat16(device):
            context = self.context(table.float())
            suits = self.read_suit(suits.float()).add_(context).relu_()  # [suit, n, width], trumps first
            suits = self.expand(suits + self.trumps(suits[0])).relu_()
            logits: Tensor = self.head(self.trunk(torch.cat([context, suits[0], suits.sum(0) / 2], 1)))
        return logits.float()

    def hidden_matrices(self) -> list[Tensor]:
        return [weight for weight in self.parameters() if weight.ndim == 2 and weight is not self.head.weight]


@large_kernel
def _features(tables: Tables, bots: Flags, cards: NDArray[np.int64]) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """For each suit and pile: the cards dealt to it, from the top, and how many, in unary."""
    places = cards.shape[2]
    suits = np.zeros((SUITS, len(tables), 2 * _PILES * places), np.int8)
    whole = np.zeros((len(tables), _TABLE_SIZE), np.int8)
    for n in range(len(tables)):
        table = tables[n]
        whole[n, table.contract] = 1
        for pile in range(_PILES):
            seat = (table.declarer + pile) % table.rules.seats
            held = table.kitty if pile == MAX_SEATS else table.dealt[seat] * (pile < table.rules.seats)
            whole[n, BIDS + pile] = has(held, JOKER)
            if pile < table.rules.seats:
                whole[n, BIDS + _PILES + pile] = bots[n, seat]
            held |= table.kitty * (pile == 0)
            for row in range(SUITS):
                start, length = 2 * pile * places, 0
                for place in range(places):
                    card = cards[table.trumps, row, place]
                    if card != NO_CARD and has(held, card):
                        suits[row, n, start + place] = suits[row, n, start + places + length] = 1
                        length += 1
    return suits, whole

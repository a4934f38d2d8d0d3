"""A model of how a contract turns out, from every hand and the kitty. It is never exported."""

import torch
from torch import Tensor, nn

from fh_agents.networks.features import wiring_for
from fh_env import Rules
from fh_env.core.batched import Flags
from fh_env.core.cards import HAND_SIZE
from fh_env.core.table import Tables
from fh_train.algorithms.auction.outcome_features import PILES, TABLE_SIZE, features
from fh_train.models.network import in_bfloat16

_WIDTH = 64


class OutcomeModel(nn.Module):
    """Predicts how many tricks the declarer's side takes, once the auction is over."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.cards = wiring_for(rules.preset).cards
        self.read_suit = nn.Linear(2 * PILES * self.cards.shape[2], _WIDTH, bias=False)
        self.context = nn.Linear(TABLE_SIZE, _WIDTH)
        self.trumps = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.expand = nn.Linear(_WIDTH, 2 * _WIDTH)
        self.trunk = nn.Sequential(
            nn.Linear(5 * _WIDTH, 4 * _WIDTH), nn.ReLU(), nn.Linear(4 * _WIDTH, 2 * _WIDTH), nn.ReLU()
        )
        self.head = nn.Linear(2 * _WIDTH, HAND_SIZE + 1)

    def forward(self, tables: Tables, bots: Flags) -> Tensor:
        """Return a logit for each number of tricks at each table. `bots[n, seat]` marks the scripted players."""
        device = self.head.weight.device
        suits, table = (torch.from_numpy(each).to(device) for each in features(tables, bots, self.cards))
        with in_bfloat16(device):
            context = self.context(table.float())
            suits = self.read_suit(suits.float()).add_(context).relu_()  # [suit, n, width], trumps first
            suits = self.expand(suits + self.trumps(suits[0])).relu_()
            logits: Tensor = self.head(self.trunk(torch.cat([context, suits[0], suits.sum(0) / 2], 1)))
        return logits.float()

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that learn by Muon."""
        return [weight for weight in self.parameters() if weight.ndim == 2 and weight is not self.head.weight]

"""A critic for models that have no value head. It sees every hand, and is never exported."""

import torch
from torch import Tensor, nn

from fh_env import Rules
from fh_env.core.cards import CARDS, SUITS
from fh_train.models.features import SuitFeatures
from fh_train.models.specialist import HOLDERS

_WIDTH = 32
_HIDDEN_SEATS = HOLDERS - 1


class Critic(nn.Module):
    """A small network that values a position for the seat to act, knowing where the unseen cards lie."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.features = features = SuitFeatures(rules)
        self.read_suit = nn.Linear(features.suit_size, _WIDTH)
        self.read_holders = nn.Linear(features.suit_slots * _HIDDEN_SEATS, _WIDTH, bias=False)
        self.trunk = nn.Sequential(
            nn.Linear(SUITS * _WIDTH + features.table_size + features.table_slots * _HIDDEN_SEATS, 3 * _WIDTH),
            nn.ReLU(),
            nn.Linear(3 * _WIDTH, 2 * _WIDTH),
            nn.ReLU(),
        )
        self.head = nn.Linear(2 * _WIDTH, 1)

    def forward(self, observation: Tensor, action_mask: Tensor, holders: Tensor) -> Tensor:
        """Value each position. `holders[n, card]` is how many seats to the left an unseen card lies, or below 1."""
        suits, table, slots = self.features(observation, action_mask)
        size = len(holders)
        slots_in_suits = SUITS * self.features.suit_slots
        held = table.new_zeros(size, slots_in_suits + self.features.table_slots, _HIDDEN_SEATS)
        places = slots[:, :CARDS] * _HIDDEN_SEATS + (holders - 1).clamp(min=0)
        held.view(size, -1).scatter_add_(1, places, (holders > 0).float())
        held_in_suits = held[:, :slots_in_suits].reshape(size, SUITS, -1)
        held_otherwise = held[:, slots_in_suits:].flatten(1)

        suits = self.read_suit(suits.transpose(0, 1)).transpose(0, 1)  # As the features lie in memory.
        suits = (self.read_holders(held_in_suits) + suits).relu_()
        hidden = self.trunk(torch.cat([suits.flatten(1), table, held_otherwise], 1))
        return self.head(hidden)[:, 0]

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that learn by Muon."""
        return [weight for weight in self.parameters() if weight.ndim == 2 and weight is not self.head.weight]

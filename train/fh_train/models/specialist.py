"""The built-in network's layers. The four suits share their weights, and talk through a vector for the table."""

import torch
from torch import Tensor, nn

from fh_env.core.cards import CARDS, SUITS
from fh_env.core.options import RULES_SIZE
from fh_env.core.table import MAX_SEATS
from fh_train.models.features import SuitFeatures

HOLDERS = MAX_SEATS  # An unseen card is with nobody (0), or that many seats to the left.


class Block(nn.Module):
    """A residual block: the table's vector hears from the suits, and then each suit hears from it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.suit_norm = nn.LayerNorm(width)
        self.table_norm = nn.LayerNorm(2 * width)
        self.gather = nn.Linear(4 * width, 2 * width)
        self.broadcast = nn.Linear(2 * width, width)
        self.expand = nn.Linear(width, width, bias=False)
        self.project = nn.Linear(width, width, bias=False)

    def forward(self, suits: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        """Update `suits`, as `[suit, n, width]` with trumps first, and `table`, as `[n, 2 * width]`."""
        normed = self.suit_norm(suits)
        trumps = normed[0]
        every_suit = normed.sum(0) / 2
        heard = self.gather(torch.cat([table, trumps, every_suit], -1)).relu_()
        table = self.table_norm(table + heard)
        hidden = self.expand(normed).add_(self.broadcast(table)).relu_()
        return suits + self.project(hidden), table


class Specialist(nn.Module):
    """One whole network, with a head for the policy and a head for who holds each unseen card."""

    def __init__(self, preset: str, width: int, blocks: int, reads_rules: bool = False) -> None:
        super().__init__()
        self.reads_rules = reads_rules
        self.features = features = SuitFeatures(preset)
        self.read_suit = nn.Linear(features.suit_size, width, bias=False)
        self.read_table = nn.Linear(features.table_size + (RULES_SIZE if reads_rules else 0), 2 * width)
        self.context = nn.Linear(2 * width, width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(blocks))
        self.norm = nn.LayerNorm(width)
        self.suit_policy = nn.Linear(width, features.suit_slots)
        self.table_policy = nn.Linear(3 * width, features.table_slots)
        self.suit_belief = nn.Linear(width, features.suit_slots * HOLDERS)
        self.table_belief = nn.Linear(3 * width, features.table_slots * HOLDERS)

    def forward(self, observation: Tensor, action_mask: Tensor, rules: Tensor | None = None) -> dict[str, Tensor]:
        """Return the logits and the beliefs, as the model contract has them."""
        suits, table, slots = self.features(observation, action_mask)
        if rules is not None:
            table = torch.cat([table, rules], 1)
        table = self.read_table(table).relu_()
        suits = self.read_suit(suits.transpose(0, 1)).add_(self.context(table)).relu_()  # [suit, n, width]
        for block in self.blocks:
            suits, table = block(suits, table)
        suits = self.norm(suits)
        table = torch.cat([table, suits.sum(0) / SUITS], -1)

        suit_logits = self.suit_policy(suits).transpose(0, 1)
        suit_beliefs = self.suit_belief(suits).view(SUITS, -1, self.features.suit_slots, HOLDERS).transpose(0, 1)
        table_beliefs = self.table_belief(table).view(-1, self.features.table_slots, HOLDERS)
        return {
            "logits": self.features.by_action(suit_logits, self.table_policy(table), slots),
            "beliefs": self.features.by_action(suit_beliefs, table_beliefs, slots[:, :CARDS]),
        }

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that learn by Muon."""
        trunk = nn.ModuleList([self.read_suit, self.read_table, self.context, self.blocks])
        return [weight for weight in trunk.parameters() if weight.ndim == 2]

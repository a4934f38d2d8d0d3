"""The layers. All four suits share one set of weights, and talk through a vector for the whole table."""

import torch
from torch import Tensor, nn

from fh_agents.network.features import SUIT_ACTIONS, SUITLESS_ACTIONS, Features, wiring_for
from fh_env.core.cards import SUITS
from fh_env.core.table import MAX_SEATS

HOLDERS = MAX_SEATS  # An unseen card is with nobody (0), or that many seats to the left.
_HAS_BFLOAT16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.suit_norm, self.table_norm = nn.LayerNorm(width), nn.LayerNorm(2 * width)
        self.gather = nn.Linear(4 * width, 2 * width)
        self.broadcast = nn.Linear(2 * width, width)
        self.expand = nn.Linear(width, width, bias=False)
        self.project = nn.Linear(width, width, bias=False)

    def forward(self, suits: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        normed = self.suit_norm(suits)
        trumps, every_suit = normed[0], normed.sum(0) / 2
        table = self.table_norm(table + self.gather(torch.cat([table, trumps, every_suit], -1)).relu_())
        return suits + self.project(self.expand(normed).add_(self.broadcast(table)).relu_()), table


class Specialist(nn.Module):
    def __init__(self, preset: str, width: int, blocks: int) -> None:
        super().__init__()
        self.width, self.wiring = width, wiring_for(preset)
        row_slots = self.wiring.places + SUIT_ACTIONS
        self.read_suit = nn.Linear(self.wiring.suit_features, width, bias=False)
        self.read_table = nn.Linear(len(self.wiring.table_sources), 2 * width)
        self.context = nn.Linear(2 * width, width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(blocks))
        self.norm = nn.LayerNorm(width)
        self.suit_policy = nn.Linear(width, row_slots)
        self.table_policy = nn.Linear(3 * width, len(SUITLESS_ACTIONS))
        self.suit_belief = nn.Linear(width, row_slots * HOLDERS)
        self.table_belief = nn.Linear(3 * width, len(SUITLESS_ACTIONS) * HOLDERS)

    def trunk(self, suits: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        table = self.read_table(table).relu_()
        suits = self.read_suit(suits).add_(self.context(table)).relu_()
        for block in self.blocks:
            suits, table = block(suits, table)
        suits = self.norm(suits)
        return suits, torch.cat([table, suits.sum(0) / SUITS], -1)

    def policy(self, suits: Tensor, table: Tensor) -> Tensor:
        """From the trunk's output, a logit for each slot."""
        return torch.cat([*self.suit_policy(suits).unbind(), self.table_policy(table)], -1)

    def beliefs(self, suits: Tensor, table: Tensor) -> Tensor:
        """From the trunk's output, logits for who holds the card in each slot."""
        return torch.cat([*self.suit_belief(suits).unbind(), self.table_belief(table)], -1).unflatten(-1, (-1, HOLDERS))

    def read(self, features: Features) -> tuple[Tensor, Tensor]:
        return self.trunk(*(torch.from_numpy(array).to(self.device) for array in (features.suits, features.table)))

    @property
    def device(self) -> torch.device:
        return self.norm.weight.device

    def fast_arithmetic(self) -> torch.autocast:
        """Use bfloat16 where the processor has it. Elsewhere it is emulated, and far slower."""
        return torch.autocast("cpu", torch.bfloat16, enabled=self.device.type == "cpu" and _HAS_BFLOAT16)

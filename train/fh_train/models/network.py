"""The built-in network: up to three specialists, of which each decision needs only one.

So three cost no more to run than one, hold three times as much, and are spared the noise in each other's gradients.
"""

import copy
from typing import Self

import torch
from torch import Tensor, nn

from fh_agents.networks.router import BIDDING, MISERES, TRICKS, Shape
from fh_env.core import layout
from fh_env.core.bids import MISERE, OPEN_MISERE
from fh_env.core.table import AUCTION
from fh_train.models.specialist import Specialist

# Elsewhere it is emulated, and far slower.
_HAS_BFLOAT16 = hasattr(torch.cpu, "_is_avx512_bf16_supported") and torch.cpu._is_avx512_bf16_supported()


def in_bfloat16(device: torch.device, wanted: bool = True) -> torch.autocast:
    """A block in which torch computes in bfloat16, if the device is a processor that does so quickly."""
    return torch.autocast("cpu", torch.bfloat16, enabled=wanted and device.type == "cpu" and _HAS_BFLOAT16)


class Network(nn.Module):
    """Some specialists, and the choice between them. Index it to get one."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.reads_rules = shape.reads_rules
        self.specialists = nn.ModuleList(
            Specialist(shape.preset, shape.width, shape.blocks, shape.reads_rules) for _ in range(shape.specialists)
        )

    def __getitem__(self, number: int) -> Specialist:
        specialist = self.specialists[number]
        assert isinstance(specialist, Specialist)
        return specialist

    def forward(self, observation: Tensor, action_mask: Tensor, rules: Tensor | None = None) -> dict[str, Tensor]:
        """Return the logits and the beliefs, each row's from its own specialist."""
        inputs = [observation, action_mask] if rules is None else [observation, action_mask, rules]
        with in_bfloat16(observation.device, self.training):
            if len(self.specialists) == 1:
                return self[0](*inputs)
            numbers = self.route(observation)
            rows = {number: (numbers == number).nonzero()[:, 0] for number in numbers.unique().tolist()}
            parts = [self[number](*(each[own] for each in inputs)) for number, own in rows.items()]
        original_order = torch.cat(list(rows.values())).argsort()
        return {name: torch.cat([part[name] for part in parts])[original_order] for name in parts[0]}

    def route(self, observation: Tensor) -> Tensor:
        """Find the number of each row's specialist, as the router's kernel does from a table."""
        is_misere = observation[:, layout.CONTRACT.start + MISERE] + observation[:, layout.CONTRACT.start + OPEN_MISERE]
        is_auction = observation[:, layout.PHASE.start + AUCTION]
        fields = torch.where(is_auction > 0, BIDDING, torch.where(is_misere > 0, MISERES, TRICKS))
        return fields.clamp(max=len(self.specialists) - 1)

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that learn by Muon."""
        return [matrix for number in range(len(self.specialists)) for matrix in self[number].hidden_matrices()]

    def split(self, specialists: int) -> Self:
        """Return a copy that plays the same, with at least this many specialists."""
        network = copy.deepcopy(self)
        network.shape = self.shape._replace(specialists=max(specialists, self.shape.specialists))
        network.specialists.extend(copy.deepcopy(self[-1]) for _ in range(self.shape.specialists, specialists))
        return network

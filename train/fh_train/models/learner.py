"""A model as the algorithms see it: its policy over the moves worth considering, with gradients, and a value."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from fh_agents.search.equals import distinct_masks
from fh_env.core.holders import SEEN, holders_of
from fh_env.core.table import Tables
from fh_train.models import contract
from fh_train.models.critic import Critic
from fh_train.models.snapshot import chunks

RULED_OUT = -1e4  # The logit of a move that is not considered.


class Evaluation(NamedTuple):
    log_probs: Tensor  # [n, action]
    considered: Tensor  # [n, action]: the legal moves, with only the lowest of any equals
    values: Tensor | None  # [n], in points
    belief_losses: Tensor | None  # [n]
    positions: Tables

    @property
    def entropy(self) -> Tensor:
        return -(self.log_probs.softmax(1) * self.log_probs).sum(1)  # `exp` is slow where it underflows.


class Learner(nn.Module):
    """The hidden cards serve only as the beliefs' target and the critic's input: the model never gets them."""

    def __init__(
        self, model: nn.Module, critic: Critic | None = None, companion: nn.Module | None = None, believes: bool = True
    ) -> None:
        super().__init__()
        self.model, self.critic, self.companion, self.believes = model, critic, companion, believes

    def forward(self, positions: Tables) -> Evaluation:
        inputs, holders = self._inputs(positions), self.tensor(holders_of(positions))
        logits, values, beliefs = contract.call(self.model, inputs)
        if self.critic is not None:
            values = self.critic(inputs["observation"], inputs["action_mask"], holders)
        belief_losses = None
        if beliefs is not None and self.believes:
            each = nn.functional.cross_entropy(beliefs.float().mT, holders, ignore_index=SEEN, reduction="none")
            belief_losses = each.sum(1) / (holders != SEEN).sum(1).float().mean()
        considered = self.tensor(distinct_masks(positions, np.arange(len(positions))))
        log_probs = logits.masked_fill(~considered, RULED_OUT).log_softmax(1)
        points = None if values is None else contract.VALUE_UNIT * values
        return Evaluation(log_probs, considered, points, belief_losses, positions)

    @torch.no_grad()
    def values(self, positions: Tables) -> NDArray[np.float32]:
        """In points, without gradients."""
        self.eval()
        parts = [self._values(positions[chunk]) for chunk in chunks(len(positions), contract.device_of(self))]
        return contract.VALUE_UNIT * torch.cat(parts).cpu().numpy() if parts else np.empty(0, np.float32)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """On the model's device."""
        return torch.from_numpy(array).to(contract.device_of(self))

    def _values(self, positions: Tables) -> Any:
        inputs = self._inputs(positions)
        if self.critic is None:
            return contract.call(self.model, inputs).value
        return self.critic(inputs["observation"], inputs["action_mask"], self.tensor(holders_of(positions)))

    def _inputs(self, positions: Tables) -> dict[str, Tensor]:
        return contract.inputs_at(positions, contract.input_names(self.model).values(), contract.device_of(self))

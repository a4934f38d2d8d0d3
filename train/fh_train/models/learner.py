"""A model as the algorithms see it: its policy over the moves worth considering, with gradients, and a value."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from fh_agents.networks.policy import Policy
from fh_agents.restrictions import barred_moves
from fh_agents.search.equals import distinct_masks, legal_masks
from fh_env.core.holders import SEEN, holders_of
from fh_env.core.table import Tables
from fh_train.models import contract
from fh_train.models.backends import chunks, policy_of
from fh_train.models.critic import Critic

RULED_OUT = -1e4  # The logit of a move that is not considered.


class Evaluation(NamedTuple):
    """What the learner makes of some positions, with gradients."""

    positions: Tables
    log_probs: Tensor
    """The policy, as `[n, action]`. A move that is illegal, barred or the higher of equals has about -10,000."""
    unrestricted_log_probs: Tensor
    """The policy as it would be if no move were barred."""
    values: Tensor | None
    """What the rest of each hand is expected to bring, in points, if the learner has a value head or a critic."""
    belief_losses: Tensor | None
    """Each position's cross-entropy of who holds the unseen cards, if the learner has beliefs."""

    @property
    def entropy(self) -> Tensor:
        """The policy's entropy in each position."""
        return -(self.log_probs.softmax(1) * self.log_probs).sum(1)  # `exp` is slow where it underflows.

    def log_probs_of(self, actions: Tensor) -> Tensor:
        """The log probability of one move in each position."""
        return self.log_probs.gather(1, actions[:, None])[:, 0]


class Learner(nn.Module):
    """The model in training, with the networks that train beside it. Call it on positions to get an `Evaluation`.

    The hidden cards serve only as the beliefs' target and the critic's input: the model never gets them.
    """

    def __init__(
        self,
        model: nn.Module,
        critic: Critic | None = None,
        auxiliary: nn.Module | None = None,
        restrictions: tuple[str, ...] = (),
        learns_beliefs: bool = True,
        prunes_equals: bool = True,
    ) -> None:
        super().__init__()
        self.model = model
        self.critic = critic
        self.auxiliary = auxiliary
        self.restrictions = restrictions
        self.learns_beliefs = learns_beliefs
        self.prunes_equals = prunes_equals

    def forward(self, positions: Tables) -> Evaluation:
        """Evaluate some positions, each for the seat to act."""
        inputs = self._inputs(positions)
        holders = self.tensor(holders_of(positions))
        logits, values, beliefs = contract.call(self.model, inputs)
        if self.critic is not None:
            values = self.critic(inputs["observation"], inputs["action_mask"], holders)

        masks_of = distinct_masks if self.prunes_equals else legal_masks
        is_considered = self.tensor(masks_of(positions, np.arange(len(positions))))
        log_probs = unrestricted = logits.masked_fill(~is_considered, RULED_OUT).log_softmax(1)
        if self.restrictions:
            is_barred = self.tensor(barred_moves(self.restrictions, positions))
            log_probs = unrestricted.masked_fill(is_barred, RULED_OUT).log_softmax(1)

        belief_losses = None
        if beliefs is not None and self.learns_beliefs:
            by_card = nn.functional.cross_entropy(beliefs.float().mT, holders, ignore_index=SEEN, reduction="none")
            belief_losses = by_card.sum(1) / (holders != SEEN).sum(1).float().mean()
        points = None if values is None else contract.VALUE_UNIT * values
        return Evaluation(positions, log_probs, unrestricted, points, belief_losses)

    @torch.no_grad()
    def values(self, positions: Tables) -> NDArray[np.float32]:
        """The value of each position in points, without gradients. The algorithm must have set `needs_value`."""
        self.eval()
        values = np.empty(len(positions), np.float32)
        for chunk in chunks(len(positions), contract.device_of(self)):
            values[chunk] = self._values(positions[chunk]).cpu().numpy()
        return contract.VALUE_UNIT * values

    def policy(self) -> Policy:
        """The model as a player that moves as its tier will, without gradients. It is stale once the weights change."""
        return policy_of(self.model, self.restrictions, self.prunes_equals)

    def with_model(self, model: nn.Module, restrictions: tuple[str, ...]) -> "Learner":
        """A learner like this one, with the same critic, for another model."""
        return Learner(model, self.critic, self.auxiliary, restrictions, self.learns_beliefs, self.prunes_equals)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """An array as a tensor on the model's device."""
        return torch.from_numpy(array).to(contract.device_of(self))

    def _values(self, positions: Tables) -> Any:
        inputs = self._inputs(positions)
        if self.critic is None:
            return contract.call(self.model, inputs).value
        return self.critic(inputs["observation"], inputs["action_mask"], self.tensor(holders_of(positions)))

    def _inputs(self, positions: Tables) -> dict[str, Tensor]:
        return contract.inputs_at(positions, contract.input_names(self.model).values(), contract.device_of(self))

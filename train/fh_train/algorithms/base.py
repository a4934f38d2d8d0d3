"""What an algorithm is, and the losses that several of them share."""

import abc
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fh_env import Phase, Rules
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.collectors.calling import barred_calls
from fh_train.collectors.iteration import Iteration
from fh_train.models.learner import RULED_OUT, Evaluation

Figures = dict[str, Tensor]


class Losses(NamedTuple):
    trained: Figures
    """Their sum is minimised. TensorBoard shows each under `loss/`."""
    watched: Figures
    """Only shown, under their own names."""


class Schedule(NamedTuple):
    epochs: int
    minibatches: int
    learning_rate: float


class Algorithm(abc.ABC):
    """One is made for each iteration. It keeps nothing from one to the next, so it has nothing to save."""

    needs_value = False
    """If so, a model without a value head is given a critic."""

    def __init__(self, iteration: Iteration) -> None:
        self.iteration, self.config, self.learner = iteration, iteration.config, iteration.learner
        self.figures: dict[str, float] = {}
        """For TensorBoard, about what was collected."""

    @staticmethod
    def companion(rules: Rules) -> nn.Module | None:
        """A second network, as `learner.companion`. It is trained and saved with the model, but is no part of it."""
        return None

    @abc.abstractmethod
    def collect(self, tables: Tables) -> int:
        """Play these hands to the end, and return the number of samples to learn from."""

    @abc.abstractmethod
    def losses(self, batch: Indices) -> Losses:
        """Of some of those samples."""

    def schedule(self) -> Schedule:
        config = self.config
        return Schedule(config.epochs, config.minibatches, config.learning_rate * (1 - self.iteration.progress))

    def head_losses(self, seen: Evaluation, returns: Tensor, stakes: Tensor, weights: Tensor | float = 1.0) -> Figures:
        """Those of the value and the beliefs, where the learner has them, and that of barred calls."""
        losses = {}
        if seen.values is not None:
            losses["value"] = self.config.value_weight * (weights * ((seen.values - returns) / stakes).square()).mean()
        if seen.belief_losses is not None:
            losses["belief"] = self.config.belief_weight * (weights * seen.belief_losses).mean()
        if self.config.natural_weight:
            natural = seen.log_probs.masked_fill(self.learner.tensor(barred_calls(seen.positions)), RULED_OUT)
            losses["natural"] = -self.config.natural_weight * natural.logsumexp(1).mean()
        return losses


def clipped_objective(log_ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """PPO's, for each sample. It is to be maximised."""
    ratios = log_ratios.exp()
    return torch.min(ratios * advantages, ratios.clamp(1 / (1 + clip), 1 + clip) * advantages)


@torch.no_grad()
def drift(log_ratios: Tensor, clip: float) -> Figures:
    """How far the policy has moved since it made these moves."""
    return {
        "policy/kl": (log_ratios.expm1() - log_ratios).mean(),
        "policy/clip_fraction": (log_ratios.abs().exp() > 1 + clip).float().mean(),
    }


@torch.no_grad()
def entropies(seen: Evaluation, positions: Tables) -> Figures:
    entropy, phases = seen.entropy.cpu(), torch.tensor(positions["phase"].tolist())
    return {f"entropy/{phase.name.lower()}": entropy[phases == phase].mean() for phase in Phase if phase in phases}

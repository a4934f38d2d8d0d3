"""What an algorithm is, and the losses that several of them share."""

import abc
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from fh_agents.restrictions import barred_moves
from fh_env import Phase, Rules
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.models.learner import RULED_OUT, Evaluation
from fh_train.rollouts.iteration import Iteration
from fh_train.settings import StageSettings

Figures = dict[str, Tensor]

_NATURAL_BIDDING = "natural", "certain-tricks"


class Losses(NamedTuple):
    """What an algorithm makes of some samples, as named scalars."""

    trained: Figures
    """The losses, whose sum is minimised. Each is logged under `loss/`."""
    watched: Figures
    """Figures that are only logged, under their own names."""


class Schedule(NamedTuple):
    """How one iteration's samples are learned from."""

    epochs: int
    minibatches: int
    learning_rate: float


class Algorithm(abc.ABC):
    """A way to learn: `collect` plays an iteration's hands, and the trainer then descends `losses`.

    One is made for each iteration. It keeps nothing from one to the next, so it has nothing to save.
    """

    Settings: ClassVar[type[StageSettings]] = StageSettings
    """The class of `self.settings`. Its fields can be given in a recipe or by `--set`, and are saved with the run."""
    needs_value: ClassVar[bool] = False
    """If so, a model without a value head is given a critic."""

    def __init__(self, iteration: Iteration) -> None:
        self.iteration = iteration
        self.settings: Any = iteration.settings
        self.learner = iteration.learner
        self.figures: dict[str, float] = {}
        """Anything to log about what was collected."""

    @staticmethod
    def auxiliary_network(rules: Rules) -> nn.Module | None:
        """Make a second network, to be `learner.auxiliary`. It is trained and saved, but not exported."""
        return None

    @abc.abstractmethod
    def collect(self, tables: Tables) -> int:
        """Play these hands to the end, keep what is to be learned from, and return the number of samples."""

    @abc.abstractmethod
    def losses(self, batch: Indices) -> Losses:
        """Compute the mean losses of the samples that have these numbers."""

    def schedule(self) -> Schedule:
        """The epochs, minibatches and learning rate of this iteration. The rate falls to 0 over the stage."""
        rate = self.settings.learning_rate * (1 - self.iteration.progress)
        return Schedule(self.settings.epochs, self.settings.minibatches, rate)

    def stakes(self, positions: Tables) -> Tensor:
        """The points at stake in each position. Divide errors and advantages by these, to put all on one scale."""
        return self.learner.tensor(self.iteration.rewards.stakes(positions))

    def head_losses(self, seen: Evaluation, returns: Tensor, weights: Tensor | float = 1.0) -> Figures:
        """The losses that every algorithm has: of the value towards `returns`, the beliefs, and unnatural moves.

        Each is there only if the learner has that head, and the settings give it a weight.
        """
        settings, losses = self.settings, {}
        if seen.values is not None:
            errors = (seen.values - returns) / self.stakes(seen.positions)
            losses["value"] = settings.value_weight * (weights * errors.square()).mean()
        if seen.belief_losses is not None:
            losses["belief"] = settings.belief_weight * (weights * seen.belief_losses).mean()
        if settings.natural_weight:
            taught = [*_NATURAL_BIDDING, "careful"] if "careful" in self.learner.restrictions else _NATURAL_BIDDING
            is_barred = self.learner.tensor(barred_moves(taught, seen.positions))
            log_chance_of_natural = seen.unrestricted_log_probs.masked_fill(is_barred, RULED_OUT).logsumexp(1)
            losses["natural"] = -settings.natural_weight * log_chance_of_natural.mean()
        return losses


def clipped_objective(log_ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """PPO's objective for each sample, which is to be maximised."""
    ratios = log_ratios.exp()
    return torch.min(ratios * advantages, ratios.clamp(1 / (1 + clip), 1 + clip) * advantages)


@torch.no_grad()
def drift(log_ratios: Tensor, clip: float) -> Figures:
    """Figures of how far the policy has moved since it made some moves."""
    return {
        "policy/kl": (log_ratios.expm1() - log_ratios).mean(),
        "policy/clip_fraction": (log_ratios.abs().exp() > 1 + clip).float().mean(),
    }


@torch.no_grad()
def entropies(seen: Evaluation) -> Figures:
    """The policy's mean entropy in each phase that these positions include."""
    entropy = seen.entropy.cpu()
    phases = torch.tensor(seen.positions["phase"].tolist())
    return {f"entropy/{phase.name.lower()}": entropy[phases == phase].mean() for phase in Phase if phase in phases}

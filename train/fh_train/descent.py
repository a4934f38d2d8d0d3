"""Gradient descent on an algorithm's losses, a minibatch at a time."""

import collections
import math
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn

from fh_env.core.batched import Indices
from fh_train.algorithms.base import Algorithm
from fh_train.cluster.group import Group
from fh_train.errors import TrainingError
from fh_train.models.contract import device_of
from fh_train.models.learner import Learner
from fh_train.optimizer import optimizers_for

MAX_GRADIENT_NORM = 1.0
CPU_PIECE = 1536  # samples


class Descent:
    """Holds the optimisers of some networks, and steps them in time with the other processes."""

    def __init__(self, networks: Iterable[nn.Module | None], group: Group) -> None:
        self.optimizers = [each for network in networks if network is not None for each in optimizers_for(network)]
        self._group = group

    def update(self, algorithm: Algorithm, samples: int, rng: np.random.Generator) -> dict[str, float]:
        """Learn from the samples that an algorithm has collected, and return the means of what its losses report."""
        schedule = algorithm.schedule()
        reported = collections.defaultdict(list)
        algorithm.learner.train()
        for _ in range(schedule.epochs):
            for batch in np.array_split(rng.permutation(samples), schedule.minibatches):
                for piece in _pieces(batch, device_of(algorithm.learner)):
                    trained, watched = algorithm.losses(piece)
                    total = torch.stack(list(trained.values())).sum()
                    (total * len(piece) / len(batch)).backward()
                    figures = {f"loss/{name}": loss for name, loss in trained.items()} | watched
                    for name, figure in figures.items():
                        reported[name].append(figure.item())
                # Even with nothing to add, a process must step with the others.
                self._step(algorithm.learner, schedule.learning_rate)
        means = {name: float(np.mean(figures)) for name, figures in reported.items()}
        return means | {"policy/learning_rate": schedule.learning_rate}

    def _step(self, learner: Learner, learning_rate: float) -> None:
        """A weight with no gradient, such as an idle specialist's, is left alone."""
        self._group.average_gradients(learner)
        for network in learner.children():
            norm = nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
            if not norm.isfinite():
                raise TrainingError("the gradient is NaN or infinite: lower learning_rate")
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
        learner.zero_grad()


def _pieces(batch: Indices, device: torch.device) -> list[Indices]:
    """Gradients accumulate over pieces that fit in a processor's cache."""
    if not len(batch):
        return []
    most = CPU_PIECE if device.type == "cpu" else len(batch)
    return np.array_split(batch, math.ceil(len(batch) / most))

"""One iteration of training: deal, let the algorithm collect, and descend its losses.

An iteration's deals and draws follow from the seed, the process and its number alone. So the state to save
is just the weights, the optimisers, the pool and the exploiter, and a resumed run repeats an unbroken one.
"""

import collections
import contextlib
import copy
import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import nn

from fh_agents.registry import import_users, pin
from fh_env import Rules
from fh_env.core.batched import Indices
from fh_env.core.native.clock import working_seconds
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm
from fh_train.algorithms.imitation import Imitation
from fh_train.checkpoint import probe_of
from fh_train.cluster import Cluster
from fh_train.collectors.iteration import Iteration
from fh_train.collectors.openings import openings
from fh_train.config import ALGORITHMS, POOL, SELF, Config
from fh_train.errors import ConfigError, TrainingError
from fh_train.models import contract
from fh_train.models.critic import Critic
from fh_train.models.learner import Learner
from fh_train.optimizer import optimizers_for

POOL_SIZE = 8
POOL_EVERY = 100  # iterations
EXPLOITER_EVERY = 3  # iterations
MAX_GRADIENT_NORM = 1.0
CPU_PIECE = 1536  # samples


@dataclasses.dataclass
class Outcome:
    stage: str
    hands: Tables  # finished, and freely bid
    decisions: int  # made by the learner, or for it by the teacher
    figures: dict[str, float]


@contextlib.contextmanager
def seeded_torch(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """For first weights and dropout."""
    with torch.random.fork_rng(devices=[device] if device and device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


class Trainer:
    def __init__(self, config: Config, network: nn.Module, cluster: Cluster) -> None:
        self.config, self.cluster, self.rules = config, cluster, Rules.of(config.rules)
        self.network, self.algorithm = network.to(cluster.device), _algorithm_named(config.algorithm)
        with seeded_torch(config.seed):
            critic, companion = self._critic(), self.algorithm.companion(self.rules)
        self.learner = Learner(network, critic, companion, config.belief_weight > 0).to(cluster.device)
        self.optimizers = [optimizer for part in self.learner.children() for optimizer in optimizers_for(part)]
        self.exploiter = copy.deepcopy(network) if config.has_exploiter else None
        self.optimizers += optimizers_for(self.exploiter) if self.exploiter else []
        self.pool: collections.deque[nn.Module] = collections.deque(maxlen=POOL_SIZE)
        self.agents = {name: pin(name) for name in config.agents}
        self.iteration, self.seconds = 0, 0.0

    def _critic(self) -> Critic | None:
        is_needed = self.algorithm.needs_value and contract.check(self.network, self.rules).value is None
        return Critic(self.rules) if is_needed else None

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        config = self.config
        return min(self.seconds / (60 * config.minutes) if config.minutes else self.iteration / config.iterations, 1)

    def iterate(self) -> Outcome:
        started, iteration = working_seconds(), self._next_iteration()
        config, rng = iteration.config, iteration.rng
        algorithm: Algorithm
        if self.progress < config.imitation:
            stage, algorithm = "imitation", Imitation(iteration)
        else:
            stage, algorithm = "coaching" if iteration.is_coached else "self-play", self.algorithm(iteration)
            if not self.pool or self.iteration % POOL_EVERY == 0:
                self.pool.append(copy.deepcopy(self.network))

        tables = openings(self.rules, config.tables, config.forced, rng, config.unusual)
        freely_bid = tables["move_count"] == 0
        with seeded_torch(int(rng.integers(2**63)), self.cluster.device):
            figures = self._update(algorithm, algorithm.collect(tables), rng) | algorithm.figures
        self.iteration += 1
        self.seconds += self.cluster.largest(working_seconds() - started)[0]
        if iteration.learner is self.learner:
            return Outcome(stage, tables[freely_bid], iteration.decisions, figures)
        return Outcome(stage, tables[:0], iteration.decisions, {f"exploiter/{name}": figures[name] for name in figures})

    def _next_iteration(self) -> Iteration:
        """In its own turn the exploiter learns, free to bid as it likes, from a pool of just the run's network."""
        config, own = self.config, self.learner
        rng = np.random.default_rng([config.seed, self.cluster.rank, self.iteration])
        if self.exploiter is None or (self.iteration + 1) % EXPLOITER_EVERY:
            return Iteration(config, own, self.pool, self.agents, self.progress, rng, exploiter=self.exploiter)
        config = dataclasses.replace(
            config, partner=SELF, opponents=POOL, natural_weight=0, unusual=0, init_exploiter=""
        )
        learner = Learner(self.exploiter, own.critic, own.companion, own.believes)
        return Iteration(config, learner, [self.network], self.agents, self.progress, rng)

    def _update(self, algorithm: Algorithm, samples: int, rng: np.random.Generator) -> dict[str, float]:
        """Returns the means of what the losses report."""
        epochs, minibatches, rate = algorithm.schedule()
        shown = collections.defaultdict(list)
        algorithm.learner.train()
        for batch in (part for _ in range(epochs) for part in np.array_split(rng.permutation(samples), minibatches)):
            for piece in self._pieces(batch):
                trained, watched = algorithm.losses(piece)
                (torch.stack(list(trained.values())).sum() * len(piece) / len(batch)).backward()
                for name, figure in ({f"loss/{name}": loss for name, loss in trained.items()} | watched).items():
                    shown[name].append(figure.item())
            self._step(algorithm.learner, rate)  # Even with nothing to add, a process must step with the others.
        means = {name: float(np.mean(figures)) for name, figures in shown.items()}
        return means | {"policy/learning_rate": rate}

    def _pieces(self, batch: Indices) -> list[Indices]:
        """Gradients accumulate over pieces that fit in a processor's cache."""
        most = CPU_PIECE if self.cluster.device.type == "cpu" else len(batch)
        return np.array_split(batch, math.ceil(len(batch) / most)) if len(batch) else []

    def _step(self, learner: Learner, rate: float) -> None:
        """A weight with no gradient, such as an idle specialist's, is left alone."""
        self.cluster.average_gradients(learner)
        for part in learner.children():
            if not nn.utils.clip_grad_norm_(part.parameters(), MAX_GRADIENT_NORM).isfinite():
                raise TrainingError(
                    f"the gradient is NaN or infinite in iteration {self.iteration}: lower learning_rate"
                )
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
        learner.zero_grad()

    def state_dict(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.config),
            "iteration": self.iteration,
            "seconds": self.seconds,
            "network": self.network.state_dict(),
            "critic": self.learner.critic.state_dict() if self.learner.critic else None,
            "companion": self.learner.companion.state_dict() if self.learner.companion else None,
            "exploiter": self.exploiter.state_dict() if self.exploiter else None,
            "probe": probe_of(self.network, self.rules) if self.config.model else None,
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "pool": [past.state_dict() for past in self.pool],
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.iteration, self.seconds = state["iteration"], state["seconds"]
        for weights in state["pool"]:
            self.pool.append(copy.deepcopy(self.network))
            self.pool[-1].load_state_dict(weights)
        self.network.load_state_dict(state["network"])
        if self.learner.critic:
            self.learner.critic.load_state_dict(state["critic"])
        if self.learner.companion:
            self.learner.companion.load_state_dict(state["companion"])
        if self.exploiter:
            self.exploiter.load_state_dict(state["exploiter"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)


def _algorithm_named(name: str) -> type[Algorithm]:
    found = import_users(ALGORITHMS.get(name, name))
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise ConfigError(f"{name} is not a subclass of fh_train.algorithms.base.Algorithm")
    return found

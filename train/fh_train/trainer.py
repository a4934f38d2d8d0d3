"""One iteration of training, from top to bottom.

An iteration's deals and draws follow from the seed, the process and its number alone. So the state to save
is just the weights, the optimisers and the pool, and a resumed run repeats an unbroken one.
"""

import collections
import copy
import dataclasses
import functools
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch

import fh_agents
from fh_env import Agent, Rules
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_train.cluster import Cluster
from fh_train.config import POOL, SELF, Config
from fh_train.drills import drill, drill_losses
from fh_train.errors import TrainingError
from fh_train.imitation import demonstrate, imitation_losses
from fh_train.network import Network
from fh_train.openings import openings
from fh_train.optimizer import optimizers_for
from fh_train.policy import NetworkAgent
from fh_train.ppo import ppo_losses
from fh_train.rollout import LEARNER, play
from fh_train.snapshot import Snapshot

POOL_SIZE = 8
POOL_EVERY = 100  # iterations
IMITATION_BATCH = 512
IMITATION_RATE = 4e-3
MAX_GRADIENT_NORM = 1.0


class Lesson(NamedTuple):
    """Some positions to learn from."""

    losses_of: Callable[[Indices], dict[str, torch.Tensor]]
    size: int


@dataclasses.dataclass
class Outcome:
    stage: str
    hands: Tables  # finished, and freely bid
    decisions: int  # made by the network in the rollout, or by the teacher
    figures: dict[str, float]


class Trainer:
    def __init__(self, config: Config, network: Network, cluster: Cluster) -> None:
        self.config, self.cluster, self.rules = config, cluster, Rules.of(config.rules)
        self.network = network.to(cluster.device)
        self.optimizers = optimizers_for(self.network)
        self.pool: collections.deque[Network] = collections.deque(maxlen=POOL_SIZE)
        self.iteration, self.seconds = 0, 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        config = self.config
        return min(self.seconds / (60 * config.minutes) if config.minutes else self.iteration / config.iterations, 1)

    def iterate(self) -> Outcome:
        config, progress, started = self.config, self.progress, time.perf_counter()
        rng = np.random.default_rng([config.seed, self.cluster.rank, self.iteration])
        tables = openings(self.rules, config.tables, config.forced, rng)
        freely_bid = tables["move_count"] == 0
        if progress < config.imitation:
            outcome = self._imitate(tables, rng)
        else:
            outcome = self._reinforce(tables, rng, coached=progress < config.imitation + config.coaching)
        outcome.hands = outcome.hands[freely_bid]
        self.iteration += 1
        self.seconds += self.cluster.largest(time.perf_counter() - started)[0]
        return outcome

    def _imitate(self, tables: Tables, rng: np.random.Generator) -> Outcome:
        positions, actions = demonstrate(self._agent(self.config.teacher, rng), self.rules, tables)
        losses = functools.partial(imitation_losses, self.network, positions, actions)
        steps = max(self.config.tables * 24 // IMITATION_BATCH, 1)  # A hand has about 24 choices.
        rate = IMITATION_RATE * (1 - 0.8 * self.progress / self.config.imitation)
        figures = self._descend([Lesson(losses, len(actions))], 1, steps, rate, rng)
        return Outcome("imitation", tables, len(actions), figures)

    def _reinforce(self, tables: Tables, rng: np.random.Generator, coached: bool) -> Outcome:
        config, progress = self.config, self.progress
        if not self.pool or self.iteration % POOL_EVERY == 0:
            self.pool.append(copy.deepcopy(self.network))
        names, seating = self._seating(config.tables, rng)
        names += [config.teacher] * (coached and config.teacher not in names)
        others = [self._agent(name, rng) for name in names]
        snapshot, coach = Snapshot(self.network), names.index(config.teacher) if coached else None
        rollout = play(snapshot, config, tables, seating, others, coach, rng)

        forks = len(rollout.tables)
        trick_bonus = config.trick_bonus * (1 - progress)
        temperature = config.temperature + progress * (config.final_temperature - config.temperature)
        losses = functools.partial(ppo_losses, self.network, rollout, temperature, trick_bonus, config.clip)
        lessons, decisions = [Lesson(losses, forks)], rollout.decisions
        if extra := round(config.drills * config.tables):
            deals = openings(self.rules, extra, 0.0, rng)
            if drills := drill(snapshot, config, deals, self._seating(extra, rng)[1], others, rng):
                weight = len(drills.tables) / max(forks, 1)  # So that a fork counts the same in either lesson.
                losses = functools.partial(drill_losses, self.network, drills, config.clip, weight)
                lessons.append(Lesson(losses, len(drills.tables)))
                decisions += drills.decisions
        figures = self._descend(lessons, config.epochs, config.minibatches, config.learning_rate * (1 - progress), rng)
        figures["play/forks_per_hand"] = forks / config.tables
        return Outcome("coaching" if coached else "self-play", rollout.hands, decisions, figures)

    def _seating(self, tables: int, rng: np.random.Generator) -> tuple[list[str], Indices]:
        """The other agents' names, and who sits where. Seat 0 always learns; the dealer is random."""
        mixes = {role: self.config.mix(role) for role in ("partner", "opponents")}
        names = [name for name in mixes["partner"] | mixes["opponents"] if name != SELF]
        drawn = {
            role: rng.choice(
                [LEARNER if name == SELF else names.index(name) for name in mix], tables, p=[*mix.values()]
            )
            for role, mix in mixes.items()
        }
        seats = [drawn["opponents" if self.rules.side_of(seat) else "partner"] for seat in range(1, self.rules.seats)]
        return names, np.stack([np.full(tables, LEARNER), *seats], 1)

    def _agent(self, name: str, rng: np.random.Generator) -> Agent:
        if name == POOL:
            return NetworkAgent(self.pool[rng.integers(len(self.pool))])
        return fh_agents.load(name, seed=int(rng.integers(2**31)))

    def _descend(
        self, lessons: list[Lesson], epochs: int, steps: int, rate: float, rng: np.random.Generator
    ) -> dict[str, float]:
        """Each gradient step takes a share of every lesson. Returns the means of what the losses report."""
        weights = {"loss/policy": 1.0, "loss/drills": 1.0, "loss/belief": self.config.belief_weight}
        shares = [
            [batch for _ in range(epochs) for batch in np.array_split(rng.permutation(lesson.size), steps)]
            for lesson in lessons
        ]
        seen = collections.defaultdict(list)
        for batches in zip(*shares, strict=True):
            for weight in self.network.parameters():
                weight.grad = torch.zeros_like(weight)
            for lesson, batch in zip(lessons, batches, strict=True):
                if len(batch):  # Even with nothing to add, a process must take the step with the others.
                    losses = lesson.losses_of(batch)
                    torch.stack([weights[name] * losses[name] for name in losses if name in weights]).sum().backward()
                    for name, value in losses.items():
                        seen[name].append(value.item())
            self.cluster.average_gradients(self.network)
            if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM).isfinite():
                raise TrainingError(
                    f"the gradient is NaN or infinite in iteration {self.iteration}: lower learning_rate"
                )
            for specialist in self.network.specialists:
                if not any(weight.grad.any() for weight in specialist.parameters() if weight.grad is not None):
                    specialist.zero_grad()  # With nothing to learn, it would repeat its last step at full size.
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = rate
                optimizer.step()
        return {name: float(np.mean(values)) for name, values in seen.items()} | {"policy/learning_rate": rate}

    def state_dict(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.config),
            "iteration": self.iteration,
            "seconds": self.seconds,
            "network": self.network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "pool": [past.state_dict() for past in self.pool],
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.iteration, self.seconds = state["iteration"], state["seconds"]
        for weights in state["pool"]:
            self.pool.append(copy.deepcopy(self.network))
            self.pool[-1].load_state_dict(weights)
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)

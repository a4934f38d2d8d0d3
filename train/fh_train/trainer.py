"""The trainer: it takes a network through a run's stages, an iteration at a time.

An iteration's deals and draws follow from the seed, the process and its number alone. So the state to save is just
the weights, the optimisers, the pool and the counts, and a resumed run repeats an unbroken one.
"""

import collections
import contextlib
import copy
import dataclasses
import json
from collections.abc import Iterator
from typing import Self

import numpy as np
import torch
from torch import nn

from fh_agents.registry import pin
from fh_env import Rules
from fh_env.core.native.clock import working_times
from fh_env.core.table import Tables
from fh_env.support.provenance import commit
from fh_train.algorithms.base import Algorithm
from fh_train.algorithms.imitation import Imitation
from fh_train.algorithms.registry import algorithm_named
from fh_train.cluster.group import Group, device_named
from fh_train.config import Config
from fh_train.descent import Descent
from fh_train.models import contract
from fh_train.models.critic import Critic
from fh_train.models.learner import Learner
from fh_train.models.network import Network
from fh_train.rollouts.iteration import Iteration
from fh_train.rollouts.seating import Players
from fh_train.settings import POOL, SELF
from fh_train.stages import Stage, plan
from fh_train.storage.migrations import State
from fh_train.storage.networks import network_in, probe_of

EXPLOITER_PERIOD = 3  # The exploiter takes one iteration in so many.
_AS_EXPLOITER = {"partner": SELF, "opponents": POOL, "natural_weight": 0.0, "unusual": 0.0}


@dataclasses.dataclass
class StageRecord:
    """What a stage has done so far, in all processes together."""

    name: str
    iterations: int = 0
    hands: int = 0
    decisions: int = 0
    """Those made by the learner, or for it by the teacher, in all lines of play. Forced moves do not count."""
    seconds: float = 0.0
    """By the clock, leaving out compiling, evaluations and checkpoints."""
    core_seconds: float = 0.0
    """The processor time of the same work."""
    processes: int = 1


@dataclasses.dataclass
class Outcome:
    """What one iteration did."""

    activity: str
    """Imitation, coaching or self-play."""
    hands: Tables
    """The hands that the learner bid freely in this process, as they ended."""
    decisions: int
    figures: dict[str, float]


@contextlib.contextmanager
def seeded_torch(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Fix torch's random numbers, for first weights and dropout, and put them back as they were after the block."""
    with torch.random.fork_rng(devices=[device] if device and device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


class Trainer:
    """Trains `network` as `config` says. With `records`, it takes up the last stage that they name."""

    def __init__(
        self, config: Config, network: nn.Module, group: Group, records: list[StageRecord] | None = None
    ) -> None:
        self.config = config
        self.group = group
        self.rules = Rules.of(config.rules)
        self.device = device_named(config.device)
        self.stages = plan(config)
        self.records = records or [StageRecord(self.stages[0].name)]
        self.commits: list[str | None] = []
        self.agents = {name: pin(name) for stage in self.stages for name in stage.settings.agents}
        self._begin_stage(network)

    @classmethod
    def from_state(cls, state: State, group: Group) -> Self:
        """The trainer whose `state_dict` this is."""
        records = [StageRecord(**record) for record in state["records"]]
        trainer = cls(Config(**state["config"]), network_in(state), group, records)
        trainer.commits = state["commits"]
        for name, helper in trainer._helpers().items():
            if helper is not None:
                helper.load_state_dict(state[name])
        for weights in state["pool"]:
            trainer.pool.append(copy.deepcopy(trainer.network))
            trainer.pool[-1].load_state_dict(weights)
        for optimizer, saved in zip(trainer.descent.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        return trainer

    def state_dict(self) -> State:
        """All that a checkpoint holds."""
        helpers = {name: None if helper is None else helper.state_dict() for name, helper in self._helpers().items()}
        return helpers | {
            "config": json.loads(self.config.model_dump_json(exclude_unset=True)),  # Only plain values load again.
            "records": [dataclasses.asdict(record) for record in self.records],
            "commits": self.commits,
            "network": self.network.state_dict(),
            "specialists": self.network.shape.specialists if type(self.network) is Network else 1,
            "reads_rules": type(self.network) is Network and self.network.reads_rules,
            "probe": probe_of(self.network, self.rules) if self.config.model else None,
            "optimizers": [optimizer.state_dict() for optimizer in self.descent.optimizers],
            "pool": [past.state_dict() for past in self.pool],
        }

    @property
    def stage(self) -> Stage:
        """The stage that is under way, or that the last iteration ended."""
        return self.stages[len(self.records) - 1]

    @property
    def iteration(self) -> int:
        """The number of iterations so far, in all stages."""
        return sum(record.iterations for record in self.records)

    @property
    def hands(self) -> int:
        """The number of hands so far, in all stages and processes."""
        return sum(record.hands for record in self.records)

    @property
    def decisions(self) -> int:
        """The number of the learner's decisions so far, in all stages and processes."""
        return sum(record.decisions for record in self.records)

    @property
    def core_seconds(self) -> float:
        """The processor time so far, in all stages and processes."""
        return sum(record.core_seconds for record in self.records)

    @property
    def stage_progress(self) -> float:
        """How far the stage has come, from 0 to 1."""
        return min(getattr(self.records[-1], self.stage.unit) / self.stage.length, 1)

    @property
    def progress(self) -> float:
        """How far the whole run has come, from 0 to 1."""
        lengths = [stage.length for stage in self.stages]
        done = [*lengths[: len(self.records) - 1], self.stage_progress * self.stage.length]
        return sum(done) / sum(lengths)

    @property
    def is_finished(self) -> bool:
        """Whether the last stage has ended."""
        return len(self.records) == len(self.stages) and self.stage_progress >= 1

    def iterate(self) -> Outcome:
        """Deal some hands, let the algorithm play them, and descend its losses. Every process must call this."""
        if self.stage_progress >= 1 and not self.is_finished:
            self._next_stage()
        began = working_times()
        iteration = self._next_iteration()
        settings = iteration.settings
        rng = iteration.rng
        activity, algorithm = self._algorithm_for(iteration)

        tables = iteration.deal(self.group.share_of(settings.tables), settings.forced, settings.unusual)
        freely_bid = tables["move_count"] == 0
        with seeded_torch(int(rng.integers(2**63)), self.device):
            samples = algorithm.collect(tables)
            figures = self.descent.update(algorithm, samples, rng) | algorithm.figures
        seconds, core_seconds = working_times() - began
        decisions = self._count(iteration.decisions, seconds, core_seconds)
        if iteration.learner is self.learner:
            return Outcome(activity, tables[freely_bid], decisions, figures)
        return Outcome(activity, tables[:0], decisions, {f"exploiter/{name}": figures[name] for name in figures})

    def _helpers(self) -> dict[str, nn.Module | None]:
        return {"critic": self.learner.critic, "auxiliary": self.learner.auxiliary, "exploiter": self.exploiter}

    def _begin_stage(self, network: nn.Module) -> None:
        settings = self.stage.settings
        if type(network) is Network and network.shape.specialists < settings.specialists:
            network = network.split(settings.specialists)
        self.network = network.to(self.device)
        self.algorithm = algorithm_named(settings.algorithm)
        needs_critic = self.algorithm.needs_value and contract.check(self.network, self.rules).value is None
        with seeded_torch(self.config.seed):
            critic = Critic(self.rules) if needs_critic else None
            auxiliary = self.algorithm.auxiliary_network(self.rules)
        restrictions = self.config.restriction_names
        learns_beliefs = settings.belief_weight > 0
        self.learner = Learner(self.network, critic, auxiliary, restrictions, learns_beliefs, self.config.prune_equals)
        self.learner.to(self.device)
        self.exploiter = copy.deepcopy(self.network) if settings.has_exploiter else None
        self.pool: collections.deque[nn.Module] = collections.deque(maxlen=settings.pool_size)
        self.descent = Descent([*self.learner.children(), self.exploiter], self.group)

    def _next_stage(self) -> None:
        """The optimisers, the pool and the exploiter start afresh. The same algorithm keeps its other networks."""
        earlier = self.learner
        algorithm = self.algorithm
        self.records.append(StageRecord(self.stages[len(self.records)].name))
        self._begin_stage(self.network)
        if self.algorithm is algorithm:
            for old, new in (earlier.critic, self.learner.critic), (earlier.auxiliary, self.learner.auxiliary):
                if old is not None and new is not None:
                    new.load_state_dict(old.state_dict())

    def _next_iteration(self) -> Iteration:
        """In its own turn the exploiter learns, free to bid as it likes, against a pool of just the run's network."""
        record = self.records[-1]
        settings = self.stage.settings
        learner = self.learner
        is_imitating = self.stage_progress < settings.imitation
        if not is_imitating and (not self.pool or record.iterations % settings.pool_period == 0):
            self.pool.append(copy.deepcopy(self.network))
        pool = [learner.with_model(past, learner.restrictions) for past in self.pool]
        exploiter = None if self.exploiter is None else learner.with_model(self.exploiter, restrictions=())
        if exploiter is not None and (record.iterations + 1) % EXPLOITER_PERIOD == 0:
            settings = settings.model_copy(update=_AS_EXPLOITER)
            pool = [learner]
            learner = exploiter

        rng = np.random.default_rng([self.config.seed, self.group.rank, self.iteration])
        players = Players(self.rules, self.agents, pool, exploiter, rng)
        house_share = self.config.house_share
        return Iteration(self.rules, settings, learner, players, self.stage_progress, record.hands, rng, house_share)

    def _algorithm_for(self, iteration: Iteration) -> tuple[str, Algorithm]:
        if iteration.progress < iteration.settings.imitation:
            return "imitation", Imitation(iteration)
        return "coaching" if iteration.is_coached else "self-play", self.algorithm(iteration)

    def _count(self, own_decisions: int, own_seconds: float, own_core_seconds: float) -> int:
        """Add an iteration to the stage's record, and return its decisions in all processes."""
        decisions, seconds, core_seconds = self.group.gather(own_decisions, own_seconds, own_core_seconds)
        record = self.records[-1]
        record.iterations += 1
        record.hands += self.stage.settings.tables
        record.decisions += int(decisions.sum())
        record.seconds += float(seconds.max())
        record.core_seconds += float(core_seconds.sum())
        record.processes = self.group.size
        if commit() not in self.commits:
            self.commits.append(commit())
        return int(decisions.sum())

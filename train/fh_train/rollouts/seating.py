"""Who sits where in one iteration: the learner, its past selves, the exploiter and any other agents."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from fh_agents.networks.tier import Tier
from fh_agents.registry import Pinned
from fh_env import Agent, Rules
from fh_env.agent import CompiledAgent, Player
from fh_env.core.batched import Flags, Indices
from fh_train.models.learner import Learner
from fh_train.settings import EXPLOITER, POOL, SELF

LEARNER = 0

Seating = Indices
"""`[table, seat]`: the number of the player who sits there. The learner's is `LEARNER`."""


def plays_mixed_rules(agent: Agent) -> bool:
    """Whether an agent reads each table's own house options. Any other is shown one set of rules for them all."""
    return isinstance(agent, CompiledAgent) or type(agent) is Tier


@dataclasses.dataclass
class Players:
    """Numbers the players as they are first seated, and loads each when it is first needed."""

    rules: Rules
    agents: Mapping[str, Pinned]
    pool: Sequence[Learner]
    exploiter: Learner | None
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self._names = [SELF]
        # Not `functools.cache`, whose cycle would keep past iterations' networks until a rare full collection.
        self._loaded: dict[str, Agent] = {}

    def draw(self, tables: int, partners: Mapping[str, float], opponents: Mapping[str, float]) -> Seating:
        """Seat the learner as South at so many tables, and draw each table's other players from these mixes."""
        partner, opponent = self._draw(tables, partners), self._draw(tables, opponents)
        others = [opponent if self.rules.side_of(seat) else partner for seat in range(1, self.rules.seats)]
        return np.stack([np.full(tables, LEARNER), *others], 1)

    def alone_among_learners(self, name: str, seats: Indices) -> Seating:
        """Give an agent one seat at each table, and the learner all the rest."""
        return np.where(np.arange(self.rules.seats) == seats[:, None], self._number_of(name), LEARNER)

    def bots(self, seating: Seating) -> Flags:
        """Flag, as `[table, seat]`, where a scripted bot sits."""
        is_bot = [isinstance(self.agent(name), CompiledAgent) for name in self._names[1:]]
        return np.array([False, *is_bot])[seating]

    def others(self) -> list[Player]:
        """Every player but the learner, in the order of their numbers, each in its quickest form."""
        agents = [self.agent(name) for name in self._names[1:]]
        return [agent.policy(self.rules) if type(agent) is Tier else agent for agent in agents]

    def agent(self, name: str) -> Agent:
        """The player of that name. The pool stands for one past self throughout an iteration."""
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _draw(self, tables: int, mix: Mapping[str, float]) -> Indices:
        return self.rng.choice([self._number_of(name) for name in mix], tables, p=list(mix.values()))

    def _number_of(self, name: str) -> int:
        if name not in self._names:
            self._names.append(name)
        return self._names.index(name)

    def _load(self, name: str) -> Agent:
        if name == POOL:
            return self.pool[int(self.rng.integers(len(self.pool)))].policy()
        if name == EXPLOITER and self.exploiter is not None:
            return self.exploiter.policy()
        return self.agents[name].load(int(self.rng.integers(2**31)))

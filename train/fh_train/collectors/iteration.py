"""All that an algorithm is given for one iteration: who plays, how far the run has come, and what a result is worth."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from torch import nn

from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.networks.tier import Tier
from fh_agents.registry import Pinned
from fh_agents.search.equals import next_choices
from fh_agents.search.equity_table import fitted_equity
from fh_agents.search.match_equity import match_equity
from fh_env import Agent, Rules
from fh_env.agent import CompiledAgent, Player, TurnTaker
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.bids import LEVEL, OPEN_MISERE, VALUE
from fh_env.core.table import AUCTION, OVER, Rng, Tables
from fh_env.playout import play_on
from fh_train.collectors.transpositions import Transpositions
from fh_train.config import EXPLOITER, POOL, SELF, Config
from fh_train.models.learner import Learner
from fh_train.models.snapshot import Snapshot

LEARNER = 0  # In a seating plan. Other numbers are the other agents', from 1.
AUCTION_STAKE = 500  # points

Points = NDArray[np.float32]
Choose = Callable[[Tables, Indices], Indices]
"""A move for the seat to act at each chosen table."""


class _Choices(TurnTaker):
    """The learner's turns. Forced moves are made without asking."""

    is_stepwise = True

    def __init__(self, choose: Choose, transpositions: Transpositions | None = None) -> None:
        self._choose, self._transpositions, self.decisions = choose, transpositions, 0

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        before = tables["move_count"].sum()
        where = next_choices(tables, seats)
        if self._transpositions:
            where = self._transpositions.stop_repeats(tables, where)
        if len(where):
            apply_at(tables, where, np.ascontiguousarray(self._choose(tables, where), np.int64))
            self.decisions += len(where)
        return int(tables["move_count"].sum() - before)


@dataclasses.dataclass
class Iteration:
    config: Config
    learner: Learner
    pool: Sequence[nn.Module]
    agents: Mapping[str, Pinned]
    progress: float
    """Through the run, from 0 to 1."""
    rng: np.random.Generator
    decisions: int = 0
    """The learner's unforced moves so far, in all lines."""
    exploiter: nn.Module | None = None

    def __post_init__(self) -> None:
        self.rules = Rules.of(self.config.rules)
        self._names = [SELF]
        self._loaded: dict[str, Agent] = {}

    @property
    def is_coached(self) -> bool:
        return self.progress < self.config.imitation + self.config.coaching

    @property
    def trick_bonus(self) -> float:
        return self.config.trick_bonus * (1 - self.progress)

    @property
    def temperature(self) -> float:
        return self.config.temperature + self.progress * (self.config.final_temperature - self.config.temperature)

    @property
    def teacher(self) -> Agent:
        return self._agent(self.config.teacher)

    @functools.cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.learner.model)

    def stream(self) -> Rng:
        """Random numbers for a kernel."""
        return self.rng.integers(2**64, size=1, dtype=np.uint64)

    def seating(self, tables: int, opponents: str | None = None) -> Indices:
        """`[table, seat]`: who sits where, by the run's mixes. Seat 0 always learns; the dealer is random."""
        mixes = self.config.mix("partner"), {opponents: 1.0} if opponents else self.config.mix("opponents")
        self._names += [name for name in mixes[0] | mixes[1] if name not in self._names]
        drawn = [self.rng.choice([*map(self._names.index, mix)], tables, p=[*mix.values()]) for mix in mixes]
        others = [drawn[self.rules.side_of(seat) > 0] for seat in range(1, self.rules.seats)]
        return np.stack([np.full(tables, LEARNER), *others], 1)

    def seating_with_teacher(self, seats: Indices) -> Indices:
        """The teacher has one seat at each table, and the learner the rest."""
        if (name := self.config.teacher) not in self._names:
            self._names.append(name)
        return np.where(np.arange(self.rules.seats) == seats[:, None], self._names.index(name), LEARNER)

    def bots(self, seating: Indices) -> Flags:
        """`[table, seat]`: where a scripted bot sits."""
        return np.array([False, *(isinstance(self._agent(name), CompiledAgent) for name in self._names[1:])])[seating]

    def play(
        self,
        tables: Tables,
        seating: Indices,
        choose: Choose,
        until: int = OVER,
        transpositions: Transpositions | None = None,
    ) -> None:
        """Play on to that phase, with `choose` making the learner's moves."""
        learner, bits = _Choices(choose, transpositions), 1 << np.arange(self.rules.seats)
        seats = [(seating == number) @ bits for number in range(len(self._names))]
        play_on([learner, *map(self._player, self._names[1:])], self.rules, tables, seats, until)
        self.decisions += learner.decisions

    def equity(self, tables: Tables, sides: Indices) -> Points:
        equity = fitted_equity if self.config.equity == "table" else match_equity
        return equity(tables, sides, self.config.match_weight)

    def returns(self, positions: Tables, ends: Tables) -> Points:
        """What the rest of each hand brought the seat to act: its gain in match equity, and the bonus for tricks."""
        sides, rows = positions["to_act"].astype(np.int64) % self.rules.sides, np.arange(len(ends))
        before, after = self.equity(positions, sides), self.equity(ends, sides)
        # Counted from an even share, so that the bonus adds little to what a critic must predict.
        early, late = (at["tricks"][rows, sides] - at["tricks_played"] / np.float32(2) for at in (positions, ends))
        return after - before + self._bonus(positions) * (late - early)

    def stakes(self, positions: Tables) -> Points:
        """Results scatter in proportion to these. Unscaled, the noise of the open misères would drown all else."""
        values = np.where(
            positions["contract"] == OPEN_MISERE, self.rules.open_misere_value, VALUE[positions["contract"]]
        )
        stakes = values + self._bonus(positions)
        return np.where(positions["phase"] == AUCTION, AUCTION_STAKE, stakes).astype(np.float32)

    def _bonus(self, positions: Tables) -> Points:
        """Only once a contract for tricks is settled."""
        return np.float32(self.trick_bonus) * ((positions["phase"] != AUCTION) & (LEVEL[positions["contract"]] > 0))

    def _player(self, name: str) -> Player:
        """A tier that is only the built-in network runs in kernels, like the learner."""
        agent = self._agent(name)
        if type(agent) is Tier and not agent.bar and (policy := rollout_policy(agent.file(self.rules))).is_compiled:
            return policy
        return agent

    def _agent(self, name: str) -> Agent:
        """Not `functools.cache`, whose cycle would keep past iterations' networks until a rare full collection."""
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _load(self, name: str) -> Agent:
        if name == POOL:
            return Snapshot(self.pool[int(self.rng.integers(len(self.pool)))])
        if name == EXPLOITER and self.exploiter:
            return Snapshot(self.exploiter)
        return self.agents[name].load(int(self.rng.integers(2**31)))

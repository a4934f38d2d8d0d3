"""All that an algorithm is given for one iteration, and playing hands with it."""

import dataclasses
import functools
from collections.abc import Callable

import numpy as np

from fh_agents.networks.policy import Policy, make_forced_moves
from fh_env import Agent, Rules
from fh_env.agent import TurnTaker
from fh_env.core.arrays import join
from fh_env.core.batched import Indices, apply_at
from fh_env.core.table import OVER, Rng, Tables
from fh_env.playout import play_on
from fh_train.models.learner import Learner
from fh_train.rollouts.rewards import Rewards
from fh_train.rollouts.sampling import Draws, sample_moves
from fh_train.rollouts.seating import Players, Seating
from fh_train.settings import StageSettings
from fh_train.starts.house import house_mix
from fh_train.starts.openings import openings

Choose = Callable[[Tables, Indices], Indices]
"""A function that gives a move for the seat to act at each chosen table."""
Prune = Callable[[Tables, Indices], Indices]
"""A function that may end some of the chosen tables, and returns those that go on."""


@dataclasses.dataclass
class Iteration:
    """One iteration of one process: who plays, how far the stage has come, and what a result is worth."""

    rules: Rules
    """The preset. A table may have house options of its own."""
    settings: StageSettings
    learner: Learner
    players: Players
    progress: float
    """How far the stage has come, from 0 to 1."""
    hands_so_far: int
    """The hands that the stage has played before this iteration."""
    rng: np.random.Generator
    """The source of all the iteration's draws. An algorithm that uses no other resumes exactly."""
    house_share: float = 0.0
    decisions: int = 0
    """The learner's unforced moves so far, in all lines of play."""

    @property
    def is_coached(self) -> bool:
        """Whether the stage is still in its imitation or its coaching."""
        return self.progress < self.settings.imitation + self.settings.coaching

    @property
    def temperature(self) -> float:
        """The entropy bonus at this point of the stage, in points."""
        first, last = self.settings.temperature, self.settings.final_temperature
        return first + self.progress * (last - first)

    @property
    def rewards(self) -> Rewards:
        """What results are worth at this point of the stage."""
        return Rewards(self.rules, self.settings, self.progress)

    @property
    def teacher(self) -> Agent:
        """The agent that the learner imitates, and is coached by."""
        return self.players.agent(self.settings.teacher)

    @functools.cached_property
    def policy(self) -> Policy:
        """The learner's policy as the iteration began, without gradients."""
        return self.learner.policy()

    def deal(self, hands: int, forced: float = 0.0, unusual: float = 0.0) -> Tables:
        """Deal so many hands to start from, each under rules that are drawn from the run's mix."""
        mix = house_mix(self.rules.preset, self.house_share)
        counts = self.rng.multinomial(hands, list(mix.values()))
        return join([openings(rules, n, forced, self.rng, unusual) for rules, n in zip(mix, counts, strict=True)])

    def seating(self, tables: int, coach_opposes: bool = False) -> Seating:
        """Draw who sits where. With `coach_opposes`, the teacher is the opposition for as long as it coaches."""
        is_teacher = coach_opposes and self.is_coached
        opponents = {self.settings.teacher: 1.0} if is_teacher else self.settings.mix("opponents")
        return self.players.draw(tables, self.settings.mix("partner"), opponents)

    def draw(self, tables: Tables, where: Indices, branching: float = 0.0, exploration: float = 1.0) -> Draws:
        """Sample the learner's move at each chosen table, and with `branching` perhaps a rival to it."""
        return sample_moves(tables, where, self.policy.logits(tables, where), branching, exploration, self.stream)

    @functools.cached_property
    def stream(self) -> Rng:
        """Random numbers for kernels."""
        return self.rng.integers(2**64, size=1, dtype=np.uint64)

    def play(
        self,
        tables: Tables,
        seating: Seating,
        choose: Choose | None = None,
        until: int = OVER,
        prune: Prune | None = None,
    ) -> None:
        """Play on to that phase, in place. `choose` makes the learner's moves, which by default are sampled."""
        learner = _LearnersTurns(choose or self._sample, prune, self.learner.prunes_equals)
        players = [learner, *self.players.others()]
        seat_bits = 1 << np.arange(self.rules.seats)
        seats = [(seating == number) @ seat_bits for number in range(len(players))]
        play_on(players, self.rules, tables, seats, until)
        self.decisions += learner.decisions

    def _sample(self, tables: Tables, where: Indices) -> Indices:
        return self.draw(tables, where).actions[:, 0]


class _LearnersTurns(TurnTaker):
    """Makes forced moves without asking, and counts the rest."""

    is_stepwise = True

    def __init__(self, choose: Choose, prune: Prune | None, lowest_of_equals: bool) -> None:
        self._lowest_of_equals = lowest_of_equals
        self._choose = choose
        self._prune = prune
        self.decisions = 0

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        moves_before = tables["move_count"].sum()
        where = make_forced_moves(tables, seats, self._lowest_of_equals)
        if self._prune:
            where = self._prune(tables, where)
        if len(where):
            apply_at(tables, where, np.ascontiguousarray(self._choose(tables, where), np.int64))
            self.decisions += len(where)
        return int(tables["move_count"].sum() - moves_before)

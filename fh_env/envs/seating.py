"""Who sits with a learner, and their turns between the learner's."""

from collections.abc import Sequence

import numpy as np

from fh_env.agent import AgentFault, AgentLike, give_notice, maker_of, name_of
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_env.playout import play_on
from fh_env.rules import Rules

SELF = "self"


class Seating:
    """The agents round a learner at each of `size` tables. `home` is the learner's seat at each."""

    def __init__(
        self, rules: Rules, size: int, seat: int | str, partner: AgentLike, opponents: AgentLike | Sequence[AgentLike]
    ) -> None:
        if seat != "random" and (isinstance(seat, bool | float) or seat not in range(rules.seats)):
            raise ValueError(f"seat must be 'random' or from 0 to {rules.seats - 1}, not {seat!r}")
        self.rules, self._is_random = rules, seat == "random"
        self.home: Indices = np.full(size, 0 if self._is_random else seat, np.int64)

        # An agent that fills several chairs takes all its turns in one go.
        chairs = _chairs(rules, partner, opponents)
        self._specs = [spec for n, spec in enumerate(chairs.values()) if spec not in list(chairs.values())[:n]]
        self._seats_by_home = np.zeros((len(self._specs), rules.seats), np.int64)
        for chair, spec in chairs.items():
            self._seats_by_home[self._specs.index(spec)] |= 1 << (np.arange(rules.seats) + chair) % rules.seats
        self._find_seats()
        self._makers = [maker_of(spec) for spec in self._specs]
        self.seed(np.random.default_rng())
        for agent in self._agents:
            give_notice(agent, rules)

    def seed(self, rng: np.random.Generator) -> None:
        """Make afresh the agents that were given by name. One given as an object keeps its own randomness."""
        self._agents = [make(int(rng.integers(2**32))) for make in self._makers]

    def draw_seats(self, rng: np.random.Generator, where: Indices | slice) -> None:
        """Seat the learner for a new episode at the chosen tables."""
        if self._is_random:
            self.home[where] = rng.integers(self.rules.seats, size=len(self.home[where]))
            self._find_seats()

    def _find_seats(self) -> None:
        self._seats = [seats[self.home] for seats in self._seats_by_home]

    def play(self, tables: Tables) -> None:
        """Play on at every table until the learner is to act or the hand is over."""
        try:
            play_on(self._agents, self.rules, tables, self._seats)
        except AgentFault as fault:
            seat = fault.game.view().seat
            spec = next(spec for n, spec in enumerate(self._specs) if self._seats[n][fault.index] >> seat & 1)
            raise fault.by(name_of(spec)) from fault.__cause__


def _chairs(rules: Rules, partner: AgentLike, opponents: AgentLike | Sequence[AgentLike]) -> dict[int, AgentLike]:
    """The agents, by how many places they sit to the learner's left."""
    pair = [*opponents] if isinstance(opponents, Sequence) and not isinstance(opponents, str) else [opponents] * 2
    if len(pair) != 2:
        raise ValueError(f"opponents is one agent, or two (left, then right), not {len(pair)}")
    if rules.seats == 3:
        if partner == SELF:
            raise ValueError("partner='self' needs four seats: with three, each plays alone")
        return {1: pair[0], 2: pair[1]}
    return {1: pair[0], 3: pair[1]} if partner == SELF else {1: pair[0], 2: partner, 3: pair[1]}

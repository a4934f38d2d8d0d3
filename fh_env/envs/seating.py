"""Who sits with a learner, and their turns between the learner's."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fh_env.agent import AgentFault, AgentLike, Maker, Player, SeatKeeper, give_notice, maker_of, name_of
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_env.memory import player_for
from fh_env.playout import play_on
from fh_env.rules import Rules

SELF = "self"
ROLES = ("partner", "opponents")

Opponents = AgentLike | Sequence[AgentLike]
"""One agent for both opponents, or a pair: (left, right)."""

Chairs = dict[int, AgentLike]
"""Agents, by how many places they sit to the learner's left."""

_PARTNERS_CHAIR = 2  # Of four.
_LEARNER = -1  # In place of a player's number.


@dataclasses.dataclass
class _Player:
    """An agent with a chair at some table. One that fills several takes all its turns in one go."""

    given: AgentLike
    make: Maker
    agent: Player


class Seating:
    """The agents round a learner at each of `size` tables. A change of agent waits for each table's next episode."""

    def __init__(self, rules: Rules, size: int, seat: int | str, partner: AgentLike, opponents: Opponents) -> None:
        if seat != "random" and (isinstance(seat, bool | float) or seat not in range(rules.seats)):
            raise ValueError(f"seat must be 'random' or from 0 to {rules.seats - 1}, not {seat!r}")
        if rules.seats == 3 and partner == SELF:
            raise ValueError("partner='self' needs four seats: with three, each plays alone")
        self.rules = rules
        self._is_random = seat == "random"
        self.home: Indices = np.full(size, 0 if self._is_random else seat, np.int64)
        """The learner's seat at each table."""
        self.given: dict[str, list[Any]] = {"partner": [partner] * size, "opponents": [opponents] * size}
        """For each role, what was last given for each table."""

        self._rng = np.random.default_rng()
        self._players: dict[int, _Player] = {}
        # The number of the player in each chair of each table, in this episode and from the next.
        self._seated = np.full((size, rules.seats), _LEARNER)
        self._invited = self._seated.copy()
        chairs = self._chairs_of("opponents", opponents)
        if rules.seats == 4:
            chairs |= self._chairs_of("partner", partner)
        self._invite(dict.fromkeys(range(size), chairs))
        self._seated[:] = self._invited
        self._find_seats()

    def change(self, role: str, by_table: Mapping[int, Any]) -> None:
        """Give some tables a new partner or new opponents. An agent that is refused changes nothing."""
        if role not in ROLES:
            raise AttributeError(f"only partner and opponents can be set: to change {role}, make a new environment")
        if role == "partner" and self.rules.seats == 3:
            raise ValueError("there is no partner to set: with three seats, each plays alone")
        self._invite({table: self._chairs_of(role, given) for table, given in by_table.items()})
        for table, given in by_table.items():
            self.given[role][table] = given

    def seed(self, rng: np.random.Generator) -> None:
        """Make afresh the agents that were given by name, before an episode starts at every table.

        An agent that was given as an object keeps its own randomness.
        """
        self._rng = rng
        if self._has_newcomers:
            self._seated[:] = self._invited
            self._find_seats()
        remade: list[Player] = []
        for player in self._players.values():
            seed = self._next_seed()
            player.agent = player_for(player.make(seed), player.make, seed, self.rules, len(self.home), others=remade)
            remade.append(player.agent)

    def sit_down(self, rng: np.random.Generator, where: Indices | slice) -> None:
        """Seat the learner and the others for a new episode at the chosen tables."""
        for player in self._players.values():
            if isinstance(player.agent, SeatKeeper):
                player.agent.forget(np.arange(len(self.home))[where])
        if self._is_random:
            self.home[where] = rng.integers(self.rules.seats, size=len(self.home[where]))
        if self._has_newcomers:
            self._seated[where] = self._invited[where]
            self._find_seats()
        elif self._is_random:
            self._turn_to_home()

    def play(self, tables: Tables) -> None:
        """Play on at every table until the learner is to act or the hand is over."""
        agents = [player.agent for player in self._players.values()]
        try:
            play_on(agents, self.rules, tables, self._seats)
        except AgentFault as fault:
            raise self._with_its_culprit(fault) from fault.__cause__

    def end_hands(self, tables: Tables) -> None:
        """Show the hands that are over to the agents that remember."""
        try:
            for player, seats in zip(self._players.values(), self._seats, strict=True):
                if isinstance(player.agent, SeatKeeper):
                    player.agent.end_hands(tables, seats)
        except AgentFault as fault:
            raise self._with_its_culprit(fault) from fault.__cause__

    def _with_its_culprit(self, fault: AgentFault) -> AgentFault:
        chair = (fault.seat - self.home[fault.index]) % self.rules.seats
        player = self._players[self._seated[fault.index, chair]]
        return fault.by(name_of(player.given))

    def _chairs_of(self, role: str, given: Any) -> Chairs:
        if role == "partner":
            return {_PARTNERS_CHAIR: given}
        pair = list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given, given]
        if len(pair) != 2:
            raise ValueError(f"opponents is one agent, or two (left, then right), not {len(pair)}")
        return {1: pair[0], self.rules.seats - 1: pair[1]}

    def _invite(self, chairs_by_table: Mapping[int, Chairs]) -> None:
        """Load each agent once, and keep its chairs for it. A name is loaded again, as its file may have changed."""
        invited = self._invited.copy()
        newcomers: dict[int, _Player] = {}
        numbers: dict[object, int] = {}
        unused = itertools.count(max(self._players, default=0) + 1)
        for table, chairs in chairs_by_table.items():
            for chair, given in sorted(chairs.items()):
                if given == SELF and chair == _PARTNERS_CHAIR and self.rules.seats == 4:
                    invited[table, chair] = _LEARNER
                    continue
                identity = given if isinstance(given, str | os.PathLike) else id(given)
                if identity not in numbers:
                    numbers[identity] = next(unused)
                    newcomers[numbers[identity]] = self._load(given, [*self._players.values(), *newcomers.values()])
                invited[table, chair] = numbers[identity]
        self._players |= newcomers
        self._invited = invited
        self._find_seats()

    def _load(self, given: AgentLike, present: Iterable[_Player]) -> _Player:
        make = maker_of(given)
        seed = self._next_seed()
        agent = make(seed)
        give_notice(agent, self.rules)
        others = [player.agent for player in present]
        return _Player(given, make, player_for(agent, make, seed, self.rules, len(self.home), others=others))

    def _next_seed(self) -> int:
        return int(self._rng.integers(2**32))

    def _find_seats(self) -> None:
        """Work out each player's chairs, and let go of the agents that have none now or later."""
        wanted = {*np.unique(self._seated), *np.unique(self._invited)}
        self._players = {number: player for number, player in self._players.items() if number in wanted}
        self._has_newcomers = not np.array_equal(self._seated, self._invited)
        bits = 1 << np.arange(self.rules.seats)
        self._chair_bits = [(self._seated == number) @ bits for number in self._players]
        self._turn_to_home()

    def _turn_to_home(self) -> None:
        """Turn chairs, which are counted from the learner, into seats: a set of bits for each player and table."""
        seats = self.rules.seats
        every_seat = (1 << seats) - 1
        shifted = [chairs << self.home for chairs in self._chair_bits]
        self._seats = [(bits | bits >> seats) & every_seat for bits in shifted]

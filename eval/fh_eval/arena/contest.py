"""Two teams under one set of rules, and who sits where.

Each deal is played once for each side, with the first team as that side: twice with four seats, and three times, alone
against two of the second team, with three. A team of two different agents plays all of those both ways round.
"""

import dataclasses
import functools
import itertools
import string
from typing import NamedTuple

from fh_env import Game, Rules
from fh_env.records import Record
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.teams import Member, Team, digests_of
from fh_eval.arena.units import Unit
from fh_eval.errors import ArenaError


class Seating(NamedTuple):
    """A seating is one of the tables at which every deal is played."""

    side: int
    """The side that the first team plays."""
    members: tuple[int, ...]
    """For each seat, an index into the contest's `members`."""


@dataclasses.dataclass(frozen=True)
class Contest:
    """A contest is all that decides the result of each deal: the teams, the rules and the source of the deals."""

    teams: tuple[Team, Team]
    rules: Rules
    deals: Deals
    unit: Unit

    def __post_init__(self) -> None:
        first = self.teams[0]
        if self.rules.sides == self.rules.seats and len(first.members) > 1:
            raise ArenaError(
                f"with three seats the first team is one agent, playing alone, so it cannot be {first.name}"
            )

    @property
    def name(self) -> str:
        """A contest is named as in "club-v1 against beginner-v1"."""
        first, second = self.teams
        return f"{first.name} against {second.name}"

    @property
    def members(self) -> tuple[Member, ...]:
        """The members of the first team come before those of the second."""
        return self.teams[0].members + self.teams[1].members

    @functools.cached_property
    def digests(self) -> dict[str, str]:
        """This is the SHA-256 of every network in the contest, by the name of its file or of the user's tier."""
        return digests_of(self.members, self.rules)

    @functools.cached_property
    def seatings(self) -> list[Seating]:
        """These are the tables of one deal."""
        first, second = self.teams
        ways_round = itertools.product(first.ways_round(0), second.ways_round(len(first.members)))
        seatings = []
        for (a, a_partner), (b, b_partner) in ways_round:
            by_side: list[tuple[int, ...]]
            if self.rules.seats == 3:
                by_side = [(a, b, b_partner), (b_partner, a, b), (b, b_partner, a)]
            else:
                by_side = [(a, b, a_partner, b_partner), (b, a, b_partner, a_partner)]
            seatings += [Seating(side, members) for side, members in enumerate(by_side)]
        return seatings

    def counted(self, count: int) -> str:
        """Write a count of what the contest is played over, such as "2,000 deals"."""
        return self.unit.counted(count, self.rules)

    def record(self, game: Game, deal: int, seating: int) -> Record:
        """Record a hand of this contest, labelled by its deal, from 1, and a letter for its place in `seatings`."""
        players = [self.members[member].name for member in self.seatings[seating].members]
        return Record.of(game, players, f"{deal + 1}{string.ascii_lowercase[seating]}")

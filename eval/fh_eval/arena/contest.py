"""Two teams under one set of rules, and who sits where.

Each deal is played once for each side, with the first team as that side: twice with four seats, and three
times, alone against two of the second team, with three.
"""

import dataclasses
import functools

from fh_env import Game, Rules
from fh_env.core.episode import Episode
from fh_env.records import Record
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.teams import Member, Team, digests_of
from fh_eval.errors import ArenaError
from fh_eval.limits import MAX_DEALS, MAX_HANDS, MAX_PAIRS, whole_number


@dataclasses.dataclass(frozen=True)
class Contest:
    """A contest is all that decides the result of each deal: the teams, the rules and the source of the deals."""

    teams: tuple[Team, Team]
    rules: Rules
    deals: Deals
    max_hands: int | None
    """Where a match is cut off. None when the contest is over single hands."""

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

    @property
    def episode(self) -> Episode:
        """Each table plays one episode: a hand, or a match."""
        if self.max_hands is None:
            return Episode.of("hand")
        return Episode.of("match", max_hands=self.max_hands)

    @functools.cached_property
    def seating(self) -> list[list[int]]:
        """`seating[side][seat]` is an index into `members`, when the first team plays as `side`."""
        a = 0
        b = len(self.teams[0].members)
        a_partner = b - 1
        b_partner = len(self.members) - 1
        if self.rules.seats == 3:
            return [[a, b, b_partner], [b_partner, a, b], [b, b_partner, a]]
        # Swapped, not rotated, so that each member of a mixed team meets the same cards as its opposite number.
        return [[a, b, a_partner, b_partner], [b, a, b_partner, a_partner]]

    def checked_count(self, count: int) -> int:
        """Return `count` if so many deals, or pairs of matches, may be played. Otherwise raise `ArenaError`."""
        if self.max_hands is None:
            return whole_number("the number of deals", count, 1, MAX_DEALS)
        return whole_number("the number of pairs of matches", count, 1, MAX_PAIRS)

    def record(self, game: Game, deal: int, side: int) -> Record:
        """Record a hand of this contest, labelled by its deal, from 1, and a letter for the first team's side."""
        players = [self.members[member].name for member in self.seating[side]]
        return Record.of(game, players, f"{deal + 1}{'abc'[side]}")


def checked_max_hands(max_hands: int) -> int:
    """Return `max_hands` if a match may be cut off there. Otherwise raise `ArenaError`."""
    return whole_number("the most hands in a match", max_hands, 1, MAX_HANDS)

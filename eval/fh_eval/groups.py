"""Comparing two methods, each by a group of tiers that were trained from different seeds."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fh_env import Rules
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike
from fh_env.support.estimate import Estimate
from fh_eval.arena.blocks import Progress
from fh_eval.arena.cluster import Executor
from fh_eval.arena.contest import Contest
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import FEWEST_DECIDED, Floats, Result, digests_in, json_heading
from fh_eval.arena.series import check_names, hold_series
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.units import unit_and_count
from fh_eval.bootstrap import over_seeds_and_deals
from fh_eval.errors import ArenaError

MAX_SEEDS = 256


@dataclasses.dataclass(frozen=True, eq=False)
class Group:
    """A group holds the result of each of a method's seeds against the opposition."""

    results: tuple[Result, ...]

    @property
    def names(self) -> list[str]:
        """These are the names of the group's teams."""
        return [result.contest.teams[0].name for result in self.results]

    @functools.cached_property
    def outcomes(self) -> Floats:
        """The outcomes have a row for each seed, and a column for each deal."""
        return np.array([result.outcomes for result in self.results])

    @functools.cached_property
    def mean(self) -> Estimate:
        """This is the method's mean outcome, with an interval over seeds and deals."""
        return over_seeds_and_deals(self.outcomes)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for JSON."""
        results = [result.to_dict() for result in self.results]
        return {"names": self.names, "mean": self.mean.to_dict(), "results": results}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """A comparison holds two groups' results against one opposition, on the same deals."""

    groups: tuple[Group, Group]

    @property
    def sample(self) -> Result:
        """The sample is any one of the results, for what they share: the opposition, the rules and the deals."""
        return self.groups[0].results[0]

    @property
    def digests(self) -> dict[str, str]:
        """This is the SHA-256 of every network that played, by the name of its file or of the user's tier."""
        return digests_in(self.groups[0].results + self.groups[1].results)

    @functools.cached_property
    def difference(self) -> Estimate:
        """The difference is the first group's mean less the second's, with an interval over seeds and deals."""
        first, second = self.groups
        return over_seeds_and_deals(first.outcomes, second.outcomes)

    @property
    def significant(self) -> bool:
        """This tells whether the methods differ at the 5% level, and on enough deals to trust the interval."""
        first, second = self.groups
        by_deal = first.outcomes.mean(axis=0) - second.outcomes.mean(axis=0)
        decided = int(np.count_nonzero(by_deal.round(9)))
        return decided >= FEWEST_DECIDED and self.difference.excludes(0)

    def to_dict(self) -> dict[str, Any]:
        """Return what `fh compare --json` prints."""
        return {
            **json_heading(),
            "against": self.sample.contest.teams[1].name,
            "difference": self.difference.to_dict(),
            "significant": self.significant,
            "groups": [group.to_dict() for group in self.groups],
            "digests": self.digests,
        }

    def __repr__(self) -> str:
        first, second = self.groups
        return f"<Comparison of {len(first.results)} seeds with {len(second.results)}: {self.difference}>"


def compare(
    group: Sequence[TeamLike],
    other: Sequence[TeamLike],
    *,
    against: TeamLike = "club",
    rules: RulesLike = "australian",
    deals: int | None = None,
    pairs: int | None = None,
    sittings: int | None = None,
    hands: int | None = None,
    seed: int | None = None,
    deal_set: str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    workers: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Comparison:
    """Compare two methods, each given as two or more teams that differ only in the seed of their training.

    Every team plays `against` on the same deals. The other arguments are those of `league`.
    """
    unit, count = unit_and_count(deals, pairs, sittings, max_hands, hands)
    for teams in (group, other):
        if isinstance(teams, str) or not 2 <= len(teams) <= MAX_SEEDS:
            raise ArenaError(f"each group is a list of 2 to {MAX_SEEDS} teams, since one seed says nothing of the next")
    entered = [Team.of(team) for team in [*group, *other]]
    check_names([team.name for team in entered], "the comparison")
    opposition = Team.of(against)
    contests = [Contest((team, opposition), Rules.of(rules), Deals.of(deal_set, seed), unit) for team in entered]
    results = hold_series(contests, count, workers, executor, progress, journal, lambda finished: None)
    return Comparison((Group(tuple(results[: len(group)])), Group(tuple(results[len(group) :]))))

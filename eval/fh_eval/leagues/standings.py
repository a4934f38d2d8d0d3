"""What a league showed: the standings, the cross-table and each team's style."""

import collections
import dataclasses
import functools
import itertools
from typing import Any, NamedTuple

import numpy as np

from fh_env.support.estimate import Estimate
from fh_eval.arena.results import FEWEST_DECIDED, Contracts, Result, Timing, digests_in, json_heading
from fh_eval.leagues.ratings import Pairing, Ratings, fit_margins, fit_wins


class Standing(NamedTuple):
    """A standing is one team's line in a league's table."""

    team: int
    """Its place in the league's `names`."""
    name: str
    rating: Estimate
    lead: Estimate | None
    """Its lead over the team below it. The last team has none."""
    significant: bool
    """Whether that lead is significant."""

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for JSON."""
        return {
            "name": self.name,
            "rating": self.rating.to_dict(),
            "lead": self.lead.to_dict() if self.lead else None,
            "significant": self.significant,
        }


class Style(NamedTuple):
    """A style is how a team played, over all its pairings."""

    hands: int
    contracts: dict[str, Contracts]
    seconds_per_decision: float | None

    @property
    def total(self) -> Contracts:
        """The total counts its contracts of every kind."""
        return Contracts.total(self.contracts.values())


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class League:
    """A league holds the result of every pairing of some teams, and rates the teams from them."""

    names: tuple[str, ...]
    results: dict[Pairing, Result]
    """Each result, by the two teams' places in `names`. With three seats a pairing is played both ways round."""
    unrated: tuple[Result, ...] = ()
    """If the league was cut short, the finished pairings of teams that have not met all of these."""

    @property
    def sample(self) -> Result:
        """The sample is any one of the results, for what they share: the rules, the deals and their number."""
        return next(iter(self.results.values()))

    @property
    def digests(self) -> dict[str, str]:
        """This is the SHA-256 of every network in the league, by the name of its file or of the user's tier."""
        return digests_in([*self.results.values(), *self.unrated])

    @property
    def unit(self) -> str:
        """The unit of the ratings is "Elo" over matches, and otherwise "points a hand"."""
        return "Elo" if self.sample.in_matches else "points a hand"

    @functools.cached_property
    def ratings(self) -> Ratings:
        """The ratings are fitted to all the pairings at once, and average zero."""
        pairings = list(self.results)
        outcomes = np.array([result.outcomes for result in self.results.values()])
        if self.sample.in_matches:
            return fit_wins(pairings, outcomes + self.sample.par, self.sample.par)
        return fit_margins(pairings, outcomes)

    @functools.cached_property
    def standings(self) -> list[Standing]:
        """The standings list the teams from the strongest to the weakest."""
        # Rounded, so that teams that are level stay in the order of entry.
        order = np.argsort(-self.ratings.values.round(9), kind="stable").tolist()
        standings = []
        for team, below in itertools.pairwise(order):
            lead = self.ratings.lead(team, below)
            # As in a single contest, an interval counts only once enough deals have told the two apart.
            significant = lead.excludes(0) and self._decided_between(team, below) >= FEWEST_DECIDED
            standings.append(Standing(team, self.names[team], self.ratings.of(team), lead, significant))
        last = order[-1]
        standings.append(Standing(last, self.names[last], self.ratings.of(last), None, False))
        return standings

    def between(self, team: int, other: int) -> tuple[Estimate, bool]:
        """Return a team's win rate against another, or over single hands its margin, and whether it is significant."""
        if (team, other) in self.results:
            result = self.results[team, other]
            return result.win_rate or result.margin, result.significant
        result = self.results[other, team]
        if result.win_rate is not None:
            return result.win_rate.taken_from(1), result.significant
        return result.margin.taken_from(0), result.significant

    def style(self, team: int) -> Style:
        """Sum a team's contracts and its time over all its pairings."""
        hands = 0
        contracts = collections.defaultdict(list)
        timings: list[Timing] = []
        for (first, second), result in self.results.items():
            first_teams_size = len(result.contest.teams[0].members)
            if team == first:
                played = result.teams[0]
                timings += result.timing[:first_teams_size]
            # With three seats a team is counted only where it sits alone, so that all hold as many cards.
            elif team == second and result.contest.rules.sides == 2:
                played = result.teams[1]
                timings += result.timing[first_teams_size:]
            else:
                continue
            hands += len(result.hands)
            for name, counts in played.contracts.items():
                contracts[name].append(counts)
        decisions = sum(timing.decisions for timing in timings)
        seconds = sum(timing.decisions * (timing.seconds_per_decision or 0) for timing in timings)
        totals = {name: Contracts.total(counts) for name, counts in contracts.items()}
        return Style(hands, totals, seconds / decisions if decisions else None)

    def to_dict(self) -> dict[str, Any]:
        """Return what `fh league --json` prints."""
        return {
            **json_heading(),
            "unit": self.unit,
            "standings": [standing.to_dict() for standing in self.standings],
            "pairings": [result.to_dict() for result in self.results.values()],
            "unrated": [result.to_dict() for result in self.unrated],
            "digests": self.digests,
        }

    def __repr__(self) -> str:
        ratings = ", ".join(f"{standing.name} {standing.rating}" for standing in self.standings)
        return f"<League, in {self.unit}: {ratings}>"

    def _decided_between(self, team: int, other: int) -> int:
        meetings = [result for pairing, result in self.results.items() if set(pairing) == {team, other}]
        return max(result.tally.decided for result in meetings)

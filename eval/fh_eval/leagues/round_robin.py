"""A league: every team against every other, on the same deals."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fh_env import FhError, Rules
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import RulesLike
from fh_env.support.estimate import Estimate
from fh_eval.arena.contest import Contest
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.duplicates import DEFAULT_DEALS, hire, hold, match_length
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import FEWEST_DECIDED, FORMAT_VERSION, Contracts, Result
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.workers import Progress
from fh_eval.errors import ArenaError, Fault, Interrupted
from fh_eval.leagues.ratings import Pairing, Ratings, fit_margins, fit_wins

MAX_TEAMS = 32


class Standing(NamedTuple):
    team: int
    name: str
    rating: Estimate
    lead: Estimate | None
    """Over the team below it."""
    significant: bool
    """Whether that lead is."""


class Style(NamedTuple):
    """How a team played, over all its pairings."""

    hands: int
    contracts: dict[str, Contracts]
    seconds_per_decision: float | None

    @property
    def total(self) -> Contracts:
        return Contracts.total(self.contracts.values())


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class League:
    names: tuple[str, ...]
    results: dict[Pairing, Result]
    """By the two teams' places in `names`. With three seats a pairing is played both ways round."""
    unrated: tuple[Result, ...] = ()
    """If the league was cut short, the finished pairings of teams that have not met all of these."""

    @property
    def sample(self) -> Result:
        """One of the results, for what they share: the rules, the deals and their number."""
        return next(iter(self.results.values()))

    @property
    def digests(self) -> dict[str, str]:
        """The SHA-256 of each entrant that is a tier's file."""
        return {name: digest for result in self.results.values() for name, digest in result.contest.digests.items()}

    @property
    def unit(self) -> str:
        return "Elo" if self.sample.in_matches else "points a hand"

    @functools.cached_property
    def ratings(self) -> Ratings:
        pairings, outcomes = list(self.results), np.array([result.outcomes for result in self.results.values()])
        if self.sample.in_matches:
            return fit_wins(pairings, outcomes + self.sample.par, self.sample.par)
        return fit_margins(pairings, outcomes)

    @functools.cached_property
    def standings(self) -> list[Standing]:
        """Strongest first."""
        order = np.argsort(-self.ratings.values.round(9), kind="stable").tolist()
        leads = [*map(self._lead, order, order[1:]), (None, False)]
        return [
            Standing(team, self.names[team], self.ratings.of(team), *lead)
            for team, lead in zip(order, leads, strict=True)
        ]

    def _lead(self, team: int, other: int) -> tuple[Estimate | None, bool]:
        """As in a single contest, an interval counts only once enough deals have told the two apart."""
        lead = self.ratings.lead(team, other)
        decided = max(result.tally.decided for pairing, result in self.results.items() if {*pairing} == {team, other})
        return lead, lead.excludes(0) and decided >= FEWEST_DECIDED

    def between(self, team: int, other: int) -> tuple[Estimate, bool]:
        """A team's win rate, or over single hands its margin, against another; and whether that is significant."""
        if result := self.results.get((team, other)):
            return result.win_rate or result.margin, result.significant
        result = self.results[other, team]
        return result.win_rate.taken_from(1) if result.win_rate else result.margin.taken_from(0), result.significant

    def style(self, team: int) -> Style:
        hands, decisions, seconds = 0, 0, 0.0
        contracts = collections.defaultdict(list)
        for pairing, result in self.results.items():
            # With three seats a team is counted only where it sits alone, so that all hold as many cards.
            if team in pairing[: 1 if result.contest.rules.sides == 3 else 2]:
                played = result.teams[pairing.index(team)]
                hands += len(result.hands)
                for name, counts in played.contracts.items():
                    contracts[name].append(counts)
                split = len(result.contest.teams[0].members)
                for timing in result.timing[:split] if team == pairing[0] else result.timing[split:]:
                    decisions += timing.decisions
                    seconds += timing.decisions * (timing.seconds_per_decision or 0)
        totals = {name: Contracts.total(counts) for name, counts in contracts.items()}
        return Style(hands, totals, seconds / decisions if decisions else None)

    def to_dict(self) -> dict[str, Any]:
        """What `fh league --json` prints."""
        return {
            "version": FORMAT_VERSION,
            "unit": self.unit,
            "standings": [
                {
                    "name": name,
                    "rating": rating.to_dict(),
                    "lead": lead.to_dict() if lead else None,
                    "significant": sure,
                }
                for _, name, rating, lead, sure in self.standings
            ],
            "pairings": [result.to_dict() for result in self.results.values()],
            "unrated": [result.to_dict() for result in self.unrated],
        }

    def __repr__(self) -> str:
        return f"<League, in {self.unit}: {', '.join(f'{each.name} {each.rating}' for each in self.standings)}>"


def league(
    teams: Sequence[TeamLike],
    *,
    rules: RulesLike = "australian",
    deals: int | None = None,
    pairs: int | None = None,
    seed: int | None = None,
    deal_set: str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    workers: int = 1,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> League:
    """Play each pairing over so many `deals`, or `pairs` of matches. `progress` is told how many pairings are done.

    Teams join one at a time, so Ctrl-C raises `Interrupted` with a whole league of the first few. The
    league goes on without an agent that misbehaves, and then raises its `Fault`, with the league of the rest.
    """
    if deals is not None and pairs is not None:
        raise ArenaError("a league is played over deals or over pairs of matches, not both")
    count = next(count for count in (deals, pairs, DEFAULT_DEALS) if count is not None)
    rules, source = Rules.of(rules), Deals.of(deal_set, seed)
    entered = _enter(teams, rules)
    longest = None if pairs is None else match_length(max_hands)
    contests = {
        (a, b): Contest((entered[a], entered[b]), rules, source, longest) for a, b in schedule(len(entered), rules)
    }
    names, results = tuple(team.name for team in entered), dict[Pairing, Result]()

    def report(done: float) -> None:
        if progress:
            progress(len(results) + done / count)

    faults: list[Fault] = []

    def is_in(team: int) -> bool:
        return not any(member.name == fault.agent for member in entered[team].members for fault in faults)

    try:
        with hire(workers) as hired:
            for pairing, contest in contests.items():
                try:
                    if all(map(is_in, pairing)):
                        results[pairing] = hold(contest, count, hired, None, report, journal)
                except Fault as fault:
                    faults.append(fault)
                    hired.stop()
        for first in faults[:1]:
            first.others = faults[1:]
            raise first
    except KeyboardInterrupt:
        raise Interrupted(_whole_part(names, results, is_in, rules)) from None
    except FhError as error:
        vars(error)["result"] = _whole_part(names, results, is_in, rules)
        raise
    if journal:
        journal.clear()
    return League(names, results)


def _whole_part(
    names: tuple[str, ...], results: dict[Pairing, Result], is_in: Callable[[int], bool], rules: Rules
) -> League | None:
    """The league of the first teams that have all met."""
    teams = list(filter(is_in, range(len(names))))
    while not all((teams[a], teams[b]) in results for a, b in schedule(len(teams), rules)):
        teams.pop()
    rated = {(a, b): results[teams[a], teams[b]] for a, b in schedule(len(teams), rules)}
    unrated = tuple(result for result in results.values() if result not in rated.values())
    return League(tuple(names[team] for team in teams), rated, unrated) if rated else None


def schedule(teams: int, rules: Rules) -> list[Pairing]:
    pairings = [(a, b) for a, b in itertools.permutations(range(teams), 2) if a < b or rules.sides == 3]
    return sorted(pairings, key=max)


def _enter(teams: Sequence[TeamLike], rules: Rules) -> list[Team]:
    if isinstance(teams, str) or not 2 <= len(teams) <= MAX_TEAMS:
        raise ArenaError(f"a league needs a list of 2 to {MAX_TEAMS} teams")
    entered = [Team.of(team) for team in teams]
    for name, times in collections.Counter(team.name for team in entered).items():
        if times > 1:
            raise ArenaError(f"{name} is in the league more than once: each team needs a name of its own")
    for team in entered:
        for member in team.members:
            member.admit(rules)
    return entered

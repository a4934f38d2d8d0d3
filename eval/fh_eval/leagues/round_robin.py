"""A league: every team against every other, on the same deals."""

import collections
import contextlib
import itertools
from collections.abc import Sequence

from fh_env import FhError, Rules
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import RulesLike
from fh_eval.arena.blocks import Progress
from fh_eval.arena.contest import Contest, checked_max_hands
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.duplicates import hold
from fh_eval.arena.journal import ContestLog, Journal
from fh_eval.arena.results import Result
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.workers import Workers
from fh_eval.errors import ArenaError, Fault, Interrupted, attach_result
from fh_eval.leagues.ratings import Pairing
from fh_eval.leagues.standings import League
from fh_eval.limits import DEFAULT_DEALS

MAX_TEAMS = 32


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
    """Play every team against every other, over so many `deals` or `pairs` of matches, and rate them.

    The arguments are those of `duplicate`, but `progress` is told how many pairings are done. Teams join one at a time,
    so Ctrl-C raises `Interrupted` with a whole league of the first few. The league goes on without an agent that
    misbehaves, and then raises its `Fault`, with the league of the rest.
    """
    if pairs is None:
        count = DEFAULT_DEALS if deals is None else deals
        longest_match = None
    elif deals is None:
        count = pairs
        longest_match = checked_max_hands(max_hands)
    else:
        raise ArenaError("a league is played over deals or over pairs of matches, not both")
    rules = Rules.of(rules)
    source = Deals.of(deal_set, seed)
    round_robin = _RoundRobin(_enter(teams, rules), rules, source, longest_match)
    try:
        with journal or contextlib.nullcontext(), Workers(workers) as pool:
            round_robin.play(count, pool, progress, journal)
    except KeyboardInterrupt:
        raise Interrupted(round_robin.finished_part()) from None
    except FhError as error:
        attach_result(error, round_robin.finished_part())
        raise
    return League(tuple(team.name for team in round_robin.teams), round_robin.results)


def pairings_of(teams: int, rules: Rules) -> list[Pairing]:
    """List the pairings of so many teams, in an order in which each team meets all the earlier ones before the next."""
    if rules.sides == 3:
        pairings = list(itertools.permutations(range(teams), 2))
    else:
        pairings = list(itertools.combinations(range(teams), 2))
    return sorted(pairings, key=max)


class _RoundRobin:
    """A league that is being played."""

    def __init__(self, teams: list[Team], rules: Rules, deals: Deals, max_hands: int | None) -> None:
        self.teams = teams
        self.results: dict[Pairing, Result] = {}
        self._rules = rules
        self._faults: list[Fault] = []
        self._contests = {
            (first, second): Contest((teams[first], teams[second]), rules, deals, max_hands)
            for first, second in pairings_of(len(teams), rules)
        }

    def play(self, count: int, workers: Workers, progress: Progress | None, journal: Journal | None) -> None:
        """Play every pairing of teams that have committed no fault, and then raise the first fault if there was one."""
        contests = list(self._contests.values())
        count = contests[0].checked_count(count)
        logs: dict[Pairing, ContestLog] = {}
        if journal is not None:
            logs = dict(zip(self._contests, journal.begin(contests, count, None), strict=True))

        def report(deals_done: float) -> None:
            if progress is not None:
                progress(len(self.results) + deals_done / count)

        for pairing, contest in self._contests.items():
            if not all(self._is_still_in(team) for team in pairing):
                continue
            try:
                self.results[pairing] = hold(contest, count, workers, report, logs.get(pairing))
            except Fault as fault:
                self._faults.append(fault)
                workers.stop()  # Some are still busy with that pairing.
        if self._faults:
            first, *others = self._faults
            first.others = others
            raise first

    def finished_part(self) -> League | None:
        """Return the league of the first teams that have all met, or None if no two have."""
        rated_teams = [team for team in range(len(self.teams)) if self._is_still_in(team)]
        while not self._have_all_met(rated_teams):
            rated_teams.pop()
        if len(rated_teams) < 2:
            return None
        rated = {
            (first, second): self.results[rated_teams[first], rated_teams[second]]
            for first, second in pairings_of(len(rated_teams), self._rules)
        }
        unrated = tuple(result for result in self.results.values() if result not in rated.values())
        return League(tuple(self.teams[team].name for team in rated_teams), rated, unrated)

    def _have_all_met(self, teams: list[int]) -> bool:
        pairings = pairings_of(len(teams), self._rules)
        return all((teams[first], teams[second]) in self.results for first, second in pairings)

    def _is_still_in(self, team: int) -> bool:
        at_fault = {fault.agent for fault in self._faults}
        return not any(member.name in at_fault for member in self.teams[team].members)


def _enter(teams: Sequence[TeamLike], rules: Rules) -> list[Team]:
    if isinstance(teams, str) or not 2 <= len(teams) <= MAX_TEAMS:
        raise ArenaError(f"a league needs a list of 2 to {MAX_TEAMS} teams")
    entered = [Team.of(team) for team in teams]
    name, times = collections.Counter(team.name for team in entered).most_common(1)[0]
    if times > 1:
        raise ArenaError(f"{name} is in the league more than once: each team needs a name of its own")
    for team in entered:
        for member in team.members:
            member.admit(rules)
    return entered

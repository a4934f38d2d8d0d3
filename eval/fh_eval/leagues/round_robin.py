"""A league: every team against every other, on the same deals."""

import contextlib
import itertools
from collections.abc import Sequence

from fh_env import FhError, Rules
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike
from fh_eval.arena.blocks import Progress
from fh_eval.arena.cluster import Executor
from fh_eval.arena.contest import Contest
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.duplicates import hold, pool_for
from fh_eval.arena.journal import ContestLog, Journal
from fh_eval.arena.pools import Pool
from fh_eval.arena.results import Result
from fh_eval.arena.series import check_names
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.units import Unit, unit_and_count
from fh_eval.errors import ArenaError, Fault, Interrupted, attach_result
from fh_eval.leagues.ratings import Pairing
from fh_eval.leagues.standings import League

MAX_TEAMS = 32


def league(
    teams: Sequence[TeamLike],
    *,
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
) -> League:
    """Play every team against every other, over `deals`, `pairs` of matches or `sittings` of `hands`, and rate them.

    The arguments are those of `duplicate`, but `progress` is told how many pairings are done. Teams join one at a time,
    so Ctrl-C raises `Interrupted` with a whole league of the first few. The league goes on without an agent that
    misbehaves, and then raises its `Fault`, with the league of the rest.
    """
    unit, count = unit_and_count(deals, pairs, sittings, max_hands, hands)
    rules = Rules.of(rules)
    source = Deals.of(deal_set, seed)
    round_robin = _RoundRobin(_enter(teams, rules), rules, source, unit)
    try:
        with journal or contextlib.nullcontext(), pool_for(workers, executor) as pool:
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

    def __init__(self, teams: list[Team], rules: Rules, deals: Deals, unit: Unit) -> None:
        self.teams = teams
        self.results: dict[Pairing, Result] = {}
        self._rules = rules
        self._faults: list[Fault] = []
        self._contests = {
            (first, second): Contest((teams[first], teams[second]), rules, deals, unit)
            for first, second in pairings_of(len(teams), rules)
        }

    def play(self, count: int, pool: Pool, progress: Progress | None, journal: Journal | None) -> None:
        """Play every pairing of teams that have committed no fault, and then raise the first fault if there was one."""
        contests = list(self._contests.values())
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
                self.results[pairing] = hold(contest, count, pool, report, logs.get(pairing))
            except Fault as fault:
                self._faults.append(fault)
                pool.stop()  # Some workers are still busy with that pairing.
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
    check_names([team.name for team in entered], "the league")
    for team in entered:
        for member in team.members:
            member.admit(rules)
    return entered

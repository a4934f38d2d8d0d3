"""Playing every partnership, and what the matrix of their results shows."""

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
from fh_eval.arena.teams import Member, MemberLike, Team, TeamLike
from fh_eval.arena.units import unit_and_count
from fh_eval.errors import ArenaError
from fh_eval.stats import mean_of, share_of

MAX_AGENTS = 32

Partnership = tuple[int, int]
"""Two agents, by their places in the list, the lower first."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class CrossPlay:
    """A cross-play holds the result of every partnership of some agents against one opposition, on the same deals.

    Its figures are net points a hand, or over matches the share won. Their intervals are over deals, for these agents.
    """

    names: tuple[str, ...]
    results: dict[Partnership, Result]

    @property
    def sample(self) -> Result:
        """The sample is any one of the results, for what they share: the opposition, the rules and the deals."""
        return self.results[0, 0]

    @property
    def digests(self) -> dict[str, str]:
        """This is the SHA-256 of every network that played, by the name of its file or of the user's tier."""
        return digests_in(self.results.values())

    @functools.cached_property
    def matrix(self) -> list[list[Estimate]]:
        """`matrix[i][j]` is the figure for agents i and j as partners. It is symmetric, as both seatings are played."""
        agents = range(len(self.names))
        return [[self._figure(self._outcomes(agent, partner)) for partner in agents] for agent in agents]

    @property
    def self_play(self) -> Estimate:
        """Self-play is the mean of the matrix's diagonal."""
        return self._figure(self._in_self_play)

    @property
    def cross_play(self) -> Estimate:
        """Cross-play is the mean of the rest of the matrix."""
        return self._figure(self._in_cross_play)

    @property
    def gap(self) -> Estimate:
        """The gap is self-play less cross-play, deal by deal. A strength that is the same with any partner cancels."""
        return mean_of(self._in_self_play - self._in_cross_play)

    @property
    def significant(self) -> bool:
        """This tells whether the gap differs from zero at the 5% level."""
        return _is_significant(self._in_self_play - self._in_cross_play)

    def gap_between(self, agent: int, partner: int) -> tuple[Estimate, bool]:
        """Return two agents' mean self-play less their play together, and whether that is significant."""
        apart = (self._outcomes(agent, agent) + self._outcomes(partner, partner)) / 2
        gaps = apart - self._outcomes(agent, partner)
        return mean_of(gaps), _is_significant(gaps)

    def to_dict(self) -> dict[str, Any]:
        """Return what `fh crossplay --json` prints."""
        return {
            **json_heading(),
            "names": list(self.names),
            "against": self.sample.contest.teams[1].name,
            "matrix": [[estimate.to_dict() for estimate in row] for row in self.matrix],
            "self_play": self.self_play.to_dict(),
            "cross_play": self.cross_play.to_dict(),
            "gap": self.gap.to_dict(),
            "significant": self.significant,
            "partnerships": [result.to_dict() for result in self.results.values()],
            "digests": self.digests,
        }

    def __repr__(self) -> str:
        return f"<CrossPlay of {len(self.names)}: self-play {self.self_play}, less cross-play {self.gap}>"

    @functools.cached_property
    def _in_self_play(self) -> Floats:
        return np.mean([result.outcomes for (i, j), result in self.results.items() if i == j], axis=0)

    @functools.cached_property
    def _in_cross_play(self) -> Floats:
        return np.mean([result.outcomes for (i, j), result in self.results.items() if i != j], axis=0)

    def _outcomes(self, agent: int, partner: int) -> Floats:
        return self.results[min(agent, partner), max(agent, partner)].outcomes

    def _figure(self, outcomes: Floats) -> Estimate:
        if not self.sample.in_matches:
            return mean_of(outcomes)
        sides = self.sample.contest.rules.sides
        return share_of(sides * outcomes + 1, np.full(len(outcomes), sides))


def crossplay(
    agents: Sequence[MemberLike],
    against: TeamLike = "club",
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
) -> CrossPlay:
    """Partner every agent with itself and with each of the others, against one opposition on the same deals.

    The other arguments are those of `league`. Agents join one at a time, so whatever stops the work has as its `result`
    the whole matrix of the first few.
    """
    unit, count = unit_and_count(deals, pairs, sittings, max_hands, hands)
    rules = Rules.of(rules)
    if rules.sides == rules.seats:
        raise ArenaError("cross-play needs partners, and with three seats each plays alone")
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_AGENTS:
        raise ArenaError(f"cross-play needs a list of 2 to {MAX_AGENTS} agents")
    members = [Member.of(agent) for agent in agents]
    names = tuple(member.name for member in members)
    check_names(names, "the cross-play")
    opposition = Team.of(against)
    source = Deals.of(deal_set, seed)
    partnerships = partnerships_of(len(members))
    contests = []
    for agent, partner in partnerships:
        team = Team.made_of([members[agent]] if agent == partner else [members[agent], members[partner]])
        contests.append(Contest((team, opposition), rules, source, unit))

    def finished_part(results: list[Result]) -> CrossPlay | None:
        for size in range(len(names), 1, -1):
            needed = partnerships_of(size)
            if len(needed) <= len(results):
                return CrossPlay(names[:size], dict(zip(needed, results, strict=False)))
        return None

    results = hold_series(contests, count, workers, executor, progress, journal, finished_part)
    return CrossPlay(names, dict(zip(partnerships, results, strict=True)))


def partnerships_of(agents: int) -> list[Partnership]:
    """List the partnerships of so many agents, in an order in which each has met the earlier ones before the next."""
    return [(earlier, newest) for newest in range(agents) for earlier in range(newest + 1)]


def _is_significant(gaps: Floats) -> bool:
    decided = int(np.count_nonzero(gaps.round(9)))
    return decided >= FEWEST_DECIDED and mean_of(gaps).excludes(0)

"""What a contest showed. Figures are the first team's, and every interval is taken over whole deals."""

import collections
import dataclasses
import functools
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fh_env import __version__
from fh_env.core.batched import net_points_of
from fh_env.core.bids import BIDS, NO_BID
from fh_env.core.table import NOBODY
from fh_env.notation.names import BID_NAMES
from fh_env.support.estimate import Estimate, Share
from fh_env.support.provenance import commit
from fh_eval.arena.blocks import Hands, Played
from fh_eval.arena.contest import Contest
from fh_eval.stats import USUAL_RISK, ratio_of, share_of

FORMAT_VERSION = 1
FEWEST_DECIDED = 30
"""Results are so uneven that with fewer decided deals than this, an interval is not to be trusted."""

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def json_heading(version: int = FORMAT_VERSION) -> dict[str, Any]:
    """Return the keys that open every result in JSON: the version of its format, and what produced it."""
    return {"version": version, "fh_env": __version__, "commit": commit()}


class _Counts(NamedTuple):
    ahead: int
    level: int
    behind: int


class Tally(_Counts):
    """A tally counts the deals, or pairs of matches, in which the first team came out ahead, level and behind."""

    risk = USUAL_RISK
    """The chance that the interval of `share_ahead` misses."""

    @property
    def decided(self) -> int:
        """A deal is decided if one of the teams came out ahead."""
        return self.ahead + self.behind

    @property
    def share_ahead(self) -> Share:
        """This is the share of the decided deals in which the first team came out ahead."""
        was_ahead = np.arange(self.decided) < self.ahead
        return share_of(was_ahead, np.ones(self.decided), self.risk)


class Contracts(NamedTuple):
    """This counts the contracts that a team bid, and those of them that it made."""

    bid: int
    made: int

    @classmethod
    def total(cls, several: Collection["Contracts"]) -> "Contracts":
        """Add several counts together."""
        return cls(sum(each.bid for each in several), sum(each.made for each in several))


class Role(NamedTuple):
    """A role sums up a team's hands as declarer, or its hands as defender."""

    hands: int
    success: Share
    """The share of the contracts that it made, or that it set."""
    net_points: Estimate

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for JSON."""
        return {"hands": self.hands, "success": self.success.to_dict(), "net_points": self.net_points.to_dict()}


class TeamResult(NamedTuple):
    """This is how one team of a contest declared and defended."""

    name: str
    declaring: Role
    defending: Role
    contracts: dict[str, Contracts]
    """Each contract that it played at all, by a name such as "7H"."""

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for JSON."""
        return {
            "name": self.name,
            "declaring": self.declaring.to_dict(),
            "defending": self.defending.to_dict(),
            "contracts": {name: contracts._asdict() for name, contracts in self.contracts.items()},
        }


class Timing(NamedTuple):
    """This is how long one member of a team took over its decisions."""

    agent: str
    decisions: int
    """How many were timed, forced moves among them."""
    seconds_per_decision: float | None


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A result holds the finished hands of a contest, and works out the first team's figures from them."""

    contest: Contest
    deals: int
    """How many deals, pairs of matches or sittings were finished."""
    requested: int
    hands: Hands
    timing: tuple[Timing, ...]
    seconds: float
    counts: dict[str, dict[str, int]] = dataclasses.field(default_factory=dict)
    """What each agent counted for itself, as a text agent counts the times that it fell back."""
    looks: tuple[int, ...] = ()
    """If the contest was to stop once decided, the numbers of deals at which it might have."""

    @classmethod
    def of(
        cls, contest: Contest, parts: list[Played], requested: int, seconds: float, looks: tuple[int, ...] = ()
    ) -> "Result":
        """Join the finished parts of a contest, of which there must be at least one."""
        return cls(
            contest=contest,
            deals=sum(part.deals for part in parts),
            requested=requested,
            hands=np.concatenate([part.hands for part in parts]),
            timing=_total_timing(contest, parts),
            seconds=seconds,
            counts=_total_counts(contest, parts),
            looks=looks,
        )

    @property
    def in_matches(self) -> bool:
        """This is true of a contest over whole matches, and false of one over single hands or sittings."""
        return self.contest.unit.episode == "match"

    @property
    def risk(self) -> float:
        """The risk is the chance that an interval misses: 5%, shared among all the looks of a sequential test.

        Its intervals then hold at every look at once, 95 times in 100 or more, and so wherever it stops.
        """
        return USUAL_RISK / max(len(self.looks), 1)

    @property
    def is_decided(self) -> bool:
        """This tells whether a sequential test has found, at one of its looks, that the teams differ."""
        return self.deals in self.looks and self.significant

    @functools.cached_property
    def margin(self) -> Estimate:
        """The margin is in net points a hand: the first team's points less the mean of the other sides'."""
        return ratio_of(self._by_deal(self._net_points), self._by_deal(1), self.risk)

    @functools.cached_property
    def outcomes(self) -> Floats:
        """The outcome of a deal or a sitting is its margin. That of a pair of matches is the share won, less `par`."""
        if not self.in_matches:
            return self._by_deal(self._net_points) / self._by_deal(1)
        won = self._by_deal(self.hands["winner"] == self.hands["side"])
        decided = self._by_deal(self.hands["winner"] != NOBODY)
        # Whole numbers until the last step, so that a level pair comes to exactly zero.
        return (self._sides * won - decided) / (self._sides * self._tables)

    @property
    def tally(self) -> Tally:
        """The tally counts the outcomes that are above, at and below zero."""
        tally = Tally(
            ahead=int(np.count_nonzero(self.outcomes > 0)),
            level=int(np.count_nonzero(self.outcomes == 0)),
            behind=int(np.count_nonzero(self.outcomes < 0)),
        )
        tally.risk = self.risk
        return tally

    @property
    def par(self) -> float:
        """Par is the share of matches that an equal team would win."""
        return 1 / self._sides

    @property
    def win_rate(self) -> Share | None:
        """The win rate is the share of matches won, a truncated one counting as `par`. It is None over single hands."""
        if not self.in_matches:
            return None
        matches_won = self._tables * self.outcomes + self._tables / self._sides
        return share_of(matches_won, np.full(self.deals, self._tables), self.risk)

    @property
    def truncated(self) -> int:
        """This many matches were cut off without a winner."""
        if not self.in_matches:
            return 0
        decided = int(np.count_nonzero(self.hands["winner"] != NOBODY))
        return self.deals * self._tables - decided

    @property
    def significant(self) -> bool:
        """This tells whether the teams differ at the 5% level, in the win rate if there is one, or else the margin."""
        if self.tally.decided < FEWEST_DECIDED:
            return False
        if self.win_rate is not None:
            return self.win_rate.excludes(self.par)
        return self.margin.excludes(0)

    @property
    def thrown_in(self) -> Share:
        """This is the share of hands in which nobody bid."""
        return share_of(self._by_deal(self.hands["contract"] == NO_BID), self._by_deal(1), self.risk)

    @functools.cached_property
    def teams(self) -> tuple[TeamResult, TeamResult]:
        """These tell how the first team, and then the second, declared and defended."""
        made = self.hands["made"]
        has_contract = self.hands["contract"] != NO_BID
        declaring_side = self.hands["declarer"] % self._sides
        first_declares = has_contract & (declaring_side == self.hands["side"])
        second_declares = has_contract & ~first_declares
        # With three seats the second team defends against itself too, so its points as declarer are the declarer's.
        declarers_points = self._net_points_of(declaring_side)
        second_teams_points = -self._net_points / (self._sides - 1)
        first = TeamResult(
            name=self.contest.teams[0].name,
            declaring=self._role(first_declares, made, declarers_points),
            defending=self._role(second_declares, ~made, self._net_points),
            contracts=self._contracts(first_declares),
        )
        second = TeamResult(
            name=self.contest.teams[1].name,
            declaring=self._role(second_declares, made, declarers_points),
            defending=self._role(first_declares, ~made, second_teams_points),
            contracts=self._contracts(second_declares),
        )
        return first, second

    def to_dict(self) -> dict[str, Any]:
        """Return what `fh eval --json` prints. All but "timing" is the same on every run."""
        unit = self.contest.unit
        return {
            **json_heading(),
            "rules": self.contest.rules.to_dict(),
            "deal_set": self.contest.deals.deal_set,
            "seed": self.contest.deals.seed,
            "episode": unit.episode,
            "max_hands": unit.hands if self.in_matches else None,
            "sitting_hands": unit.hands if unit.episode == "sitting" else None,
            "tables": self._tables,
            "deals": self.deals,
            "requested": self.requested,
            "hands": len(self.hands),
            "margin": self.margin.to_dict(),
            "win_rate": self.win_rate.to_dict() if self.win_rate else None,
            "truncated": self.truncated,
            "significant": self.significant,
            "sequential": {"looks": list(self.looks), "decided": self.is_decided} if self.looks else None,
            **self.tally._asdict(),
            "share_ahead": self.tally.share_ahead.to_dict(),
            "thrown_in": self.thrown_in.to_dict(),
            "teams": [team.to_dict() for team in self.teams],
            "counts": self.counts,
            "digests": self.contest.digests,
            "timing": {"seconds": self.seconds, "agents": [timing._asdict() for timing in self.timing]},
        }

    def __repr__(self) -> str:
        wins = f"wins {self.win_rate}, " if self.in_matches else ""
        extent = self.contest.counted(self.deals)
        return f"<Result: {self.contest.name}, {wins}{self.margin} points a hand over {extent}>"

    @property
    def _sides(self) -> int:
        return self.contest.rules.sides

    @property
    def _tables(self) -> int:
        return len(self.contest.seatings)

    @functools.cached_property
    def _net_points(self) -> Floats:
        return self._net_points_of(self.hands["side"])

    def _net_points_of(self, sides: NDArray[np.int8]) -> Floats:
        return net_points_of(self.hands["points"].astype(np.int32), sides.astype(np.int64), self._sides)

    def _by_deal(self, values: ArrayLike) -> Floats:
        """Sum a value for each hand over the hands of each deal."""
        weights = np.broadcast_to(values, len(self.hands))
        return np.bincount(self.hands["deal"], weights, self.deals).astype(np.float64)

    def _role(self, played: Mask, succeeded: Mask, net_points: Floats) -> Role:
        hands = self._by_deal(played)
        successes = self._by_deal(played & succeeded)
        points = self._by_deal(np.where(played, net_points, 0))
        return Role(int(hands.sum()), share_of(successes, hands, self.risk), ratio_of(points, hands, self.risk))

    def _contracts(self, declared: Mask) -> dict[str, Contracts]:
        contracts = self.hands["contract"]
        times_bid = np.bincount(contracts[declared], minlength=BIDS)
        times_made = np.bincount(contracts[declared & self.hands["made"]], minlength=BIDS)
        return {
            BID_NAMES[bid]: Contracts(int(times_bid[bid]), int(times_made[bid])) for bid in np.flatnonzero(times_bid)
        }


def digests_in(results: Iterable[Result]) -> dict[str, str]:
    """Return the SHA-256 of every network in any of these results' contests."""
    digests: dict[str, str] = {}
    for result in results:
        digests.update(result.contest.digests)
    return digests


def _total_timing(contest: Contest, parts: list[Played]) -> tuple[Timing, ...]:
    clocks = np.sum([part.clocks for part in parts], axis=0).tolist()
    timing = []
    for member, (moves, seconds) in zip(contest.members, clocks, strict=True):
        timing.append(Timing(member.name, int(moves), seconds / moves if moves else None))
    return tuple(timing)


def _total_counts(contest: Contest, parts: list[Played]) -> dict[str, dict[str, int]]:
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for part in parts:
        for member, counts in zip(contest.members, part.counts, strict=True):
            totals[member.name].update(counts)
    return {name: dict(counts) for name, counts in totals.items() if counts}

"""What a contest showed. Figures are the first team's, and every interval is taken over whole deals."""

import collections
import dataclasses
import functools
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fh_env import __version__
from fh_env.core.batched import net_points_of
from fh_env.core.bids import BIDS, NO_BID
from fh_env.core.table import NOBODY
from fh_env.notation.names import BID_NAMES
from fh_env.support.estimate import Estimate
from fh_eval.arena.blocks import Hands, Played
from fh_eval.arena.contest import Contest
from fh_eval.stats import ratio_of, share_of

FORMAT_VERSION = 1
FEWEST_DECIDED = 30
"""Results are so uneven that with fewer decided deals than this, an interval is not to be trusted."""

Floats = NDArray[np.float64]


class Tally(NamedTuple):
    """In how many deals, or pairs of matches, the first team came out ahead, level and behind."""

    ahead: int
    level: int
    behind: int

    @property
    def decided(self) -> int:
        return self.ahead + self.behind

    @property
    def share_ahead(self) -> Estimate:
        """Among those that were decided."""
        return share_of(np.arange(self.decided) < self.ahead, np.ones(self.decided))


class Contracts(NamedTuple):
    bid: int
    made: int

    @classmethod
    def total(cls, several: Collection["Contracts"]) -> "Contracts":
        return cls(sum(each.bid for each in several), sum(each.made for each in several))


class Role(NamedTuple):
    """A team's hands as declarer, or as defender."""

    hands: int
    success: Estimate
    """The share of contracts that it made, or that it set."""
    net_points: Estimate

    def to_dict(self) -> dict[str, Any]:
        return {"hands": self.hands, "success": self.success.to_dict(), "net_points": self.net_points.to_dict()}


class TeamResult(NamedTuple):
    name: str
    declaring: Role
    defending: Role
    contracts: dict[str, Contracts]
    """By name, such as "7H", for those it played at all."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "declaring": self.declaring.to_dict(),
            "defending": self.defending.to_dict(),
            "contracts": {name: contracts._asdict() for name, contracts in self.contracts.items()},
        }


class Timing(NamedTuple):
    agent: str
    decisions: int
    """Those that were timed, forced moves among them."""
    seconds_per_decision: float | None


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Result:
    contest: Contest
    deals: int
    """How many deals, or pairs of matches, were finished."""
    requested: int
    hands: Hands
    timing: tuple[Timing, ...]
    seconds: float
    counts: dict[str, dict[str, int]] = dataclasses.field(default_factory=dict)
    """By agent, what it counted itself, as a text agent does the times that it fell back."""

    @classmethod
    def of(cls, contest: Contest, blocks: list[Played], requested: int, seconds: float) -> "Result":
        clocks = np.sum([block.clocks for block in blocks], axis=0).tolist()
        timing = tuple(
            Timing(member.name, int(moves), took / moves if moves else None)
            for member, (moves, took) in zip(contest.members, clocks, strict=True)
        )
        hands = np.concatenate([block.hands for block in blocks])
        counts = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
        for member, own in (pair for block in blocks for pair in zip(contest.members, block.counts, strict=True)):
            counts[member.name].update(own)
        counted = {name: dict(own) for name, own in counts.items() if own}
        return cls(contest, sum(block.deals for block in blocks), requested, hands, timing, seconds, counted)

    @property
    def in_matches(self) -> bool:
        return self.contest.max_hands is not None

    @functools.cached_property
    def margin(self) -> Estimate:
        """Net points a hand: the first team's points less the mean of the other sides'."""
        return ratio_of(self._by_deal(self._net_points), self._by_deal(1))

    @functools.cached_property
    def outcomes(self) -> Floats:
        """For each deal, the margin. For each pair of matches, the share won, less an equal team's share."""
        sides = self.contest.rules.sides
        if not self.in_matches:
            return self._by_deal(self._net_points) / sides
        return (sides * self._by_deal(self._won) - self._by_deal(self.hands["winner"] != NOBODY)) / sides**2

    @property
    def tally(self) -> Tally:
        return Tally(*(int(np.count_nonzero(np.sign(self.outcomes) == sign)) for sign in (1, 0, -1)))

    @property
    def par(self) -> float:
        """The share of matches that an equal team would win."""
        return 1 / self.contest.rules.sides

    @property
    def win_rate(self) -> Estimate | None:
        """The share of matches won, a truncated one counting as `par`. None over single hands."""
        if not self.in_matches:
            return None
        sides = self.contest.rules.sides
        return share_of(sides * self.outcomes + 1, np.full(self.deals, sides))

    @property
    def truncated(self) -> int:
        """How many matches were cut off without a winner."""
        decided = int(np.count_nonzero(self.hands["winner"] != NOBODY))
        return self.deals * self.contest.rules.sides - decided if self.in_matches else 0

    @property
    def significant(self) -> bool:
        """Whether the teams differ at the 5% level: in the win rate over matches, and otherwise in the margin."""
        differs = self.win_rate.excludes(self.par) if self.win_rate else self.margin.excludes(0)
        return differs and self.tally.decided >= FEWEST_DECIDED

    @property
    def thrown_in(self) -> Estimate:
        """The share of hands in which nobody bid."""
        return share_of(self._by_deal(self.hands["contract"] == NO_BID), self._by_deal(1))

    @functools.cached_property
    def teams(self) -> tuple[TeamResult, TeamResult]:
        bid, made = self.hands["contract"] != NO_BID, self.hands["made"]
        ours = bid & (self._declaring_side == self.hands["side"])
        theirs = bid & ~ours
        # With three seats the second team defends against itself too, so its hands as declarer are the declarer's.
        declarers, defenders = self._net_points_of(self._declaring_side), self._net_points
        first = self._role(ours, made, declarers), self._role(theirs, ~made, defenders)
        second = self._role(theirs, made, declarers), self._role(ours, ~made, -defenders / (self._sides - 1))
        return (
            TeamResult(self.contest.teams[0].name, *first, self._contracts(ours)),
            TeamResult(self.contest.teams[1].name, *second, self._contracts(theirs)),
        )

    def to_dict(self) -> dict[str, Any]:
        """What `fh eval --json` prints. All but "timing" is the same on every run."""
        contest, tally = self.contest, self.tally
        return {
            "version": FORMAT_VERSION,
            "fh_env": __version__,
            "rules": contest.rules.to_dict(),
            "deal_set": contest.deals.deal_set,
            "seed": contest.deals.seed,
            "episode": "match" if self.in_matches else "hand",
            "max_hands": contest.max_hands,
            "deals": self.deals,
            "requested": self.requested,
            "hands": len(self.hands),
            "margin": self.margin.to_dict(),
            "win_rate": self.win_rate.to_dict() if self.win_rate else None,
            "truncated": self.truncated,
            "significant": self.significant,
            **tally._asdict(),
            "share_ahead": tally.share_ahead.to_dict(),
            "thrown_in": self.thrown_in.to_dict(),
            "teams": [team.to_dict() for team in self.teams],
            "counts": self.counts,
            "digests": contest.digests,
            "timing": {"seconds": self.seconds, "agents": [timing._asdict() for timing in self.timing]},
        }

    def __repr__(self) -> str:
        first, second = (team.name for team in self.contest.teams)
        won = f"wins {self.win_rate.mean:.1%} ± {self.win_rate.error:.1%}, " if self.win_rate else ""
        extent = f"{self.deals:,} {'duplicate matches' if self.in_matches else 'deals'}"
        return f"<Result: {first} against {second}, {won}{self.margin} points a hand over {extent}>"

    @property
    def _sides(self) -> int:
        return self.contest.rules.sides

    @property
    def _won(self) -> NDArray[np.bool_]:
        return self.hands["winner"] == self.hands["side"]

    @property
    def _declaring_side(self) -> NDArray[np.int8]:
        return self.hands["declarer"] % self._sides

    @functools.cached_property
    def _net_points(self) -> Floats:
        return self._net_points_of(self.hands["side"])

    def _net_points_of(self, sides: NDArray[np.int8]) -> Floats:
        return net_points_of(self.hands["points"].astype(np.int32), sides.astype(np.int64), self._sides)

    def _by_deal(self, values: ArrayLike) -> Floats:
        return np.bincount(self.hands["deal"], np.broadcast_to(values, len(self.hands)), self.deals).astype(np.float64)

    def _role(self, played: NDArray[np.bool_], succeeded: NDArray[np.bool_], net_points: Floats) -> Role:
        hands = self._by_deal(played)
        success, total = self._by_deal(played & succeeded), self._by_deal(played * net_points)
        return Role(int(hands.sum()), share_of(success, hands), ratio_of(total, hands))

    def _contracts(self, declared: NDArray[np.bool_]) -> dict[str, Contracts]:
        bid, made = (
            np.bincount(self.hands["contract"][chosen], minlength=BIDS).tolist()
            for chosen in (declared, declared & self.hands["made"])
        )
        return {name: Contracts(*counts) for name, *counts in zip(BID_NAMES, bid, made, strict=True) if counts[0]}

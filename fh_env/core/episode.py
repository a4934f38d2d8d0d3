"""When an episode ends, and what it pays. Every payment sums to zero over the sides."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bids import TOP_VALUE, TRICK_POINTS
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel
from fh_env.core.table import NOBODY, Table, side_of
from fh_env.rules import DEFAULT_MAX_HANDS

POINTS_PER_REWARD = 100
CONTINUES, TERMINATED, TRUNCATED = range(3)

_BEST_DEFENCE = HAND_SIZE * TRICK_POINTS


class Episode(NamedTuple):
    """An episode's length and its kind of reward, in a form that kernels can read."""

    is_match: bool
    pays_points: bool
    max_hands: int

    @classmethod
    def of(cls, episode: str = "match", reward: str | None = None, max_hands: int = DEFAULT_MAX_HANDS) -> "Episode":
        """Make an episode from the arguments that every environment takes, or raise a ValueError."""
        if episode not in ("hand", "match"):
            raise ValueError(f"episode must be 'hand' or 'match', not {episode!r}")
        if reward not in (None, "points", "win"):
            raise ValueError(f"reward must be 'points' or 'win', not {reward!r}")
        if episode == "hand" and reward == "win":
            raise ValueError("reward='win' needs episode='match': a single hand pays points")
        if isinstance(max_hands, bool) or not isinstance(max_hands, int | np.integer) or not 0 < max_hands < 2**31:
            raise ValueError(f"max_hands must be a positive whole number, not {max_hands!r}")
        pays_points = episode == "hand" or reward == "points"
        return cls(is_match=episode == "match", pays_points=pays_points, max_hands=int(max_hands))


@kernel
def status(table: Table, episode: Episode) -> int:
    """Return what becomes of the episode now that a hand is over: CONTINUES, TERMINATED or TRUNCATED."""
    if not episode.is_match or table.winner != NOBODY:
        return TERMINATED
    return TRUNCATED if table.hand_number >= episode.max_hands else CONTINUES


@kernel
def net_points(points: NDArray[np.int32], side: int, sides: int) -> float:
    """Return a side's points, from a hand or a whole match, less the mean of the other sides'."""
    others = -points[side]
    for each in range(sides):
        others += points[each]
    return points[side] - others / (sides - 1)


@kernel
def pay(table: Table, episode: Episode, rewards: NDArray[np.float32]) -> None:
    """Write each seat's reward for the hand that is over."""
    for seat in range(table.rules.seats):
        side = side_of(table, seat)
        if episode.pays_points:
            rewards[seat] = net_points(table.points, side, table.rules.sides) / POINTS_PER_REWARD
        elif table.winner == NOBODY:
            rewards[seat] = 0
        else:
            rewards[seat] = 1 if side == table.winner else -1 / (table.rules.sides - 1)


@kernel
def pay_forfeit(table: Table, episode: Episode, rewards: NDArray[np.float32]) -> None:
    """Write each seat's reward when the side to act forfeits: no better than its worst way of playing on."""
    offenders = side_of(table, table.to_act)
    fine = _most_to_lose(table, episode, offenders) / POINTS_PER_REWARD if episode.pays_points else 1.0
    for seat in range(table.rules.seats):
        rewards[seat] = -fine if side_of(table, seat) == offenders else fine / (table.rules.sides - 1)


@kernel
def _most_to_lose(table: Table, episode: Episode, side: int) -> float:
    rules = table.rules
    worst_hand = float(TOP_VALUE + _BEST_DEFENCE)
    if not episode.is_match:
        return worst_hand
    if rules.must_bid_to_win and not rules.stop:  # Scores then have no ceiling: only the hands left limit the loss.
        return worst_hand * max(episode.max_hands - table.hand_number + 1, 1)
    return 2 * (rules.target + TOP_VALUE) + max(net_points(table.scores, side, rules.sides), 0.0)

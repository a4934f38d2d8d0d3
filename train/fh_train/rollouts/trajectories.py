"""Collecting the learner's decisions in order, and following one side's through the turns of the others."""

import dataclasses
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import join, take
from fh_env.core.batched import Indices
from fh_env.core.table import AUCTION, Tables
from fh_train.rollouts.advantages import LAST, generalised_advantages
from fh_train.rollouts.iteration import Iteration
from fh_train.rollouts.rewards import Points
from fh_train.rollouts.seating import Seating

Behaviour = Callable[[Tables, Indices], tuple[Indices, NDArray[np.float32]]]
"""A function that gives a move at each chosen table, and its log probability."""


@dataclasses.dataclass(frozen=True)
class Trajectories:
    """The learner's decisions in some hands, as arrays with a row for each."""

    positions: Tables
    """The tables as they stood, to give to the learner."""
    actions: Indices
    """The moves made."""
    log_probs: NDArray[np.float32]
    """Their log probabilities when they were made."""
    returns: Points
    """What the rest of the hand brought the side, in points."""
    following: Indices
    """The row of the same side's next decision, or -1. The auction is a trajectory apart, as tricks pay later."""

    def __len__(self) -> int:
        return len(self.actions)

    def positions_at(self, rows: Indices) -> Tables:
        """Some of the positions. This is much quicker than indexing them."""
        return take(self.positions, rows)

    def advantages(self, values: Points, gae_lambda: float) -> Points:
        """Each decision's generalised advantage, without discount, given a value in points for each position."""
        return generalised_advantages(self.returns, values, self.following, gae_lambda)


def collect_trajectories(
    iteration: Iteration, tables: Tables, seating: Seating | None = None, behaviour: Behaviour | None = None
) -> Trajectories:
    """Play some hands to the end, and return every unforced decision of the learner's.

    By default its moves are sampled from its policy, and the other players are drawn from the stage's mixes. During
    coaching the teacher is then the opposition, so that passing every hand cannot pay.
    """
    if seating is None:
        seating = iteration.seating(len(tables), coach_opposes=True)
    nothing = np.arange(0)
    positions = [take(tables, nothing)]
    hands = [nothing]
    actions = [nothing]
    log_probs = [np.empty(0, np.float32)]

    def sample(tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        draws = iteration.draw(tables, where)
        return draws.actions[:, 0], draws.log_probs[:, 0]

    def choose_and_keep(tables: Tables, where: Indices) -> Indices:
        moves, their_log_probs = (behaviour or sample)(tables, where)
        positions.append(take(tables, where))
        hands.append(where)
        actions.append(moves)
        log_probs.append(their_log_probs)
        return moves

    iteration.play(tables, seating, choose_and_keep)
    seen, hand_of = join(positions), np.concatenate(hands)
    return Trajectories(
        positions=seen,
        actions=np.concatenate(actions),
        log_probs=np.concatenate(log_probs),
        returns=iteration.rewards.returns(seen, take(tables, hand_of)),
        following=_following(seen, hand_of, iteration.rules.sides),
    )


def _following(positions: Tables, hands: Indices, sides: int) -> Indices:
    side_in_hand = hands * sides + positions["to_act"] % sides
    trajectories = 2 * side_in_hand + (positions["phase"] == AUCTION)
    order = trajectories.argsort(kind="stable")
    following = np.full(len(positions), LAST)
    following[order[:-1]] = np.where(np.diff(trajectories[order]) == 0, order[1:], LAST)
    return following

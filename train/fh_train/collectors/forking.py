"""Collecting forks: where the learner doubts a move, the hand is also played out with another."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import join, take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.table import DISCARD, Tables
from fh_env.playout import play_out
from fh_train.collectors.iteration import Choose, Iteration, Points
from fh_train.collectors.sampling import NO_FORK, sample_moves
from fh_train.collectors.transpositions import Transpositions


class Forks(NamedTuple):
    positions: Tables  # [n]
    actions: Indices  # [n, 2]: the move made, and its rival
    log_probs: NDArray[np.float32]  # [n, 2]
    returns: Points  # [n, 2]

    @property
    def is_tie(self) -> Flags:
        return np.equal(*self.returns.T)

    def only(self, rows: Indices) -> "Forks":
        return Forks(take(self.positions, rows), self.actions[rows], self.log_probs[rows], self.returns[rows])

    def decisive(self) -> "Forks":
        return self.only(np.flatnonzero(~self.is_tie))

    def then(self, more: "Forks") -> "Forks":
        pairs: Any = zip(self[1:], more[1:], strict=True)
        return Forks(join([self.positions, more.positions]), *map(np.concatenate, pairs))


def sampling(iteration: Iteration) -> Choose:
    """The learner's moves where it does not fork."""
    stream, snapshot = iteration.stream(), iteration.snapshot
    return lambda tables, where: sample_moves(tables, where, snapshot.logits(tables, where), 0.0, 1.0, stream)[0][:, 0]


def collect_forks(iteration: Iteration, tables: Tables, seating: Indices, exploration: float, coached: bool) -> Forks:
    """Play out `tables`, and then the branches. If `coached`, both moves branch, and the teacher plays their cards.

    A scripted teacher is far cheaper than the network. It is not left to finish auctions: it would misread the calls.
    """
    stream, nothing = iteration.stream(), np.arange(0)
    positions, steps = [take(tables, nothing)], [(nothing, np.empty((0, 2), np.int64), np.empty((0, 2), np.float32))]

    def choose(tables: Tables, where: Indices) -> Indices:
        logits = iteration.snapshot.logits(tables, where)
        actions, log_probs = sample_moves(tables, where, logits, iteration.config.branching, exploration, stream)
        forks = actions[:, 1] != NO_FORK
        positions.append(take(tables, where[forks]))
        steps.append((where[forks], actions[forks], log_probs[forks]))
        return actions[:, 0]

    transpositions = Transpositions(np.arange(len(tables)))
    iteration.play(tables, seating, choose, transpositions=transpositions)
    forked, (hands, actions, log_probs) = join(positions), map(np.concatenate, zip(*steps, strict=True))

    moves = actions.T.flatten() if coached else actions[:, 1].copy()
    parents = np.resize(np.arange(len(forked)), len(moves))
    branches = take(forked, parents)
    apply_at(branches, np.arange(len(moves)), moves)
    if coached:
        iteration.play(branches, seating[hands[parents]], sampling(iteration), DISCARD)
        play_out(iteration.teacher, iteration.rules, branches)
        ends = np.split(branches, 2)
    else:
        lines, seating = join([tables, branches]), np.concatenate([seating, seating[hands]])
        transpositions.add_lines(hands)
        iteration.play(lines, seating, sampling(iteration), transpositions=transpositions)
        transpositions.finish(lines)
        ends = [take(tables, hands), lines[len(tables) :]]
    return Forks(forked, actions, log_probs, np.stack([iteration.returns(forked, each) for each in ends], 1))

"""Copying a teacher, which any stage may begin with.

Self-play from random weights learns to pass for ever, because bidding loses while the card play is bad.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from fh_agents.search.equals import lowest_equals
from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_env.playout import move_at
from fh_train.algorithms.base import Algorithm, Losses, Schedule
from fh_train.models.learner import RULED_OUT
from fh_train.rollouts.seating import LEARNER
from fh_train.rollouts.trajectories import collect_trajectories

SMOOTHING = 0.04  # Leaves the other moves likely enough to be tried later.
BATCH = 512
CHOICES_IN_A_HAND = 24  # Roughly. Every process must take the same number of steps, whatever it collected.


class Imitation(Algorithm):
    """The teacher plays every seat, and the learner is taught its moves."""

    def collect(self, tables: Tables) -> int:
        """Have the teacher play the hands."""
        seating = np.full((len(tables), self.iteration.rules.seats), LEARNER)
        self.shown = collect_trajectories(self.iteration, tables, seating, self._teachers_moves)
        return len(self.shown)

    def _teachers_moves(self, tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        after = take(tables, where)
        rows = np.arange(len(where))
        move_at(self.iteration.teacher, self.iteration.rules, after, rows)
        moves = after["moves"][rows, after["move_count"] - 1]
        if self.learner.prunes_equals:
            moves = lowest_equals(tables, where, moves)
        return moves.astype(np.int64), np.zeros(len(where), np.float32)

    def losses(self, batch: Indices) -> Losses:
        """The cross-entropy of the teacher's moves, with label smoothing."""
        seen = self.learner(self.shown.positions_at(batch))
        taught = self.learner.tensor(self.shown.actions[batch])
        log_probs = seen.unrestricted_log_probs  # The teacher does not keep to the learner's restrictions.
        is_open = log_probs > RULED_OUT / 2
        of_the_teachers = log_probs.gather(1, taught[:, None])[:, 0]
        of_any_move = (log_probs * is_open).sum(1) / is_open.sum(1)
        trained = {"policy": -torch.lerp(of_the_teachers, of_any_move, SMOOTHING).mean()}
        trained |= self.head_losses(seen, self.learner.tensor(self.shown.returns[batch]))
        return Losses(trained, {"policy/agreement_with_teacher": (log_probs.argmax(1) == taught).float().mean()})

    def schedule(self) -> Schedule:
        """One pass in small batches, at a rate that falls to a fifth."""
        rate = self.settings.imitation_rate * (1 - 0.8 * self.iteration.progress / self.settings.imitation)
        return Schedule(1, max(self.settings.tables * CHOICES_IN_A_HAND // BATCH, 1), rate)

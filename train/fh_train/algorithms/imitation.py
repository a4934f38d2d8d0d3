"""The warm start of every run: copying a teacher.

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
from fh_train.collectors.iteration import LEARNER
from fh_train.collectors.trajectories import collect_trajectories

SMOOTHING = 0.04  # Leaves the other moves likely enough to be tried later.
BATCH = 512
CHOICES_IN_A_HAND = 24  # Roughly. Every process must take the same number of steps, whatever it collected.


class Imitation(Algorithm):
    def collect(self, tables: Tables) -> int:
        seating = np.full((len(tables), self.iteration.rules.seats), LEARNER)
        self.shown = collect_trajectories(self.iteration, tables, seating, self._teachers_moves)
        return len(self.shown.actions)

    def _teachers_moves(self, tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        after, rows = take(tables, where), np.arange(len(where))
        move_at(self.iteration.teacher, self.iteration.rules, after, rows)
        moves = after["moves"][rows, after["move_count"] - 1]
        return lowest_equals(tables, where, moves), np.zeros(len(where), np.float32)

    def losses(self, batch: Indices) -> Losses:
        positions, tensor = take(self.shown.positions, batch), self.learner.tensor
        seen, taught = self.learner(positions), tensor(self.shown.actions[batch])
        spread = (seen.log_probs * seen.considered).sum(1) / seen.considered.sum(1)
        copied = seen.log_probs.gather(1, taught[:, None])[:, 0]
        heads = self.head_losses(seen, tensor(self.shown.returns[batch]), tensor(self.iteration.stakes(positions)))
        return Losses(
            {"policy": -torch.lerp(copied, spread, SMOOTHING).mean(), **heads},
            {"policy/agreement_with_teacher": (seen.log_probs.argmax(1) == taught).float().mean()},
        )

    def schedule(self) -> Schedule:
        rate = self.config.imitation_rate * (1 - 0.8 * self.iteration.progress / self.config.imitation)
        return Schedule(1, max(self.config.tables * CHOICES_IN_A_HAND // BATCH, 1), rate)

"""PPO with a critic and generalised advantage estimation.

The critic is the model's own value head, or else ours, which sees every hand. During coaching the teacher is the
opposition, so that passing every hand cannot pay.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm, Losses, clipped_objective, drift, entropies
from fh_train.collectors.advantages import generalised_advantages
from fh_train.collectors.sampling import sample_moves
from fh_train.collectors.trajectories import collect_trajectories


class PPO(Algorithm):
    needs_value = True

    def collect(self, tables: Tables) -> int:
        iteration = self.iteration
        seating = iteration.seating(len(tables), self.config.teacher if iteration.is_coached else None)
        self.played = played = collect_trajectories(iteration, tables, seating, self._sample)
        values = self.learner.values(played.positions)
        self.advantages = generalised_advantages(played.returns, values, played.following, self.config.gae_lambda)
        self.targets = values + self.advantages
        return len(values)

    def _sample(self, tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        logits = self.iteration.snapshot.logits(tables, where)
        actions, log_probs = sample_moves(tables, where, logits, 0.0, 1.0, self.iteration.stream())
        return actions[:, 0], log_probs[:, 0]

    def losses(self, batch: Indices) -> Losses:
        positions, played = take(self.played.positions, batch), self.played
        actions, old_log_probs, advantages, targets = (
            self.learner.tensor(column[batch])
            for column in (played.actions, played.log_probs, self.advantages, self.targets)
        )
        seen, stakes = self.learner(positions), self.learner.tensor(self.iteration.stakes(positions))

        log_ratios = seen.log_probs.gather(1, actions[:, None])[:, 0] - old_log_probs
        trained = {
            "policy": -clipped_objective(log_ratios, advantages / stakes, self.config.clip).mean(),
            "entropy": -(self.iteration.temperature * seen.entropy / stakes).mean(),
            **self.head_losses(seen, targets, stakes),
        }
        return Losses(trained, drift(log_ratios, self.config.clip) | entropies(seen, positions))

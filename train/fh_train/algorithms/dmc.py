"""Deep Monte Carlo, as in DouZero: play ε-greedily, and regress each move's Q towards the return that followed it.

Q is in duelling form: the position's value, plus a move's logit less that of the usual move. So the logits mean much
what they do after imitation, and the value takes the luck of the deal out of what they must fit. During coaching the
teacher is the opposition, so that passing every hand cannot pay.
"""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from fh_agents.search.equals import distinct_masks
from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm, Losses, entropies
from fh_train.collectors.trajectories import collect_trajectories

LOGIT_WORTH = 0.004  # One logit, as a share of the stake.


class DeepMonteCarlo(Algorithm):
    needs_value = True

    def collect(self, tables: Tables) -> int:
        iteration = self.iteration
        seating = iteration.seating(len(tables), self.config.teacher if iteration.is_coached else None)
        self.played = collect_trajectories(iteration, tables, seating, self._epsilon_greedy)
        return len(self.played.actions)

    def _epsilon_greedy(self, tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        """The move that explores is drawn by softened logits, not evenly: most bids at random are absurd."""
        rng = self.iteration.rng
        logits = np.where(distinct_masks(tables, where), self.iteration.snapshot.logits(tables, where), -np.inf)
        explores = rng.random((len(where), 1)) < self.config.epsilon
        noise = explores * self.config.exploration * rng.gumbel(size=logits.shape)
        return (logits + noise).argmax(1), np.zeros(len(where), np.float32)

    def losses(self, batch: Indices) -> Losses:
        positions, tensor = take(self.played.positions, batch), self.learner.tensor
        actions, returns = tensor(self.played.actions[batch]), tensor(self.played.returns[batch])
        seen, stakes = self.learner(positions), tensor(self.iteration.stakes(positions))

        usual = (self._odds_of_playing(seen.log_probs.detach()) * seen.log_probs).sum(1)
        advantages = LOGIT_WORTH * stakes * (seen.log_probs.gather(1, actions[:, None])[:, 0] - usual)
        # The error is the same in both losses. They are apart so that each half of Q learns at its own scale.
        errors = (seen.values.detach() + advantages - returns) / stakes
        trained = {
            "q": errors.square().mean() / (2 * LOGIT_WORTH),
            **self.head_losses(seen, returns - advantages.detach(), stakes),
        }
        return Losses(trained, entropies(seen, positions))

    def _odds_of_playing(self, logits: Tensor) -> Tensor:
        greedy = one_hot(logits.argmax(1), logits.shape[1]).float()
        return greedy.lerp((logits / self.config.exploration).softmax(1), self.config.epsilon)

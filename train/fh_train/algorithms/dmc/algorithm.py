"""Deep Monte Carlo, as in DouZero: play ε-greedily, and regress each move's Q towards the return that followed it.

Q is in duelling form: the position's value, plus a move's logit less that of the usual move. So the logits mean much
what they do after imitation, and the value takes the luck of the deal out of what they must fit.
"""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm, Losses, entropies
from fh_train.algorithms.dmc.settings import DeepMonteCarloSettings
from fh_train.rollouts.trajectories import collect_trajectories

LOGIT_WORTH = 0.004  # One logit, as a share of the stake.


class DeepMonteCarlo(Algorithm):
    """Learns what each move is worth from the result of the hand, with no bootstrapping."""

    Settings = DeepMonteCarloSettings
    needs_value = True
    settings: DeepMonteCarloSettings

    def collect(self, tables: Tables) -> int:
        """Play the hands ε-greedily."""
        self.played = collect_trajectories(self.iteration, tables, behaviour=self._epsilon_greedy)
        return len(self.played)

    def _epsilon_greedy(self, tables: Tables, where: Indices) -> tuple[Indices, NDArray[np.float32]]:
        """The move that explores is drawn by softened logits, not evenly: most bids at random are absurd."""
        rng = self.iteration.rng
        logits = self.iteration.policy.logits(tables, where)
        explores = rng.random((len(where), 1)) < self.settings.epsilon
        noise = np.where(explores, self.settings.exploration * rng.gumbel(size=logits.shape), 0)
        return (logits + noise).argmax(1), np.zeros(len(where), np.float32)

    def losses(self, batch: Indices) -> Losses:
        """The squared error of Q, and the losses of the other heads."""
        seen = self.learner(self.played.positions_at(batch))
        actions = self.learner.tensor(self.played.actions[batch])
        returns = self.learner.tensor(self.played.returns[batch])
        stakes = self.stakes(seen.positions)

        usual = (self._chances_of_playing(seen.log_probs.detach()) * seen.log_probs).sum(1)
        advantages = LOGIT_WORTH * stakes * (seen.log_probs_of(actions) - usual)
        # The error is the same in both losses. They are apart so that each half of Q learns at its own scale.
        errors = (seen.values.detach() + advantages - returns) / stakes
        trained = {"q": errors.square().mean() / (2 * LOGIT_WORTH)}
        trained |= self.head_losses(seen, returns - advantages.detach())
        return Losses(trained, entropies(seen))

    def _chances_of_playing(self, logits: Tensor) -> Tensor:
        greedy = one_hot(logits.argmax(1), logits.shape[1]).float()
        exploring = (logits / self.settings.exploration).softmax(1)
        return greedy.lerp(exploring, self.settings.epsilon)

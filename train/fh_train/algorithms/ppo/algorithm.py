"""PPO with a critic and generalised advantage estimation.

The critic is the model's own value head, or else ours, which sees every hand.
"""

from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.algorithms.base import Algorithm, Losses, clipped_objective, drift, entropies
from fh_train.algorithms.ppo.settings import PPOSettings
from fh_train.rollouts.trajectories import collect_trajectories


class PPO(Algorithm):
    """Learns from every decision, by how much better it turned out than the critic expected."""

    Settings = PPOSettings
    needs_value = True
    settings: PPOSettings

    def collect(self, tables: Tables) -> int:
        """Play the hands by sampling from the policy, and work out each decision's advantage."""
        self.played = collect_trajectories(self.iteration, tables)
        values = self.learner.values(self.played.positions)
        self.advantages = self.played.advantages(values, self.settings.gae_lambda)
        self.targets = values + self.advantages
        return len(self.played)

    def losses(self, batch: Indices) -> Losses:
        """The clipped objective, the entropy bonus, and the losses of the other heads."""
        tensor = self.learner.tensor
        seen = self.learner(self.played.positions_at(batch))
        stakes = self.stakes(seen.positions)
        log_ratios = seen.log_probs_of(tensor(self.played.actions[batch])) - tensor(self.played.log_probs[batch])
        advantages = tensor(self.advantages[batch]) / stakes
        trained = {
            "policy": -clipped_objective(log_ratios, advantages, self.settings.clip).mean(),
            "entropy": -(self.iteration.temperature * seen.entropy / stakes).mean(),
            **self.head_losses(seen, tensor(self.targets[batch])),
        }
        return Losses(trained, drift(log_ratios, self.settings.clip) | entropies(seen))

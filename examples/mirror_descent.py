"""An algorithm of your own: magnetic mirror descent (Sokota and others, 2023), with public names only.

    fh train --algorithm examples.mirror_descent:MagneticMirrorDescent --set magnet=0.01 --run runs/mmd

Each update follows the policy gradient, and is held back by two KL divergences: one to the policy as it was, and one to
a magnet. The pull of the magnet, which here is the even policy, is what lets self-play settle where it would circle.
"""

import numpy as np
import torch

import fh_train


class MagneticMirrorDescent(fh_train.Algorithm):
    class Settings(fh_train.StageSettings):
        magnet: float = 0.003
        """The weight of the pull towards the even policy. Advantages are shares of the points at stake."""
        proximity: float = 0.1
        """The weight of the pull towards the policy that played the hands: one over the size of a step."""
        gae_lambda: float = 0.7

    needs_value = True

    def collect(self, tables):
        self.played = fh_train.collect_trajectories(self.iteration, tables)
        values = self.learner.values(self.played.positions)
        self.advantages = self.played.advantages(values, self.settings.gae_lambda)
        self.targets = values + self.advantages
        logits = self.iteration.policy.logits(self.played.positions, np.arange(len(self.played)))
        self.old_log_probs = self.learner.tensor(logits).clamp(min=-1e4).log_softmax(1)
        return len(self.played)

    def losses(self, batch):
        tensor = self.learner.tensor
        seen = self.learner(self.played.positions_at(batch))
        ratios = torch.exp(seen.log_probs_of(tensor(self.played.actions[batch])) - tensor(self.played.log_probs[batch]))
        advantages = tensor(self.advantages[batch]) / self.stakes(seen.positions)
        from_the_old = (seen.log_probs.softmax(1) * (seen.log_probs - self.old_log_probs[batch])).sum(1).mean()
        trained = {
            "policy": -(ratios * advantages).mean(),
            # The divergence from the even policy is minus the entropy, and a constant.
            "magnet": -self.settings.magnet * seen.entropy.mean(),
            "proximity": self.settings.proximity * from_the_old,
            **self.head_losses(seen, tensor(self.targets[batch])),
        }
        return fh_train.Losses(trained, watched={"policy/kl": from_the_old.detach()})

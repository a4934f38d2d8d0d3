"""PPO's clipped objective, over the pairs of moves that a rollout compared."""

import torch

from fh_env import Phase
from fh_env.core.episode import POINTS_PER_REWARD
from fh_env.core.many import Indices
from fh_train.network import Network
from fh_train.policy import judge
from fh_train.rollout import Rollout


def ppo_losses(
    network: Network, rollout: Rollout, temperature: float, clip: float, where: Indices
) -> dict[str, torch.Tensor]:
    log_probs, _, belief_loss = judge(network, rollout.tables, where)
    actions, old_log_probs, results, phases = (
        torch.from_numpy(array[where]).to(network.device)
        for array in (rollout.actions, rollout.log_probs, rollout.results, rollout.tables["phase"])
    )
    # The entropy bonus enters as a reward. The policy then settles at softmax(result / temperature)
    # however the pairs were drawn, so rare moves can be tried often with no importance weights.
    rewards = (results - temperature * old_log_probs) / POINTS_PER_REWARD
    advantages = rewards - rewards.flip(1)

    log_ratios = log_probs.gather(1, actions) - old_log_probs
    ratios = log_ratios.exp()
    objective = torch.min(ratios * advantages, ratios.clamp(1 / (1 + clip), 1 + clip) * advantages)

    with torch.no_grad():
        entropy = -(log_probs.exp() * log_probs).sum(1)
        watched = {
            "policy/kl": (ratios - 1 - log_ratios)[:, 0].mean(),
            "policy/clip_fraction": (log_ratios.exp().maximum(1 / ratios) > 1 + clip).float().mean(),
        } | {f"entropy/{phase.name.lower()}": entropy[phases == phase].mean() for phase in Phase if phase in phases}
    return {"loss/policy": -objective.mean(), "loss/belief": belief_loss} | watched

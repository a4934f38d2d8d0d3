"""PPO's clipped objective, over the pairs of moves that a rollout compared."""

import numpy as np
import torch

from fh_env import Phase
from fh_env.core.bids import LEVEL, VALUE
from fh_env.core.many import Indices
from fh_env.core.table import AUCTION
from fh_train.network import Network
from fh_train.policy import judge
from fh_train.rollout import Rollout

AUCTION_STAKE = 500  # points


def ppo_losses(
    network: Network, rollout: Rollout, temperature: float, trick_bonus: float, clip: float, where: Indices
) -> dict[str, torch.Tensor]:
    log_probs, _, belief_loss = judge(network, rollout.tables, where)
    phase, contract = rollout.tables["phase"][where], rollout.tables["contract"][where]
    result = rollout.results[where] + trick_bonus * rollout.tricks[where]
    # Results scatter in proportion to the stake. Unscaled, the noise of the open misères would drown all else.
    stake = np.where(phase == AUCTION, AUCTION_STAKE, VALUE[contract] + trick_bonus * (LEVEL[contract] > 0))
    actions, old_log_probs, results, stakes, phases = (
        torch.from_numpy(array).to(network.device)
        for array in (rollout.actions[where], rollout.log_probs[where], result, stake.astype(np.float32), phase)
    )
    # The entropy bonus enters as a reward. The policy then settles at softmax(result / temperature)
    # however the pairs were drawn, so rare moves can be tried often with no importance weights.
    rewards = (results - temperature * old_log_probs) / stakes[:, None]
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

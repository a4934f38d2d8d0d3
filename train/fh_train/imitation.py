"""The warm start: copying a teacher.

Self-play from random weights learns to pass for ever, because bidding loses while the card play is bad.
"""

import numpy as np
import torch

from fh_agents.equals import lowest_equal, next_choices
from fh_env import Agent, Rules
from fh_env.agent import move_at
from fh_env.core.jit import large_kernel
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_train.network import Network
from fh_train.policy import judge
from fh_train.rollout import join, pick

SMOOTHING = 0.04  # Leaves the other moves likely enough to be tried later.


def demonstrate(teacher: Agent, rules: Rules, tables: Tables) -> tuple[Tables, Indices]:
    """Let the teacher play out `tables`. Returns each position where it had a choice, and its move."""
    everyone, positions, actions = np.full(len(tables), (1 << rules.seats) - 1), [], []
    while len(where := next_choices(tables, everyone)):
        positions.append(pick(tables, where))
        move_at(teacher, rules, tables, where)
        actions.append(_lowest_equals(positions[-1], tables["moves"][where, positions[-1]["move_count"]]))
    return join(positions), np.concatenate(actions)


@large_kernel
def _lowest_equals(tables: Tables, actions: Indices) -> Indices:
    lowest = np.empty(len(tables), np.int64)
    for i in range(len(tables)):
        lowest[i] = lowest_equal(tables[i], actions[i])
    return lowest


def imitation_losses(network: Network, positions: Tables, actions: Indices, where: Indices) -> dict[str, torch.Tensor]:
    log_probs, considered, belief_loss = judge(network, positions, where)
    taught = torch.from_numpy(actions[where]).to(network.device)
    spread = (log_probs * considered).sum(1) / considered.sum(1)
    copied = log_probs.gather(1, taught[:, None])[:, 0]
    return {
        "loss/policy": -torch.lerp(copied, spread, SMOOTHING).mean(),
        "loss/belief": belief_loss,
        "policy/agreement_with_teacher": (log_probs.argmax(1) == taught).float().mean(),
    }

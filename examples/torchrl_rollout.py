"""Play hands in TorchRL with one masked policy in every seat, and take a policy-gradient step on each."""

import torch
from tensordict.nn import InteractionType, TensorDictModule, TensorDictSequential
from torchrl.envs import MarlGroupMapType, PettingZooWrapper, check_env_specs
from torchrl.modules import MaskedCategorical, ProbabilisticActor

import fh_env

torch.manual_seed(0)
env = PettingZooWrapper(fh_env.env(episode="hand"), use_mask=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, seed=0)
check_env_specs(env)

network = torch.nn.Sequential(
    torch.nn.Linear(fh_env.OBSERVATION_SIZE, 128), torch.nn.ReLU(), torch.nn.Linear(128, len(fh_env.ACTIONS))
)
policy = ProbabilisticActor(
    TensorDictSequential(
        TensorDictModule(lambda flags: flags.float(), ("agents", "observation", "observation"), "features"),
        TensorDictModule(network, "features", "logits"),
    ),
    in_keys={"logits": "logits", "mask": ("agents", "action_mask")},
    out_keys=[("agents", "action")],
    distribution_class=MaskedCategorical,
    default_interaction_type=InteractionType.RANDOM,
)
optimiser = torch.optim.Adam(network.parameters(), 1e-3)

for hand in range(3):
    with torch.no_grad():
        rollout = env.rollout(100, policy)
    returns = rollout["next", "agents", "reward"].sum(0).squeeze(-1)
    log_probabilities = policy.get_dist(rollout).log_prob(rollout["agents", "action"])
    loss = -(log_probabilities * returns)[rollout["agents", "mask"]].mean()  # "mask" marks the seat that acted.
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    print(f"hand {hand + 1}: {len(rollout)} moves, returns {returns.numpy().round(2)}")

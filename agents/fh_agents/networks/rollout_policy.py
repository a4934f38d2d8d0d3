"""To be deleted."""

from typing import Any

from fh_agents.networks.compiled import KernelBackend
from fh_agents.networks.tier import quickest_policy
from fh_agents.networks.tier_file import TierFile


def rollout_policy(file: TierFile) -> Any:
    """To be deleted."""
    policy: Any = quickest_policy(file)
    policy.is_compiled = isinstance(policy.backend, KernelBackend)
    return policy

"""To be deleted."""

from typing import Any

from fh_agents.catalogue import WEIGHTS
from fh_agents.registry import load

__all__ = ["WEIGHTS", "master_v2"]


def master_v2(seed: int, samples: int) -> Any:
    """To be deleted."""
    return load("master-v2", seed, samples=samples)

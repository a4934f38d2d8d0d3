"""Agents that play Five Hundred: scripted bots, search, and trained tiers."""

from typing import TYPE_CHECKING

from fh_env.support.lazy import import_on_demand

if TYPE_CHECKING:
    from fh_agents.registry import load, names
    from fh_agents.solver import solve

__all__ = ["load", "names", "solve"]

import_on_demand(
    __name__,
    {
        "fh_agents.registry": ["load", "names"],
        "fh_agents.solver": ["solve"],
    },
)

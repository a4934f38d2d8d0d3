"""Agents that play Five Hundred: scripted bots, search, and trained tiers."""

from fh_agents.registry import load, names
from fh_agents.solver import solve

__all__ = ["load", "names", "solve"]

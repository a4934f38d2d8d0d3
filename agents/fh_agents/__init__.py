"""Agents that play Five Hundred: scripted bots, search, and trained tiers."""

from fh_agents.registry import load, names

__all__ = ["load", "names"]

"""To be deleted."""

from fh_agents.restrictions.certain_tricks import underbids

__all__ = ["underbids"]

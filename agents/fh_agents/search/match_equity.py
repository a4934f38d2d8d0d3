"""To be deleted."""

from fh_agents.search.equity import curve_equity as match_equity
from fh_agents.search.equity import hand_points

__all__ = ["hand_points", "match_equity"]

"""To be deleted."""

from fh_agents.search.equity import STEPS, fitted_equity

__all__ = ["STEPS", "fitted_equity"]

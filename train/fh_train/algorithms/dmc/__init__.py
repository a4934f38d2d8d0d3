"""Deep Monte Carlo."""

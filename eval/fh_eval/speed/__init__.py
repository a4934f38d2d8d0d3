"""How fast the environments are, beside their peers, and what they cost to start and to keep."""

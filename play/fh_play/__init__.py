"""Playing against the agents, in a terminal or a browser."""

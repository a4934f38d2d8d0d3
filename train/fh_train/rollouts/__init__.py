"""Playing hands for an algorithm: who sits where, how moves are drawn, and what a result is worth."""

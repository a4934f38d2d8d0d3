"""Positions with a clearly right answer, for the mistakes that card players complain of in programs."""

# Published scores name these, so different puzzles get a new name.
SUITES = ("table-sense-v1", "blunders-v1")
DEFAULT_SUITE = "table-sense-v1"

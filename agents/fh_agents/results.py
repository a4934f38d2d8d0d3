"""The measured strengths of the agents that ship, as results.toml records them."""

import functools
import tomllib
from pathlib import Path
from typing import Any, NamedTuple


class Margin(NamedTuple):
    """What one team scored against another in duplicate, in net points a hand."""

    agent: str
    against: str
    margin: float
    error: float
    """The half-width of the margin's 95% interval."""
    deals: int
    rules: str = "australian"


class MatchShare(NamedTuple):
    """The percentage of duplicate matches that one team won against another, with its 95% interval."""

    agent: str
    against: str
    won: float
    low: float
    high: float
    pairs: int
    rules: str = "australian"


def margins() -> list[Margin]:
    """List every recorded margin, in the order of the file."""
    return [Margin(**fields) for fields in _results()["margins"]]


def match_shares() -> list[MatchShare]:
    """List every recorded share of matches, in the order of the file."""
    return [MatchShare(**fields) for fields in _results()["matches"]]


def headline(name: str) -> Margin | None:
    """Return the margin that stands for the built-in agent with this versioned name. The baseline has none."""
    return next((margin for margin in margins() if margin.agent == name), None)


@functools.cache
def _results() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("results.toml").read_text(encoding="utf-8"))

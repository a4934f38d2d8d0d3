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


@functools.cache
def recorded() -> dict[str, Any]:
    """Return all of results.toml, whose comments say what each part holds."""
    return tomllib.loads(Path(__file__).with_name("results.toml").read_text(encoding="utf-8"))


def margins(group: str | None = None) -> list[Margin]:
    """List the margins of one group, or of them all, in the order of the file."""
    groups = recorded()["margins"]
    names = [group] if group else list(groups)
    return [Margin(**fields) for name in names for fields in groups[name]]


def headline(name: str) -> Margin | None:
    """Return the margin that stands for the built-in agent with this versioned name. The baseline has none."""
    for margin in margins("baselines") + margins("tiers"):
        if margin.agent == name:
            return margin
    return None

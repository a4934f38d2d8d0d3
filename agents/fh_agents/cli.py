"""`fh agents`."""

import tomllib
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fh_agents import registry
from fh_env import AgentError
from fh_env.support.paths import tier_folder

CATALOGUE = Path(__file__).with_name("catalogue.toml")


def describe_strength(strength: Any) -> str:
    """A measurement in words. It may come from a stranger's file, so anything else is 'not measured'."""
    try:
        margin = f"{strength['margin']:+.1f} ± {strength['error']:.1f}"
        return f"{margin} points a hand against {strength['against']} ({strength['deals']:,} deals)"
    except (KeyError, TypeError, ValueError):
        return "not measured"


def _own_tier(path: Path) -> tuple[str, str]:
    from fh_agents.networks.tier_file import open_tier

    try:
        tier = open_tier(path)
    except AgentError as error:
        return str(error), ""
    return f"Your tier, for {tier.rules.preset}", describe_strength(tier.metadata.get("strength"))


def agents() -> None:
    """List the agents that load by name, with their measured strength."""
    catalogue, own = tomllib.loads(CATALOGUE.read_text(encoding="utf-8")), registry.own_tiers()
    table = Table("Agent", "What it is", "Strength, with its 95% interval", box=None, pad_edge=False)
    for name in registry.names():
        if entry := catalogue.get(registry.full_name(name)):
            about, strength = entry["about"], describe_strength(entry["strength"]) if "strength" in entry else ""
        else:
            about, strength = _own_tier(own[name]) if name in own else ("From a plug-in", "")
        table.add_row(*map(Text, (name, about, strength)))
    Console().print(table)
    print(f"\nYour own tiers are kept in {tier_folder()}")

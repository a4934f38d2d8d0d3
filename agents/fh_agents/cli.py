"""The command `fh agents`."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fh_agents import registry, results
from fh_agents.catalogue import BUILT_IN
from fh_env import AgentError
from fh_env.support.paths import tier_folder
from fh_env.support.words import printable


def agents() -> None:
    """List the agents that load by name, with their measured strength."""
    table = Table("Agent", "What it is", "Strength, with its 95% interval", box=None, pad_edge=False)
    own_tiers = registry.own_tiers()
    for name in registry.names():
        if registry.full_name(name) in BUILT_IN:
            about, strength = _describe_built_in(registry.full_name(name))
        elif name in own_tiers:
            about, strength = _describe_own_tier(own_tiers[name])
        else:
            about, strength = "From a plug-in", ""
        table.add_row(Text(printable(name)), Text(about), Text(strength))
    Console().print(table)
    print(f"\nYour own tiers are kept in {tier_folder()}")


def describe_strength(strength: Any) -> str:
    """Put a tier's `strength` metadata into words. It may be a stranger's, so anything else is "not measured"."""
    try:
        margin = f"{strength['margin']:+.1f} ± {strength['error']:.1f}"
        opponent = printable(strength["against"])
        return f"{margin} points a hand against {opponent:.80} ({strength['deals']:,} deals)"
    except (KeyError, TypeError, ValueError, OverflowError):
        return "not measured"


def _describe_built_in(name: str) -> tuple[str, str]:
    margin = results.headline(name)
    strength = describe_strength(margin._asdict()) if margin else ""
    return BUILT_IN[name].about, strength


def _describe_own_tier(path: Path) -> tuple[str, str]:
    from fh_agents.networks.tier_file import open_tier  # ONNX Runtime is slow to import.

    try:
        tier = open_tier(path)
    except AgentError as error:
        return str(error), ""
    return f"Your tier, for {tier.rules.preset}", describe_strength(tier.metadata.get("strength"))

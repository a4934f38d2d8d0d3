"""The agents that ship, as catalogue.toml lists them."""

import tomllib
from pathlib import Path
from typing import NamedTuple

WEIGHTS = Path(__file__).parent / "networks" / "weights"
"""The folder of the networks that ship."""

STYLES = ("natural", "certain-tricks", "careful", "sociable", "steady", "no-misere", "no-notrumps")
"""The restrictions that may stand before an agent's name. `fh_agents.restrictions` says what each of them bars."""


class Entry(NamedTuple):
    """What the catalogue says of one agent. The head of catalogue.toml explains the fields."""

    about: str = ""
    maker: str | None = None
    presets: tuple[str, ...] = ()
    inherits: str | None = None
    searches: str | None = None
    samples: int | None = None
    successor: str | None = None


def _read() -> dict[str, Entry]:
    text = Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8")
    return {name: Entry(**fields) for name, fields in tomllib.loads(text).items()}


_ENTRIES = _read()

BUILT_IN = {name: entry for name, entry in _ENTRIES.items() if entry.successor is None}
"""The agents that load, by their versioned names."""

RETIRED = {name: entry.successor for name, entry in _ENTRIES.items() if entry.successor is not None}
"""For each agent that no longer loads, the name to use instead."""

NEWEST = {name.rpartition("-v")[0]: name for name in BUILT_IN if "-v" in name}
"""The version that each plain name stands for, such as `club-v1` for `club`."""


def files_of(name: str) -> dict[str, Path]:
    """Return, by preset, the network files of the built-in agent with this versioned name. A bot has none."""
    entry = BUILT_IN[name]
    source = entry.searches or entry.inherits
    borrowed = files_of(source) if source else {}
    return borrowed | {preset: WEIGHTS / f"{name}-{preset}.onnx" for preset in entry.presets}

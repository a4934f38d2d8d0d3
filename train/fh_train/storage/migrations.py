"""Bringing the recipes and checkpoints of earlier releases up to date. This needs no torch."""

from pathlib import Path
from typing import Any

import fh_agents
from fh_env import Rules
from fh_train.errors import ConfigError

State = dict[str, Any]

# The settings that the oldest checkpoints lack, as those runs behaved.
_IMPLIED = {
    "algorithm": "forks",
    "model": "",
    "unusual": 0.0,
    "equity": "curve",
    "imitation_rate": 4e-3,
    "value_weight": 0.5,
    "natural_weight": 0.0,
}


def recipe_from_version_1(settings: dict[str, Any]) -> dict[str, Any]:
    """Version 2 adds stages, and has no `drills` or `init_rules`. What is left unsaid takes today's defaults."""
    settings = dict(settings)
    algorithm = str(settings.get("algorithm", "forks")).lower()
    if settings.get("minutes"):
        settings.pop("iterations", None)  # The clock prevailed.
    drills = settings.pop("drills", 0)
    if drills:
        settings["defences"] = settings.get("defences") or drills  # These also deal extra hands for open misère.
    preset = settings.pop("init_rules", "")
    if preset and settings.get("init"):
        settings["init"] = _file_for(settings["init"], preset)
    if algorithm == "auction" and settings.get("natural_weight"):
        settings.setdefault("restrictions", "natural,certain-tricks")  # There the loss also barred the calls.
    return settings


def _file_for(tier: str, preset: str) -> str:
    """The file of a tier's network for one preset. A run has only one network, and stays as it is."""
    if Path(tier).exists():
        return tier
    files = getattr(fh_agents.load(tier), "files", {})
    if Rules.of(preset).preset not in files:
        raise ConfigError(f"init_rules is {preset}, and {tier} has no network for it")
    return str(files[Rules.of(preset).preset])


def checkpoint_from_version_1(state: State) -> State:
    """Version 2 holds a list of specialists, where version 1 held a lone one."""

    def as_specialist(weights: State) -> State:
        return {f"specialists.0.{name}": weight for name, weight in weights.items()}

    return state | {"network": as_specialist(state["network"]), "pool": [*map(as_specialist, state["pool"])]}


def checkpoint_from_version_2(state: State) -> State:
    """Version 3 adds the networks that train beside the model, and the probe."""
    return dict.fromkeys(["critic", "companion", "exploiter", "probe"]) | state


def checkpoint_from_version_3(state: State) -> State:
    """Version 4 has stages, and counts hands. An earlier run is one stage, and is taken to have had one process."""
    old = _IMPLIED | state["config"] | {"init_rules": ""}  # That has done its work.
    config = recipe_from_version_1(old) | {"processes": 1}
    if config["algorithm"] == "auction":
        config["warm_up"] = 0
    record = {
        "name": "training",
        "iterations": state["iteration"],
        "hands": state["iteration"] * config["tables"],
        "decisions": 0,
        "seconds": state["seconds"],
        "core_seconds": state["seconds"],
        "processes": 1,
    }
    kept = {name: state[name] for name in ("network", "critic", "exploiter", "probe", "optimizers", "pool")}
    kept |= {"specialists": config.get("specialists", 1), "reads_rules": False}
    return kept | {"config": config, "records": [record], "auxiliary": state["companion"], "commits": []}


CHECKPOINT_STEPS = {1: checkpoint_from_version_1, 2: checkpoint_from_version_2, 3: checkpoint_from_version_3}

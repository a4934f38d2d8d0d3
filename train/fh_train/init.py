"""A run's first weights: new, or from the runs and tiers that its settings name."""

import dataclasses
from pathlib import Path

from torch import nn

import fh_agents
from fh_agents.networks.router import MISERES, TRICKS
from fh_agents.networks.tier import Tier
from fh_env import FhError, Rules
from fh_train import checkpoint
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.export.tiers import network_in_tier
from fh_train.models.network import Network
from fh_train.models.transplant import transplant
from fh_train.trainer import Trainer

_SPECIALISTS = {"init_tricks": TRICKS, "init_miseres": MISERES}


def first_network(config: Config) -> tuple[Config, nn.Module]:
    """Also the settings, with the model or the size that `init` brings."""
    if not config.init:
        return config, checkpoint.new_network(config)
    source, network = _saved_network(config, "init")
    if config.model not in ("", source.model):
        raise ConfigError(f"init holds {source.model or 'the built-in network'}, but model is {config.model}")
    if type(network) is Network:
        network = network.split(config.specialists)
    for setting, number in _SPECIALISTS.items():
        if getattr(config, setting):
            donor = _saved_network(config, setting)[1]
            if type(network) is not Network or type(donor) is not Network or donor.shape != network.shape:
                raise ConfigError(f"{setting} and init must both be the built-in network, and of the same size")
            if number >= network.shape.specialists:
                raise ConfigError(f"{setting} needs a network with {number + 1} specialists")
            network.specialists[number] = donor[number]
    if type(network) is not Network:
        return dataclasses.replace(config, model=source.model), network
    _, width, blocks, specialists = network.shape
    return dataclasses.replace(config, width=width, blocks=blocks, specialists=specialists), network


def inherit_companion(trainer: Trainer) -> None:
    """From `init`, if that is a run of the same algorithm and preset."""
    config, companion = trainer.config, trainer.learner.companion
    if companion and _is_a_run(config.init):
        source = checkpoint.config_in(state := checkpoint.load(Path(config.init)))
        if (source.algorithm, source.rules) == (config.algorithm, config.rules):
            companion.load_state_dict(state["companion"])


def start_exploiter(trainer: Trainer) -> None:
    """From `init_exploiter`, if that is set."""
    if trainer.exploiter and trainer.config.init_exploiter:
        try:
            trainer.exploiter.load_state_dict(_saved_network(trainer.config, "init_exploiter")[1].state_dict())
        except RuntimeError:
            raise ConfigError("init_exploiter must be the same model as the learner, and of the same size") from None


def _is_a_run(name: str) -> bool:
    return bool(name) and Path(name).exists() and not name.lower().endswith(".onnx")


def _saved_network(config: Config, setting: str) -> tuple[Config, nn.Module]:
    """The one that a setting names, made fit for the run's preset."""
    if _is_a_run(name := getattr(config, setting)):
        state = checkpoint.load(Path(name))
        source, network = checkpoint.config_in(state), checkpoint.network_in(state)
    else:
        tier = _tier(name, setting)
        preset = config.init_rules or (config.rules if config.rules in tier.files else next(iter(tier.files)))
        source, network = Config(rules=preset), network_in_tier(tier.file(Rules.of(preset)).path)
    if type(network) is Network:
        return source, transplant(network, Rules.of(config.rules))
    if source.rules != config.rules:
        raise ConfigError(f"{setting} is a network for {source.rules}, but rules is {config.rules}")
    return source, network


def _tier(name: str, setting: str) -> Tier:
    try:
        agent = fh_agents.load(name)
    except FhError as error:
        raise ConfigError(f"{setting} must be a run, a checkpoint or a tier: {error}") from error
    if not isinstance(agent, Tier):
        raise ConfigError(f"{setting} must be a run, a checkpoint or a tier, and {name} has no network")
    return agent

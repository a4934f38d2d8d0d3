"""A run's first weights: random, or from the runs and tiers that its settings name."""

import dataclasses
from pathlib import Path

from torch import nn

import fh_agents
from fh_agents.networks.router import MISERES, TRICKS
from fh_agents.networks.tier import Tier
from fh_env import FhError, Rules
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.export.tiers import network_in_tier, to_tier
from fh_train.models.contract import check_trainable
from fh_train.models.network import Network
from fh_train.models.transplant import transplant
from fh_train.rollouts.seating import plays_mixed_rules
from fh_train.stages import model_settings, plan, spelled_out
from fh_train.storage import checkpoint
from fh_train.storage.migrations import State
from fh_train.storage.networks import network_in, new_network
from fh_train.trainer import Trainer, seeded_torch

_SPECIALIST_FROM = {"init_tricks": TRICKS, "init_miseres": MISERES}
USUAL_HOUSE_SHARE = 0.4  # For training on from a tier that reads the house options, so that it does not forget them.
_INHERITED_UNLESS_GIVEN = "restrictions", "house_share", "prune_equals"


@dataclasses.dataclass
class _Source:
    """A run or a tier that a setting names."""

    config: Config
    network: nn.Module
    state: State | None = None


def first_state(config: Config) -> State:
    """The state that a run starts from, once its model has been seen to train and to export."""
    rules = Rules.of(config.rules)
    with seeded_torch(config.seed):
        config, network = first_network(config)
        check_trainable(network, rules)
    if config.model:  # The built-in network's export is tested.
        to_tier(network, rules, lowest_of_equals=config.prune_equals)

    trainer = Trainer(spelled_out(config), network, Group())
    if config.init and trainer.learner.auxiliary:
        _inherit_auxiliary(trainer, _source(config, "init"))
    if config.init_exploiter:
        _start_exploiter(trainer, _source(config, "init_exploiter"))
    return trainer.state_dict()


def first_network(config: Config) -> tuple[Config, nn.Module]:
    """The network that a run starts with, and its settings with whatever `init` brings to them."""
    if not config.init:
        return config, new_network(config, plan(config)[0].settings.specialists, config.house_share > 0)
    source = _source(config, "init")
    config = _inheriting(config, source.config)
    network = source.network
    if type(network) is Network:
        network = network.split(plan(config)[0].settings.specialists)
        config = Config(**config.given | {"specialists": network.shape.specialists})
    for setting, number in _SPECIALIST_FROM.items():
        if not getattr(config, setting):
            continue
        donor = _source(config, setting).network
        if type(network) is not Network or type(donor) is not Network or donor.shape != network.shape:
            raise ConfigError(f"{setting} and init must both be the built-in network, and of the same size")
        if number >= network.shape.specialists:
            raise ConfigError(f"{setting} needs a network with {number + 1} specialists")
        network.specialists[number] = donor[number]
    return config, network


def _inheriting(config: Config, source: Config) -> Config:
    if config.model not in ("", source.model):
        raise ConfigError(f"init holds {source.model or 'the built-in network'}, but model is {config.model}")
    theirs = model_settings(source)
    inherited = {"model": source.model, **theirs.model_dump(mode="json")}
    asked_for = model_settings(Config(**inherited | config.given | {"model": source.model}))
    for name, value in asked_for:
        is_from_the_recipe = config.given.get(name) == (config.recipe or {}).get(name)
        if value != getattr(theirs, name) and not is_from_the_recipe:
            raise ConfigError(f"init brings its own {name}, which is {inherited[name]!r}, so it cannot be {value!r}")
    defaults = {name: getattr(source, name) for name in _INHERITED_UNLESS_GIVEN}
    players = {name for stage in plan(config) for name in stage.settings.agents}
    if not all(plays_mixed_rules(fh_agents.load(name, seed=0)) for name in players):
        defaults["house_share"] = 0.0
    return Config(**defaults | config.given | inherited)


def _inherit_auxiliary(trainer: Trainer, source: _Source) -> None:
    """Only a run of the same algorithm and preset has one that fits."""
    if not (source.state and source.state["auxiliary"] and trainer.learner.auxiliary):
        return
    stage = (source.config.stages or [source.config.given])[len(source.state["records"]) - 1]
    if stage["algorithm"] == trainer.stage.settings.algorithm and source.config.rules == trainer.config.rules:
        trainer.learner.auxiliary.load_state_dict(source.state["auxiliary"])


def _start_exploiter(trainer: Trainer, source: _Source) -> None:
    if trainer.exploiter is None:
        raise ConfigError("init_exploiter needs 'exploiter' among the opponents of the first stage")
    try:
        trainer.exploiter.load_state_dict(source.network.state_dict())
    except RuntimeError:
        raise ConfigError("init_exploiter must be the same model as the learner, and of the same size") from None


def _source(config: Config, setting: str) -> _Source:
    """What a setting names, with its network made fit for the run's preset."""
    name = getattr(config, setting)
    if Path(name).exists() and not name.lower().endswith(".onnx"):
        state = checkpoint.load(Path(name))
        source = _Source(Config(**state["config"]), network_in(state), state)
    else:
        source = _tier_source(_tier(name, setting), config.rules)
    if type(source.network) is Network:
        source.network = transplant(source.network, Rules.of(config.rules), reads_rules=config.house_share > 0)
    elif source.config.rules != config.rules:
        raise ConfigError(f"{setting} is a network for {source.config.rules}, but rules is {config.rules}")
    return source


def _tier_source(tier: Tier, wanted: str) -> _Source:
    preset = wanted if wanted in tier.files else next(iter(tier.files))
    file = tier.file(Rules.of(preset))
    network = network_in_tier(file.path)
    config = Config(
        rules=preset,
        restrictions=",".join(tier.restrictions(Rules.of(preset))),
        house_share=USUAL_HOUSE_SHARE if network.reads_rules else 0.0,
        prune_equals=file.lowest_of_equals,
    )
    return _Source(config.updated({"width": network.shape.width, "blocks": network.shape.blocks}), network)


def _tier(name: str, setting: str) -> Tier:
    try:
        agent = fh_agents.load(name)
    except FhError as error:
        raise ConfigError(f"{setting} must be a run, a checkpoint or a tier: {error}") from error
    if not isinstance(agent, Tier):
        raise ConfigError(f"{setting} must be a run, a checkpoint or a tier, and {name} has no network")
    return agent

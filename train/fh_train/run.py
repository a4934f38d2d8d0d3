"""A training run: starting or resuming it in its folder, and stopping it safely."""

import contextlib
import dataclasses
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from torch import nn

import fh_agents
from fh_agents.networks.tier import Tier
from fh_env import FhError, Rules
from fh_env.agent import give_notice
from fh_env.locks import locked
from fh_env.signals import polite_stop
from fh_train import checkpoint
from fh_train.cluster import Cluster
from fh_train.config import Config
from fh_train.errors import ConfigError, RunError
from fh_train.export.tiers import network_in_tier, to_tier
from fh_train.models.contract import check_trainable
from fh_train.models.network import Network
from fh_train.models.transplant import transplant
from fh_train.monitor import Monitor
from fh_train.trainer import Trainer, seeded_torch

LOCK = ".lock"

_FIXED_ONCE_STARTED = ("rules", "model", "algorithm", "width", "blocks", "specialists", "init", "init_rules")


def start(run: Path, config: Config, console: Console | None = None) -> Trainer:
    """Train in a new folder, to the end or until Ctrl-C."""
    cluster, rules = Cluster(config.device), Rules.of(config.rules)
    cluster.on_leader(lambda: _check_unused(run))
    _check_agents(config)
    with seeded_torch(config.seed):
        config, network = _first_network(config)
        check_trainable(network, rules)
    if config.model:  # Better to hear now than after the run. The built-in network's export is tested.
        cluster.on_leader(lambda: bool(to_tier(network, rules, lowest_of_equals=True)))
    trainer = Trainer(config, network, cluster)
    _inherit_companion(trainer)

    with contextlib.ExitStack() as stack:

        def claim() -> None:
            run.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_lock(run))
            _check_unused(run)
            checkpoint.save(run, trainer.state_dict())

        cluster.on_leader(claim)
        return _train(run, trainer, console or _plain_console())


def resume(run: Path, changes: Mapping[str, Any] | None = None, console: Console | None = None) -> Trainer:
    """Go on from the last good checkpoint, perhaps with some settings changed."""
    console = console or _plain_console()
    with contextlib.ExitStack() as stack:

        def claim() -> checkpoint.State:
            if not run.is_dir():
                raise RunError(f"there is no run to resume at {run}")
            stack.enter_context(_lock(run))
            for draft in run.glob(".checkpoint*.part"):  # Left by a process that was killed while it saved.
                draft.unlink()
            return checkpoint.load(run, console.print)

        state = Cluster().on_leader(claim)
        before = checkpoint.config_in(state)
        config = before.updated(changes or {})
        for name in _FIXED_ONCE_STARTED:
            if getattr(config, name) != (was := getattr(before, name)):
                raise ConfigError(f"{name} cannot change once a run has started: it is {was!r} in {run}")
        _check_agents(config)
        check_trainable(network := checkpoint.network_in(state), Rules.of(config.rules))
        trainer = Trainer(config, network, Cluster(config.device))
        trainer.load_state_dict(state)
        return _train(run, trainer, console)


def _lock(run: Path) -> contextlib.AbstractContextManager[None]:
    return locked(run / LOCK, f"another `fh train` is writing to {run}: stop it, or choose another --run")


def _check_unused(run: Path) -> None:
    if run.exists() and (not run.is_dir() or any(path.name != LOCK for path in run.iterdir())):
        raise RunError(f"{run} is in use: add --resume to go on with that run, or choose another --run")


def _plain_console() -> Console:
    return Console(markup=False, highlight=False, soft_wrap=True)


def _check_agents(config: Config) -> None:
    for name in config.agents:
        give_notice(fh_agents.load(name, seed=0), Rules.of(config.rules))


def _first_network(config: Config) -> tuple[Config, nn.Module]:
    """Also the settings, with the model or the size that `init` brings."""
    if not config.init:
        return config, checkpoint.new_network(config)
    source, network = _saved_network(config)
    if source.rules != config.rules and type(network) is not Network:
        raise ConfigError(f"init is a network for {source.rules}, but rules is {config.rules}")
    if config.model not in ("", source.model):
        raise ConfigError(f"init holds {source.model or 'the built-in network'}, but model is {config.model}")
    if type(network) is not Network:
        return dataclasses.replace(config, model=source.model), network
    network = transplant(network, Rules.of(config.rules)).split(config.specialists)
    _, width, blocks, specialists = network.shape
    return dataclasses.replace(config, width=width, blocks=blocks, specialists=specialists), network


def _inherit_companion(trainer: Trainer) -> None:
    config, companion = trainer.config, trainer.learner.companion
    if companion and _is_a_run(config.init):
        source = checkpoint.config_in(state := checkpoint.load(Path(config.init)))
        if (source.algorithm, source.rules) == (config.algorithm, config.rules):
            companion.load_state_dict(state["companion"])


def _is_a_run(init: str) -> bool:
    return bool(init) and Path(init).exists() and not init.lower().endswith(".onnx")


def _saved_network(config: Config) -> tuple[Config, nn.Module]:
    if _is_a_run(config.init):
        state = checkpoint.load(Path(config.init))
        return checkpoint.config_in(state), checkpoint.network_in(state)
    try:
        agent = fh_agents.load(config.init)
    except FhError as error:
        raise ConfigError(f"init must be a run, a checkpoint or a tier: {error}") from error
    if not isinstance(agent, Tier):
        raise ConfigError(f"init must be a run, a checkpoint or a tier, and {config.init} has no network")
    preset = config.init_rules or (config.rules if config.rules in agent.files else next(iter(agent.files)))
    return Config(rules=preset), network_in_tier(agent.file(Rules.of(preset)).path)


def _train(run: Path, trainer: Trainer, console: Console) -> Trainer:
    config, cluster, saved_at = trainer.config, trainer.cluster, time.monotonic()
    if config.threads:
        torch.set_num_threads(config.threads)
    with contextlib.ExitStack() as stack:
        stack.callback(cluster.close)
        monitor = stack.enter_context(Monitor(run, trainer, console)) if cluster.leads else None
        stop_asked, finished = stack.enter_context(polite_stop()), trainer.progress >= 1
        while not finished:
            outcome = trainer.iterate()
            finished = bool(cluster.largest(stop_asked.is_set())[0]) or trainer.progress >= 1
            if monitor:
                if finished or time.monotonic() - saved_at >= config.checkpoint_seconds:
                    checkpoint.save(run, trainer.state_dict())
                    saved_at = time.monotonic()
                monitor.record(outcome)
    return trainer

"""A training run: starting or resuming it in its folder, and stopping it safely."""

import contextlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from rich.console import Console

import fh_agents
from fh_env import Rules
from fh_env.agent import give_notice
from fh_env.support.locks import locked
from fh_env.support.signals import polite_stop
from fh_train import checkpoint
from fh_train.cluster import Cluster
from fh_train.config import INITS, Config
from fh_train.errors import ConfigError, RunError
from fh_train.export.tiers import to_tier
from fh_train.init import first_network, inherit_companion, start_exploiter
from fh_train.models.contract import check_trainable
from fh_train.monitor import Monitor
from fh_train.trainer import Trainer, seeded_torch

LOCK = ".lock"

_FIXED_ONCE_STARTED = ("rules", "model", "algorithm", "width", "blocks", "specialists", "init_rules", *INITS)


def start(run: Path, config: Config, console: Console | None = None) -> Trainer:
    """Train in a new folder, to the end or until Ctrl-C."""
    cluster, rules = Cluster(config.device), Rules.of(config.rules)
    cluster.on_leader(lambda: _check_unused(run))
    _check_agents(config)
    with seeded_torch(config.seed):
        config, network = first_network(config)
        check_trainable(network, rules)
    if config.model:  # Better to hear now than after the run. The built-in network's export is tested.
        cluster.on_leader(lambda: bool(to_tier(network, rules, lowest_of_equals=True)))
    trainer = Trainer(config, network, cluster)
    inherit_companion(trainer)
    start_exploiter(trainer)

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
        if config.has_exploiter != before.has_exploiter:
            raise ConfigError(f"an exploiter cannot join or leave a run: start another, with --init {run}")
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

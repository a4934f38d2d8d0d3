"""A training run: starting or resuming it in its folder, and stopping it safely."""

import contextlib
import dataclasses
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from rich.console import Console

import fh_agents
from fh_env import FhError, Rules
from fh_train import checkpoint
from fh_train.cluster import Cluster
from fh_train.config import POOL, SELF, Config
from fh_train.errors import ConfigError, RunError
from fh_train.monitor import Monitor
from fh_train.network import Network, Shape
from fh_train.trainer import Trainer

_FIXED_ONCE_STARTED = ("rules", "width", "blocks", "specialists", "init")


def start(run: Path, config: Config, console: Console | None = None) -> Trainer:
    """Train in a new folder, to the end or until Ctrl-C."""
    cluster = Cluster(config.device)
    if cluster.from_leader(run.exists() and (not run.is_dir() or any(run.iterdir()))):
        raise RunError(f"{run} is in use: add --resume to go on with that run, or choose another --run")
    _check_agents(config)
    network = _first_network(config)
    _, width, blocks, specialists = network.shape
    config = dataclasses.replace(config, width=width, blocks=blocks, specialists=specialists)
    trainer = Trainer(config, network, cluster)
    if cluster.leads:
        run.mkdir(parents=True, exist_ok=True)
        checkpoint.save(run, trainer.state_dict())
    return _train(run, trainer, console or _plain_console())


def resume(run: Path, changes: Mapping[str, Any] | None = None, console: Console | None = None) -> Trainer:
    """Go on from the last good checkpoint, perhaps with some settings changed."""
    console, cluster = console or _plain_console(), Cluster()
    if cluster.leads and not run.is_dir():
        raise RunError(f"there is no run to resume at {run}")
    state = cluster.from_leader(checkpoint.load(run, console.print) if cluster.leads else None)
    before = checkpoint.config_in(state)
    config = before.updated(changes or {})
    for name in _FIXED_ONCE_STARTED:
        if getattr(config, name) != getattr(before, name):
            raise ConfigError(f"{name} cannot change once a run has started: it is {getattr(before, name)!r} in {run}")
    _check_agents(config)
    trainer = Trainer(config, checkpoint.network_in(state), Cluster(config.device))
    trainer.load_state_dict(state)
    return _train(run, trainer, console)


def _plain_console() -> Console:
    return Console(markup=False, highlight=False, soft_wrap=True)


def _check_agents(config: Config) -> None:
    mixed = (config.mix("partner") | config.mix("opponents")).keys() - {SELF, POOL}
    for name in sorted(mixed | {config.teacher, config.yardstick}):
        agent = fh_agents.load(name, seed=0)
        if hasattr(agent, "check"):
            agent.check(Rules.of(config.rules))


def _first_network(config: Config) -> Network:
    if not config.init:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            return Network(Shape(config.rules, config.width, config.blocks, config.specialists))
    network = _saved_network(config.init, Rules.of(config.rules))
    if network.shape.preset != config.rules:
        raise ConfigError(f"init is a network for {network.shape.preset}, but rules is {config.rules}")
    return network.split(config.specialists)


def _saved_network(source: str, rules: Rules) -> Network:
    from fh_agents.tiers.tier import Tier
    from fh_train.export import network_in_tier

    if Path(source).exists() and not source.lower().endswith(".onnx"):
        return checkpoint.network_in(checkpoint.load(Path(source)))
    try:
        agent = fh_agents.load(source)
    except FhError as error:
        raise ConfigError(f"init must be a run, a checkpoint or a tier: {error}") from error
    if not isinstance(agent, Tier):
        raise ConfigError(f"init must be a run, a checkpoint or a tier, and {source} has no network")
    return network_in_tier(agent.file(rules).path)


def _train(run: Path, trainer: Trainer, console: Console) -> Trainer:
    config, cluster, saved_at = trainer.config, trainer.cluster, time.monotonic()
    if config.threads:
        torch.set_num_threads(config.threads)
    with contextlib.ExitStack() as stack:
        stack.callback(cluster.close)
        monitor = stack.enter_context(Monitor(run, trainer, console)) if cluster.leads else None
        stop_asked, finished = stack.enter_context(_polite_stop()), trainer.progress >= 1
        while not finished:
            outcome = trainer.iterate()
            finished = bool(cluster.largest(stop_asked.is_set())[0]) or trainer.progress >= 1
            if monitor:
                if finished or time.monotonic() - saved_at >= config.checkpoint_seconds:
                    checkpoint.save(run, trainer.state_dict())
                    saved_at = time.monotonic()
                monitor.record(outcome)
    return trainer


@contextlib.contextmanager
def _polite_stop() -> Iterator[threading.Event]:
    """The first Ctrl-C or SIGTERM lets the iteration finish and be saved. A second stops at once."""
    asked = threading.Event()

    def handle(number: int, frame: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

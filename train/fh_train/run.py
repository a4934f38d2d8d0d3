"""A training run: starting or resuming it in its folder, and stopping it safely."""

import contextlib
import errno
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from rich.console import Console

import fh_agents
from fh_env import Rules
from fh_env.agent import give_notice
from fh_env.memory import remembers
from fh_env.support.locks import locked
from fh_env.support.signals import polite_stop
from fh_env.support.threads import cores
from fh_env.support.words import quoted
from fh_train.cluster import local
from fh_train.cluster.group import Group, device_named, joined
from fh_train.config import INITS, Config
from fh_train.errors import ConfigError, RunError
from fh_train.export.tiers import export_run
from fh_train.init import first_state
from fh_train.monitor import Callback, Monitor
from fh_train.recipes import differences
from fh_train.rollouts.seating import plays_mixed_rules
from fh_train.stages import check_used, model_settings, plan, spelled_out
from fh_train.storage import checkpoint
from fh_train.storage.migrations import State
from fh_train.trainer import Outcome, Trainer

__all__ = ["resume", "start"]

LOCK = ".lock"
TIER = "tier.onnx"

_FIXED_FOR_THE_RUN = "rules", "model", "restrictions", "house_share", "prune_equals", *INITS
_FIXED_FOR_A_STAGE = "algorithm", "specialists"

Prepare = Callable[[contextlib.ExitStack], State]
"""The leader's first task: claim the folder for as long as the stack lasts, and return the state to train from."""


def start(run: Path, config: Config, console: Console | None = None, callback: Callback | None = None) -> Trainer:
    """Train in a new folder, to the end or until Ctrl-C, and return the trainer as it then stands.

    `callback` is given a dict of each iteration's figures, with the run's `iteration`, `hands`, `decisions` and
    `core_seconds` so far.
    """
    run = Path(run)

    def prepare(stack: contextlib.ExitStack) -> State:
        _check_unused(run)
        _check_usable(config)
        state = first_state(config)
        run.mkdir(parents=True, exist_ok=True)
        stack.enter_context(_lock(run))
        _check_unused(run)
        checkpoint.save(run, state)
        if config.init:
            checkpoint.keep_start(run, state)
        return state

    return _train(run, prepare, console or _plain_console(), callback)


def resume(
    run: Path,
    changes: Mapping[str, Any] | None = None,
    console: Console | None = None,
    callback: Callback | None = None,
    recipe: Config | None = None,
) -> Trainer:
    """Go on from a run's last good checkpoint, perhaps with some of its settings changed.

    The run has its own settings, so `recipe` is only checked: it is refused if the run began with another.
    """
    run = Path(run)
    console = console or _plain_console()

    def prepare(stack: contextlib.ExitStack) -> State:
        if not run.is_dir():
            raise RunError(f"there is no run to resume at {run}")
        stack.enter_context(_lock(run))
        state = checkpoint.load(run, console.print)
        before = Config(**state["config"])
        found = differences(recipe, before, changes or {}) if recipe else []
        if found:
            raise ConfigError(
                f"{run} began with another recipe: {'; '.join(found[:5])}."
                " Leave out --recipe to go on as the run was, with flags for any setting that you want changed"
            )
        config = before.updated(changes or {})
        _check_changes(run, before, config)
        check_used(config, (changes or {}).keys())
        _check_usable(config)
        return state | {"config": spelled_out(config).given}

    return _train(run, prepare, console, callback)


def follow(group: Group) -> None:
    """Train as a process that the leader has started, from the state that it sends."""
    trainer = _trainer_for(group.on_leader(dict), group)
    _iterate_to_the_end(trainer, after_each=lambda outcome, is_last: None)


def _train(run: Path, prepare: Prepare, console: Console, callback: Callback | None) -> Trainer:
    with contextlib.ExitStack() as claim:
        with contextlib.ExitStack() as processes:
            group = processes.enter_context(joined())
            state = group.on_leader(lambda: prepare(claim))
            claim.enter_context(_explaining_failed_writes(run))
            config = Config(**state["config"])
            wanted = local.processes_for(config, plan(config))
            if group.size == 1 and wanted > 1:
                group = processes.enter_context(local.with_followers(run, wanted))
                group.on_leader(lambda: state)

            claim.callback(torch.set_num_threads, torch.get_num_threads())
            trainer = _trainer_for(state, group)
            if not group.leads:
                _iterate_to_the_end(trainer, after_each=lambda outcome, is_last: None)
                return trainer
            _lead(run, trainer, console, callback)
        if trainer.is_finished and config.export and not (run / TIER).exists():
            export_run(run, run / TIER, config.evaluation_deals)
    return trainer


def _trainer_for(state: State, group: Group) -> Trainer:
    threads = state["config"].get("threads")
    if threads:
        torch.set_num_threads(threads)
    elif group.size > 1:
        neighbours = int(os.environ.get("LOCAL_WORLD_SIZE", group.size))
        torch.set_num_threads(max(cores() // neighbours, 1))
    return Trainer.from_state(state, group)


def _lead(run: Path, trainer: Trainer, console: Console, callback: Callback | None) -> None:
    """Train, and also keep the logs and the checkpoints."""
    if trainer.is_finished:
        return
    (run / TIER).unlink(missing_ok=True)  # A run that has been made longer is about to outgrow it.
    saved_at = time.monotonic()

    def record_and_save(outcome: Outcome, is_last: bool) -> None:
        nonlocal saved_at
        monitor.record(outcome)
        ends_a_stage = trainer.stage_progress >= 1 and len(trainer.stages) > 1
        if ends_a_stage:
            checkpoint.keep_stage(run, trainer.stage.name, trainer.state_dict())
        if is_last or ends_a_stage or time.monotonic() - saved_at >= trainer.config.checkpoint_seconds:
            checkpoint.save(run, trainer.state_dict())
            saved_at = time.monotonic()

    with Monitor(run, trainer, console, callback) as monitor:
        _iterate_to_the_end(trainer, record_and_save)


def _iterate_to_the_end(trainer: Trainer, after_each: Callable[[Outcome, bool], None]) -> None:
    """All processes stop together, when the run is finished or when any of them is asked to."""
    with polite_stop() as stop_asked:
        is_last = trainer.is_finished
        while not is_last:
            outcome = trainer.iterate()
            is_last = bool(trainer.group.gather(stop_asked.is_set()).any()) or trainer.is_finished
            after_each(outcome, is_last)


@contextlib.contextmanager
def _explaining_failed_writes(run: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise RunError(
            f"cannot write to {run}: {error.strerror}. Its last checkpoint is whole."
            f" Make room, and go on with: fh train --run {quoted(run)} --resume"
        ) from error


def _lock(run: Path) -> contextlib.AbstractContextManager[None]:
    return locked(run / LOCK, f"another `fh train` is writing to {run}: stop it, or choose another --run")


def _plain_console() -> Console:
    return Console(markup=False, highlight=False, soft_wrap=True)


def _check_unused(run: Path) -> None:
    """A run that was killed before its first checkpoint has left only hidden files, and may be started again."""
    if not run.exists():
        return
    if not run.is_dir() or any(path.name != LOCK and not path.match(".checkpoint*") for path in run.iterdir()):
        raise RunError(f"{run} is in use: add --resume to go on with that run, or choose another --run")


def _check_usable(config: Config) -> None:
    """Better to hear now than in the last stage."""
    device_named(config.device)
    players = {name for stage in plan(config) for name in stage.settings.agents}
    for name in sorted({config.yardstick, *players}):
        agent = fh_agents.load(name, seed=0)
        give_notice(agent, Rules.of(config.rules))
        if name not in players:
            continue
        if remembers(agent):
            raise ConfigError(f"{name} remembers its hands, and training forks them: it can only be the yardstick")
        if config.house_share and not plays_mixed_rules(agent):
            raise ConfigError(
                f"with a house_share only tiers and plain bots can play, and {name} is neither. Give --house-share 0"
            )


def _check_changes(run: Path, before: Config, after: Config) -> None:
    def check(name: str, was: Any, would_be: Any) -> None:
        if was != would_be:
            raise ConfigError(f"{name} cannot change once a run has started: it is {was!r} in {run}")

    for name in _FIXED_FOR_THE_RUN:
        check(name, getattr(before, name), getattr(after, name))
    new_model_settings = model_settings(after)
    for name, value in model_settings(before):
        check(name, value, getattr(new_model_settings, name))
    old_stages, new_stages = plan(before), plan(after)
    check("the list of stages", [stage.name for stage in old_stages], [stage.name for stage in new_stages])
    for old, new in zip(old_stages, new_stages, strict=True):
        for name in _FIXED_FOR_A_STAGE:
            check(name, getattr(old.settings, name), getattr(new.settings, name))
        if old.settings.has_exploiter != new.settings.has_exploiter:
            raise ConfigError(f"an exploiter cannot join or leave a run: start another, with --init {quoted(run)}")

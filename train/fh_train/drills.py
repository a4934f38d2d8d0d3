"""Drills in open misère.

A setting line is several exact moves in a row, and a match can hang on finding one. Ordinary play tries too few
alternatives, so drills deal extra hands and fork more boldly in them. They are judged by playing on, like any other
fork: an exact search's verdicts, which count on a perfect sequel, taught the defence less.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
import torch

from fh_agents.equals import next_choices
from fh_env import Agent, Rules
from fh_env.agent import take_turns
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.many import Indices, apply_at
from fh_env.core.table import AUCTION, OVER, Tables
from fh_train.branching import choose
from fh_train.config import Config
from fh_train.network import Network
from fh_train.ppo import ppo_losses
from fh_train.rollout import LEARNER, Rollout, pick, play, seats_of
from fh_train.snapshot import Snapshot

EXPLORATION = 2.0
TEMPERATURE = 40.0  # High, because it acts only on the forks that decide the contract: about one in ten.


def drill(
    snapshot: Snapshot,
    config: Config,
    tables: Tables,
    seating: Indices,
    others: Sequence[Agent],
    rng: np.random.Generator,
) -> Rollout | None:
    """Bid every hand, and play those that end in open misère. Only the forks that decide a contract are kept."""
    _bid(snapshot, Rules.of(config.rules), tables, seating, others, rng)
    wanted = np.flatnonzero((tables["contract"] == OPEN_MISERE) & (tables["phase"] != OVER))
    if not len(wanted):
        return None
    bold = dataclasses.replace(config, exploration=max(config.exploration, EXPLORATION))
    rollout = play(snapshot, bold, pick(tables, wanted), seating[wanted], others, None, rng)
    return rollout.only(np.flatnonzero(rollout.results[:, 0] != rollout.results[:, 1]))


def _bid(
    snapshot: Snapshot,
    rules: Rules,
    tables: Tables,
    seating: Indices,
    others: Sequence[Agent],
    rng: np.random.Generator,
) -> None:
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    while (tables["phase"] == AUCTION).any():
        for player, agent in enumerate(others):
            take_turns(agent, rules, tables, seats_of(seating, player) * (tables["phase"] == AUCTION))
        where = next_choices(tables, seats_of(seating, LEARNER) * (tables["phase"] == AUCTION))
        where = where[tables["phase"][where] == AUCTION]
        chosen = choose(tables, where, snapshot.logits(tables, where), np.zeros(len(where), np.bool_), 0.0, 1.0, stream)
        apply_at(tables, where, chosen.actions[:, 0].copy())


def drill_losses(
    network: Network, drills: Rollout, clip: float, weight: float, where: Indices
) -> dict[str, torch.Tensor]:
    """No beliefs are learned here: which forks are kept depends on the hidden cards, and would bias them."""
    return {"loss/drills": weight * ppo_losses(network, drills, TEMPERATURE, 0.0, clip, where)["loss/policy"]}

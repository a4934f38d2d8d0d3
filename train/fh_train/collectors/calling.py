"""Collecting calls: at each turn of an auction, every call that the learner doubts is followed to the auction's end."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from fh_agents.certain_tricks import underbids
from fh_agents.search.equals import distinct_masks
from fh_agents.styles import unnatural_bids
from fh_env.core.arrays import join, take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.table import AUCTION, DISCARD, Tables
from fh_train.collectors.iteration import Iteration
from fh_train.collectors.sampling import sample_moves
from fh_train.models.learner import RULED_OUT

Matrix = NDArray[np.float32]


class Calls(NamedTuple):
    positions: Tables  # [n]
    tried: Flags  # [n, action]
    log_probs: Matrix  # [n, action]
    lines: Tables  # The auction's end after each call that was tried, in the order of `tried.nonzero()`.
    seating: Indices  # [line, seat]


def barred_calls(tables: Tables) -> Flags:
    """Those that `natural_weight` penalises."""
    return unnatural_bids(tables) | underbids(tables)


def collect_calls(iteration: Iteration, tables: Tables, seating: Indices) -> Calls:
    """Bid `tables`, and then the other lines. With a `natural_weight`, no barred call is made or tried."""
    config, stream, nothing = iteration.config, iteration.stream(), np.arange(0)
    steps = [(take(tables, nothing), nothing, np.empty((0, ACTION_COUNT), np.float32))]

    def logits_at(tables: Tables, where: Indices) -> Matrix:
        logits = iteration.snapshot.logits(tables, where)
        return np.where(barred_calls(take(tables, where)), RULED_OUT, logits) if config.natural_weight else logits

    def choose(tables: Tables, where: Indices, logits: Matrix | None = None) -> Indices:
        logits = logits_at(tables, where) if logits is None else logits
        return sample_moves(tables, where, logits, 0.0, 1.0, stream)[0][:, 0]

    def choose_and_keep(tables: Tables, where: Indices) -> Indices:
        steps.append((take(tables, where), where, logits := logits_at(tables, where)))
        return choose(tables, where, logits)

    iteration.play(tables, seating, choose_and_keep, until=DISCARD)
    parts, hands, logits = zip(*steps, strict=True)
    seen = join(parts)
    legal = distinct_masks(seen, np.arange(len(seen)))
    log_probs = torch.from_numpy(np.where(legal, np.concatenate(logits), RULED_OUT)).log_softmax(1).numpy()
    odds = np.exp((log_probs - log_probs.max(1, keepdims=True)) / config.exploration)
    tried = iteration.rng.random(odds.shape, np.float32) < config.branching * odds
    kept = np.flatnonzero((tried.sum(1) > 1) & (seen["phase"] == AUCTION))  # A forced pass can lead on to a discard.

    rows, calls = tried[kept].nonzero()
    lines, seating = take(seen, kept[rows]), seating[np.concatenate(hands)[kept[rows]]]
    apply_at(lines, np.arange(len(lines)), calls.copy())
    iteration.play(lines, seating, choose, until=DISCARD)
    return Calls(take(seen, kept), tried[kept], log_probs[kept], lines, seating)

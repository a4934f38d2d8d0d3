"""Collecting calls: at each turn of an auction, every call that the learner doubts is followed to the auction's end."""

from typing import NamedTuple

import numpy as np
import torch

from fh_agents.networks.layers import Matrix
from fh_env.core.arrays import join, take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.table import AUCTION, DISCARD, Tables
from fh_train.algorithms.auction.settings import AuctionSettings
from fh_train.models.learner import RULED_OUT
from fh_train.rollouts.iteration import Iteration
from fh_train.rollouts.sampling import sample_moves
from fh_train.rollouts.seating import Seating


class Calls(NamedTuple):
    """Positions where several calls were tried, and a line of play for each of those calls."""

    positions: Tables  # [n]
    tried: Flags  # [n, action]
    log_probs: Matrix  # [n, action]
    lines: Tables
    """The auction's end after each call that was tried, in the order of `tried.nonzero()`."""
    seating: Seating  # [line, seat]


def collect_calls(iteration: Iteration, tables: Tables, seating: Seating, settings: AuctionSettings) -> Calls:
    """Bid some hands, and then the lines that branch from them."""
    positions, hands, log_probs = _bid_main_lines(iteration, tables, seating)
    odds = np.exp((log_probs - log_probs.max(1, keepdims=True)) / settings.exploration)
    tried = iteration.rng.random(odds.shape, np.float32) < settings.branching * odds
    is_a_call = positions["phase"] == AUCTION  # A forced pass can lead on to a discard.
    kept = np.flatnonzero(is_a_call & (tried.sum(1) > 1))

    rows, calls = tried[kept].nonzero()
    lines = take(positions, kept[rows])
    seating = seating[hands[kept[rows]]]
    apply_at(lines, np.arange(len(lines)), np.ascontiguousarray(calls))
    iteration.play(lines, seating, until=DISCARD)
    return Calls(take(positions, kept), tried[kept], log_probs[kept], lines, seating)


def _bid_main_lines(iteration: Iteration, tables: Tables, seating: Seating) -> tuple[Tables, Indices, Matrix]:
    """Return each position where the learner chose, which hand it is from, and the policy there."""
    positions = [take(tables, np.arange(0))]
    hands = [np.arange(0)]
    logits = [np.empty((0, ACTION_COUNT), np.float32)]

    def choose_and_keep(tables: Tables, where: Indices) -> Indices:
        positions.append(take(tables, where))
        hands.append(where)
        logits.append(iteration.policy.logits(tables, where))
        return sample_moves(tables, where, logits[-1], 0.0, 1.0, iteration.stream).actions[:, 0]

    iteration.play(tables, seating, choose_and_keep, until=DISCARD)
    log_probs = torch.from_numpy(np.concatenate(logits)).clamp(min=RULED_OUT).log_softmax(1).numpy()
    return join(positions), np.concatenate(hands), log_probs

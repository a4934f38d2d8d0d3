"""The spaces that every environment shares, and the all-seeing state."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import CARDS
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.table import MAX_SEATS
from fh_env.game import Game

Observation = dict[str, NDArray[np.int8]]

STATE_SIZE = OBSERVATION_SIZE + (MAX_SEATS + 2) * CARDS


def observation_space() -> spaces.Space[Any]:
    return spaces.Dict(observation=_flags(OBSERVATION_SIZE), action_mask=_flags(ACTION_COUNT))


def action_space() -> spaces.Space[np.int64]:
    return spaces.Discrete(ACTION_COUNT)


def state_space() -> spaces.Box:
    return _flags(STATE_SIZE)


def state_of(game: Game) -> NDArray[np.int8]:
    """Seat 0's observation, then 53 cards each for the four hands, the kitty and the discards."""
    table = game.table
    piles = np.array([*table["hands"], table["kitty"], table["discards"]])
    cards = piles[:, None] >> np.arange(CARDS) & 1
    return np.concatenate([game.observe(0)["observation"], cards.ravel()], dtype=np.int8)


def _flags(size: int) -> spaces.Box:
    return spaces.Box(0, 1, (size,), np.int8)

"""The spaces that every environment shares."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fh_env.core.arrays import STATE_SIZE
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.layout import OBSERVATION_SIZE

Observation = dict[str, NDArray[np.int8]]


def observation_space() -> spaces.Space[Any]:
    """Make the space of what one seat is shown: its observation and its action mask."""
    return spaces.Dict(observation=_flags(OBSERVATION_SIZE), action_mask=_flags(ACTION_COUNT))


def action_space() -> spaces.Space[np.int64]:
    """Make the space of every call and card, legal or not."""
    return spaces.Discrete(ACTION_COUNT)


def state_space() -> spaces.Box:
    """Make the space of `state()`, which shows every card."""
    return _flags(STATE_SIZE)


def _flags(size: int) -> spaces.Box:
    return spaces.Box(0, 1, (size,), np.int8)

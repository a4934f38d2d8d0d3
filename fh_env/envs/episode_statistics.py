"""Gymnasium 1.4's correction to `RecordEpisodeStatistics`, applied to earlier versions for our environment alone.

Those versions take the step after an episode for a reset, and so leave out the first move of the next one when tables
reset in the same step. We cannot simply ask for 1.4, as RLlib pins an earlier version.
"""

import functools
import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

MISCOUNTS = tuple(int(part) for part in gymnasium.__version__.split(".")[:2]) < (1, 4)
"""Whether the installed Gymnasium needs the correction."""


def correct_for(kind: type[VectorEnv[Any, Any, Any]]) -> None:
    """Make the wrapper count rightly round this kind of environment. Round any other it is left as it is."""
    usual_step = RecordEpisodeStatistics.step

    @functools.wraps(usual_step)
    def step(wrapper: Any, actions: Any) -> Any:
        result = usual_step(wrapper, actions)
        if isinstance(wrapper.unwrapped, kind) and wrapper.env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP:
            ended = wrapper.prev_dones
            wrapper.episode_returns[ended] = 0
            wrapper.episode_lengths[ended] = 0
            wrapper.episode_start_times[ended] = time.perf_counter()
            wrapper.prev_dones = np.zeros_like(ended)  # A new array, as the old one is in the infos.
        return result

    RecordEpisodeStatistics.step = step  # type: ignore[method-assign, assignment]

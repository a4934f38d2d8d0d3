"""The `random` agent."""

import numpy as np
from numpy.typing import NDArray

from fh_env import View, Views
from fh_env.agent import check_turn
from fh_env.core import batched
from fh_env.core.chance import streams
from fh_env.core.turn import random_action


class Random:
    """Any legal move, each as likely as the next."""

    def __init__(self, seed: int | None = None) -> None:
        self._seeds = np.random.default_rng(seed)
        self._rng = streams(seed)

    def act(self, view: View) -> int:
        check_turn("random", Views.of(view).tables)
        return random_action(view.table, self._rng)

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        check_turn("random", views.tables)
        actions = np.empty(len(views), np.int64)
        batched.random_actions(views.tables, self._seeds.integers(2**64, size=len(views), dtype=np.uint64), actions)
        return actions

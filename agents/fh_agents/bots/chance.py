"""The `random` agent."""

import numpy as np

from fh_env import View, Views
from fh_env.agent import check_turn
from fh_env.core import batched
from fh_env.core.batched import Indices
from fh_env.core.chance import streams
from fh_env.core.turn import random_action


class Random:
    """An agent that makes any legal move, each as likely as the next."""

    forgetful = True

    def __init__(self, seed: int | None = None) -> None:
        self._batch_seeds = np.random.default_rng(seed)
        self._rng = streams(seed)

    def act(self, view: View) -> int:
        """Return a random legal move."""
        check_turn("random", Views.of(view).tables)
        return random_action(view.table, self._rng)

    def act_batch(self, views: Views) -> Indices:
        """Return a random legal move for each view."""
        check_turn("random", views.tables)
        rngs = self._batch_seeds.integers(2**64, size=len(views), dtype=np.uint64)
        actions = np.empty(len(views), np.int64)
        batched.random_actions(views.tables, rngs, actions)
        return actions

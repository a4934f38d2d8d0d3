"""Tying the deals to Gymnasium's `np_random`."""

from typing import Any

import numpy as np


class FollowsNpRandom:
    """A mixin for an `Env` or a `VectorEnv`, whose run of deals lasts as long as `np_random` is the same."""

    np_random: Any
    np_random_seed: Any
    _followed: np.random.Generator | None = None

    def _seed_of_deals(self, seed: int | None) -> int | None:
        """Choose the seed of a new run of deals, or None if the present run carries on."""
        if seed is not None or self.np_random is self._followed:
            return seed
        # Gymnasium knows no seed for a generator that the user has set, and says -1.
        return int(self.np_random_seed if self.np_random_seed >= 0 else self.np_random.integers(2**63))

    def _follow_np_random(self) -> None:
        self._followed = self.np_random

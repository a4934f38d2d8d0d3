"""Where the deals come from: a named set to publish results on, or a seed to tune on."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from fh_eval.errors import ArenaError
from fh_eval.limits import MAX_SEED, whole_number

# Published results name these, so different deals get a new name beside the old. Each entropy lies beyond
# MAX_SEED, where no seed can reach it.
DEAL_SETS = {"standard-v1": 500 << 64 | 1}
DEFAULT_DEAL_SET = "standard-v1"


@dataclasses.dataclass(frozen=True)
class Deals:
    """An endless sequence of deals. The nth is the same however many are played."""

    deal_set: str | None
    seed: int | None

    @classmethod
    def of(cls, deal_set: str | None = None, seed: int | None = None) -> "Deals":
        """Choose the deals by the name of a set or by a seed. With neither, they are the standard set."""
        if seed is not None:
            if deal_set is not None:
                raise ArenaError("give a deal set or a seed, not both: each fixes the deals")
            return cls(None, whole_number("the seed", seed, 0, MAX_SEED))
        name = DEFAULT_DEAL_SET if deal_set is None else str(deal_set).strip().lower()
        if name not in DEAL_SETS:
            raise ArenaError(f"there is no deal set called {deal_set!r:.40}: choose from {', '.join(DEAL_SETS)}")
        return cls(name, None)

    def states(self, count: int) -> NDArray[np.uint64]:
        """Return the random state that deals each of the first `count` hands, or matches."""
        from fh_env.core.chance import streams  # It imports Numba, which choosing the deals can do without.

        return streams(self._entropy, count)

    def agent_seeds(self, first_deal: int, count: int) -> list[int]:
        """Return `count` seeds for the agents that play from `first_deal` on. They tell nothing of the cards."""
        sequence = np.random.SeedSequence(self._entropy, spawn_key=(first_deal,))
        return sequence.generate_state(count).tolist()

    @property
    def _entropy(self) -> int | None:
        return DEAL_SETS[self.deal_set] if self.deal_set else self.seed

    def __str__(self) -> str:
        return f"deal set {self.deal_set}" if self.deal_set else f"seed {self.seed}"

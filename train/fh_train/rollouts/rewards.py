"""What the result of a hand is worth to the learner."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equity import curve_equity, fitted_equity
from fh_env import Rules
from fh_env.core.batched import Indices
from fh_env.core.bids import LEVEL, OPEN_MISERE, VALUE
from fh_env.core.table import AUCTION, Tables
from fh_train.settings import StageSettings

AUCTION_STAKE = 500  # points

Points = NDArray[np.float32]


@dataclasses.dataclass(frozen=True)
class Rewards:
    """The rewards at some point in a stage, whose `progress` runs from 0 to 1. All are in points."""

    rules: Rules
    settings: StageSettings
    progress: float

    def equity(self, tables: Tables, sides: Indices) -> Points:
        """What the score at each table is worth to a side, as a blend of the hand's points and the match."""
        equity = fitted_equity if self.settings.equity == "table" else curve_equity
        return equity(tables, sides, self.settings.match_weight)

    def returns(self, positions: Tables, ends: Tables) -> Points:
        """What the rest of each hand brought the seat to act: its gain in equity, and the bonus for its tricks."""
        sides = positions["to_act"].astype(np.int64) % self.rules.sides
        gain = self.equity(ends, sides) - self.equity(positions, sides)
        tricks = _tricks_above_half(ends, sides) - _tricks_above_half(positions, sides)
        return gain + self._trick_bonus(positions) * tricks

    def stakes(self, positions: Tables) -> Points:
        """How widely the results of each position scatter. Unscaled, the noise of open misères would drown all else."""
        contracts = positions["contract"]
        values = np.where(contracts == OPEN_MISERE, positions["rules"]["open_misere_value"], VALUE[contracts])
        stakes = np.where(positions["phase"] == AUCTION, AUCTION_STAKE, values + self._trick_bonus(positions))
        return stakes.astype(np.float32)

    def _trick_bonus(self, positions: Tables) -> Points:
        """It is paid only once a contract for tricks is settled."""
        is_for_tricks = (positions["phase"] != AUCTION) & (LEVEL[positions["contract"]] > 0)
        bonus = np.float32(self.settings.trick_bonus * (1 - self.progress))
        return np.where(is_for_tricks, bonus, np.float32(0))


def _tricks_above_half(tables: Tables, sides: Indices) -> Points:
    """Counted from an even share, the bonus adds little to what a critic must predict."""
    return tables["tricks"][np.arange(len(tables)), sides] - tables["tricks_played"] / np.float32(2)

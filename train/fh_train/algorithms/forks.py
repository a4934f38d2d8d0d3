"""The forked-hand method: PPO's clipped objective, with no critic.

Where the learner doubts a move, the hand forks, both lines are played to the end with the same cards, and the
difference between their results is the advantage. The luck of the deal cancels out.
"""

import numpy as np

from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.bids import LEVEL, MISERE, OPEN_MISERE
from fh_env.core.table import DISCARD, OVER, Tables
from fh_train.algorithms.base import Algorithm, Losses, clipped_objective, drift, entropies
from fh_train.collectors.defending import settable_miseres
from fh_train.collectors.forking import Forks, collect_forks, sampling
from fh_train.collectors.openings import openings

KEPT_TIES = 0.25  # Most forks change nothing. Each tie that is kept stands for those that are not.
DRILL_EXPLORATION = 2.0
DRILL_TEMPERATURE = 40.0  # High, because it acts only on the forks that decide the contract: about one in ten.

_CONTRACTS = {"tricks": np.flatnonzero(LEVEL > 0), "miseres": np.array([MISERE, OPEN_MISERE])}


class ForkedHands(Algorithm):
    def collect(self, tables: Tables) -> int:
        iteration, config = self.iteration, self.config
        if config.focus == "all":
            forks = collect_forks(
                iteration, tables, iteration.seating(len(tables)), config.exploration, iteration.is_coached
            )
        else:
            forks = self._in_contracts(tables, _CONTRACTS[config.focus], config.exploration, iteration.is_coached)
        self.figures["play/forks_per_hand"] = len(forks.actions) / len(tables)
        self.forks = forks.only(np.flatnonzero(~forks.is_tie | (iteration.rng.random(len(forks.actions)) < KEPT_TIES)))
        self.first_drill = len(self.forks.actions)
        if extra := round(config.drills * len(tables)):
            self.forks = self.forks.then(self._drills(extra))
        if extra := round(config.defences * len(tables)):
            self.forks = self.forks.then(self._defences(extra))
        return len(self.forks.actions)

    def _in_contracts(self, tables: Tables, contracts: Indices, exploration: float, coached: bool) -> Forks:
        """Bid without forking, and play only the hands that end in one of these contracts."""
        iteration, seating = self.iteration, self.iteration.seating(len(tables))
        iteration.play(tables, seating, sampling(iteration), until=DISCARD)
        wanted = np.flatnonzero(np.isin(tables["contract"], contracts) & (tables["phase"] != OVER))
        forks = collect_forks(iteration, played := take(tables, wanted), seating[wanted], exploration, coached)
        tables[wanted] = played
        return forks

    def _drills(self, deals: int) -> Forks:
        """Bid extra hands, play those that end in open misère, and keep the forks that decide the contract.

        A setting line is several exact moves in a row, and ordinary play tries too few alternatives to find one.
        """
        tables = openings(self.iteration.rules, deals, 0.0, self.iteration.rng)
        return self._in_contracts(tables, np.array([OPEN_MISERE]), self._drill_exploration, coached=False).decisive()

    def _defences(self, deals: int) -> Forks:
        """Drills for the defenders alone."""
        tables = settable_miseres(self.iteration, deals)
        seating = self.iteration.seating_with_teacher(tables["declarer"])
        return collect_forks(self.iteration, tables, seating, self._drill_exploration, coached=False).decisive()

    @property
    def _drill_exploration(self) -> float:
        return max(self.config.exploration, DRILL_EXPLORATION)

    def losses(self, batch: Indices) -> Losses:
        forks = self.forks.only(batch)
        positions, tensor = forks.positions, self.learner.tensor
        actions, old_log_probs, returns = tensor(forks.actions), tensor(forks.log_probs), tensor(forks.returns)
        stakes, is_drill = tensor(self.iteration.stakes(positions)), tensor(batch >= self.first_drill)
        weights = tensor(np.where(forks.is_tie, np.float32(1), np.float32(KEPT_TIES))) * ~is_drill
        weights /= weights.mean().clamp(min=KEPT_TIES)
        seen = self.learner(positions)

        # The entropy bonus enters as a reward. The policy then settles at softmax(return / temperature)
        # however the pairs were drawn, so rare moves can be tried often with no importance weights.
        temperatures = is_drill * DRILL_TEMPERATURE + ~is_drill * self.iteration.temperature
        rewards = (returns - temperatures[:, None] * old_log_probs) / stakes[:, None]
        log_ratios = seen.log_probs.gather(1, actions) - old_log_probs
        objective = clipped_objective(log_ratios, rewards - rewards.flip(1), self.config.clip).mean(1)

        # Drills teach only the policy: which are kept depends on the hidden cards, and would bias the other heads.
        trained = {"policy": -(objective * weights).mean(), **self.head_losses(seen, returns[:, 0], stakes, weights)}
        if is_drill.any():
            trained["drills"] = -(objective * is_drill).mean()
        return Losses(trained, drift(log_ratios[:, 0], self.config.clip) | entropies(seen, positions))

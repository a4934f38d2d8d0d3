"""The forked-hand method: PPO's clipped objective, with no critic.

Where the learner doubts a move, the hand forks, both lines are played to the end with the same cards, and the
difference between their results is the advantage. The luck of the deal cancels out.
"""

import numpy as np
import torch

from fh_agents.solver.settable import settable_among
from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.bids import LEVEL, MISERE, OPEN_MISERE
from fh_env.core.table import DISCARD, OVER, Tables
from fh_train.algorithms.base import Algorithm, Losses, clipped_objective, drift, entropies
from fh_train.algorithms.forks.collecting import Forks, collect_forks
from fh_train.algorithms.forks.settings import ForksSettings

KEPT_TIES = 0.25  # Most forks change nothing. Each tie that is kept stands for those that are not.
DEFENCE_EXPLORATION = 2.0  # At least: a setting line is several exact moves in a row.
DEFENCE_TEMPERATURE = 40.0  # High, because it acts only on the forks that decide the contract: about one in ten.
MAX_DEFENCE_SEARCH = 4000  # moves. A setting line is mostly found in a few hundred, where proving a hand safe is slow.

_CONTRACTS_IN_FOCUS = {"tricks": np.flatnonzero(LEVEL > 0), "miseres": np.array([MISERE, OPEN_MISERE])}


class ForkedHands(Algorithm):
    """Learns from pairs of moves in one position. Its samples are the ordinary forks, and then the defences."""

    Settings = ForksSettings
    settings: ForksSettings

    def collect(self, tables: Tables) -> int:
        """Play the hands and their forks, and thin out the ties."""
        forks = self._forks_in_focus(tables)
        self.figures["play/forks_per_hand"] = len(forks) / max(len(tables), 1)
        is_kept = ~forks.is_tie | (self.iteration.rng.random(len(forks)) < KEPT_TIES)
        self.forks = forks.only(np.flatnonzero(is_kept))
        self.first_defence = len(self.forks)
        deals = round(self.settings.defences * len(tables))
        if deals and self.iteration.rules.open_misere:
            self.forks = self.forks.then(self._defences(deals))
        return len(self.forks)

    def _forks_in_focus(self, tables: Tables) -> Forks:
        """With a focus, bid without forking, and play only the hands that end in its contracts."""
        iteration, settings = self.iteration, self.settings
        seating = iteration.seating(len(tables))
        if settings.focus == "all":
            return collect_forks(iteration, tables, seating, settings, iteration.is_coached)
        iteration.play(tables, seating, until=DISCARD)
        is_wanted = np.isin(tables["contract"], _CONTRACTS_IN_FOCUS[settings.focus]) & (tables["phase"] != OVER)
        wanted = np.flatnonzero(is_wanted)
        played = take(tables, wanted)
        forks = collect_forks(iteration, played, seating[wanted], settings, iteration.is_coached)
        tables[wanted] = played
        return forks

    def _defences(self, deals: int) -> Forks:
        """Defend the teacher's open misères that can be set, and keep the forks that decide the contract.

        Half of all open misères are safe against any defence. They are the longest to play, and all their forks tie.
        """
        iteration = self.iteration
        tables = settable_among(iteration.deal(deals), iteration.teacher, iteration.rules, MAX_DEFENCE_SEARCH)
        seating = iteration.players.alone_among_learners(self.settings.teacher, tables["declarer"])
        bolder = self.settings.model_copy(update={"exploration": max(self.settings.exploration, DEFENCE_EXPLORATION)})
        forks = collect_forks(iteration, tables, seating, bolder)
        return forks.only(np.flatnonzero(~forks.is_tie))

    def losses(self, batch: Indices) -> Losses:
        """The clipped objective of each move against its rival, and the losses of the other heads."""
        tensor = self.learner.tensor
        forks = self.forks.only(batch)
        seen = self.learner(forks.positions)
        old_log_probs, returns = tensor(forks.log_probs), tensor(forks.returns)
        is_defence = tensor(batch >= self.first_defence)

        # The entropy bonus enters as a reward. The policy then settles at softmax(return / temperature)
        # however the pairs were drawn, so rare moves can be tried often with no importance weights.
        temperatures = torch.where(is_defence, DEFENCE_TEMPERATURE, self.iteration.temperature)
        rewards = (returns - temperatures[:, None] * old_log_probs) / self.stakes(forks.positions)[:, None]
        log_ratios = seen.log_probs.gather(1, tensor(forks.actions)) - old_log_probs
        objective = clipped_objective(log_ratios, rewards - rewards.flip(1), self.settings.clip).mean(1)

        # Defences teach only the policy: which are kept depends on the hidden cards, and would bias the other heads.
        weights = torch.where(tensor(forks.is_tie), 1.0, KEPT_TIES).masked_fill(is_defence, 0.0)
        weights /= weights.mean().clamp(min=KEPT_TIES)
        trained = {"policy": -(objective * weights).mean(), **self.head_losses(seen, returns[:, 0], weights)}
        if is_defence.any():
            trained["defences"] = -torch.where(is_defence, objective, 0.0).mean()
        return Losses(trained, drift(log_ratios[:, 0], self.settings.clip) | entropies(seen))

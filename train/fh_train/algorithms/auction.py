"""Training the auction alone, against a model of how each contract turns out.

Playing the cards is most of a fork's cost, and much of its noise. Here a line stops when the auction does, so every
doubtful call can be tried. A few lines are still played out, and those teach the model. In coaching only it learns.
"""

import numpy as np
import torch
from torch import Tensor, nn

from fh_env import Rules
from fh_env.agent import CompiledAgent
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import NO_BID
from fh_env.core.table import Tables
from fh_env.playout import play_out
from fh_train.algorithms.base import Algorithm, Losses, Schedule, clipped_objective, drift, entropies
from fh_train.collectors.calling import collect_calls
from fh_train.collectors.forking import sampling
from fh_train.collectors.iteration import AUCTION_STAKE, Points
from fh_train.collectors.settling import settle
from fh_train.models.contract import device_of
from fh_train.models.learner import RULED_OUT
from fh_train.models.outcomes import OutcomeModel
from fh_train.models.snapshot import chunks

PLAYED_FOR_EACH_HAND = 0.3  # lines
COACHING_BATCH = 256  # hands, each with several lines
LEAST_CHANCE = 0.003  # A rarer result is not scored.


class Auction(Algorithm):
    """Its samples are the lines played out, and then the positions where calls were tried."""

    @staticmethod
    def companion(rules: Rules) -> nn.Module:
        return OutcomeModel(rules)

    def collect(self, tables: Tables) -> int:
        self.calls = calls = collect_calls(self.iteration, tables, self.iteration.seating(len(tables)))
        self.figures["play/forks_per_hand"] = len(calls.lines) / len(tables)
        self.played, self.bots = self._play_some(round(PLAYED_FOR_EACH_HAND * len(tables)))
        if self.iteration.is_coached:
            return len(self.played)
        self.returns = np.zeros(calls.tried.shape, np.float32)
        self.returns[calls.tried] = self._expected_returns()
        return len(self.played) + len(calls.positions)

    def _play_some(self, wanted: int) -> tuple[Tables, Flags]:
        """In coaching the teacher, which is cheap, plays all the rest."""
        iteration, lines = self.iteration, self.calls.lines
        chosen = iteration.rng.permutation(np.flatnonzero(lines["contract"] != NO_BID))
        chosen = chosen if iteration.is_coached else chosen[:wanted]
        tables, seating = take(lines, chosen), self.calls.seating[chosen]
        iteration.play(tables[:wanted], seating[:wanted], sampling(iteration))
        play_out(iteration.teacher, iteration.rules, tables[wanted:])
        bots = iteration.bots(seating)
        bots[wanted:] = isinstance(iteration.teacher, CompiledAgent)
        return tables, bots

    @torch.no_grad()
    def _expected_returns(self) -> Points:
        """Of each line. The model gives the chance of each number of tricks, and the rules give its score."""
        iteration, (positions, tried, _, lines, seating) = self.iteration, self.calls
        sides = np.repeat(positions["to_act"].astype(np.int64) % iteration.rules.sides, tried.sum(1))
        returns, bid = np.zeros(len(lines), np.float32), np.flatnonzero(lines["contract"] != NO_BID)
        for rows in (bid[chunk] for chunk in chunks(len(bid), device_of(self.learner))):
            chances = self._outcomes(take(lines, rows), iteration.bots(seating[rows])).softmax(1).cpu().numpy()
            which, tricks = (chances > LEAST_CHANCE).nonzero()
            settle(ends := take(lines, rows[which]), tricks.copy())
            after, weights = iteration.equity(ends, sides[rows[which]]), chances[which, tricks]
            returns[rows] = np.bincount(which, weights * after) / np.bincount(which, weights)
        returns[bid] -= iteration.equity(lines, sides)[bid]
        return returns

    def _outcomes(self, tables: Tables, bots: Flags) -> Tensor:
        assert self.learner.companion
        return self.learner.companion(tables, bots)

    def losses(self, batch: Indices) -> Losses:
        played, called = batch[batch < len(self.played)], batch[batch >= len(self.played)] - len(self.played)
        trained, watched = self._call_losses(called) if len(called) else ({}, {})
        if len(ends := take(self.played, played)):
            tricks = ends["tricks"][np.arange(len(ends)), ends["declarer"] % self.iteration.rules.sides]
            logits = self._outcomes(ends, self.bots[played])
            trained["outcomes"] = nn.functional.cross_entropy(logits, self.learner.tensor(tricks).long())
        return Losses(trained, watched)

    def _call_losses(self, batch: Indices) -> Losses:
        """As for forks, but each call is measured against the policy's mean over those tried."""
        calls, tensor = self.calls, self.learner.tensor
        tried, old_log_probs, returns = (tensor(each[batch]) for each in (calls.tried, calls.log_probs, self.returns))
        seen = self.learner(positions := take(calls.positions, batch))
        shares = old_log_probs.masked_fill(~tried, RULED_OUT).softmax(1)

        def centred(values: Tensor) -> Tensor:
            return (values - (shares * values).sum(1, keepdim=True)) * tried

        advantages = centred(returns - self.iteration.temperature * old_log_probs) / AUCTION_STAKE
        log_ratios = centred(seen.log_probs - old_log_probs)
        trained = {
            "policy": -clipped_objective(log_ratios, advantages, self.config.clip).sum(1).mean(),
            **self.head_losses(seen, (shares * returns).sum(1), tensor(self.iteration.stakes(positions))),
        }
        return Losses(trained, drift(log_ratios[tried], self.config.clip) | entropies(seen, positions))

    def schedule(self) -> Schedule:
        config = self.config
        if not self.iteration.is_coached:
            return super().schedule()
        rate = config.imitation_rate * (1 - 0.95 * (self.iteration.progress - config.imitation) / config.coaching)
        return Schedule(config.epochs, max(config.tables // COACHING_BATCH, 1), rate)

"""Training the auction alone, against a model of how each contract turns out.

Playing the cards is most of a fork's cost, and much of its noise. Here a line stops when the auction does, so every
doubtful call can be tried. A few lines are still played out, and those teach the model. In coaching only it learns.
"""

import numpy as np
import torch
from torch import Tensor, nn

from fh_agents.restrictions.certain_tricks import declarers_certain_tricks
from fh_agents.search.settling import settle
from fh_env import Rules
from fh_env.agent import CompiledAgent
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import NO_BID
from fh_env.core.table import Tables
from fh_env.playout import play_out
from fh_train.algorithms.auction.collecting import collect_calls
from fh_train.algorithms.auction.outcome_model import OutcomeModel
from fh_train.algorithms.auction.settings import AuctionSettings
from fh_train.algorithms.base import Algorithm, Losses, Schedule, clipped_objective, drift, entropies
from fh_train.models.backends import chunks
from fh_train.models.contract import device_of
from fh_train.models.learner import RULED_OUT
from fh_train.rollouts.rewards import AUCTION_STAKE, Points

LINES_PLAYED_FOR_EACH_HAND = 0.3
COACHING_BATCH = 256  # hands, each with several lines
LEAST_CHANCE = 0.003  # A rarer result is not scored.


class Auction(Algorithm):
    """Learns the calls of a network that already plays. Its samples are the lines played out, and then the calls."""

    Settings = AuctionSettings
    settings: AuctionSettings

    @staticmethod
    def auxiliary_network(rules: Rules) -> nn.Module:
        """Make the outcome model."""
        return OutcomeModel(rules)

    @property
    def is_coached(self) -> bool:
        """Whether the outcome model is still too raw to judge calls by."""
        return self.iteration.is_coached or self.iteration.hands_so_far < self.settings.warm_up

    def collect(self, tables: Tables) -> int:
        """Bid the hands in all their lines, play out a few of those, and have the outcome model value them all."""
        self.calls = collect_calls(self.iteration, tables, self.iteration.seating(len(tables)), self.settings)
        self.figures["play/forks_per_hand"] = len(self.calls.lines) / max(len(tables), 1)
        self.played, self.bots = self._play_some(round(LINES_PLAYED_FOR_EACH_HAND * len(tables)))
        if self.is_coached:
            return len(self.played)
        self.returns = np.zeros(self.calls.tried.shape, np.float32)
        self.returns[self.calls.tried] = self._expected_returns()
        return len(self.played) + len(self.calls.positions)

    def _play_some(self, wanted: int) -> tuple[Tables, Flags]:
        """Return the lines played, and their bots' seats. In coaching the teacher, being cheap, plays all the rest."""
        iteration = self.iteration
        chosen = iteration.rng.permutation(np.flatnonzero(self.calls.lines["contract"] != NO_BID))
        if not self.is_coached:
            chosen = chosen[:wanted]
        tables = take(self.calls.lines, chosen)
        seating = self.calls.seating[chosen]
        iteration.play(tables[:wanted], seating[:wanted])
        play_out(iteration.teacher, iteration.rules, tables[wanted:])
        bots = iteration.players.bots(seating)
        bots[wanted:] = isinstance(iteration.teacher, CompiledAgent)
        return tables, bots

    def _expected_returns(self) -> Points:
        """What each line is worth to the side whose call began it. A hand that is thrown in is worth 0."""
        calls = self.calls
        callers = np.repeat(calls.positions["to_act"].astype(np.int64), calls.tried.sum(1))
        sides = callers % self.iteration.rules.sides
        returns = np.zeros(len(calls.lines), np.float32)
        with_contract = np.flatnonzero(calls.lines["contract"] != NO_BID)
        for chunk in chunks(len(with_contract), device_of(self.learner)):
            rows = with_contract[chunk]
            bots = self.iteration.players.bots(calls.seating[rows])
            returns[rows] = self._expected_gains(take(calls.lines, rows), bots, sides[rows])
        return returns

    @torch.no_grad()
    def _expected_gains(self, lines: Tables, bots: Flags, sides: Indices) -> Points:
        """The model gives the chance of each number of tricks, and the rules give its score."""
        equity = self.iteration.rewards.equity
        chances = self._outcomes(lines, bots).softmax(1).cpu().numpy()
        line_of, tricks = (chances > LEAST_CHANCE).nonzero()
        ends = take(lines, line_of)
        # The model is never quite sure, and a little doubt would be enough to talk a laydown ten down to nine.
        settle(ends, np.maximum(tricks, declarers_certain_tricks(lines)[line_of]))
        weights = chances[line_of, tricks]
        expected = np.bincount(line_of, weights * equity(ends, sides[line_of])) / np.bincount(line_of, weights)
        return (expected - equity(lines, sides)).astype(np.float32)

    def _outcomes(self, tables: Tables, bots: Flags) -> Tensor:
        assert self.learner.auxiliary is not None
        return self.learner.auxiliary(tables, bots)

    def losses(self, batch: Indices) -> Losses:
        """The policy's losses on the calls in the batch, and the outcome model's on the lines played."""
        played = batch[batch < len(self.played)]
        called = batch[batch >= len(self.played)] - len(self.played)
        losses = self._call_losses(called) if len(called) else Losses({}, {})
        if len(played):
            ends = take(self.played, played)
            tricks = ends["tricks"][np.arange(len(ends)), ends["declarer"] % self.iteration.rules.sides]
            logits = self._outcomes(ends, self.bots[played])
            losses.trained["outcomes"] = nn.functional.cross_entropy(logits, self.learner.tensor(tricks).long())
        return losses

    def _call_losses(self, batch: Indices) -> Losses:
        """As for forks, but each call is measured against the policy's mean over those tried."""
        tensor = self.learner.tensor
        seen = self.learner(take(self.calls.positions, batch))
        tried = tensor(self.calls.tried[batch])
        old_log_probs = tensor(self.calls.log_probs[batch])
        returns = tensor(self.returns[batch])
        shares = old_log_probs.masked_fill(~tried, RULED_OUT).softmax(1)

        def centred(values: Tensor) -> Tensor:
            mean = (shares * values).sum(1, keepdim=True)
            return (values - mean).masked_fill(~tried, 0.0)

        advantages = centred(returns - self.iteration.temperature * old_log_probs) / AUCTION_STAKE
        log_ratios = centred(seen.log_probs - old_log_probs)
        trained = {"policy": -clipped_objective(log_ratios, advantages, self.settings.clip).sum(1).mean()}
        trained |= self.head_losses(seen, (shares * returns).sum(1))
        return Losses(trained, drift(log_ratios[tried], self.settings.clip) | entropies(seen))

    def schedule(self) -> Schedule:
        """In coaching, small batches at `imitation_rate`, which falls to a twentieth."""
        if not self.is_coached:
            return super().schedule()
        settings, iteration = self.settings, self.iteration
        through_share = (iteration.progress - settings.imitation) / settings.coaching if settings.coaching else 1
        through_hands = iteration.hands_so_far / settings.warm_up if settings.warm_up else 1
        rate = settings.imitation_rate * (1 - 0.95 * min(through_share, through_hands))
        return Schedule(settings.epochs, max(settings.tables // COACHING_BATCH, 1), rate)

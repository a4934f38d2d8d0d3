"""Training the auction alone, against a model of how each contract turns out.

Playing the cards is most of a fork's cost, and half of its noise. Here a line stops when the auction does, so every
doubtful call can be tried. A few lines are still played out, and those teach the model. In coaching only it learns.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fh_agents.search.equals import distinct_masks
from fh_env import Rules
from fh_env.agent import CompiledAgent, play_out
from fh_env.arrays import join, take
from fh_env.core.bids import NO_BID
from fh_env.core.cards import HAND_SIZE
from fh_env.core.many import Flags, Indices, apply_at
from fh_env.core.native.jit import large_kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import AUCTION, DISCARD, Tables, side_of
from fh_train.algorithms.base import Algorithm, Losses, Schedule, barred_calls, clipped_objective, drift, entropies
from fh_train.collectors.forking import sampling
from fh_train.collectors.iteration import AUCTION_STAKE, Points
from fh_train.collectors.sampling import sample_moves
from fh_train.models.learner import RULED_OUT
from fh_train.models.outcomes import OutcomeModel
from fh_train.models.snapshot import chunks

PLAYED_FOR_EACH_HAND = 0.3
COACHING_BATCH = 256  # hands, each with several lines
LEAST_CHANCE = 0.003  # A rarer result is not scored.


class Played(NamedTuple):
    tables: Tables
    bots: Flags  # [n, seat]


class Auction(Algorithm):
    """Its samples are the hands played out, and then the positions where calls were tried."""

    @staticmethod
    def companion(rules: Rules) -> nn.Module:
        return OutcomeModel(rules)

    def collect(self, tables: Tables) -> int:
        iteration, seating = self.iteration, self.iteration.seating(len(tables))
        hands = self._bid(tables, seating)
        rows, calls = self.tried.nonzero()
        lines, seating = take(self.positions, rows), seating[hands[rows]]
        sides = lines["to_act"].astype(np.int64) % iteration.rules.sides
        apply_at(lines, np.arange(len(lines)), calls.copy())
        iteration.play(lines, seating, self._call, until=DISCARD)
        self.figures["play/forks_per_hand"] = len(lines) / len(tables)

        self.returns = np.zeros(self.tried.shape, np.float32)
        if not iteration.is_coached:
            self.returns[rows, calls] = self._expected_equity(lines, seating, sides)
        self.played = self._play_some(lines, seating, round(PLAYED_FOR_EACH_HAND * len(tables)))
        return len(self.played.tables) + (0 if iteration.is_coached else len(self.positions))

    def _play_some(self, lines: Tables, seating: Indices, wanted: int) -> Played:
        """In coaching the teacher, which is cheap, plays all the rest."""
        iteration = self.iteration
        chosen = iteration.rng.permutation(np.flatnonzero(lines["contract"] != NO_BID))
        chosen = chosen if iteration.is_coached else chosen[:wanted]
        tables, bots = take(lines, chosen), iteration.bots(seating[chosen])
        iteration.play(tables[:wanted], seating[chosen[:wanted]], sampling(iteration))
        if len(rest := tables[wanted:]):
            play_out(iteration.teacher, iteration.rules, rest)
            bots[wanted:] = isinstance(iteration.teacher, CompiledAgent)
        return Played(tables, bots)

    def _bid(self, tables: Tables, seating: Indices) -> Indices:
        """Keep the positions with more than one call to try, and return the hand of each."""
        iteration, steps = self.iteration, [(take(tables, np.arange(0)), np.arange(0), np.empty((0, 85), np.float32))]

        def choose(tables: Tables, where: Indices) -> Indices:
            steps.append((take(tables, where), where, self._logits(tables, where)))
            return sample_moves(tables, where, steps[-1][2], 0.0, 1.0, iteration.stream())[0][:, 0]

        iteration.play(tables, seating, choose, until=DISCARD)
        positions, hands, logits = zip(*steps, strict=True)
        seen = join(positions)
        considered = distinct_masks(seen, np.arange(len(seen)))
        log_probs = torch.from_numpy(np.where(considered, np.concatenate(logits), RULED_OUT)).log_softmax(1).numpy()
        odds = np.exp((log_probs - log_probs.max(1, keepdims=True)) / self.config.exploration)
        tried = iteration.rng.random(odds.shape, np.float32) < max(self.config.branching, 1) * odds
        kept = np.flatnonzero((tried.sum(1) > 1) & (seen["phase"] == AUCTION))  # A forced pass leads on to a discard.
        self.positions, self.tried, self.log_probs = take(seen, kept), tried[kept], log_probs[kept]
        return np.concatenate(hands)[kept]

    def _logits(self, tables: Tables, where: Indices) -> NDArray[np.float32]:
        logits = self.iteration.snapshot.logits(tables, where)
        return np.where(barred_calls(take(tables, where)), RULED_OUT, logits) if self.config.natural_weight else logits

    def _call(self, tables: Tables, where: Indices) -> Indices:
        return sample_moves(tables, where, self._logits(tables, where), 0.0, 1.0, self.iteration.stream())[0][:, 0]

    @torch.no_grad()
    def _expected_equity(self, lines: Tables, seating: Indices, sides: Indices) -> Points:
        """The model gives the chance of each number of tricks, and the rules give its score."""
        equities, bid = self.iteration.equity(lines, sides), np.flatnonzero(lines["contract"] != NO_BID)
        for chunk in chunks(len(bid), torch.device("cuda")):
            rows = bid[chunk]
            chances = self._outcomes(take(lines, rows), self.iteration.bots(seating[rows])).softmax(1).cpu().numpy()
            which, tricks = (chances > LEAST_CHANCE).nonzero()
            _score(ends := take(lines, rows[which]), tricks.copy())
            weights = chances[which, tricks]
            equities[rows] = np.bincount(which, weights * self.iteration.equity(ends, sides[rows[which]]))
            equities[rows] /= np.bincount(which, weights)
        return equities

    def _outcomes(self, tables: Tables, bots: Flags) -> torch.Tensor:
        assert self.learner.companion
        parts = chunks(len(tables), self.learner.tensor(bots[:0]).device)
        return torch.cat([self.learner.companion(tables[part], bots[part]) for part in parts])

    def losses(self, batch: Indices) -> Losses:
        first = len(self.played.tables)
        played, called = batch[batch < first], batch[batch >= first] - first
        trained, watched = self._call_losses(called) if len(called) else ({}, {})
        if len(played):
            ends = take(self.played.tables, played)
            tricks = ends["tricks"][np.arange(len(ends)), ends["declarer"] % self.iteration.rules.sides]
            logits = self._outcomes(ends, self.played.bots[played])
            trained["outcomes"] = nn.functional.cross_entropy(logits, self.learner.tensor(tricks).long())
        return Losses(trained, watched)

    def _call_losses(self, batch: Indices) -> Losses:
        """As for forks, but each call is measured against the policy's mean over those tried."""
        positions, tensor = take(self.positions, batch), self.learner.tensor
        tried, old_log_probs, returns = (tensor(each[batch]) for each in (self.tried, self.log_probs, self.returns))
        seen, shares = self.learner(positions), old_log_probs.masked_fill(~tried, RULED_OUT).softmax(1)
        rewards = (returns - self.iteration.temperature * old_log_probs * tried) / AUCTION_STAKE
        advantages = (rewards - (shares * rewards).sum(1, keepdim=True)) * tried
        # Measured from the policy's mean too, so that calls that were not tried keep their place.
        moved = (seen.log_probs - old_log_probs) * tried
        log_ratios = (moved - (shares * moved).sum(1, keepdim=True)) * tried
        trained = {
            "policy": -clipped_objective(log_ratios, advantages, self.config.clip).sum(1).mean(),
            **self.head_losses(seen, (shares * returns).sum(1), torch.tensor(AUCTION_STAKE)),
        }
        return Losses(trained, drift(log_ratios[tried], self.config.clip) | entropies(seen, positions))

    def schedule(self) -> Schedule:
        config = self.config
        if not self.iteration.is_coached:
            return super().schedule()
        rate = config.imitation_rate * (1 - 0.95 * (self.iteration.progress - config.imitation) / config.coaching)
        return Schedule(config.epochs, max(config.tables // COACHING_BATCH, 1), rate)


@large_kernel
def _score(tables: Tables, tricks: Indices) -> None:
    """As if the declarer's side took so many. Two lone defenders share the rest."""
    for n in range(len(tables)):
        table = tables[n]
        bidders, sides = side_of(table, table.declarer), table.rules.sides
        table.tricks[bidders] = tricks[n]
        for step in range(1, sides):
            table.tricks[(bidders + step) % sides] = (HAND_SIZE - tricks[n] + step - 1) // (sides - 1)
        score_hand(table)

"""What some moves come to, on imagined deals that explain all that one seat has seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fh_agents.networks.sampler import PosteriorSampler, batch_means
from fh_agents.search.determinization.chains import in_proportion
from fh_agents.search.determinization.evidence import Floats
from fh_agents.search.equity import contract_made, fitted_equity
from fh_agents.search.playouts import branches, once_all_pass, try_moves
from fh_agents.search.sampled import seeds_for
from fh_agents.search.settling import score_all
from fh_env import View
from fh_env.core.table import DISCARD, Tables

_WEIGHT_WHEN_OUTBID = 0.05  # Anybody may let a bid stand, and the odds of a low one must not rest on a few deals.


class Outcome(NamedTuple):
    """What one line of moves comes to."""

    points: Floats
    """What the hand is worth to the side, allowing for the score, in each of some nearly independent batches."""
    chance: float
    """The share of the deals on which the contract is made."""


class Forecast:
    """Some deals of the cards that a seat cannot see, on which to try its moves. They depend only on the view.

    Every line of moves meets the same deals, with the same players in the other seats.
    """

    def __init__(self, view: View, sampler: PosteriorSampler, deals: int) -> None:
        self._view = view
        self._sampler = sampler
        self._imagined = sampler.imagine(view, deals, np.random.default_rng(seeds_for(view, 0)))

    def outcomes(self, lines: Sequence[Sequence[str]]) -> list[Outcome]:
        """Play the hand out after each of some lines, such as single cards or whole discards."""
        tables = branches(self._imagined.deals, lines)
        self._sampler.players(self._imagined)(self._view.rules, tables)
        return [self._outcome(ends) for ends in np.split(tables, len(lines))]

    def outcome_of_a_claim(self) -> Outcome:
        """Return what it comes to if the seat takes all the remaining tricks."""
        view = self._view
        ends = self._imagined.deals.copy()
        ends["tricks"][:, view.side] += len(view.hand)
        score_all(ends)
        return self._outcome(ends)

    def chance_if_it_stands(self, call: str, deals: int) -> float:
        """Return the chance that the bid which is standing after a call is made, by playing out so many deals.

        The bid is supposed to win the auction. That tells of the others' hands, so the deals on which they would let
        it stand count for most.
        """
        rules = self._view.rules
        tables = branches(self._imagined.deals, [call])
        standing = tables["contract"].copy()
        self._sampler.players(self._imagined, until=DISCARD)(rules, tables)
        weights = np.where(tables["contract"] == standing, 1, _WEIGHT_WHEN_OUTBID)
        likely = self._imagined.at(in_proportion(weights, deals))
        made = try_moves(rules, likely.deals, [call], once_all_pass(self._sampler.players(likely)), contract_made)
        return float(made.mean(dtype=np.float64))

    def _outcome(self, ends: Tables) -> Outcome:
        sides = np.full(len(ends), self._view.side)
        worth = fitted_equity(ends, sides) - fitted_equity(self._imagined.deals, sides)
        return Outcome(batch_means(worth), float(ends["made"].mean()))

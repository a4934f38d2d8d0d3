"""What some moves come to, on imagined deals that agree with one seat's view.

The deals are weighted by the others' calls and cards, but not by the declarer's calls and discards. So a seat other
than the declarer's imagines the declarer's hand too weak, and its chance of making the contract far too low.
"""

from collections.abc import Sequence

import numpy as np

from fh_agents.networks.tier import Tier, quickest_policy
from fh_agents.search.determinization.resampling import resample
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.equity import contract_made, hand_points
from fh_agents.search.playouts import Results, in_every_seat, once_all_pass, try_moves
from fh_agents.search.sampled import seeds_for
from fh_env import View

DEALS = 200
_DEALT_FOR_EACH_KEPT = 16


class Forecast:
    """Some deals of the cards that a seat cannot see, on which to try its moves. They depend only on the view.

    Every line of play meets the same deals, and the tier's network plays on in every seat.
    """

    def __init__(self, view: View, tier: Tier) -> None:
        # Without the tier's restrictions on calls, since the others at the table need not keep to them.
        policy = quickest_policy(tier.file(view.rules))
        rng = np.random.default_rng(seeds_for(view, 0))
        candidates = uniform_deals(view, _DEALT_FOR_EACH_KEPT * DEALS, rng)
        self._rules = view.rules
        self._deals = resample(candidates, DEALS, view, policy.logits, rng)
        self._players = once_all_pass(in_every_seat(policy))

    def chance(self, moves: Sequence[str]) -> float:
        """Return the share of deals on which the contract is made after these moves.

        In the auction, the bid then standing is taken to win it.
        """
        outcomes = try_moves(self._rules, self._deals, [moves], self._players, contract_made)
        return float(outcomes.mean(dtype=np.float64))

    def points(self, lines: Sequence[Sequence[str]]) -> Results:
        """Return the seat's net points as `[line, deal]`, after each of some lines of moves, such as whole discards."""
        return try_moves(self._rules, self._deals, lines, self._players, hand_points)

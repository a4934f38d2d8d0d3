"""The analysis of a position: the one opinion from which the hint, its odds, the options and the review all come."""

import math

import numpy as np

from fh_agents.networks.forecasts import Forecast, Outcome
from fh_agents.networks.sampler import PosteriorSampler
from fh_agents.networks.tier import Tier
from fh_env import Phase, View
from fh_env.notation.names import STRAIN_NAMES
from fh_eval.stats import mean_of
from fh_play.coach import candidates
from fh_play.coach.advice import Advice, Option
from fh_play.coach.candidates import Line
from fh_play.coach.reasons import reason
from fh_play.coach.sense import MISERES, claiming_lead, equals, strain_of

DEALS = 320
DEALS_FOR_A_BID = 128

CAUTION = 1.0
"""The standard errors by which a move must beat the first candidate."""
ALWAYS_A_TIE = 1.0
NEVER_A_TIE = 5.0
"""Between these two numbers of points, a move is as good as the best if it is within two standard errors.

A call has no upper limit, and nor has a card of the best's own suit. To bid less than is safe, or to spend a higher
card than need be, takes clear evidence.
"""
ALWAYS_A_TIE_OF_CALLS = 5.0
"""A low bid seems to cost nothing if no imagined deal happens to pass it out, so a lead this small is no evidence."""

_LONG_SHOT = 0.2  # Past a bid that is less likely, the higher ones in its strain get a quarter of the deals.


class Analysis:
    """An analysis tries every candidate on the same imagined deals. It depends only on the view.

    `effort` scales its work. At 1 it takes about a second in the auction, where it plays out every bid as well.
    """

    def __init__(self, view: View, tier: Tier, effort: float = 1.0) -> None:
        self._view = view
        self._deals_for_a_bid = math.ceil(DEALS_FOR_A_BID * effort)
        self._forecast = Forecast(view, PosteriorSampler(tier, effort=effort), max(math.ceil(DEALS * effort), 2))
        self._shares: dict[str, float] = {}
        self._chances: dict[str, float] = {}
        if view.phase is Phase.DISCARD:
            lines = candidates.discards(view, tier)
        elif view.phase is Phase.PLAY:
            self._shares = candidates.shares_of(view, tier)
            lines = candidates.cards(view, self._shares)
        else:
            self._shares = candidates.shares_of(view, tier)
            self._chances = self._chances_of_bids()
            lines = candidates.calls(view, self._shares, self._chances)

        self._outcomes = dict(zip(lines, self._forecast.outcomes(lines), strict=True))
        if claiming_lead(view):
            self._outcomes[lines[0]] = self._forecast.outcome_of_a_claim()
        self._choice = self._choose()

        others = [self._option(line, self._outcomes[line]) for line in lines if line != self._choice]
        others.sort(key=lambda option: option.points, reverse=True)
        options = [self._option(self._choice, self._outcomes[self._choice]), *others]
        self.advice = Advice(self._choice, reason(view, options, self._chances), options, self._chances)

    def option_for(self, line: Line) -> Option:
        """Return what any legal line is worth beside the advice. If it was no candidate, it meets the same deals."""
        for option in self.advice.options:
            if self._are_the_same(line, option.moves):
                return option
        [outcome] = self._forecast.outcomes([line])
        return self._option(line, outcome)

    def _are_the_same(self, line: Line, other: Line) -> bool:
        if self._view.phase is Phase.PLAY:
            return line[0] in equals(self._view, other[0])
        return set(line) == set(other)

    def _are_of_one_suit(self, line: Line, other: Line) -> bool:
        view = self._view
        return view.phase is Phase.PLAY and view.suit_of(line[0][:2]) == view.suit_of(other[0][:2])

    def _choose(self) -> Line:
        """Keep to the first candidate unless another is clearly better, and settle any tie as a teacher would."""
        first = next(iter(self._outcomes))

        def merit(line: Line) -> float:
            if line == first:
                return 0.0
            gain, standard_error = self._lead_of(line, over=first)
            return gain - max(CAUTION * standard_error, ALWAYS_A_TIE)

        def is_as_good(line: Line) -> bool:
            loss, standard_error = self._lead_of(best, over=line)
            if self._view.phase is Phase.AUCTION:
                return loss <= max(2 * standard_error, ALWAYS_A_TIE_OF_CALLS)
            most = math.inf if self._are_of_one_suit(line, best) else NEVER_A_TIE
            return loss <= np.clip(2 * standard_error, ALWAYS_A_TIE, most)

        best = max(self._outcomes, key=merit)
        as_good = [line for line in self._outcomes if is_as_good(line)]
        return candidates.teachers_choice(self._view, best, as_good, self._chances)

    def _lead_of(self, line: Line, over: Line) -> tuple[float, float]:
        """Return the points by which one line beats another, and their standard error."""
        leads = self._outcomes[line].points - self._outcomes[over].points
        return float(leads.mean()), float(leads.std(ddof=1) / math.sqrt(len(leads)))

    def _option(self, line: Line, outcome: Outcome) -> Option:
        advised = self._outcomes[self._choice].points
        points = float(min(outcome.points.mean(), advised.mean()))
        error = mean_of(advised - outcome.points).error
        if self._view.phase is Phase.DISCARD:
            return Option(line, None, points, error, outcome.chance)
        [move] = line
        if self._view.phase is Phase.AUCTION:
            return Option(line, self._shares.get(move, 0.0), points, error, self._chance_after(move))
        share = sum(self._shares[card] for card in equals(self._view, move))
        return Option(line, share, points, error, outcome.chance)

    def _chance_after(self, call: str) -> float | None:
        if call != "PASS":
            return self._chances.get(call)
        standing = self._view.contract
        if standing is None or self._view.rules.is_inkle(standing):
            return None
        return self._forecast.chance_if_it_stands(call, 2 * self._deals_for_a_bid)

    def _chances_of_bids(self) -> dict[str, float]:
        view = self._view
        bids = [bid for bid in view.rules.bid_values if bid in view.legal_moves and not view.rules.is_inkle(bid)]
        chances: dict[str, float] = {}
        for strain in STRAIN_NAMES:
            chances |= self._chances_up_a_strain([bid for bid in bids if strain_of(bid) == strain])
        for misere in set(MISERES) & set(bids):
            chances[misere] = self._forecast.chance_if_it_stands(misere, self._deals_for_a_bid)
        return {bid: chances[bid] for bid in bids}

    def _chances_up_a_strain(self, bids: list[str]) -> dict[str, float]:
        chances = [0.0] * len(bids)
        deals = self._deals_for_a_bid
        for level, bid in enumerate(bids):
            chances[level] = self._forecast.chance_if_it_stands(bid, deals)
            if chances[level] == 0:
                break
            if chances[level] < _LONG_SHOT:
                deals = math.ceil(self._deals_for_a_bid / 4)
        # Each bid meets its own selection of the deals, so luck alone could make a higher one look likelier.
        return {bid: max(chances[level:]) for level, bid in enumerate(bids)}

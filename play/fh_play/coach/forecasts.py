"""What some moves come to, on deals that agree with one seat's view and make sense of the others' calls and cards."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.networks.tier import Tier
from fh_agents.search.determinization.resampling import resample
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.sampled import seeds_for
from fh_env import Batch, Game, Phase, View
from fh_env.batch import Playouts

DEALS = 200
_DEALT_FOR_EACH_KEPT = 16


class Forecast:
    """Every line of play meets the same deals, and the tier plays on in every seat."""

    def __init__(self, view: View, tier: Tier) -> None:
        rng, policy = np.random.default_rng(seeds_for(view, 0)), rollout_policy(tier.file(view.rules))
        deals = resample(uniform_deals(view, _DEALT_FOR_EACH_KEPT * DEALS, rng), DEALS, view, policy.logits, rng)
        self._view, self._policy = view, policy
        self._games = [Game.from_table(view.rules, deal, "hand") for deal in deals]

    def chance(self, moves: Iterable[str]) -> float:
        """That the contract is made after these moves. In the auction, the bid then standing is taken to win it."""
        games = self._after(moves)
        made = [game.made for game in games if game.is_over]
        if going := [game for game in games if not game.is_over]:
            made += self._play_out(going).made.tolist()
        return made.count(True) / len(made)

    def points(self, discard: Iterable[str]) -> NDArray[np.float32]:
        """On each deal, the seat's net points."""
        return 100 * self._play_out(self._after(discard)).reward[:, self._view.seat]

    def _after(self, moves: Iterable[str]) -> list[Game]:
        games, moves = [game.copy() for game in self._games], list(moves)
        for game in games:
            for move in moves:
                game.step(move)
            while game.phase is Phase.AUCTION:
                game.step("PASS")
        return games

    def _play_out(self, games: list[Game]) -> Playouts:
        return Batch.from_games(games, seed=0).play_out(self._policy)

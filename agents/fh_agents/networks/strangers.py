"""Opponent modelling: a search imagines the other seats as its own network or as strangers, as their moves suggest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fh_agents.networks.layers import Matrix
from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import TierFile
from fh_agents.search.determinization.resampling import resample_among
from fh_agents.search.match_equity import Equity
from fh_agents.search.sampled import Results, branches
from fh_env import ACTIONS, Rules, View, Views
from fh_env.agent import CompiledAgent, TurnTaker
from fh_env.core.batched import Indices, conceal_at
from fh_env.core.table import AUCTION, DISCARD, OVER, TABLE, Tables
from fh_env.playout import play_on


class Stranger(NamedTuple):
    """A way to play other than the search's own, and the chances of meeting it before any move is seen.

    Networks differ far more in their calls than in their cards, so to save time a tier only bids.
    """

    agent: Tier | CompiledAgent
    as_partner: float
    as_opponents: float


class Imagined(NamedTuple):
    deals: Tables
    models: Indices
    """`[deal, seat]`: who plays there. 0 is the search's own network, and the strangers follow."""


class Mixture:
    """The models of the other seats, for one decision. Two opponents who are partners are taken to play alike."""

    def __init__(self, view: View, own: TierFile, strangers: Sequence[Stranger]) -> None:
        rules = view.rules
        known = [each for each in strangers if not isinstance(each.agent, Tier) or rules.preset in each.agent.files]
        self._view = view
        self._models = [_Network(own), *(_model(each.agent, rules) for each in known)]
        self._card_players = np.array(
            [0, *(0 if isinstance(each.agent, Tier) else n for n, each in enumerate(known, 1))]
        )
        is_own_side = np.arange(rules.sides)[:, None] == view.side
        chances = np.where(is_own_side, [each.as_partner for each in known], [each.as_opponents for each in known])
        self._priors = np.column_stack([1 - chances.sum(1), chances])

    def imagine(
        self, deals: Tables, wanted: int, resampling: np.random.Generator, rng: np.random.Generator
    ) -> Imagined:
        """`wanted` of the deals, each with players who could have made the moves so far."""
        view = self._view
        kept, posteriors = resample_among(deals, wanted, view, self._logits, self._priors, resampling)
        models = rng.multinomial(1, posteriors).argmax(2)[:, np.arange(view.rules.seats) % view.rules.sides]
        models[:, view.seat] = 0
        return Imagined(kept, models)

    def playouts(self, imagined: Imagined, moves: Indices, equity: Equity) -> Results:
        rules, tables = self._view.rules, branches(imagined.deals, moves)
        models, bits = np.tile(imagined.models, (len(moves), 1)), 1 << np.arange(rules.seats)
        for seated, until in (models, DISCARD), (self._card_players[models], OVER):
            play_on(self._models, rules, tables, [(seated == n) @ bits for n in range(len(self._models))], until)
        return equity(tables, np.full(len(tables), self._view.side)).reshape(len(moves), -1)

    def _logits(self, tables: Tables, where: Indices) -> list[Matrix]:
        """Of each model. One that cannot sit in this seat is not run, and the search's own stands in for it."""
        table = tables[where[0]]
        numbers = np.arange(len(self._models)) if table["phase"] == AUCTION else self._card_players
        numbers = numbers * (self._priors[self._view.rules.side_of(int(table["to_act"]))] > 0)
        logits = {n: self._models[n].logits(tables, where) for n in set(numbers)}
        return [logits[n] for n in numbers]


class _Network(TurnTaker):
    """It makes one move at a time, so it can stop with the auction, and tables that wait stay in its batches."""

    is_stepwise = True

    def __init__(self, file: TierFile) -> None:
        self._policy = rollout_policy(file)

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        return self._policy.logits(tables, where)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return self._policy.step(tables, seats)


class _Bot(TurnTaker):
    """A bot as a policy that is sure of every move."""

    def __init__(self, bot: CompiledAgent, rules: Rules) -> None:
        self._bot, self._rules = bot, rules

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        conceal_at(tables, where, views := np.empty(len(where), TABLE))
        logits = np.full((len(where), len(ACTIONS)), -np.inf, np.float32)
        logits[np.arange(len(where)), self._bot.act_batch(Views(self._rules, views))] = 0
        return logits

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return self._bot.take_turns(tables, seats)


def _model(agent: Tier | CompiledAgent, rules: Rules) -> _Network | _Bot:
    return _Network(agent.file(rules)) if isinstance(agent, Tier) else _Bot(agent, rules)

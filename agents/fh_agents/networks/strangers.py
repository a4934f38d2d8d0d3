"""Opponent modelling: a search imagines the other seats as its own network or as strangers, as their moves suggest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fh_agents.networks.layers import Matrix
from fh_agents.networks.policy import Policy
from fh_agents.networks.tier import Tier, quickest_policy
from fh_agents.networks.tier_file import TierFile
from fh_agents.search.determinization.resampling import resample_among
from fh_agents.search.playouts import Players
from fh_env import ACTIONS, Rules, View, Views
from fh_env.agent import CompiledAgent, TurnTaker
from fh_env.core.batched import Indices, conceal_at
from fh_env.core.table import AUCTION, DISCARD, OVER, TABLE, Tables
from fh_env.playout import play_on

OWN_NETWORK = 0  # The number of that model. The strangers follow, from 1.


class Stranger(NamedTuple):
    """A way to play other than the search's own, and the chances of meeting it before any move is seen.

    Networks differ far more in their calls than in their cards, so to save time a tier only bids.
    """

    agent: Tier | CompiledAgent
    as_partner: float
    as_opponents: float


class Imagined(NamedTuple):
    """Some deals, and the players that are imagined in each."""

    deals: Tables
    models: Indices
    """The number of the model that plays each seat, as `[deal, seat]`."""


class Mixture:
    """The models of the other seats, for one decision. Two opponents who are partners are taken to play alike.

    A network is imagined without its restrictions, which a stranger need not share.
    """

    def __init__(self, view: View, own: TierFile, strangers: Sequence[Stranger]) -> None:
        rules = view.rules
        strangers = [stranger for stranger in strangers if _can_play(stranger.agent, rules)]
        self._view = view

        self._models: list[Policy | _SureBot] = [quickest_policy(own)]
        card_players = [OWN_NETWORK]
        for number, (agent, _, _) in enumerate(strangers, 1):
            if isinstance(agent, Tier):
                self._models.append(quickest_policy(agent.file(rules)))
                card_players.append(OWN_NETWORK)
            else:
                self._models.append(_SureBot(agent, rules))
                card_players.append(number)
        self._card_players = np.array(card_players)  # [model]: the one that takes over from it after the auction

        is_own_side = np.arange(rules.sides)[:, None] == view.side
        as_partner = [stranger.as_partner for stranger in strangers]
        as_opponents = [stranger.as_opponents for stranger in strangers]
        chances = np.where(is_own_side, as_partner, as_opponents)
        self._priors = np.column_stack([1 - chances.sum(1), chances])  # [side, model]

    def imagine(
        self, deals: Tables, wanted: int, resampling: np.random.Generator, seating: np.random.Generator
    ) -> Imagined:
        """Keep `wanted` of the deals, each with players who could have made the moves so far."""
        view = self._view
        kept, posteriors = resample_among(deals, wanted, view, self._logits, self._priors, resampling)
        models_by_side = seating.multinomial(1, posteriors).argmax(2)
        models = models_by_side[:, np.arange(view.rules.seats) % view.rules.sides]
        models[:, view.seat] = OWN_NETWORK
        return Imagined(kept, models)

    def players(self, imagined: Imagined) -> Players:
        """Return the players who finish the branches of these deals, each in the seats where it was imagined."""

        def finish(rules: Rules, tables: Tables) -> None:
            bidders = np.tile(imagined.models, (len(tables) // len(imagined.deals), 1))
            self._play(rules, tables, bidders, until=DISCARD)
            self._play(rules, tables, self._card_players[bidders], until=OVER)

        return finish

    def _play(self, rules: Rules, tables: Tables, seated: Indices, until: int) -> None:
        seat_bits = 1 << np.arange(rules.seats)
        seats = [(seated == number) @ seat_bits for number in range(len(self._models))]
        play_on(self._models, rules, tables, seats, until)

    def _logits(self, tables: Tables, where: Indices) -> list[Matrix]:
        """Return each model's logits. One that cannot sit in this seat is not run, and the search's own stands in."""
        table = tables[where[0]]
        side = self._view.rules.side_of(int(table["to_act"]))
        deciding = np.arange(len(self._models)) if table["phase"] == AUCTION else self._card_players
        deciding = np.where(self._priors[side] > 0, deciding, OWN_NETWORK)
        logits = {number: self._models[number].logits(tables, where) for number in set(deciding)}
        return [logits[number] for number in deciding]


class _SureBot(TurnTaker):
    """A bot as a model that is sure of every move."""

    def __init__(self, bot: CompiledAgent, rules: Rules) -> None:
        self._bot = bot
        self._rules = rules

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        views = np.empty(len(where), TABLE)
        conceal_at(tables, where, views)
        actions = self._bot.act_batch(Views(self._rules, views))
        logits = np.full((len(where), len(ACTIONS)), -np.inf, np.float32)
        logits[np.arange(len(where)), actions] = 0
        return logits

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return self._bot.take_turns(tables, seats)


def _can_play(agent: Tier | CompiledAgent, rules: Rules) -> bool:
    return not isinstance(agent, Tier) or rules.preset in agent.files

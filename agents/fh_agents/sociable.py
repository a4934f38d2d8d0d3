"""The sociable style: any agent, bidding as people do at a club. `fh_agents.load("sociable-expert")` makes one."""

import numpy as np

from fh_agents.bots.club.bot import club_move
from fh_agents.bots.club.long_shots import long_shots
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.networks.tier import Tier, inputs_of
from fh_agents.styles import unnatural_bids
from fh_env.agent import Agent, name_of, notice_of
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT, BIDS, FIRST_BID
from fh_env.game import View
from fh_env.notation.names import action_index
from fh_env.rules import Rules
from fh_env.views import Views

# Every chance here is as `club` rates a bid, before the kitty is seen.
LEAST_CHANCE_OF_OPEN_MISERE = 0.7


class Sociable:
    """Makes the agent's own move, unless that is an unnatural bid or a long shot.

    A tier then makes its best call of the rest, and any other agent the one that `club` would.
    """

    style, least_chance = "sociable", 0.2

    def __init__(self, agent: Agent) -> None:
        self.agent, self.name = agent, f"{self.style}-{name_of(agent)}"
        self.stateless = getattr(agent, "stateless", False)

    def notice(self, rules: Rules) -> str | None:
        return notice_of(self.agent, rules)

    def act(self, view: View) -> int:
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        if hasattr(self.agent, "act_batch"):
            actions = np.array(self.agent.act_batch(views))
        else:
            actions = np.array([action_index(self.agent.act(view)) for view in views])
        doubtful = long_shots(CLUB_V1.record, views.tables, self.least_chance, LEAST_CHANCE_OF_OPEN_MISERE)
        barred = doubtful | unnatural_bids(views.tables)
        if len(rows := np.flatnonzero((barred & (actions[:, None] == np.arange(ACTION_COUNT))).any(1))):
            actions[rows] = self._second_choices(Views(views.rules, take(views.tables, rows)), barred[rows])
        return actions

    def _second_choices(self, views: Views, barred: Flags) -> Indices:
        if isinstance(self.agent, Tier):
            file = self.agent.file(views.rules)
            if self.agent.bar:  # It holds too, unless the two together leave no call.
                both = barred | self.agent.bar(views.tables)
                barred = np.where((~both & (views.action_mask > 0)).any(1, keepdims=True), both, barred)
            return np.where(barred, -np.inf, file.logits(*inputs_of(file, views))).argmax(1)
        bid_sets = barred[:, FIRST_BID : FIRST_BID + BIDS] @ (1 << np.arange(BIDS))
        return np.array([club_move(CLUB_V1.record, *each) for each in zip(views.tables, bid_sets, strict=True)])


class Steady(Sociable):
    """Sociable, and bids only what it expects to make, as people like a partner to."""

    style, least_chance = "steady", 0.5

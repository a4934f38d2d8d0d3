"""Styles: any agent, keeping to some restrictions on its moves. `fh_agents.load("sociable-expert")` makes one."""

import collections
from collections.abc import Iterable
from typing import Any

import numpy as np

from fh_agents.bots.club.bidding import choose_call
from fh_agents.bots.club.throwing import throw
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.restrictions import barred_moves, checked
from fh_agents.restrictions.careful import can_claim
from fh_agents.restrictions.natural import unnatural_bids
from fh_env import Agent, Phase, Rules, View, Views
from fh_env.agent import check_turn, name_of, notice_of, remembers
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT, FIRST_BID
from fh_env.core.knowledge import unseen_cards
from fh_env.notation.names import action_index

__all__ = ["is_natural", "may_claim", "with_style"]


def is_natural(view: View, move: int | str) -> bool:
    """Say whether a move by the seat to act shows no more than that seat holds.

    A suit shows four trumps, no-trumps three of the aces, kings and Joker, and a raise of partner's strain two.
    Every other move is natural.
    """
    tables = as_tables(view.table)
    check_turn("is_natural", tables)
    return not unnatural_bids(tables)[0, action_index(move)]


def may_claim(view: View) -> bool:
    """Say whether the seat is on lead, with two cards or more, and wins every trick however the other cards lie."""
    return view.to_act == view.seat and len(view.hand) > 1 and can_claim(view.table)


def with_style(agent: Agent, restrictions: Iterable[str]) -> Agent:
    """Return an agent that plays as this one does, but never makes a move that the named restrictions bar.

    A tier chooses among the moves that are left. Any other agent makes its own move if that is allowed, and otherwise
    the call that `club` would make, or the card that it would throw.
    """
    from fh_agents.networks.tier import Tier  # It imports ONNX Runtime, which `is_natural` can do without.

    if isinstance(agent, Tier):
        return agent.with_style(restrictions)
    if remembers(agent):
        return RememberingStyled(agent, restrictions)
    return Styled(agent, restrictions)


class Styled:
    """An agent whose barred moves are replaced, as `with_style` describes."""

    def __init__(self, agent: Agent, restrictions: Iterable[str]) -> None:
        self.agent = agent
        self.restrictions = checked(restrictions)
        self.name = "-".join([*self.restrictions, name_of(agent)])
        self.stateless = getattr(agent, "stateless", False)
        self.forgetful = getattr(agent, "forgetful", False)

    @property
    def __wrapped__(self) -> Agent:
        return self.agent

    @property
    def counts(self) -> collections.Counter[str] | None:
        """The agent's own counts, if it keeps any."""
        return getattr(self.agent, "counts", None)

    @property
    def fingerprint(self) -> str | None:
        """The agent's own fingerprint, if it has one."""
        return getattr(self.agent, "fingerprint", None)

    def notice(self, rules: Rules) -> str | None:
        """Pass on what the agent says of these rules."""
        return notice_of(self.agent, rules)

    def act(self, view: View) -> int:
        """Return the agent's move, or the one that replaces it."""
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        """Return a move for each view, as `act` does."""
        if hasattr(self.agent, "act_batch"):
            actions = np.array(self.agent.act_batch(views))
        else:
            actions = np.array([action_index(self.agent.act(view)) for view in views])
        barred = barred_moves(self.restrictions, views.tables)
        # Compared, not used as an index: an answer that is no action must reach the caller, who reports it.
        chosen = actions[:, None] == np.arange(ACTION_COUNT)
        for row in np.flatnonzero((barred & chosen).any(1)):
            actions[row] = _second_choice(views[int(row)], barred[row])
        return actions


class RememberingStyled(Styled):
    """A styled agent that remembers. Its views show the moves that were made, which are not always its own."""

    agent: Any

    def end_hand(self, view: View) -> None:
        """Show the agent the finished hand."""
        self.agent.end_hand(view)


def _second_choice(view: View, barred: Flags) -> int:
    """Return `club`'s call, or the card that it would throw. If that is barred too, return the first that is not."""
    allowed = [action for action in view.legal_actions if not barred[action]]
    if view.phase is Phase.AUCTION:
        calls = sum(1 << (action - FIRST_BID) for action in allowed)
        choice = FIRST_BID + choose_call(CLUB_V1.record, view.table, calls)
    else:
        choice = throw(CLUB_V1.record, view.table, unseen_cards(view.table, view.seat))
    return choice if choice in allowed else allowed[0]

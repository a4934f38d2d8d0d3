"""A network as a player: the one policy that tiers, searches and the trainer all use, over any back end."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from fh_agents.networks.features import fingerprints
from fh_agents.networks.layers import Matrix
from fh_agents.restrictions import barred_calls, checked
from fh_agents.search.equals import distinct_masks, legal_masks, next_choices
from fh_env import View, Views
from fh_env.agent import TurnTaker, check_turn
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.table import AUCTION, Tables

_LEAST_LOGIT = np.float32(-1e30)


class Backend(Protocol):
    """Something that runs a network: ONNX Runtime, the compiled kernels, or torch."""

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits for the seat to act at each chosen table, from what that seat may know.

        Only those of legal actions need mean anything.
        """


class Policy(TurnTaker):
    """A player that makes its back end's likeliest move, among those that its restrictions allow.

    It is an agent, and can also move straight on whole tables, which is quicker.

    Set `lowest_of_equals` if the network has learned only the lowest of equal cards, as all that `fh train` makes have.
    Set `share_answers` to run the network once for all the tables that give the seat the same observation, as many of a
    search's do. That is right only for a network that reads nothing else, such as the history.
    """

    stateless = True
    is_stepwise = True  # So it can stop with the auction, and tables that wait for others stay in its batches.

    def __init__(
        self,
        backend: Backend,
        restrictions: Iterable[str] = (),
        *,
        lowest_of_equals: bool = False,
        share_answers: bool = False,
    ) -> None:
        self.backend = backend
        self.restrictions = checked(restrictions)
        self.lowest_of_equals = lowest_of_equals
        self.share_answers = share_answers

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits at each chosen table, with minus infinity for a move that it never makes."""
        if not self.share_answers:
            return self._masked_logits(tables, where)
        _, firsts, repeats = np.unique(fingerprints(tables, where), return_index=True, return_inverse=True)
        return self._masked_logits(tables, where[firsts])[repeats]

    def considered(self, tables: Tables, where: Indices) -> Flags:
        """Flag, as `[n, action]`, the moves that it chooses among at each chosen table."""
        masks = distinct_masks(tables, where) if self.lowest_of_equals else legal_masks(tables, where)
        if self.restrictions:
            bidding = np.flatnonzero(tables["phase"][where] == AUCTION)
            if len(bidding):
                masks[bidding] &= ~barred_calls(self.restrictions, take(tables, where[bidding]))
        return masks

    def act(self, view: View) -> int:
        """Return the likeliest move."""
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        """Return the likeliest move for each view. The network is not run where there is no choice."""
        check_turn("a network", views.tables)
        considered = self.considered(views.tables, np.arange(len(views)))
        actions: Indices = considered.argmax(1)
        choosing = np.flatnonzero(considered.sum(1) > 1)
        if len(choosing):
            logits = self.backend.logits(views.tables, choosing)
            actions[choosing] = _masked(logits, considered[choosing]).argmax(1)
        return actions

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move for a set of seats at each table as far as one choice, and return the number of moves made.

        Where all its legal cards are equals, it plays the lowest without running the network.
        """
        moves_before = tables["move_count"].sum()
        choosing = next_choices(tables, seats)
        if len(choosing):
            apply_at(tables, choosing, self.logits(tables, choosing).argmax(1))
        return int(tables["move_count"].sum() - moves_before)

    def _masked_logits(self, tables: Tables, where: Indices) -> Matrix:
        return _masked(self.backend.logits(tables, where), self.considered(tables, where))


def _masked(logits: Matrix, considered: Flags) -> Matrix:
    # A graph may rule out every call that a restriction leaves, and one of those must still be the best.
    return np.where(considered, np.maximum(logits, _LEAST_LOGIT), -np.inf)

"""A network as a player: the one policy that tiers, searches and the trainer all use, over any back end."""

import math
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from fh_agents.networks.features import fingerprints
from fh_agents.networks.layers import Matrix
from fh_agents.restrictions import barred_moves, checked
from fh_agents.search.equals import distinct_masks, legal_masks, next_choices
from fh_env import View, Views
from fh_env.agent import TurnTaker, check_turn
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import count, has, lowest
from fh_env.core.chance import uniform
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import OVER, Tables
from fh_env.core.turn import apply, choices, first_choice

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

    Set `lowest_of_equals` if the network has learned only the lowest of equal cards, as `fh train` teaches by default.
    Set `share_answers` to run the network once for all the tables that give the seat the same observation, as many of a
    search's do. That is right only for a network that reads nothing else, such as the history.

    With a `temperature` above 0 it samples its move instead. The draw depends only on `seed` and on what the seat sees.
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
        temperature: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.backend = backend
        self.restrictions = checked(restrictions)
        self.lowest_of_equals = lowest_of_equals
        self.share_answers = share_answers
        self.temperature = temperature
        self.seed = seed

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
            masks &= ~barred_moves(self.restrictions, tables, where)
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
            actions[choosing] = self._choose(_masked(logits, considered[choosing]), views.tables, choosing)
        return actions

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move for a set of seats at each table as far as one choice, and return the number of moves made."""
        moves_before = tables["move_count"].sum()
        choosing = make_forced_moves(tables, seats, self.lowest_of_equals)
        if len(choosing):
            apply_at(tables, choosing, self._choose(self.logits(tables, choosing), tables, choosing))
        return int(tables["move_count"].sum() - moves_before)

    def _choose(self, logits: Matrix, tables: Tables, where: Indices) -> Indices:
        if self.temperature:
            logits = logits + self.temperature * _gumbel_noise(fingerprints(tables, where), np.uint64(self.seed))
        moves: Indices = logits.argmax(1)
        return moves

    def _masked_logits(self, tables: Tables, where: Indices) -> Matrix:
        return _masked(self.backend.logits(tables, where), self.considered(tables, where))


def make_forced_moves(tables: Tables, seats: Indices, lowest_of_equals: bool) -> Indices:
    """Make the moves of a set of seats that leave a policy no choice, and return the tables that wait for one."""
    return next_choices(tables, seats) if lowest_of_equals else _next_legal_choices(tables, seats)


def _masked(logits: Matrix, considered: Flags) -> Matrix:
    # A graph may rule out every move that a restriction leaves, and one of those must still be the best.
    return np.where(considered, np.maximum(logits, _LEAST_LOGIT), -np.inf)


@large_kernel
def _next_legal_choices(tables: Tables, seats: Indices) -> Indices:
    waiting = np.empty(len(tables), np.int64)
    found = 0
    for i in range(len(tables)):
        table = tables[i]
        while table.phase != OVER and has(seats[i], table.to_act):
            if count(choices(table)) > 1:
                waiting[found] = i
                found += 1
                break
            apply(table, first_choice(table) + lowest(choices(table)))
    return waiting[:found]


@large_kernel
def _gumbel_noise(positions: Indices, seed: np.uint64) -> Matrix:
    """Return noise for each action that is fixed by a position's hash. The best noisy logit is a sample."""
    noise = np.empty((len(positions), ACTION_COUNT), np.float32)
    rng = np.empty(1, np.uint64)
    for n in range(len(positions)):
        rng[0] = np.uint64(positions[n]) ^ seed
        for action in range(ACTION_COUNT):
            noise[n, action] = -math.log(1e-12 - math.log(1 - uniform(rng)))
    return noise

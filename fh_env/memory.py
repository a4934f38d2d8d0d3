"""Keeping what an agent learns in one seat away from the other seats.

An agent with `end_hand` has an instance for each seat of each match. Any other is shared by all its seats, and asked
about them in batches, for as long as its decisions leave it unchanged.
"""

import abc
import collections
import copy
import dataclasses
import inspect
import random
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from fh_env.agent import Agent, AgentFault, Maker, Player, SeatKeeper, TurnTaker, counts_of, name_of, remembers
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices, waiting_on
from fh_env.core.table import MAX_SEATS, OVER, Tables
from fh_env.errors import AgentError, AgentWarning
from fh_env.game import Game
from fh_env.notation.names import SEAT_NAMES
from fh_env.playout import move_at
from fh_env.position import copy_table
from fh_env.rules import Rules
from fh_env.snapshot import Snapshot

__all__ = ["end_hand", "own_instance", "remembers"]


def own_instance(make: Maker, seed: int | None) -> Agent:
    """Make an agent for one seat of one match. If `make` gives the same object every time, that object is copied."""
    agent = make(seed)
    if _may_be_shared(agent) or not _are_one(agent, make(seed)):
        return agent
    if remembers(agent):
        return _copy_of(agent)
    snapshot = Snapshot(agent, whole=True)
    return _restored(snapshot, agent) if snapshot.is_usable else agent


def end_hand(agent: Agent, game: Game, seat: int) -> None:
    """Show an agent that remembers its seat's view of a finished hand. If it raises, so does this, an `AgentError`."""
    if not remembers(agent):
        return
    try:
        _show_the_end(agent, game, seat, 0)
    except AgentFault as fault:
        raise AgentError(f"the agent sitting {SEAT_NAMES[seat]} {fault}") from fault


def player_for(
    agent: Agent,
    make: Maker,
    seed: int | None,
    rules: Rules,
    size: int,
    *,
    tables_per_deal: int = 1,
    others: Iterable[Player] = (),
) -> Player:
    """Return the player that sits for an agent at `size` tables. That is the agent itself if it can keep no memory.

    `make` made the agent from `seed`, and makes any more that are needed. In duplicate, each run of `tables_per_deal`
    tables holds the same cards. `others` are the players that are already at these tables.
    """
    if _may_be_shared(agent):
        return agent
    if remembers(agent):
        return _OneForEachSeat(agent, make, seed, rules, size)
    return _Watched(agent, make, seed, rules, np.arange(size) % tables_per_deal, others)


class _Instances(SeatKeeper):
    """The instances of one agent at some tables."""

    def __init__(self, agent: Agent, make: Maker, seed: int | None, rules: Rules) -> None:
        self._agent = agent
        self._make = make
        self._seeds = np.random.default_rng(seed)
        self._rules = rules

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move at each table while the turn is with one of `seats`, and return how many moves were made."""
        moves = 0
        where = waiting_on(tables, seats)
        while len(where):
            self._move_at(tables, where)
            moves += len(where)
            where = waiting_on(tables, seats)
        return moves

    @abc.abstractmethod
    def _move_at(self, tables: Tables, where: Indices) -> None:
        """Make one move at each chosen table."""

    def _made_afresh(self) -> Agent | None:
        """Return a new instance, or None if the agent is a ready-made object."""
        agent = self._make(int(self._seeds.integers(2**32)))
        return None if _are_one(agent, self._agent) else agent

    def _counts_beyond_the_agents(self, instances: Iterable[Agent]) -> collections.Counter[str]:
        """Add up the counts of some instances, but for those that count in the agent's own `Counter`."""
        agents_counter = getattr(self._agent, "counts", None)
        total: collections.Counter[str] = collections.Counter()
        for instance in instances:
            if getattr(instance, "counts", None) is not agents_counter:
                total.update(counts_of(instance))
        return total


class _OneForEachSeat(_Instances):
    """An agent that remembers. The one that was given never plays: each seat's own is made when first needed."""

    def __init__(self, agent: Agent, make: Maker, seed: int | None, rules: Rules, size: int) -> None:
        super().__init__(agent, make, seed, rules)
        self._by_table: list[dict[int, Agent]] = [{} for _ in range(size)]
        self._counts_of_the_departed: collections.Counter[str] = collections.Counter()

    @property
    def counts(self) -> collections.Counter[str]:
        """These are the counts of all the instances that there have been."""
        seated = [instance for instances in self._by_table for instance in instances.values()]
        total = self._counts_beyond_the_agents(seated)
        total.update(self._counts_of_the_departed)
        total.update(counts_of(self._agent))
        return total

    def end_hands(self, tables: Tables, seats: Indices) -> None:
        """Show each of `seats` its view of the hand, at each table where that is over."""
        for row in np.flatnonzero(tables["phase"] == OVER).tolist():
            game = Game.from_table(self._rules, copy_table(tables[row]))
            for seat in range(self._rules.seats):
                if seats[row] >> seat & 1:
                    _show_the_end(self._instance(row, seat), game, seat, row)

    def forget(self, where: Indices) -> None:
        """Let go of the instances at these tables."""
        for row in where:
            self._counts_of_the_departed.update(self._counts_beyond_the_agents(self._by_table[row].values()))
            self._by_table[row] = {}

    def keep_tables(self, kept: Flags) -> None:
        """Let go of the instances at the other tables."""
        self.forget(np.flatnonzero(~kept))
        self._by_table = [self._by_table[row] for row in np.flatnonzero(kept)]

    def _move_at(self, tables: Tables, where: Indices) -> None:
        seats = tables["to_act"][where].tolist()
        for n, seat in enumerate(seats):
            move_at(self._instance(where[n], seat), self._rules, tables, where[n : n + 1])

    def _instance(self, row: int, seat: int) -> Agent:
        instances = self._by_table[row]
        if seat not in instances:
            fresh = self._made_afresh()
            instances[seat] = _copy_of(self._agent) if fresh is None else fresh
        return instances[seat]


@dataclasses.dataclass
class _Sharing:
    """Whether one object may still decide for every seat. All the players that were given that object heed this."""

    is_safe: bool = True


class _Watched(_Instances):
    """An agent that does not say whether it remembers.

    It decides for all its seats until a decision changes it. From then on there is an instance for each chair, which is
    one seat at one of a deal's tables, across all the deals. That keeps batches, and bounds the number of instances,
    which matters to an agent whose only change was to load its weights.
    """

    def __init__(
        self,
        agent: Agent,
        make: Maker,
        seed: int | None,
        rules: Rules,
        table_of_its_deal: Indices,
        others: Iterable[Player],
    ) -> None:
        super().__init__(agent, make, seed, rules)
        self._table_of_its_deal = table_of_its_deal
        self._is_duplicate = bool(table_of_its_deal.any())
        self._as_given = Snapshot(agent, whole=True)
        self._by_chair: dict[int, Agent] = {}
        self._may_mix_chairs = False
        self._sharing: _Sharing = _Sharing()
        for other in others:
            if isinstance(other, _Watched) and _are_one(other._agent, agent):
                self._sharing = other._sharing

    @property
    def counts(self) -> collections.Counter[str]:
        """These are the counts of all the instances."""
        total = self._counts_beyond_the_agents(self._by_chair.values())
        total.update(counts_of(self._agent))
        return total

    def keep_tables(self, kept: Flags) -> None:
        """Note which of its deal's tables each of those that are left is."""
        self._table_of_its_deal = self._table_of_its_deal[kept]

    def _move_at(self, tables: Tables, where: Indices) -> None:
        if self._sharing.is_safe and self._may_mix_chairs and len(where) > 1:
            before = take(tables, where)
            if self._moves_unchanged(tables, where):
                return
            # It has now seen several seats' cards, so neither it nor these moves can be used.
            tables[where] = before
            self._carrying_on()

        chairs = self._table_of_its_deal[where] * MAX_SEATS + tables["to_act"][where]
        for chair in sorted(set(chairs.tolist())):
            in_this_chair = where[chairs == chair]
            if not self._sharing.is_safe:
                move_at(self._instance(chair), self._rules, tables, in_this_chair)
            elif not self._moves_unchanged(tables, in_this_chair):
                self._by_chair[chair] = self._carrying_on()
        # Nearly every agent that changes does so at its first decision, so whole batches are seldom thrown away.
        self._may_mix_chairs = hasattr(self._agent, "act_batch")

    def _moves_unchanged(self, tables: Tables, where: Indices) -> bool:
        """Let the shared agent move, and tell whether that left it as it was."""
        before = Snapshot(self._agent)
        move_at(self._agent, self._rules, tables, where)
        if Snapshot(self._agent) == before:
            return True
        self._sharing.is_safe = False
        notice = (
            f"{name_of(self._agent)} changes as it plays, so each seat has its own instance, which still serves many"
            " deals at once. If it remembers, give it end_hand(view). If it only caches or logs, set forgetful = True."
        )
        warnings.warn(notice, AgentWarning, stacklevel=2)
        return False

    def _carrying_on(self) -> Agent:
        """Return the instance that goes on from the decision that changed the agent.

        In duplicate that is a copy, and a ready-made object is put back as it was: the next contest has the same deals.
        """
        original = inspect.unwrap(self._agent)  # type: ignore[arg-type]
        if not self._is_duplicate or not hasattr(original, "__dict__") or self._made_afresh() is not None:
            return self._agent
        changed = Snapshot(self._agent, whole=True)
        # What it has just loaded may be something that cannot be copied, and can then be loaded again.
        successor = _restored(changed if changed.is_usable else self._as_given, self._agent)
        as_given = inspect.unwrap(_restored(self._as_given, self._agent))  # type: ignore[arg-type]
        vars(original).clear()
        vars(original).update(vars(as_given))
        return successor

    def _instance(self, chair: int) -> Agent:
        if chair not in self._by_chair:
            fresh = self._made_afresh()
            self._by_chair[chair] = _restored(self._as_given, self._agent) if fresh is None else fresh
        return self._by_chair[chair]


def _may_be_shared(agent: Agent) -> bool:
    if remembers(agent):
        return False
    if isinstance(agent, TurnTaker):
        return True
    return bool(getattr(agent, "stateless", False) or getattr(agent, "forgetful", False))


def _are_one(agent: Any, other: Any) -> bool:
    """Tell whether two agents are the same object, once any style has been taken off."""
    return inspect.unwrap(agent) is inspect.unwrap(other)


def _copy_of(agent: Any) -> Agent:
    """Copy an agent deeply. The copies draw from its own random generators, or they would all draw alike."""
    attributes = getattr(inspect.unwrap(agent), "__dict__", {})
    shared = [value for value in attributes.values() if isinstance(value, np.random.Generator | random.Random)]
    if isinstance(attributes.get("counts"), collections.Counter):
        shared.append(attributes["counts"])
    try:
        return copy.deepcopy(agent, {id(value): value for value in shared})
    except Exception as error:
        raise _not_copied(agent, error) from error


def _restored(snapshot: Snapshot, agent: Agent) -> Agent:
    try:
        return snapshot.restored()
    except Exception as error:
        raise _not_copied(agent, error) from error


def _not_copied(agent: Agent, error: Exception) -> AgentError:
    return AgentError(
        f"{name_of(agent)} needs an instance for each seat, but cannot be copied ({error}). "
        "Name its class, or a function that makes it, as module:attribute"
    )


def _show_the_end(agent: Any, game: Game, seat: int, index: int) -> None:
    try:
        agent.end_hand(game.view(seat))
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentFault(f"raised {type(error).__name__} in end_hand: {error}", game, index, seat) from error

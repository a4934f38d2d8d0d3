"""Playing one part of a block of deals, all its tables at once."""

import collections
import contextlib
import pickle
import random
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env import Agent, AgentError, Game, Rules
from fh_env.agent import AgentFault, CompiledAgent, TurnTaker
from fh_env.core.batched import Indices
from fh_env.core.cards import HAND_SIZE
from fh_env.core.episode import Episode
from fh_env.core.native.clock import working_seconds
from fh_env.core.table import MAX_SIDES, OVER, Rng, Tables
from fh_env.deals import new_tables
from fh_env.matches import play_hands
from fh_env.playout import take_turns
from fh_env.records import dumps
from fh_eval.arena.contest import Contest
from fh_eval.arena.schedule import Part
from fh_eval.arena.teams import Member
from fh_eval.errors import Fault

# What the statistics need of a finished hand. All but the first two fields are the table's own.
HAND = np.dtype(
    [
        ("deal", np.int32),  # or which pair of matches
        ("side", np.int8),  # the first team's
        ("contract", np.int8),
        ("declarer", np.int8),
        ("made", np.bool_),
        ("winner", np.int8),
        ("points", np.int16, (MAX_SIDES,)),
    ]
)
Hands = NDArray[np.void]

_LONGEST_WAIT = 0.1  # Seconds in one kernel call, during which Ctrl-C goes unheard.
_MATCH_GOES_ON = 0.85  # Roughly the chance after each hand. Only the progress bar depends on it.


class Played(NamedTuple):
    deals: int
    hands: Hands
    """In order of deal, then side, then play."""
    records: bytes
    """The same hands in full, if they were asked for."""
    clocks: NDArray[np.float64]
    """For each member, its moves and the seconds they took."""
    seconds: float
    counts: list[dict[str, int]]
    """For each member, what its agent's own `counts` rose by."""


class _Clocked(TurnTaker):
    """A member's agent with a clock. It shows the tables to `watch` after each run of turns."""

    def __init__(self, name: str, agent: Agent, rules: Rules, watch: Callable[[Tables], None]) -> None:
        self.name, self.agent, self.rules, self._watch = name, agent, rules, watch
        self.moves, self.seconds = 0, 0.0
        self._stride = 1 if isinstance(self.agent, CompiledAgent) else None

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        before, start = self.moves, 0
        while start < len(tables):
            # A compiled agent goes table by table, so where we cut changes none of its moves. Others get it all.
            stop = start + (self._stride or len(tables))
            began = time.perf_counter()
            try:
                moves = take_turns(self.agent, self.rules, tables[start:stop], seats[start:stop])
            except AgentError as refusal:
                raise AgentError(f"{self.name} cannot play: {refusal}") from refusal
            took = time.perf_counter() - began
            self.moves, self.seconds, start = self.moves + moves, self.seconds + took, stop
            if self._stride and moves:
                affordable = int(_LONGEST_WAIT * self.moves / max(self.seconds, 1e-9))
                self._stride = max(1, min(affordable, 4 * self._stride, self.moves))
        self._watch(tables)
        return self.moves - before


def play_part(contest: Contest, part: Part, recording: bool, report: Callable[[float], None]) -> Played:
    """`report` is told now and then roughly how many deals' worth of the work is done.

    Where a block is cut changes no move of an agent that neither remembers nor draws random numbers. If one may, the
    rest of the block is played instead.
    """
    shared_seed, *seeds = contest.deals.agent_seeds(part.block, 1 + len(contest.members))

    def new_agents() -> list[Agent]:
        return [member.agent(seed) for member, seed in zip(contest.members, seeds, strict=True)]

    if part.size < len(part.states):
        with seeded_globals(shared_seed):
            agents = new_agents()
            if all(map(_may_be_stateless, contest.members, agents)) and (before := _state_of(agents)):
                played = _play(contest, agents, part.first, part.states[: part.size], recording, report)
                if _state_of(agents) == before:
                    return played
    with seeded_globals(shared_seed):
        return _play(contest, new_agents(), part.first, part.states, recording, report)


def _may_be_stateless(member: Member, agent: Agent) -> bool:
    """A seed may have gone to a generator that we cannot watch, and a ready-made agent cannot be made again."""
    return getattr(agent, "stateless", False) or (member.pinned is not None and not member.pinned.takes_seed)


def _state_of(agents: list[Agent]) -> bytes | None:
    try:
        return pickle.dumps((agents, random.getstate(), np.random.get_state()))
    except Exception:  # Whatever the agent holds, we cannot tell whether it changes.
        return None


def _play(
    contest: Contest, agents: list[Agent], first: int, states: Rng, recording: bool, report: Callable[[float], None]
) -> Played:
    rules, members, episode, began = contest.rules, contest.members, contest.episode, working_seconds()
    tables = new_tables(rules, states.repeat(rules.sides))
    deals, sides = divmod(first * rules.sides + np.arange(len(tables)), rules.sides)
    seating, seat_bits = np.array(contest.seating), 1 << np.arange(rules.seats)
    seats = [((seating == member) @ seat_bits)[sides] for member in range(len(members))]
    hands, finished, records, counted = [], [], [], list(map(counts_of, agents))
    watch = _now_and_then(lambda tables: report(len(states) - _work_left(tables, episode) / rules.sides))

    players = [_Clocked(member.name, agent, rules, watch) for member, agent in zip(members, agents, strict=True)]
    try:
        for places, ends in play_hands(players, rules, tables, seats, episode):
            hands.append(_summarise(ends, deals[places], sides[places]))
            finished.append(places)
            for end, place in zip(ends, places, strict=True) if recording else ():
                records.append(contest.record(Game.from_table(rules, end), int(deals[place]), sides[place]))
    except AgentFault as fault:
        culprit = members[seating[sides[fault.index], fault.game.view().seat]]
        record = contest.record(fault.game, deals[fault.index], sides[fault.index])
        raise Fault.of(culprit.name, fault, record) from fault.__cause__

    order = np.argsort(np.concatenate(finished), kind="stable")
    clocks = np.array([(player.moves, player.seconds) for player in players])
    counts = [
        {name: n - old.get(name, 0) for name, n in counts_of(agent).items()}
        for agent, old in zip(agents, counted, strict=True)
    ]
    in_full = dumps(records[n] for n in order).encode() if recording else b""
    return Played(len(states), np.concatenate(hands)[order], in_full, clocks, working_seconds() - began, counts)


def counts_of(agent: Agent) -> dict[str, int]:
    """An agent's attribute of that name is reported only if it is a `Counter` by name."""
    counts = getattr(agent, "counts", None)
    is_reported = isinstance(counts, collections.Counter) and all(isinstance(name, str) for name in counts)
    return {name: int(n) for name, n in counts.items()} if counts and is_reported else {}


def _summarise(tables: Tables, deals: Indices, sides: Indices) -> Hands:
    hands = np.empty(len(tables), HAND)
    hands["deal"], hands["side"] = deals, sides
    for field in (HAND.names or ())[2:]:
        hands[field] = tables[field]
    return hands


def _work_left(tables: Tables, episode: Episode) -> float:
    through = np.where(tables["phase"] == OVER, 1.0, tables["tricks_played"] / HAND_SIZE)
    left = _MATCH_GOES_ON ** (tables["hand_number"] - 1 + through) if episode.is_match else 1 - through
    return float(left.sum())


def _now_and_then(action: Callable[[Tables], None]) -> Callable[[Tables], None]:
    due = time.monotonic() + _LONGEST_WAIT

    def when_due(tables: Tables) -> None:
        nonlocal due
        if time.monotonic() >= due:
            action(tables)
            due = time.monotonic() + _LONGEST_WAIT

    return when_due


@contextlib.contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Make an agent repeat itself even if it calls `random.choice` or `np.random.choice`."""
    pythons, numpys = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)

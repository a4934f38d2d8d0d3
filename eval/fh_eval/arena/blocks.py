"""Playing one part of a block of deals, all its tables at once."""

import pickle
import random
import time
from collections.abc import Callable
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
from fh_eval.arena.teams import Member, counts_of, counts_since, fingerprint_of, seeded_globals
from fh_eval.errors import Fault

# What the statistics need of a finished hand.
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

Progress = Callable[[float], None]
"""A function that is told, now and then, how much of the work is done."""

_COPIED_FROM_THE_TABLE = ("contract", "declarer", "made", "winner", "points")
_LONGEST_WAIT = 0.1  # Seconds in one kernel call, during which Ctrl-C goes unheard.
_MATCH_GOES_ON = 0.85  # Roughly the chance after each hand. Only the progress bar depends on it.


class Played(NamedTuple):
    """This is what comes of playing one part of a contest."""

    deals: int
    hands: Hands
    """The finished hands, in order of deal, then side, then play."""
    records: bytes
    """The same hands in full, if they were asked for."""
    clocks: NDArray[np.float64]
    """For each member, its moves and the seconds that they took."""
    seconds: float
    counts: list[dict[str, int]]
    """For each member, what its agent's own `counts` rose by."""
    fingerprints: list[str | None]
    """For each member, its agent's `fingerprint`, if it has one."""


def play_part(contest: Contest, part: Part, record_format: str | None, progress: Progress) -> Played:
    """Play a part, and record its hands if a format is given. `progress` is told roughly how many deals are done.

    Where a block is cut changes no move of an agent that neither remembers nor draws random numbers. If an agent may do
    either, the rest of the block is played instead, so the result can hold more deals than `part.size`.
    """
    global_seed, *seeds = contest.deals.agent_seeds(part.block, 1 + len(contest.members))

    def new_agents() -> list[Agent]:
        return [member.agent(seed) for member, seed in zip(contest.members, seeds, strict=True)]

    if part.size < len(part.states):
        with seeded_globals(global_seed):
            agents = new_agents()
            may_be_stateless = all(map(_may_be_stateless, contest.members, agents))
            state_before = _state_of(agents) if may_be_stateless else None
            if state_before is not None:
                played = _play(contest, agents, part.first, part.states[: part.size], record_format, progress)
                if _state_of(agents) == state_before:
                    return played
    with seeded_globals(global_seed):
        return _play(contest, new_agents(), part.first, part.states, record_format, progress)


def _may_be_stateless(member: Member, agent: Agent) -> bool:
    if getattr(agent, "stateless", False):
        return True
    # A ready-made agent cannot be made again, and a seed may have gone to a generator that we cannot watch.
    return member.pinned is not None and not member.pinned.takes_seed


def _state_of(agents: list[Agent]) -> bytes | None:
    try:
        return pickle.dumps((agents, random.getstate(), np.random.get_state()))
    except Exception:  # Whatever the agent holds, we cannot tell whether it changes.
        return None


def _play(
    contest: Contest, agents: list[Agent], first_deal: int, states: Rng, record_format: str | None, progress: Progress
) -> Played:
    began = working_seconds()
    rules = contest.rules
    episode = contest.episode
    tables = new_tables(rules, states.repeat(rules.sides))
    # For each table, its deal, and the side that the first team plays there.
    deals = first_deal + np.arange(len(tables)) // rules.sides
    sides = np.arange(len(tables)) % rules.sides

    def report(tables: Tables) -> None:
        progress(len(states) - _tables_left(tables, episode) / rules.sides)

    watch = _now_and_then(report)
    players = [
        _Clocked(member.name, agent, rules, watch) for member, agent in zip(contest.members, agents, strict=True)
    ]
    counts_before = [counts_of(agent) for agent in agents]
    hands = []
    records = []
    finished_places = []
    try:
        for places, ends in play_hands(players, rules, tables, _seats_of_members(contest, sides), episode):
            finished_places.append(places)
            hands.append(_summarise(ends, deals[places], sides[places]))
            if record_format:
                for end, place in zip(ends, places, strict=True):
                    records.append(contest.record(Game.from_table(rules, end), deals[place], sides[place]))
    except AgentFault as fault:
        side = sides[fault.index]
        culprit = contest.members[contest.seating[side][fault.game.view().seat]]
        record = contest.record(fault.game, deals[fault.index], side)
        raise Fault.of(culprit.name, fault, record) from fault.__cause__

    order = np.argsort(np.concatenate(finished_places), kind="stable")
    text = dumps([records[index] for index in order], record_format) if record_format else ""
    return Played(
        deals=len(states),
        hands=np.concatenate(hands)[order],
        records=text.encode(),
        clocks=np.array([(player.moves, player.seconds) for player in players]),
        seconds=working_seconds() - began,
        counts=[counts_since(agent, before) for agent, before in zip(agents, counts_before, strict=True)],
        fingerprints=[fingerprint_of(agent) for agent in agents],
    )


def _seats_of_members(contest: Contest, sides: Indices) -> list[Indices]:
    """Return each member's seats at each table, with a bit for each seat."""
    seating = np.array(contest.seating)[sides]
    seat_bits = 1 << np.arange(contest.rules.seats)
    return [(seating == member) @ seat_bits for member in range(len(contest.members))]


def _summarise(tables: Tables, deals: Indices, sides: Indices) -> Hands:
    hands = np.empty(len(tables), HAND)
    hands["deal"] = deals
    hands["side"] = sides
    for field in _COPIED_FROM_THE_TABLE:
        hands[field] = tables[field]
    return hands


def _tables_left(tables: Tables, episode: Episode) -> float:
    """Guess how many whole tables' worth of play is still to come."""
    through_the_hand = np.where(tables["phase"] == OVER, 1.0, tables["tricks_played"] / HAND_SIZE)
    if not episode.is_match:
        return float(np.sum(1 - through_the_hand))
    hands_played = tables["hand_number"] - 1 + through_the_hand
    return float(np.sum(_MATCH_GOES_ON**hands_played))


def _now_and_then(action: Callable[[Tables], None]) -> Callable[[Tables], None]:
    due = time.monotonic() + _LONGEST_WAIT

    def when_due(tables: Tables) -> None:
        nonlocal due
        if time.monotonic() >= due:
            action(tables)
            due = time.monotonic() + _LONGEST_WAIT

    return when_due


class _Clocked(TurnTaker):
    """A member's agent with a clock. It shows the tables to `watch` after each run of turns."""

    def __init__(self, name: str, agent: Agent, rules: Rules, watch: Callable[[Tables], None]) -> None:
        self.moves = 0
        self.seconds = 0.0
        self._name = name
        self._agent = agent
        self._rules = rules
        self._watch = watch
        self._tables_at_once = 1

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Let the agent take its turns at every table, and return how many moves it made."""
        moves_before = self.moves
        if isinstance(self._agent, CompiledAgent):
            self._take_turns_in_short_calls(tables, seats)
        else:
            self._take_timed_turns(tables, seats)
        self._watch(tables)
        return self.moves - moves_before

    def _take_turns_in_short_calls(self, tables: Tables, seats: Indices) -> None:
        """Keep Ctrl-C heard. A compiled agent goes table by table, so where we cut changes none of its moves."""
        start = 0
        while start < len(tables):
            stop = start + self._tables_at_once
            if self._take_timed_turns(tables[start:stop], seats[start:stop]):
                affordable = int(_LONGEST_WAIT * self.moves / max(self.seconds, 1e-9))
                # Grow by steps, as the first few moves may all have been easy ones.
                self._tables_at_once = max(1, min(affordable, 4 * self._tables_at_once, self.moves))
            start = stop

    def _take_timed_turns(self, tables: Tables, seats: Indices) -> int:
        began = time.perf_counter()
        try:
            moves = take_turns(self._agent, self._rules, tables, seats)
        except AgentError as refusal:
            raise AgentError(f"{self._name} cannot play: {refusal}") from refusal
        self.seconds += time.perf_counter() - began
        self.moves += moves
        return moves

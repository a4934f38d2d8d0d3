"""Playing one part of a block of deals, all its tables at once."""

import collections
import functools
import inspect
import pickle
import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.registry import import_users
from fh_env import Agent, AgentError, Game, Rules
from fh_env.agent import AgentFault, CompiledAgent, Player, SeatKeeper, counts_of, remembers
from fh_env.core.batched import Flags, Indices
from fh_env.core.cards import HAND_SIZE
from fh_env.core.episode import Episode
from fh_env.core.native.clock import working_seconds
from fh_env.core.table import MAX_SIDES, OVER, Rng, Tables
from fh_env.deals import new_tables
from fh_env.matches import play_hands, play_sittings
from fh_env.memory import player_for
from fh_env.playout import take_turns
from fh_env.records import Record, dumps
from fh_eval.arena.contest import Contest
from fh_eval.arena.schedule import Part
from fh_eval.arena.teams import Member, fingerprint_of, seeded_globals
from fh_eval.arena.units import Unit
from fh_eval.errors import Fault

# What the statistics need of a finished hand.
HAND = np.dtype(
    [
        ("deal", np.int32),  # or which pair of matches, or which sitting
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
_DEALS_AT_ONCE_WITH_MEMORY = 64  # Each has several instances of an agent that remembers, which may be large.
_MATCH_GOES_ON = 0.85  # Roughly the chance after each hand. Only the progress bar depends on it.


class Played(NamedTuple):
    """This is what comes of playing one part of a contest."""

    deals: int
    hands: Hands
    """The finished hands, in order of deal, then seating, then play."""
    records: bytes
    """The records of the finished hands, if they were asked for."""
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

    def play(agents: list[Agent], states: Rng) -> Played:
        at_once = _DEALS_AT_ONCE_WITH_MEMORY if any(map(remembers, agents)) else len(states)
        runs = []
        for start in range(0, len(states), at_once):
            run = _Run(contest, agents, seeds, part.first + start, states[start : start + at_once])
            runs.append(run.play(record_format, functools.partial(_report_after, start, progress)))
        return _joined(runs)

    if part.size < len(part.states):
        with seeded_globals(global_seed):
            agents = new_agents()
            may_be_stateless = all(map(_may_be_stateless, contest.members, agents))
            state_before = _state_of(agents) if may_be_stateless else None
            if state_before is not None:
                played = play(agents, part.states[: part.size])
                if _state_of(agents) == state_before:
                    return played
    with seeded_globals(global_seed):
        return play(new_agents(), part.states)


def _report_after(deals_before: int, progress: Progress, done: float) -> None:
    progress(deals_before + done)


def _may_be_stateless(member: Member, agent: Agent) -> bool:
    if getattr(agent, "stateless", False) and not remembers(agent):
        return True
    # A ready-made agent cannot be made again, and a seed may have gone to a generator that we cannot watch.
    if member.pinned is None or member.pinned.takes_seed:
        return False
    return inspect.unwrap(agent) is not import_users(member.pinned.maker)  # type: ignore[arg-type]


def _state_of(agents: list[Agent]) -> bytes | None:
    try:
        return pickle.dumps((agents, random.getstate(), np.random.get_state()))
    except Exception:  # Whatever the agent holds, we cannot tell whether it changes.
        return None


class _Run:
    """Consecutive deals, with a table for each seating of each, that are played side by side."""

    def __init__(self, contest: Contest, agents: list[Agent], seeds: list[int], first_deal: int, states: Rng) -> None:
        self._contest = contest
        self._agents = agents
        self._size = len(states)
        self._tables_per_deal = len(contest.seatings)
        self._tables = new_tables(contest.rules, states.repeat(self._tables_per_deal))
        # For each table: its deal, its seating, and the side that the first team plays there.
        places = np.arange(len(self._tables))
        self._deals = first_deal + places // self._tables_per_deal
        self._seatings = places % self._tables_per_deal
        self._sides = np.array([seating.side for seating in contest.seatings])[self._seatings]
        self._players: list[Player] = []
        for member, agent, seed in zip(contest.members, agents, seeds, strict=True):
            seed_of_the_run = first_deal << 32 | seed
            player = player_for(
                agent,
                member.agent,
                seed_of_the_run,
                contest.rules,
                len(places),
                tables_per_deal=self._tables_per_deal,
                others=self._players,
            )
            self._players.append(player)

    def play(self, record_format: str | None, progress: Progress) -> Played:
        """Play every table to its end."""
        began = working_seconds()
        contest = self._contest

        def report(tables: Tables) -> None:
            progress(self._size - _tables_left(tables, contest.unit) / self._tables_per_deal)

        watch = _now_and_then(report)
        clocked = []
        for member, player in zip(contest.members, self._players, strict=True):
            clocked.append(_Clocked(member.name, player, contest.rules, watch))
        counts_before = self._counts()
        hands = []
        records = []
        finished_places = []
        try:
            for places, ends in self._finished_hands(clocked):
                finished_places.append(places)
                hands.append(_summarise(ends, self._deals[places], self._sides[places]))
                if record_format:
                    for end, place in zip(ends, places, strict=True):
                        records.append(self._record(Game.from_table(contest.rules, end), place))
        except AgentFault as fault:
            seating = contest.seatings[self._seatings[fault.index]]
            culprit = contest.members[seating.members[fault.seat]]
            raise Fault.of(culprit.name, fault, self._record(fault.game, fault.index)) from fault.__cause__

        order = np.argsort(np.concatenate(finished_places), kind="stable")
        text = dumps([records[index] for index in order], record_format) if record_format else ""
        return Played(
            deals=self._size,
            hands=np.concatenate(hands)[order],
            records=text.encode(),
            clocks=np.array([(player.moves, player.seconds) for player in clocked]),
            seconds=working_seconds() - began,
            counts=[_less(now, before) for now, before in zip(self._counts(), counts_before, strict=True)],
            fingerprints=[fingerprint_of(agent) for agent in self._agents],
        )

    def _counts(self) -> list[dict[str, int]]:
        """Return each member's counts. A `Counter` that several of them share is reported by the first."""
        counts = []
        counters: list[object] = []
        for agent, player in zip(self._agents, self._players, strict=True):
            counter = getattr(agent, "counts", None)
            is_reported = any(counter is earlier for earlier in counters)
            counts.append(_less(counts_of(player), counts_of(agent) if is_reported else {}))
            counters.append(counter)
        return counts

    def _finished_hands(self, players: Sequence[Player]) -> Iterator[tuple[Indices, Tables]]:
        rules = self._contest.rules
        unit = self._contest.unit
        seats = self._seats_of_members()
        if unit.episode == "sitting":
            return play_sittings(players, rules, self._tables, seats, unit.hands)
        return play_hands(players, rules, self._tables, seats, Episode.of(unit.episode, max_hands=unit.hands))

    def _seats_of_members(self) -> list[Indices]:
        """Return each member's seats at each table, with a bit for each seat."""
        members = np.array([seating.members for seating in self._contest.seatings])[self._seatings]
        seat_bits = 1 << np.arange(self._contest.rules.seats)
        return [(members == member) @ seat_bits for member in range(len(self._players))]

    def _record(self, game: Game, place: int) -> Record:
        return self._contest.record(game, self._deals[place], self._seatings[place])


def _less(counts: dict[str, int], others: dict[str, int]) -> dict[str, int]:
    return {name: count - others.get(name, 0) for name, count in counts.items()}


def _joined(runs: list[Played]) -> Played:
    counts: list[collections.Counter[str]] = [collections.Counter() for _ in runs[0].counts]
    for run in runs:
        for total, counted in zip(counts, run.counts, strict=True):
            total.update(counted)
    return Played(
        deals=sum(run.deals for run in runs),
        hands=np.concatenate([run.hands for run in runs]),
        records=b"".join(run.records for run in runs),
        clocks=np.sum([run.clocks for run in runs], axis=0),
        seconds=sum(run.seconds for run in runs),
        counts=[dict(total) for total in counts],
        fingerprints=runs[-1].fingerprints,
    )


def _summarise(tables: Tables, deals: Indices, sides: Indices) -> Hands:
    hands = np.empty(len(tables), HAND)
    hands["deal"] = deals
    hands["side"] = sides
    for field in _COPIED_FROM_THE_TABLE:
        hands[field] = tables[field]
    return hands


def _tables_left(tables: Tables, unit: Unit) -> float:
    """Guess how many whole tables' worth of play is still to come."""
    through_the_hand = np.where(tables["phase"] == OVER, 1.0, tables["tricks_played"] / HAND_SIZE)
    hands_played = tables["hand_number"] - 1 + through_the_hand
    if unit.episode == "match":
        return float(np.sum(_MATCH_GOES_ON**hands_played))
    return float(np.sum(1 - hands_played / unit.hands))


def _now_and_then(action: Callable[[Tables], None]) -> Callable[[Tables], None]:
    due = time.monotonic() + _LONGEST_WAIT

    def when_due(tables: Tables) -> None:
        nonlocal due
        if time.monotonic() >= due:
            action(tables)
            due = time.monotonic() + _LONGEST_WAIT

    return when_due


class _Clocked(SeatKeeper):
    """A member's agent with a clock. It shows the tables to `watch` after each run of turns."""

    def __init__(self, name: str, agent: Player, rules: Rules, watch: Callable[[Tables], None]) -> None:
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

    def end_hands(self, tables: Tables, seats: Indices) -> None:
        """Pass on the end of a hand, if the agent has a use for it."""
        if isinstance(self._agent, SeatKeeper):
            self._agent.end_hands(tables, seats)

    def keep_tables(self, kept: Flags) -> None:
        """Pass on which tables are still playing, if the agent has a use for that."""
        if isinstance(self._agent, SeatKeeper):
            self._agent.keep_tables(kept)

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

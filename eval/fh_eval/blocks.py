"""Playing one block of deals, all its tables at once."""

import contextlib
import random
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env import Agent, AgentError, Game, Rules
from fh_env.agent import AgentFault, CompiledAgent, take_turns
from fh_env.core.cards import HAND_SIZE
from fh_env.core.deal import next_hand
from fh_env.core.jit import kernel
from fh_env.core.many import Indices
from fh_env.core.table import MAX_SIDES, NOBODY, OVER, Tables
from fh_env.deals import new_tables
from fh_env.records import dumps
from fh_eval.contest import Block, Contest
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


class _Player:
    """An agent with a clock."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        self.agent, self.rules = agent, rules
        self.moves, self.seconds = 0, 0.0
        self._stride = 1 if isinstance(agent, CompiledAgent) else None

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        before, start = self.moves, 0
        while start < len(tables):
            # A compiled agent goes table by table, so where we cut changes none of its moves. Others get it all.
            stop = start + (self._stride or len(tables))
            began = time.perf_counter()
            moves = take_turns(self.agent, self.rules, tables[start:stop], seats[start:stop])
            took = time.perf_counter() - began
            self.moves, self.seconds, start = self.moves + moves, self.seconds + took, stop
            if self._stride and moves:
                affordable = int(_LONGEST_WAIT * self.moves / max(self.seconds, 1e-9))
                self._stride = max(1, min(affordable, 4 * self._stride, self.moves))
        return self.moves - before


def play_block(contest: Contest, block: Block, recording: bool, report: Callable[[float], None]) -> Played:
    """`report` is told now and then roughly how many deals' worth of the work is done."""
    rules, sides = contest.rules, contest.rules.sides
    shared_seed, *seeds = contest.deals.agent_seeds(block.first, 1 + len(contest.members))
    tables = new_tables(rules, block.states.repeat(sides))
    numbers = block.first * sides + np.arange(len(tables))
    hands, finished, records = [], [], []

    def tick() -> None:
        report(len(block.states) - _work_left(tables, contest.max_hands is not None) / sides)

    with seeded_globals(shared_seed):
        players = [_Player(member.agent(seed), rules) for member, seed in zip(contest.members, seeds, strict=True)]
        while len(tables):
            _play_hands(contest, players, tables, numbers, _now_and_then(tick))
            hands.append(_summarise(tables, *divmod(numbers, sides)))
            finished.append(numbers)
            if recording:
                for table, number in zip(tables, numbers.tolist(), strict=True):
                    records.append(contest.record(Game.from_table(rules, table), *divmod(number, sides)))
            goes_on = (tables["winner"] == NOBODY) & (tables["hand_number"] < (contest.max_hands or 1))
            tables, numbers = tables[goes_on], numbers[goes_on]
            if len(tables):
                deal_again(tables)

    order = np.argsort(np.concatenate(finished), kind="stable")
    clocks = np.array([(player.moves, player.seconds) for player in players])
    in_full = dumps(records[n] for n in order).encode() if recording else b""
    return Played(len(block.states), np.concatenate(hands)[order], in_full, clocks)


def _play_hands(
    contest: Contest, players: list[_Player], tables: Tables, numbers: Indices, tick: Callable[[], None]
) -> None:
    deals, sides = divmod(numbers, contest.rules.sides)
    seating, seat_bits = np.array(contest.seating), 1 << np.arange(contest.rules.seats)
    seats = [((seating == member) @ seat_bits)[sides] for member in range(len(players))]
    moves = 1
    while moves:
        moves = 0
        for member, player, its_seats in zip(contest.members, players, seats, strict=True):
            try:
                moves += player.take_turns(tables, its_seats)
            except AgentFault as fault:
                record = contest.record(fault.game, deals[fault.index], sides[fault.index])
                raise Fault.of(member.name, fault, record) from fault.__cause__
            except AgentError as refusal:
                raise AgentError(f"{member.name} cannot play: {refusal}") from refusal
            tick()


def _summarise(tables: Tables, deals: Indices, sides: Indices) -> Hands:
    hands = np.empty(len(tables), HAND)
    hands["deal"], hands["side"] = deals, sides
    for field in (HAND.names or ())[2:]:
        hands[field] = tables[field]
    return hands


@kernel
def deal_again(tables: Tables) -> None:
    for i in range(len(tables)):
        next_hand(tables[i])


def _work_left(tables: Tables, in_matches: bool) -> float:
    through = np.where(tables["phase"] == OVER, 1.0, tables["tricks_played"] / HAND_SIZE)
    left = _MATCH_GOES_ON ** (tables["hand_number"] - 1 + through) if in_matches else 1 - through
    return float(left.sum())


def _now_and_then(action: Callable[[], None]) -> Callable[[], None]:
    due = time.monotonic() + _LONGEST_WAIT

    def when_due() -> None:
        nonlocal due
        if time.monotonic() >= due:
            action()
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

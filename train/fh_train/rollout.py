"""Playing an iteration's hands.

There is no critic. Where the learner doubts a move, the hand forks, both lines are played to the end with the
same cards, and the difference between their results is the advantage. The luck of the deal cancels out.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fh_agents.equals import next_choices
from fh_agents.stakes import worth
from fh_env import Agent, Rules
from fh_env.agent import take_turns
from fh_env.core.bids import LEVEL
from fh_env.core.jit import kernel
from fh_env.core.many import Indices, apply_at
from fh_env.core.table import AUCTION, OVER, TABLE, Tables
from fh_train.branching import NO_FORK, choose
from fh_train.config import Config
from fh_train.snapshot import Snapshot

LEARNER = -1  # In a seating plan; other numbers index the list of other agents.
_RAW = np.dtype((np.void, TABLE.itemsize))  # NumPy copies these as bytes, rather than field by field.


def pick(tables: Tables, where: Indices) -> Tables:
    return tables.view(_RAW)[where].view(TABLE)


def join(parts: Sequence[Tables]) -> Tables:
    return np.concatenate([part.view(_RAW) for part in parts]).view(TABLE)


@dataclasses.dataclass
class Rollout:
    tables: Tables  # [n]: the positions that forked
    actions: NDArray[np.int64]  # [n, 2]: the two moves tried in each
    log_probs: NDArray[np.float32]  # [n, 2]
    results: NDArray[np.float32]  # [n, 2]: what each line was worth to the mover, in points
    tricks: NDArray[np.float32]  # [n, 2]: the mover's tricks, where both lines are in the same contract for tricks
    hands: Tables  # the main lines, finished
    decisions: int  # the network's choices, over all lines

    def only(self, forks: Indices) -> "Rollout":
        pairs = self.actions[forks], self.log_probs[forks], self.results[forks], self.tricks[forks]
        return Rollout(pick(self.tables, forks), *pairs, self.hands, self.decisions)


class _Lines:
    """The main lines, followed by their branches, each with its seating plan."""

    def __init__(self, tables: Tables, seating: Indices) -> None:
        self._tables, self._seating, self.size = tables, seating, len(tables)

    @property
    def tables(self) -> Tables:
        return self._tables[: self.size]

    @property
    def seating(self) -> Indices:
        return self._seating[: self.size]

    def hand_over(self, first: int, player: int) -> None:
        """From line `first` on, let `player` take every seat wherever the auction is over."""
        self.seating[first:][self.tables["phase"][first:] != AUCTION] = player

    def fork(self, parents: Indices, actions: Indices) -> Indices:
        """Copy lines, and make these moves in the copies."""
        lines = np.arange(self.size, self.size + len(parents))
        self.size += len(parents)
        if self.size > len(self._tables):
            self._tables = join([self._tables, np.empty(self.size, TABLE)])
            self._seating = np.resize(self._seating, (len(self._tables), self._seating.shape[1]))
        self._tables.view(_RAW)[lines] = self._tables.view(_RAW)[parents]
        self._seating[lines] = self._seating[parents]
        apply_at(self._tables, lines, actions)
        return lines


@kernel
def seats_of(seating: Indices, player: int) -> Indices:
    """At each table, the set of seats that the plan gives to `player`."""
    seats = np.zeros(len(seating), np.int64)
    for line in range(len(seating)):
        for seat in range(seating.shape[1]):
            seats[line] |= (seating[line, seat] == player) << seat
    return seats


def play(
    snapshot: Snapshot,
    config: Config,
    tables: Tables,
    seating: Indices,
    others: Sequence[Agent],
    coach: int | None,
    rng: np.random.Generator,
) -> Rollout:
    """Play out `tables`. With a `coach`, both lines of each fork are branches, and that agent plays their cards.

    A scripted coach is far cheaper than the network. It is not left to finish auctions: it would misread the calls.
    """
    rules, hands, lines = Rules.of(config.rules), len(tables), _Lines(tables, seating)
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    positions, actions, log_probs, ends, decisions = [pick(tables, np.arange(0))], [], [], [], 0
    while (lines.tables["phase"] != OVER).any():
        if coach is not None:
            lines.hand_over(hands, coach)
        for player, agent in enumerate(others):
            take_turns(agent, rules, lines.tables, seats_of(lines.seating, player))
        where = next_choices(lines.tables, seats_of(lines.seating, LEARNER))
        logits = snapshot.logits(lines.tables, where)
        chosen = choose(lines.tables, where, logits, where < hands, config.branching, config.exploration, stream)
        decisions += len(where)

        forks = chosen.actions[:, 1] != NO_FORK
        parents, (made, rival) = where[forks], chosen.actions[forks].T.copy()
        positions.append(pick(lines.tables, parents))
        actions.append(chosen.actions[forks])
        log_probs.append(chosen.log_probs[forks])
        ends.append(np.stack([parents if coach is None else lines.fork(parents, made), lines.fork(parents, rival)], 1))
        apply_at(lines.tables, where, chosen.actions[:, 0].copy())

    forked = join(positions)
    finals, sides = pick(lines.tables, np.concatenate(ends).ravel()), np.repeat(forked["to_act"] % rules.sides, 2)
    results = worth(finals, sides.astype(np.int64), config.match_weight).reshape(-1, 2)
    tricks = finals["tricks"][np.arange(len(finals)), sides].reshape(-1, 2).astype(np.float32)
    tricks[(forked["phase"] == AUCTION) | (LEVEL[forked["contract"]] == 0)] = 0
    return Rollout(
        forked, np.concatenate(actions), np.concatenate(log_probs), results, tricks, lines.tables[:hands], decisions
    )

"""Collecting forks: where the learner doubts a move, the hand is also played out with a rival to it."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import join, take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.table import DISCARD, Tables
from fh_env.playout import play_out
from fh_train.algorithms.forks.settings import ForksSettings
from fh_train.algorithms.forks.transpositions import Transpositions
from fh_train.rollouts.iteration import Iteration, Prune
from fh_train.rollouts.rewards import Points
from fh_train.rollouts.sampling import NO_FORK, Draws
from fh_train.rollouts.seating import Seating


@dataclasses.dataclass(frozen=True)
class Forks:
    """Positions where two moves were tried. The other arrays are `[n, 2]`: the move made, and then its rival."""

    positions: Tables
    actions: Indices
    log_probs: NDArray[np.float32]
    returns: Points

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def is_tie(self) -> Flags:
        """Flags the forks whose two lines came to the same."""
        return self.returns[:, 0] == self.returns[:, 1]

    def only(self, rows: Indices) -> "Forks":
        """The forks in these rows."""
        return Forks(take(self.positions, rows), self.actions[rows], self.log_probs[rows], self.returns[rows])

    def then(self, more: "Forks") -> "Forks":
        """These forks, followed by some more."""
        return Forks(
            join([self.positions, more.positions]),
            np.concatenate([self.actions, more.actions]),
            np.concatenate([self.log_probs, more.log_probs]),
            np.concatenate([self.returns, more.returns]),
        )


def collect_forks(
    iteration: Iteration, tables: Tables, seating: Seating, settings: ForksSettings, is_coached: bool = False
) -> Forks:
    """Play out some hands, and then each branch from them. If `is_coached`, the teacher plays the branches' cards."""
    transpositions = Transpositions(np.arange(len(tables)))
    prune = transpositions.stop_repeats if settings.transpositions else None
    positions, hands, draws = _play_main_lines(iteration, tables, seating, settings, prune)

    if is_coached:
        made, rivals = _coached_ends(iteration, positions, seating[hands], draws.actions)
    else:
        # The main lines, which are over, stay in the array for the branches to transpose into.
        lines = join([tables, _after(positions, draws.actions[:, 1])])
        transpositions.add_lines(hands)
        iteration.play(lines, np.concatenate([seating, seating[hands]]), prune=prune)
        transpositions.finish(lines)
        made, rivals = take(tables, hands), lines[len(tables) :]
    returns = np.stack([iteration.rewards.returns(positions, ends) for ends in (made, rivals)], 1)
    return Forks(positions, draws.actions, draws.log_probs, returns)


def _play_main_lines(
    iteration: Iteration, tables: Tables, seating: Seating, settings: ForksSettings, prune: Prune | None
) -> tuple[Tables, Indices, Draws]:
    """Return each position that forks, which hand it is from, and its two moves."""
    positions = [take(tables, np.arange(0))]
    hands = [np.arange(0)]
    actions = [np.empty((0, 2), np.int64)]
    log_probs = [np.empty((0, 2), np.float32)]

    def choose_and_keep(tables: Tables, where: Indices) -> Indices:
        draws = iteration.draw(tables, where, settings.branching, settings.exploration)
        forks = draws.actions[:, 1] != NO_FORK
        positions.append(take(tables, where[forks]))
        hands.append(where[forks])
        actions.append(draws.actions[forks])
        log_probs.append(draws.log_probs[forks])
        return draws.actions[:, 0]

    iteration.play(tables, seating, choose_and_keep, prune=prune)
    return join(positions), np.concatenate(hands), Draws(np.concatenate(actions), np.concatenate(log_probs))


def _coached_ends(iteration: Iteration, positions: Tables, seating: Seating, actions: Indices) -> list[Tables]:
    """A scripted teacher is far cheaper than the network. It is not left to finish auctions: it would misread them."""
    lines = join([_after(positions, actions[:, 0]), _after(positions, actions[:, 1])])
    iteration.play(lines, np.concatenate([seating, seating]), until=DISCARD)
    play_out(iteration.teacher, iteration.rules, lines)
    return np.split(lines, 2)


def _after(positions: Tables, moves: Indices) -> Tables:
    everywhere = np.arange(len(positions))
    tables = take(positions, everywhere)
    apply_at(tables, everywhere, np.ascontiguousarray(moves))
    return tables

"""What the weights are fitted to. Both objectives use hands that `club` plays, with some of `beginner`'s moves."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.beginner import Beginner
from fh_agents.bots.club import Club
from fh_agents.bots.club.bot import club_move
from fh_agents.bots.counter.evidence import gather_evidence, pile_odds
from fh_agents.bots.weights import Weights, WeightsRecord
from fh_agents.search.determinization.metropolis import PLACES, hidden_piles
from fh_agents.search.match_equity import match_equity
from fh_env.core.arrays import join, observations_of, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.bids import LEVEL
from fh_env.core.bits import count, has
from fh_env.core.chance import pick
from fh_env.core.episode import Episode
from fh_env.core.knowledge import conceal, unseen_cards
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, TABLE, Tables
from fh_env.deals import new_tables
from fh_env.game import View
from fh_env.matches import play_hands, positions_in, seats_in_turn
from fh_env.playout import play_out
from fh_env.rules import Rules
from fh_env.views import Views
from tools.fit_weights.coordinate_search import sweep

STRAY_MOVES = 0.08  # So that the weights are also fitted for positions that `club` alone would not reach.
MATCH_WEIGHT = 0.75
POINTS_FOR_A_TRICK = 20  # Most cards do not decide the contract, and would otherwise teach nothing.
SWAPS = 12  # for each position
_AT_ONCE = 256  # matches


def fit_club(weights: Weights, rules: Rules, hands: int, tables: Collection[str], seed: int = 0) -> Weights:
    """One step of policy iteration: choose the moves that did best when `club`, with these weights, played on."""
    rng, club = np.random.default_rng(seed), _club_with(weights)
    parts = _decisions(club, rules, hands, rng)
    positions, worths = join(parts), np.concatenate([_worth_of_each_move(club, rules, part) for part in parts])

    def scores(trial: Weights, rows: Indices) -> NDArray[np.float64]:
        return worths[rows, _clubs_moves(trial.record, positions, rows)].astype(np.float64)

    return sweep(weights, scores, len(positions), tables, rng)


def fit_counter(
    weights: Weights, clues: Weights, rules: Rules, hands: int, tables: Collection[str], seed: int = 0
) -> Weights:
    """Clues that tell the true deal from one with two hidden cards swapped. `weights` are the players'."""
    rng = np.random.default_rng(seed)
    positions = join(_decisions(_club_with(weights), rules, hands, rng))
    positions = take(positions, rng.permutation(len(positions))[: 3 * hands])  # A hand's positions say much the same.

    def scores(trial: Weights, rows: Indices) -> NDArray[np.float64]:
        return _log_likelihoods(weights.record, trial.record, positions, rows)

    return sweep(clues, scores, len(positions), tables, rng)


def _club_with(weights: Weights) -> Club:
    club = Club()
    club.weights = weights
    return club


class _Straying:
    def __init__(self, club: Club, rng: np.random.Generator) -> None:
        self._club, self._rng = club, rng

    def act(self, view: View) -> int:
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        strays = self._rng.random(len(views)) < STRAY_MOVES
        return np.where(strays, Beginner().act_batch(views), self._club.act_batch(views))


def _decisions(club: Club, rules: Rules, hands: int, rng: np.random.Generator) -> list[Tables]:
    """The positions with a choice, from about so many hands of whole matches."""
    found, players, seats = [], [_Straying(club, rng)], seats_in_turn(1, rules, _AT_ONCE)
    while hands > 0:
        tables = new_tables(rules, rng.integers(2**64, size=min(_AT_ONCE, hands // 4 + 1), dtype=np.uint64))
        for _, ends in play_hands(players, rules, tables, seats, Episode.of("match")):
            positions, hands = positions_in(ends)[0], hands - len(ends)
            found.append(take(positions, observations_of(positions, positions["to_act"])[1].sum(1) > 1))
    return found


def _worth_of_each_move(club: Club, rules: Rules, positions: Tables) -> NDArray[np.float32]:
    """`[position, action]`, in points, on the true deal."""
    _, masks = observations_of(positions, positions["to_act"])
    rows, actions = (np.ascontiguousarray(axis) for axis in masks.nonzero())
    lines, sides = take(positions, rows), positions["to_act"][rows].astype(np.int64) % rules.sides
    for_tricks = (lines["phase"] != AUCTION) & (LEVEL[lines["contract"]] > 0)
    apply_at(lines, np.arange(len(lines)), actions)
    play_out(club, rules, lines)
    worths, tricks = np.zeros(masks.shape, np.float32), lines["tricks"][np.arange(len(lines)), sides] * for_tricks
    worths[rows, actions] = match_equity(lines, sides, MATCH_WEIGHT) + np.float32(POINTS_FOR_A_TRICK) * tricks
    return worths


@large_kernel
def _clubs_moves(weights: WeightsRecord, positions: Tables, rows: Indices) -> Indices:
    moves = np.empty(len(rows), np.int64)
    for n in range(len(rows)):
        moves[n] = club_move(weights, positions[rows[n]], 0)
    return moves


@large_kernel
def _log_likelihoods(
    weights: WeightsRecord, clues: WeightsRecord, positions: Tables, rows: Indices
) -> NDArray[np.float64]:
    """Of the true deal, against each of some swaps. A position's swaps are the same every time."""
    totals, view, rng = np.zeros(len(rows)), np.empty(1, TABLE)[0], np.empty(1, np.uint64)
    for n in range(len(rows)):
        table = positions[rows[n]]
        conceal(table, table.to_act, view)
        odds, floors, ceilings = gather_evidence(weights, clues, table, table.to_act)
        known, piles, unseen = (
            (weights, clues, floors, ceilings),
            hidden_piles(view, table),
            unseen_cards(view, view.viewer),
        )
        rng[0] = rows[n]
        for _ in range(SWAPS * (count(unseen) > 1)):
            card, other, lead = pick(rng, unseen), pick(rng, unseen), 0
            for place in range(PLACES):
                if has(piles[place], card) != has(piles[place], other):
                    held, swapped = (card, other) if has(piles[place], card) else (other, card)
                    lead += odds[place, held] - odds[place, swapped] + pile_odds(view, known, place, piles[place])
                    lead -= pile_odds(view, known, place, piles[place] ^ 1 << card ^ 1 << other)
            totals[n] -= np.logaddexp(0.0, -lead / 100)
    return totals

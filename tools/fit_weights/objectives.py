"""What the weights are fitted to. Both objectives use hands that `club` plays, with some of `beginner`'s moves."""

import functools
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.beginner import Beginner
from fh_agents.bots.club import Club
from fh_agents.bots.club.bot import club_move
from fh_agents.bots.counter.evidence import Evidence, gather_evidence, pile_odds
from fh_agents.bots.weights import Weights, WeightsRecord
from fh_agents.search.determinization.metropolis import PLACES, Words, hidden_piles
from fh_agents.search.equals import legal_masks
from fh_agents.search.equity import fitted_equity
from fh_agents.search.playouts import in_every_seat, try_moves
from fh_env.core.arrays import join, take
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import LEVEL
from fh_env.core.bits import count, has
from fh_env.core.chance import pick
from fh_env.core.episode import Episode
from fh_env.core.knowledge import conceal, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, TABLE, Table, Tables
from fh_env.deals import new_tables
from fh_env.game import View
from fh_env.matches import play_hands, positions_in, seats_in_turn
from fh_env.rules import Rules
from fh_env.views import Views
from tools.fit_weights.coordinate_search import sweep

STRAY_MOVES = 0.08  # So that the weights are also fitted for positions that `club` alone would not reach.
POINTS_FOR_A_TRICK = 20  # Most cards do not decide the contract, and would otherwise teach nothing.
POSITIONS_FOR_EACH_HAND = 3  # For the clues, about which a hand's positions say much the same.
SWAPS_FOR_EACH_POSITION = 12
_MATCHES_AT_ONCE = 256


def fit_club(weights: Weights, rules: Rules, hands: int, tables: Collection[str], seed: int = 0) -> Weights:
    """Take one step of policy iteration: choose the moves that did best when `club`, with these weights, played on."""
    rng = np.random.default_rng(seed)
    club = _club_with(weights)
    positions = _decisions(club, rules, hands, rng)
    worths = _worth_of_each_move(club, rules, positions)

    def scores(trial: Weights, rows: Indices) -> NDArray[np.float64]:
        return worths[rows, _clubs_moves(trial.record, positions, rows)].astype(np.float64)

    return sweep(weights, scores, len(positions), tables, rng)


def fit_counter(
    weights: Weights, clues: Weights, rules: Rules, hands: int, tables: Collection[str], seed: int = 0
) -> Weights:
    """Fit clues that tell the true deal from one with two hidden cards swapped. `weights` are the players'."""
    rng = np.random.default_rng(seed)
    positions = _decisions(_club_with(weights), rules, hands, rng)
    positions = take(positions, rng.permutation(len(positions))[: POSITIONS_FOR_EACH_HAND * hands])

    def scores(trial: Weights, rows: Indices) -> NDArray[np.float64]:
        return _log_likelihoods(weights.record, trial.record, positions, rows)

    return sweep(clues, scores, len(positions), tables, rng)


def _club_with(weights: Weights) -> Club:
    club = Club()
    club.weights = weights
    return club


class _Straying:
    """`club`, but for some moves that are `beginner`'s."""

    def __init__(self, club: Club, rng: np.random.Generator) -> None:
        self._club = club
        self._rng = rng

    def act(self, view: View) -> int:
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        strays = self._rng.random(len(views)) < STRAY_MOVES
        return np.where(strays, Beginner().act_batch(views), self._club.act_batch(views))


def _decisions(club: Club, rules: Rules, hands: int, rng: np.random.Generator) -> Tables:
    """Return the positions with a choice, from about so many hands of whole matches."""
    players = [_Straying(club, rng)]
    seats = seats_in_turn(1, rules, _MATCHES_AT_ONCE)
    found = []
    while hands > 0:
        matches = min(_MATCHES_AT_ONCE, hands // 4 + 1)
        tables = new_tables(rules, rng.integers(2**64, size=matches, dtype=np.uint64))
        for _, ends in play_hands(players, rules, tables, seats, Episode.of("match")):
            hands -= len(ends)
            positions = positions_in(ends)[0]
            has_choice = legal_masks(positions, np.arange(len(positions))).sum(1) > 1
            found.append(take(positions, has_choice))
    return join(found)


def _worth_of_each_move(club: Club, rules: Rules, positions: Tables) -> NDArray[np.float32]:
    """Return, as `[position, action]`, what each legal move is worth on the true deal, in points."""
    legal = legal_masks(positions, np.arange(len(positions)))
    tricks_count = (positions["phase"] != AUCTION) & (LEVEL[positions["contract"]] > 0)
    worths = np.zeros(legal.shape, np.float32)
    for action in np.flatnonzero(legal.any(0)):
        rows = np.flatnonzero(legal[:, action])
        equity = functools.partial(_equity_with_tricks, tricks_count[rows])
        worths[rows, action] = try_moves(rules, take(positions, rows), [action], in_every_seat(club), equity)[0]
    return worths


def _equity_with_tricks(tricks_count: Flags, ends: Tables, sides: Indices) -> NDArray[np.float32]:
    tricks = np.where(tricks_count, ends["tricks"][np.arange(len(ends)), sides], 0)
    return fitted_equity(ends, sides) + POINTS_FOR_A_TRICK * tricks.astype(np.float32)


@large_kernel
def _clubs_moves(weights: WeightsRecord, positions: Tables, rows: Indices) -> Indices:
    moves = np.empty(len(rows), np.int64)
    for n in range(len(rows)):
        moves[n] = club_move(weights, positions[rows[n]])
    return moves


@large_kernel
def _log_likelihoods(
    weights: WeightsRecord, clues: WeightsRecord, positions: Tables, rows: Indices
) -> NDArray[np.float64]:
    """Return how surely the clues prefer each true deal to some swaps, which are the same every time."""
    totals = np.zeros(len(rows))
    view = np.empty(1, TABLE)[0]
    rng = np.empty(1, np.uint64)
    for n in range(len(rows)):
        table = positions[rows[n]]
        conceal(table, table.to_act, view)
        unseen = unseen_cards(view, view.viewer)
        if count(unseen) < 2:
            continue
        evidence = gather_evidence(weights, clues, table, table.to_act)
        piles = hidden_piles(view, table)
        rng[0] = rows[n]
        for _ in range(SWAPS_FOR_EACH_POSITION):
            card = pick(rng, unseen)
            other = pick(rng, unseen)
            lead = _lead_over_swap(weights, clues, view, evidence, piles, card, other)
            totals[n] -= np.logaddexp(0.0, -lead / 100)
    return totals


@kernel
def _lead_over_swap(
    weights: WeightsRecord, clues: WeightsRecord, view: Table, evidence: Evidence, piles: Words, card: int, other: int
) -> int:
    """Return the log odds, in hundredths, of these piles against the same with two cards swapped."""
    known = (weights, clues, evidence.floors, evidence.ceilings)
    both = (1 << card) | (1 << other)
    lead = 0
    for place in range(PLACES):
        pile = piles[place]
        if has(pile, card) != has(pile, other):
            held = card if has(pile, card) else other
            swapped_in = other if has(pile, card) else card
            lead += evidence.odds[place, held] - evidence.odds[place, swapped_in]
            lead += pile_odds(view, known, place, pile) - pile_odds(view, known, place, pile ^ both)
    return lead

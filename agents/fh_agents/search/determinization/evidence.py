"""The evidence of the other seats' moves: how likely each was to play as it did, had it held certain cards.

A seat decides from its own cards and from what all can see. So each seat's likelihood stands apart from the others',
and is worked out only once for any cards.

Nobody knows who sits at the table, so each likelihood is a row, with a column for each *kind* of player: the network
itself, a loose player who only tends to agree with the network, and then each of some strangers.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equals import distinct_choices, lowest_equal, lowest_equals
from fh_env.agent import CompiledAgent
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Indices, conceal_at
from fh_env.core.bits import count, has, lowest
from fh_env.core.knowledge import ruled_out, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, DISCARD, PLAY, TABLE, Table, Tables, copy_into
from fh_env.core.turn import apply
from fh_env.game import View
from fh_env.matches import positions_in
from fh_env.views import Views

NETWORK, LOOSE, FIRST_STRANGER = range(3)

Floats = NDArray[np.float64]
Logits = NDArray[np.float32]

# A move that is `gap` logits behind the network's favourite has the odds (1 + gap / scale) ** -power. That tail is
# heavy, so no move rules a deal out, and yet a chain can tell a near miss from a wild one. Each row is a kind.
_SCALES = np.array([1.0, 2.0])
_POWERS_FOR_CARDS = np.array([4.0, 2.5])
_POWERS_FOR_CALLS = np.array([7.0, 4.0])  # Few hands make a high bid, so a heavier tail would let in too many others.
_WIDEST_GAP = 60.0
# The odds of playing a card while holding a lower equal, which the network never does.
_HIGHER_EQUAL_BY_NETWORK = 0.05
_HIGHER_EQUAL_BY_OTHERS = 0.5
_STRANGERS_LAPSES = 0.1  # The share of its moves that a stranger makes as a loose player would.


class Network(Protocol):
    """What scores the moves of the seat to act, as a `Policy` does."""

    def logits(self, tables: Tables, where: Indices) -> Logits:
        """Return `[n, action]` logits at each chosen table, with minus infinity for a move that it never makes."""


class Evidence:
    """The moves that one view has seen the others make, as a judge of the cards that they might have held."""

    def __init__(self, view: View, network: Network, strangers: Sequence[CompiledAgent]) -> None:
        self.view = view
        self._network = network
        self._strangers = strangers
        self._kinds = FIRST_STRANGER + len(strangers)
        self._higher_equal = np.full(self._kinds, _HIGHER_EQUAL_BY_OTHERS)
        self._higher_equal[NETWORK] = _HIGHER_EQUAL_BY_NETWORK

        # What each mover saw, but for its own cards, is the same in every deal. So any deal will do to find it.
        positions, _ = positions_in(as_tables(view.sample(0).table))
        self._positions = np.empty(len(positions), TABLE)
        conceal_at(positions, np.arange(len(positions)), self._positions)
        is_anothers = positions["to_act"] != view.seat
        self._calls = np.flatnonzero(is_anothers & (positions["phase"] == AUCTION))
        self._discards = np.flatnonzero(is_anothers & (positions["phase"] == DISCARD))
        self._plays = np.flatnonzero(is_anothers & (positions["phase"] == PLAY))

        self._of_calls = _Memo(self._judge_calls, self._kinds)
        self._of_play = _Memo(self._judge_play, self._kinds)
        self._thrown: dict[int, list[int]] = {}

    def of_calls(self, seats: Indices, dealt: Indices) -> Floats:
        """Return `[deal, n, kind]`: the likelihood of the calls of `seats[n]`, had it been dealt `dealt[deal, n]`."""
        return self._of_calls.look_up(seats, dealt)

    def of_play(self, seats: Indices, held: Indices) -> Floats:
        """Return the same for each seat's discards and cards. A declarer's `held` includes the kitty."""
        if len(self._discards) + len(self._plays) == 0:
            return np.ones((*held.shape, self._kinds))
        return self._of_play.look_up(seats, held)

    def discards(self, held: Indices) -> Indices:
        """Return `[deal, n]`: what a hidden declarer threw away, from each set of cards that `of_play` has judged."""
        if len(self._discards) == 0:
            return np.empty((len(held), 0), np.int64)
        return np.array([self._thrown[cards] for cards in held.tolist()])

    def _judge_calls(self, seats: Indices, dealt: Indices) -> Floats:
        return self._judge(self._calls, seats, dealt, np.empty((len(seats), 0), np.int64))

    def _judge_play(self, seats: Indices, held: Indices) -> Floats:
        likelihoods = np.ones((len(seats), self._kinds))
        thrown = np.zeros((len(seats), len(self._discards)), np.int64)
        declarers = np.flatnonzero(seats == self.view.table["declarer"])
        if len(self._discards) and len(declarers):
            thrown[declarers], odds = self._discard(held[declarers])
            likelihoods[declarers] = odds[:, LOOSE, None]
            likelihoods[declarers, NETWORK] = odds[:, NETWORK]
            self._thrown.update(zip(held[declarers].tolist(), thrown[declarers].tolist(), strict=True))
        return likelihoods * self._judge(self._plays, seats, held, thrown)

    def _discard(self, held: Indices) -> tuple[Indices, Floats]:
        """Let the network discard from each hand as far as the play allows, and return the odds that it would.

        If the discards were a pile like any other, few swaps would leave them sensible, and the chains would stall.
        """
        tables = _before_discarding(self._positions[self._discards[0]], held)
        everywhere = np.arange(len(held))
        thrown = np.empty((len(held), len(self._discards)), np.int64)
        odds = np.ones((len(held), FIRST_STRANGER))
        for number in range(len(self._discards)):
            logits = self._network.logits(tables, everywhere)
            thrown[:, number] = _throw(self.view.table, tables, logits, _SCALES, _POWERS_FOR_CARDS, odds)
        return thrown, odds

    def _judge(self, moves: Indices, seats: Indices, held: Indices, thrown: Indices) -> Floats:
        """Return `[n, kind]`: the likelihood that `seats[n]` made those of these moves that are its own."""
        views, hands, actions, higher_equals = _choices(self.view.table, self._positions, moves, seats, held, thrown)
        likelihoods = self._higher_equal ** higher_equals[:, None]
        if len(views) == 0:
            return likelihoods

        everywhere = np.arange(len(views))
        odds = np.empty((len(views), self._kinds))
        powers = _POWERS_FOR_CALLS if views[0]["phase"] == AUCTION else _POWERS_FOR_CARDS
        _write_odds(views, self._network.logits(views, everywhere), actions, _SCALES, powers, odds)
        for kind, stranger in enumerate(self._strangers, FIRST_STRANGER):
            its_actions = stranger.act_batch(Views(self.view.rules, views)).astype(np.int8)
            agrees = lowest_equals(views, everywhere, its_actions) == lowest_equals(views, everywhere, actions)
            odds[:, kind] = (1 - _STRANGERS_LAPSES) * agrees + _STRANGERS_LAPSES * odds[:, LOOSE]
        np.multiply.at(likelihoods, hands, odds)
        return likelihoods


class _Memo:
    """The likelihoods of every seat and set of cards that a judge has been asked about."""

    _SEAT_SHIFT = 56  # A key is a set of cards, with the seat above them.

    def __init__(self, judge: Callable[[Indices, Indices], Floats], kinds: int) -> None:
        self._judge = judge
        self._rows: dict[int, int] = {}
        self._likelihoods = np.empty((0, kinds))

    def look_up(self, seats: Indices, cards: Indices) -> Floats:
        keys = (cards | (seats << self._SEAT_SHIFT)).ravel().tolist()
        new = [key for key in dict.fromkeys(keys) if key not in self._rows]
        if new:
            self._rows.update(zip(new, range(len(self._rows), len(self._rows) + len(new)), strict=True))
            new_seats, new_cards = np.divmod(np.array(new), 1 << self._SEAT_SHIFT)
            self._likelihoods = np.concatenate([self._likelihoods, self._judge(new_seats, new_cards)])
        rows = np.array([self._rows[key] for key in keys], np.int64)
        return self._likelihoods[rows.reshape(cards.shape)]


@large_kernel
def _choices(
    view: Table, positions: Tables, moves: Indices, seats: Indices, held: Indices, thrown: Indices
) -> tuple[Tables, Indices, NDArray[np.int8], Indices]:
    """List the real choices that each seat would have faced at these moves: its views, its numbers and its actions.

    Last comes, for each seat, how often it played a card while holding a lower equal.
    """
    most = 0
    for seat in seats:
        for move in moves:
            most += view.movers[move] == seat
    views = np.empty(most, TABLE)
    hands = np.empty(most, np.int64)
    actions = np.empty(most, np.int8)
    higher_equals = np.zeros(len(seats), np.int64)

    found = 0
    for n in range(len(seats)):
        for move in moves:
            if view.movers[move] != seats[n]:
                continue
            table = views[found]
            copy_into(positions[move], table)
            _hold(table, held[n], thrown[n])
            higher_equals[n] += lowest_equal(table, view.moves[move]) != view.moves[move]
            if count(distinct_choices(table)) > 1:
                hands[found] = n
                actions[found] = view.moves[move]
                found += 1
    return views[:found], hands[:found], actions[:found], higher_equals


@kernel
def _hold(table: Table, held: int, thrown: Indices) -> None:
    """Give the seat to act these cards, less those that it has played or thrown away."""
    seat = table.to_act
    table.dealt[seat] = held
    if table.phase != AUCTION and seat == table.declarer:
        # Which of its cards came from the kitty is taken to make no difference to how it plays them.
        table.kitty = 0
        for _ in range(table.rules.kitty_size):
            table.kitty |= 1 << lowest(held & ~table.kitty)
        table.dealt[seat] ^= table.kitty
        table.discards = 0
        for n in range(len(thrown)):
            table.discards |= 1 << thrown[n]
            table.moves[table.call_count + n] = thrown[n]
    table.hands[seat] = held & ~table.played[seat] & ~table.discards


@large_kernel
def _before_discarding(position: Table, held: Indices) -> Tables:
    tables = np.empty(len(held), TABLE)
    nothing = np.empty(0, np.int64)
    for n in range(len(held)):
        copy_into(position, tables[n])
        _hold(tables[n], held[n], nothing)
    return tables


@large_kernel
def _throw(view: Table, tables: Tables, logits: Logits, scales: Floats, powers: Floats, odds: Floats) -> Indices:
    """Make the network's best discard that fits the view at each table, and scale `odds` by those of any that fits."""
    thrown = np.empty(len(tables), np.int64)
    for n in range(len(tables)):
        table = tables[n]
        fitting = table.hands[table.declarer] & unseen_cards(view, view.viewer)
        shown_out = fitting & ruled_out(view, view.declarer)
        if count(shown_out) == view.discard_count - table.discard_count:
            fitting = shown_out

        scored = 0  # The cards that the network scores in place of those.
        best = -np.inf
        thrown[n] = lowest(fitting)
        while fitting:
            card = lowest(fitting)
            fitting &= fitting - 1
            stand_in = _scored_as(table, logits[n], card)
            scored |= 1 << stand_in
            if logits[n, stand_in] > best:
                best = logits[n, stand_in]
                thrown[n] = card
        for kind in range(len(scales)):
            odds[n, kind] *= _chance(logits[n], 0, scored, scales[kind], powers[kind])
        apply(table, thrown[n])
    return thrown


@large_kernel
def _write_odds(
    views: Tables, logits: Logits, actions: NDArray[np.int8], scales: Floats, powers: Floats, odds: Floats
) -> None:
    """Write the chance that each kind of player that follows the network makes the action in each view."""
    for n in range(len(views)):
        action = _scored_as(views[n], logits[n], actions[n])
        for kind in range(len(scales)):
            odds[n, kind] = _chance(logits[n], action, 1, scales[kind], powers[kind])


@kernel
def _scored_as(table: Table, logits: Logits, action: int) -> int:
    """Return the action or its lowest equal, whichever the network likes better."""
    equal = lowest_equal(table, action)
    return action if logits[action] > logits[equal] else equal


@large_kernel
def _chance(logits: Logits, first: int, actions: int, scale: float, power: float) -> float:
    """Return the chance of making one of a set of actions, in which bit 0 stands for `first`."""
    best = logits.max()
    chosen = 0.0
    total = 0.0
    for action in range(len(logits)):
        is_chosen = 0 <= action - first < 63 and has(actions, action - first)
        if is_chosen or logits[action] > -np.inf:
            gap = min(best - logits[action], _WIDEST_GAP)
            weight = (1 + gap / scale) ** -power
            total += weight
            chosen += weight * is_chosen
    return chosen / total

"""Metropolis chains over whole deals, which come to visit each as often as it explains the other seats' moves.

A chain's state is some *piles*: the ten cards dealt to each seat, the kitty, and a stock of the cards that nothing
tells of. A step offers to swap a few cards between two piles. All the chains step together, to share the network's
batches.
"""

from typing import NamedTuple

import numpy as np

from fh_agents.search.determinization.evidence import Evidence, Floats
from fh_env.core.arrays import take
from fh_env.core.batched import Flags, Indices
from fh_env.core.bits import count
from fh_env.core.cards import HAND_SIZE, SUIT_CARDS, SUITS
from fh_env.core.chance import below, draw, pick, pick_many, streams, uniform
from fh_env.core.deal import rewind
from fh_env.core.knowledge import exposed_cards, hand_size, ruled_out, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, HIDDEN, MAX_SEATS, NOBODY, TABLE, Rng, Table, Tables, copy_into
from fh_env.core.turn import apply

KITTY = MAX_SEATS
STOCK = MAX_SEATS + 1
PILES = STOCK + 1

_FIRST_SHARPNESS = 0.3
_LEAST_EVENNESS = 0.7  # The chains are resampled when their effective number falls below this share.
_SHARE_WITHIN_A_SUIT = 0.3  # Such a swap keeps each hand's shape, and so is accepted more often.
_MOST_SWAPPED = 2  # cards from each pile


class Imagined(NamedTuple):
    """Some deals, and the players that are imagined in each."""

    deals: Tables
    kinds: Indices
    """The kind of player in each seat, as `[deal, seat]`."""

    def at(self, where: Indices) -> "Imagined":
        """Return a copy of the chosen deals, with their players."""
        return Imagined(take(self.deals, where), self.kinds[where])


class Chains:
    """A chain from each of some deals that agree with the evidence's view.

    `priors[seat, kind]` is the chance that each seat is each kind of player, before any of its moves are seen.
    """

    def __init__(self, evidence: Evidence, priors: Floats, starts: Tables, rng: np.random.Generator) -> None:
        self._evidence = evidence
        self._view = evidence.view.table
        self._rng = rng
        self._stream = streams(int(rng.integers(2**63)))
        movers = set(self._view["movers"][: self._view["move_count"]].tolist())
        self._seats = np.array(sorted(movers - {evidence.view.seat}), np.int64)
        self._priors = priors

        self._allowed, sizes = _room(self._view, self._seats)
        self._pairs = np.triu(np.outer(sizes, sizes), 1).astype(float)
        self._piles = _piles_of(self._view, self._seats, starts)
        self._calls_fit = self._fit(self._of_calls(self._piles))
        self._whole_fit = self._fit(self._of_calls(self._piles) * self._of_play(self._piles))

    def __len__(self) -> int:
        return len(self._piles)

    def settle(self, steps: int, selection: float) -> None:
        """Bring the chains from their starts to deals that explain the moves. This is sequential Monte Carlo.

        The evidence counts for more at each step, so that a chain can leave a poor start. As it does, chains that
        explain little give way to copies of better ones. Copies stay next to each other.

        `selection` is the share of the evidence that counts for that. It should be below 1 where the starts already
        reflect some of the evidence, and lower still where the chains are few, or one would crowd out the rest.
        """
        log_weights = np.zeros(len(self))
        counted = 0.0
        for sharpness in np.linspace(1, _FIRST_SHARPNESS, steps)[::-1]:
            log_weights += selection * (sharpness - counted) * self._whole_fit
            counted = sharpness
            weights = np.exp(log_weights - log_weights.max())
            if weights.sum() ** 2 < _LEAST_EVENNESS * len(self) * np.square(weights).sum():
                kept = in_proportion(weights, len(self), self._rng.random())
                self._piles = self._piles[kept]
                self._calls_fit = self._calls_fit[kept]
                self._whole_fit = self._whole_fit[kept]
                log_weights[:] = 0
            self.step(sharpness)

    def step(self, sharpness: float = 1.0) -> None:
        """Offer each chain one swap. The calls judge it first, which often spares the dearer judgement of the play."""
        if len(self._seats) == 0 or not self._pairs.any():
            return
        offers = _offers(self._view, self._piles, self._allowed, self._pairs, self._stream)
        of_calls = self._of_calls(offers)
        calls_fit = self._fit(of_calls)
        calls_gain = calls_fit - self._calls_fit
        passed = np.flatnonzero(self._accepts(sharpness * calls_gain))

        whole_fit = self._fit(of_calls[passed] * self._of_play(offers[passed]))
        play_gain = whole_fit - self._whole_fit[passed] - calls_gain[passed]
        is_accepted = self._accepts(sharpness * play_gain)
        moved = passed[is_accepted]
        self._piles[moved] = offers[moved]
        self._calls_fit[moved] = calls_fit[moved]
        self._whole_fit[moved] = whole_fit[is_accepted]

    def imagined(self) -> Imagined:
        """Return each chain's deal as a whole game, with players who could have made the moves so far."""
        thrown = self._evidence.discards(self._piles[:, self._view["declarer"]] | self._piles[:, KITTY])
        deals = _games_of(self._view, self._piles, thrown, self._stream)
        chances = np.tile(self._priors, (len(self), 1, 1))
        chances[:, self._seats] *= self._of_calls(self._piles) * self._of_play(self._piles)
        kinds = self._rng.multinomial(1, chances / chances.sum(2, keepdims=True)).argmax(2)
        return Imagined(deals, kinds)

    def _of_calls(self, piles: Indices) -> Floats:
        return self._evidence.of_calls(self._seats, piles[:, self._seats])

    def _of_play(self, piles: Indices) -> Floats:
        kitties = np.where(self._seats == self._view["declarer"], piles[:, KITTY, None], 0)
        return self._evidence.of_play(self._seats, piles[:, self._seats] | kitties)

    def _fit(self, likelihoods: Floats) -> Floats:
        """Return the log likelihood of each deal, whatever kinds of player hold it."""
        fit: Floats = np.log((likelihoods * self._priors[self._seats]).sum(2)).sum(1)
        return fit

    def _accepts(self, gains: Floats) -> Flags:
        return gains > -self._rng.exponential(size=len(gains))


def in_proportion(weights: Floats, size: int, offset: float = 0.5) -> Indices:
    """Pick so many indices, in order, each as often as its weight says. This is systematic resampling."""
    ends = weights.cumsum()
    return np.searchsorted(ends, (np.arange(size) + offset) / size * ends[-1])


@kernel
def _is_kitty_with_another(view: Table) -> bool:
    return view.phase != AUCTION and view.declarer != NOBODY and view.declarer != view.viewer


@large_kernel
def _room(view: Table, seats: Indices) -> tuple[Indices, Indices]:
    """Return for each pile the cards that may move in and out of it, and roughly how many of those it holds."""
    unseen = unseen_cards(view, view.viewer)
    allowed = np.zeros(PILES, np.int64)
    sizes = np.zeros(PILES, np.int64)
    for seat in seats:
        allowed[seat] = unseen & ~ruled_out(view, seat)
        sizes[seat] = hand_size(view, seat)
    spare = count(unseen) - sizes.sum()
    if _is_kitty_with_another(view):
        # Any of the declarer's cards may have come from the kitty, and any unseen card may have been thrown away.
        allowed[KITTY] = unseen | view.played[view.declarer] | exposed_cards(view)
        allowed[view.declarer] = allowed[KITTY]
        sizes[KITTY] = view.rules.kitty_size
        spare += count(exposed_cards(view)) - view.discard_count
    allowed[STOCK] = unseen
    sizes[STOCK] = spare
    return allowed, sizes


@large_kernel
def _piles_of(view: Table, seats: Indices, deals: Tables) -> Indices:
    """Return `[deal, pile]`. The stock takes in a kitty that nobody has seen, and the hands of seats yet to move.

    Where two passes end the auction, a seat's first move may be a card.
    """
    piles = np.zeros((len(deals), PILES), np.int64)
    for n in range(len(deals)):
        piles[n, view.viewer] = deals[n].dealt[view.viewer]
        for seat in seats:
            piles[n, seat] = deals[n].dealt[seat]
        if view.phase != AUCTION:
            piles[n, KITTY] = deals[n].kitty
        piles[n, STOCK] = view.rules.cards - piles[n].sum()
    return piles


@large_kernel
def _offers(view: Table, piles: Indices, allowed: Indices, pairs: Floats, rng: Rng) -> Indices:
    """Return each chain's piles after a random swap, which is as likely as the swap that would undo it."""
    offers = piles.copy()
    ends = pairs.ravel().cumsum()
    for n in range(len(piles)):
        pair = np.searchsorted(ends, uniform(rng) * ends[-1], side="right")
        here, there = divmod(pair, PILES)
        ours = piles[n, here] & allowed[here] & allowed[there]
        theirs = piles[n, there] & allowed[here] & allowed[there]
        size = 1 + below(rng, _MOST_SWAPPED)
        if uniform(rng) < _SHARE_WITHIN_A_SUIT:
            suit = _a_shared_suit(view, ours, theirs, rng)
            ours &= suit
            theirs &= suit
            size = 1
        size = min(size, count(ours), count(theirs))
        swapped = pick_many(rng, ours, size) | pick_many(rng, theirs, size)
        offers[n, here] ^= swapped
        offers[n, there] ^= swapped
        if not _can_be_discarded(view, offers[n]):
            offers[n, here] ^= swapped
            offers[n, there] ^= swapped
    return offers


@kernel
def _a_shared_suit(view: Table, ours: int, theirs: int, rng: Rng) -> int:
    """Return the cards of a random suit that both sets hold some of, or no cards if there is none."""
    shared = 0
    for suit in range(SUITS):
        cards = SUIT_CARDS[view.trumps, suit]
        if ours & cards and theirs & cards:
            shared |= 1 << suit
    return SUIT_CARDS[view.trumps, pick(rng, shared)] if shared else 0


@kernel
def _can_be_discarded(view: Table, piles: Indices) -> bool:
    """Say whether the declarer could have thrown away all that it holds of the suits that it has shown out of."""
    if not _is_kitty_with_another(view):
        return True
    unseen = (piles[view.declarer] | piles[KITTY]) & unseen_cards(view, view.viewer)
    return count(unseen & ruled_out(view, view.declarer)) <= view.discard_count


@large_kernel
def _games_of(view: Table, piles: Indices, thrown: Indices, rng: Rng) -> Tables:
    """Deal out each chain's stock, and replay the view's moves on its deal."""
    tables = np.empty(len(piles), TABLE)
    for n in range(len(piles)):
        table = tables[n]
        copy_into(view, table)
        stock = piles[n, STOCK]
        for seat in range(view.rules.seats):
            table.dealt[seat] = piles[n, seat] or pick_many(rng, stock, HAND_SIZE)
            stock &= ~table.dealt[seat]
        table.kitty = piles[n, KITTY] or pick_many(rng, stock, view.rules.kitty_size)
        table.viewer = NOBODY
        table.rng[0] = draw(rng)
        rewind(table)
        for move in range(view.move_count):
            action = view.moves[move]
            apply(table, thrown[n, move - view.call_count] if action == HIDDEN else action)
    return tables

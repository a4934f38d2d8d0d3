"""Dealing the unseen cards as a network believes they lie.

A deal's probability is in proportion to the product of its cards' weights, among the deals that give each hand its size
and respect its voids. As in `fh_env.core.sampling`, counting makes the draw exact.

A holder is the seat so many places to the viewer's left, or 0 for nobody. The places still to fill in the hidden hands
are the digits of one mixed-radix number, the `need`, in which each holder has a stride. Nobody's pile needs no digit.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bits import count, has, nth
from fh_env.core.chance import uniform
from fh_env.core.knowledge import hand_size, ruled_out, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.sampling import complete_table, is_hidden
from fh_env.core.table import MAX_SEATS, Rng, Table, Tables, copy_into

_FLOOR = 1e-3  # No card is beyond belief, since a stranger may bid or play in any way.
_NO_HOLDER = 0

Floats = NDArray[np.float64]


@large_kernel
def deal_believed(view: Table, beliefs: NDArray[np.float32], rng: Rng, tables: Tables) -> None:
    """Fill `tables` with full games that agree with the view, by the weights `beliefs[card, holder]`."""
    unseen = unseen_cards(view, view.viewer)
    places = np.zeros(MAX_SEATS, np.int64)
    strides = np.zeros(MAX_SEATS, np.int64)
    needs = 1
    for holder in range(1, view.rules.seats):
        if is_hidden(view, _seat_of(view, holder)):
            places[holder] = hand_size(view, _seat_of(view, holder))
            strides[holder] = needs
            needs *= places[holder] + 1

    weights = _weights(view, beliefs, unseen, places)
    room = _room(places, strides, needs)
    mass = _mass(weights, room, strides)
    for i in range(len(tables)):
        table = tables[i]
        copy_into(view, table)
        need = needs - 1
        stock = unseen
        for n in range(len(weights) - 1, -1, -1):
            holder = _draw_holder(mass[n], weights[n], room[need], strides, need, rng)
            need -= strides[holder]
            if holder != _NO_HOLDER:
                card = 1 << nth(unseen, n)
                table.hands[_seat_of(view, holder)] |= card
                stock ^= card
        complete_table(table, stock, rng)


@kernel
def _seat_of(view: Table, holder: int) -> int:
    return int((view.viewer + holder) % view.rules.seats)


@kernel
def _weights(view: Table, beliefs: NDArray[np.float32], unseen: int, places: Indices) -> Floats:
    """Return `[n, holder]`: the weight of the `n`th unseen card with that holder, which is 0 where it cannot be."""
    weights = np.zeros((count(unseen), MAX_SEATS))
    for holder in range(view.rules.seats):
        for n in range(len(weights)):
            card = nth(unseen, n)
            if holder == _NO_HOLDER or (places[holder] and not has(ruled_out(view, _seat_of(view, holder)), card)):
                weights[n, holder] = beliefs[card, holder] + _FLOOR
    return weights


@kernel
def _room(places: Indices, strides: Indices, needs: int) -> Indices:
    """Return, for each need, the set of holders that can take another card. Dividing for every card would be slow."""
    room = np.full(needs, 1 << _NO_HOLDER, np.int64)
    for holder in np.flatnonzero(places):
        places_left = np.arange(needs) // strides[holder] % (places[holder] + 1)
        room |= (places_left > 0) << holder
    return room


@kernel
def _mass(weights: Floats, room: Indices, strides: Indices) -> Floats:
    """Return `[n, need]`: the total weight of the ways in which the lowest `n` cards fill those places."""
    mass = np.zeros((len(weights) + 1, len(room)))
    mass[0, 0] = 1
    for n in range(len(weights)):
        for need in range(len(room)):
            for holder in range(MAX_SEATS):
                if has(room[need], holder):
                    mass[n + 1, need] += weights[n, holder] * mass[n, need - strides[holder]]
    return mass


@kernel
def _draw_holder(mass: Floats, weights: Floats, room: int, strides: Indices, need: int, rng: Rng) -> int:
    """Draw one card's holder, in proportion to its weight there and to the mass of the ways to deal the rest."""
    drawn = _NO_HOLDER
    total = 0.0
    for holder in range(MAX_SEATS):
        if has(room, holder):
            share = weights[holder] * mass[need - strides[holder]]
            total += share
            if uniform(rng) * total < share:
                drawn = holder
    return drawn

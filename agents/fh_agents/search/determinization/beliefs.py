"""Dealing the unseen cards as a network believes they lie.

A deal's probability is in proportion to the product of its cards' weights, among the deals that give
each hand its size and respect its voids. As in `fh_env.core.sampling`, counting makes the draw exact.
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

Floats = NDArray[np.float64]


@large_kernel
def deal_believed(view: Table, beliefs: NDArray[np.float32], rng: Rng, tables: Tables) -> None:
    """Fill `tables` with full games. `beliefs[card, n]` is for the seat `n` to the left, with 0 for nobody."""
    unseen, seats = unseen_cards(view, view.viewer), view.rules.seats
    # The places left in the hidden hands are the digits of one mixed-radix number. Nobody's pile needs no digit.
    places, strides = np.zeros(MAX_SEATS, np.int64), np.zeros(MAX_SEATS, np.int64)
    weights, size = np.zeros((count(unseen), MAX_SEATS)), 1
    for step in range(seats):
        seat = (view.viewer + step) % seats
        if step and is_hidden(view, seat):
            places[step], strides[step] = hand_size(view, seat), size
            size *= places[step] + 1
        for n in range(len(weights)):
            card = nth(unseen, n)
            if step == 0 or (places[step] and not has(ruled_out(view, seat), card)):
                weights[n, step] = beliefs[card, step] + _FLOOR

    room = _room(places, strides, size)
    mass = _mass(weights, room, strides)
    for i in range(len(tables)):
        table, need, stock = tables[i], size - 1, unseen
        copy_into(view, table)
        for n in range(len(weights), 0, -1):
            step = _draw_holder(mass[n - 1], weights[n - 1], room[need], strides, need, rng)
            need -= strides[step]
            if step:
                card = 1 << nth(unseen, n - 1)
                table.hands[(view.viewer + step) % seats] |= card
                stock ^= card
        complete_table(table, stock, rng)


@kernel
def _room(places: Indices, strides: Indices, size: int) -> Indices:
    """`room[need]`: the set of holders that can take another card. Dividing for every card would be slow."""
    room = np.ones(size, np.int64)
    for step in np.flatnonzero(places):
        room |= (np.arange(size) // strides[step] % (places[step] + 1) > 0) << step
    return room


@kernel
def _mass(weights: Floats, room: Indices, strides: Indices) -> Floats:
    """`mass[n, need]`: the total weight of the ways that the lowest `n` cards fill those places."""
    mass = np.zeros((len(weights) + 1, len(room)))
    mass[0, 0] = 1
    for n in range(len(weights)):
        for need in range(len(room)):
            for step in range(MAX_SEATS):
                if has(room[need], step):
                    mass[n + 1, need] += weights[n, step] * mass[n, need - strides[step]]
    return mass


@kernel
def _draw_holder(mass: Floats, weights: Floats, room: int, strides: Indices, need: int, rng: Rng) -> int:
    holder, total = 0, 0.0
    for step in range(MAX_SEATS):
        if has(room, step):
            share = weights[step] * mass[need - strides[step]]
            total += share
            if uniform(rng) * total < share:
                holder = step
    return holder

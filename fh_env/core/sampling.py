"""Dealing the unseen cards so that every deal that fits a view is equally likely.

Drawing at random and rejecting can take for ever once seats have shown out. So we count instead: for
each card in turn and each number of places left in the restricted hands, how many ways remain. Each
card then goes to a hand in proportion to the ways that leaves.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bits import count, has, highest, nth
from fh_env.core.chance import draw, pick, pick_many, uniform
from fh_env.core.knowledge import hand_size, is_exposed, ruled_out, took_kitty, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, MAX_SEATS, NOBODY, Rng, Table, Tables, copy_into

Ways = NDArray[np.float64]


@kernel
def is_hidden(view: Table, seat: int) -> bool:
    """Whether a seat's hand is hidden from the viewer."""
    return seat != view.viewer and not (seat == view.declarer and is_exposed(view))


@kernel
def _restrictions(view: Table) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Return for each seat the cards that it may hold, its places to fill (0 if unrestricted), and its stride.

    The places left in all restricted hands are the digits of one mixed-radix number, the `need`.
    """
    allowed = np.zeros(MAX_SEATS, np.int64)
    places = np.zeros(MAX_SEATS, np.int64)
    strides = np.ones(MAX_SEATS + 1, np.int64)
    unseen = unseen_cards(view, view.viewer)
    for seat in range(MAX_SEATS):
        if seat < view.rules.seats and is_hidden(view, seat) and unseen & ruled_out(view, seat):
            allowed[seat] = unseen & ~ruled_out(view, seat)
            places[seat] = hand_size(view, seat)
        strides[seat + 1] = strides[seat] * (places[seat] + 1)
    return allowed, places, strides


@large_kernel
def count_ways(view: Table) -> Ways:
    """Count the deals that fit a view: `ways[n, need]` is how the lowest `n` unseen cards can fill those places."""
    allowed, _, strides = _restrictions(view)
    unseen = unseen_cards(view, view.viewer)
    ways = np.zeros((count(unseen) + 1, strides[MAX_SEATS]))
    ways[0, 0] = 1
    for n in range(1, len(ways)):
        card = nth(unseen, n - 1)
        for need in range(strides[MAX_SEATS]):
            ways[n, need] = ways[n - 1, need]
        for seat in range(MAX_SEATS):
            if has(allowed[seat], card):
                for block in range(0, strides[MAX_SEATS], strides[seat + 1]):
                    for need in range(block + strides[seat], block + strides[seat + 1]):
                        ways[n, need] += ways[n - 1, need - strides[seat]]
    return ways


@large_kernel
def sample_table(view: Table, ways: Ways, rng: Rng, table: Table) -> None:
    """Make `table` a full game that agrees with `view`, with a fresh future. `ways` is from `count_ways`."""
    copy_into(view, table)
    stock = unseen_cards(view, view.viewer)
    if ways.shape[1] > 1:
        stock = _deal_restricted(view, ways, rng, table)
    for seat in range(view.rules.seats):
        if is_hidden(view, seat) and not table.hands[seat]:
            table.hands[seat] = pick_many(rng, stock, hand_size(view, seat))
            stock ^= table.hands[seat]
    complete_table(table, stock, rng)


@large_kernel
def sample_tables(view: Table, rng: Rng, tables: Tables) -> None:
    """Make each table a full game that agrees with `view`, with a future of its own."""
    ways = count_ways(view)
    for i in range(len(tables)):
        sample_table(view, ways, rng, tables[i])


@kernel
def complete_table(table: Table, stock: int, rng: Rng) -> None:
    """Turn a view whose hidden hands have been filled in into a game. `stock` is the unseen cards left over."""
    for seat in range(table.rules.seats):
        if seat != table.viewer:
            table.dealt[seat] = table.hands[seat] | table.played[seat]
    if not took_kitty(table, table.viewer):
        _imagine_kitty(table, stock, rng)
    table.viewer = NOBODY
    table.rng[0] = draw(rng)


@kernel
def _deal_restricted(view: Table, ways: Ways, rng: Rng, table: Table) -> int:
    """Fill the hands of the seats that have shown out, and return the cards left."""
    allowed, places, strides = _restrictions(view)
    unseen = unseen_cards(view, view.viewer)
    stock = unseen
    need = strides[MAX_SEATS] - 1
    for n in range(count(unseen), 0, -1):
        card = highest(unseen)
        unseen ^= 1 << card
        ticket = uniform(rng) * ways[n, need] - ways[n - 1, need]
        taker = NOBODY
        for seat in range(MAX_SEATS):
            if ticket >= 0 and places[seat] and has(allowed[seat], card) and ways[n - 1, need - strides[seat]]:
                taker = seat
                ticket -= ways[n - 1, need - strides[seat]]
        if taker != NOBODY:
            table.hands[taker] |= 1 << card
            stock ^= 1 << card
            places[taker] -= 1
            need -= strides[taker]
    return stock


@kernel
def _imagine_kitty(table: Table, stock: int, rng: Rng) -> None:
    if table.phase == AUCTION or table.declarer == NOBODY:
        table.kitty = pick_many(rng, stock, table.rules.kitty_size)
        return
    for n in range(table.discard_count):
        card = pick(rng, stock & ~table.discards)
        table.discards |= 1 << card
        table.moves[table.call_count + n] = card
    with_kitty = table.dealt[table.declarer] | table.discards
    table.kitty = pick_many(rng, with_kitty, table.rules.kitty_size)
    table.dealt[table.declarer] = with_kitty ^ table.kitty

"""Arrays of tables, and the arrays that a network reads from them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fh_env.core.batched import Flags, Indices, observe_all
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import CARDS
from fh_env.core.history import HISTORY_SHAPE, write_histories
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.table import MAX_SEATS, TABLE, Table, Tables

STATE_SIZE = OBSERVATION_SIZE + (MAX_SEATS + 2) * CARDS
"""A state, which shows every card to a centralised critic, has this many elements."""

PACKED_SIZE = OBSERVATION_SIZE // 8

_RAW = np.dtype((np.void, TABLE.itemsize))  # NumPy copies these as bytes, rather than field by field.


def as_tables(table: Table) -> Tables:
    """Return one table as an array of one, in the same memory."""
    return np.asarray(table).reshape(1)


def take(tables: Tables, where: Indices | Flags) -> Tables:
    """Return a copy of the chosen tables."""
    return tables.view(_RAW)[where].view(TABLE)


def join(parts: Sequence[Tables]) -> Tables:
    """Return a copy of several arrays of tables, end to end."""
    return np.concatenate([part.view(_RAW) for part in parts]).view(TABLE)


def observations_of(tables: Tables, seats: ArrayLike) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Return the observation and the action mask of one seat at each table."""
    observations = np.empty((len(tables), OBSERVATION_SIZE), np.int8)
    masks = np.empty((len(tables), ACTION_COUNT), np.int8)
    observe_all(tables, np.array(seats, np.int64), observations, masks)
    return observations, masks


def pack(observations: NDArray[np.int8]) -> NDArray[np.uint8]:
    """Pack observations at a bit an element, low bits first."""
    return np.packbits(observations, axis=-1, bitorder="little")


def histories_of(tables: Tables, seats: ArrayLike) -> NDArray[np.int8]:
    """Return the hand's moves at each table, as one seat there saw them."""
    histories = np.zeros((len(tables), *HISTORY_SHAPE), np.int8)
    write_histories(tables, np.array(seats, np.int64), histories)
    return histories


def states_of(tables: Tables) -> NDArray[np.int8]:
    """Return each table's state: seat 0's observation, then 53 cards each for the hands, kitty and discards."""
    piles = np.column_stack([tables["hands"], tables["kitty"], tables["discards"]])
    pile_bytes = piles.astype("<i8", order="C")[..., None].view(np.uint8)
    cards = np.unpackbits(pile_bytes, axis=-1, count=CARDS, bitorder="little")
    observations, _ = observations_of(tables, np.zeros(len(tables)))
    return np.hstack([observations, cards.reshape(len(tables), -1).view(np.int8)])

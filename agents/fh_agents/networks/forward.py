"""The forward pass of one specialist of the built-in network, as far as its logits, in kernels.

Torch and ONNX Runtime make a trip through memory for every operation, which costs a network this small more than its
arithmetic. These kernels take a few tables at a time through every layer.
"""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from fh_agents.networks.features import SUIT_ACTIONS, SUITLESS_ACTIONS, Features, Wiring, encode_tables
from fh_agents.networks.layers import Linear, Matrix, Norm, Rounded, aligned, linear, normalise, relu
from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import SUITS
from fh_env.core.native import simd
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import Tables

_CHUNK = 16  # tables

Forward = Callable[[Tables, Indices, Matrix], None]
"""A function that writes `[n, action]` logits for the seat to act at each chosen table."""


class _Ends(NamedTuple):
    """The layers outside the blocks. These and `_Block`'s have the names that they have in torch."""

    read_suit: Linear
    read_table: Linear
    context: Linear
    norm: Norm
    suit_policy: Linear
    table_policy: Linear


class _Block(NamedTuple):
    suit_norm: Norm
    table_norm: Norm
    gather: Linear
    broadcast: Linear
    expand: Linear
    project: Linear


class _Work(NamedTuple):
    """One chunk's activations. A suit's rows are together: `suit * _CHUNK + table`."""

    suits: Matrix
    normed: Matrix
    inner: Matrix
    table: Matrix
    gathered: Matrix
    shared: Matrix
    scratch: Rounded


def can_compile(width: int) -> bool:
    """Say whether this processor can run a network of this width in kernels."""
    return simd.IS_SUPPORTED and width % simd.TILE_COLUMNS == 0


def compiled(wiring: Wiring, width: int, blocks: int, weights: Mapping[str, Matrix]) -> Forward:
    """Return the forward pass of a specialist with these weights.

    It raises `KeyError` or `ValueError` unless they are those of such a network, since kernels check no bounds.
    """

    def copied(name: str, *shape: int) -> Matrix:
        return np.array(weights[name], np.float32).reshape(shape)

    def layer(name: str, inputs: int, outputs: int, has_bias: bool = True) -> Linear:
        bias = copied(f"{name}.bias", outputs) if has_bias else None
        return Linear.of(copied(f"{name}.weight", outputs, inputs), bias)

    def norm(name: str, size: int) -> Norm:
        return Norm(copied(f"{name}.weight", size), copied(f"{name}.bias", size))

    def block(name: str) -> _Block:
        return _Block(
            norm(f"{name}.suit_norm", width),
            norm(f"{name}.table_norm", 2 * width),
            layer(f"{name}.gather", 4 * width, 2 * width),
            layer(f"{name}.broadcast", 2 * width, width),
            layer(f"{name}.expand", width, width, has_bias=False),
            layer(f"{name}.project", width, width, has_bias=False),
        )

    ends = _Ends(
        layer("read_suit", wiring.suit_features, width, has_bias=False),
        layer("read_table", len(wiring.table_sources), 2 * width),
        layer("context", 2 * width, width),
        norm("norm", width),
        layer("suit_policy", width, wiring.places + SUIT_ACTIONS),
        layer("table_policy", 3 * width, len(SUITLESS_ACTIONS)),
    )
    body = tuple(block(f"blocks.{number}") for number in range(blocks))
    return functools.partial(_forward, wiring, ends, body)


@large_kernel
def _blank(rows: int, columns: int) -> Matrix:
    return aligned(np.zeros((rows, columns), np.float32))


@large_kernel
def _forward(
    wiring: Wiring, ends: _Ends, blocks: tuple[_Block, ...], tables: Tables, where: Indices, logits: Matrix
) -> None:
    width = len(ends.norm.gain)
    rows = SUITS * _CHUNK
    by_suit = _blank(rows, wiring.suit_features)
    by_table = _blank(_CHUNK, len(wiring.table_sources))
    slots = np.empty((_CHUNK, ACTION_COUNT), np.int64)
    features = Features(by_suit.reshape(SUITS, _CHUNK, wiring.suit_features), by_table, slots)

    widest = max(wiring.suit_features, by_table.shape[1], width) + 1  # An odd number of inputs is padded.
    work = _Work(
        suits=_blank(rows, width),
        normed=_blank(rows, width),
        inner=_blank(rows, width),
        table=_blank(_CHUNK, 2 * width),
        gathered=_blank(_CHUNK, 2 * width),
        shared=_blank(_CHUNK, width),
        scratch=Rounded(aligned(np.zeros(rows * widest, np.int16)), np.empty(rows, np.float32)),
    )
    joined = _blank(_CHUNK, 4 * width)
    summary = _blank(_CHUNK, 3 * width)

    row_slots = wiring.places + SUIT_ACTIONS
    suit_logits = _blank(rows, len(ends.suit_policy.bias))
    table_logits = _blank(_CHUNK, len(ends.table_policy.bias))
    by_slot = np.empty(SUITS * row_slots + len(ends.table_policy.bias), np.float32)

    for start in range(0, len(where), _CHUNK):
        chunk = where[start : start + _CHUNK]
        encode_tables(wiring, tables, chunk, features)
        _read(ends, by_suit, by_table, work)
        for block in blocks:
            _block(block, work, joined)
        normalise(ends.norm, work.suits, work.normed)
        _join(work.table, work.normed, 1 / SUITS, summary)
        linear(ends.suit_policy, work.normed, suit_logits, work.scratch)
        linear(ends.table_policy, summary, table_logits, work.scratch)

        # The network scores slots. Put each table's in a row, and pick out the one that stands for each action.
        for i in range(len(chunk)):
            for suit in range(SUITS):
                for slot in range(row_slots):
                    by_slot[suit * row_slots + slot] = suit_logits[suit * _CHUNK + i, slot]
            for slot in range(table_logits.shape[1]):
                by_slot[SUITS * row_slots + slot] = table_logits[i, slot]
            for action in range(ACTION_COUNT):
                logits[start + i, action] = by_slot[slots[i, action]]


@large_kernel
def _read(ends: _Ends, by_suit: Matrix, by_table: Matrix, work: _Work) -> None:
    """Turn the features into the first activations of the table and of its suits."""
    table = work.table
    linear(ends.read_table, by_table, table, work.scratch)
    for row in range(len(table)):
        for i in range(table.shape[1]):
            table[row, i] = relu(table[row, i])
    linear(ends.context, table, work.shared, work.scratch)
    linear(ends.read_suit, by_suit, work.suits, work.scratch)
    _mix(work.suits, work.shared)


@large_kernel
def _block(block: _Block, work: _Work, joined: Matrix) -> None:
    """Run one block: the table gathers from the suits, trumps apart, and then tells each of them."""
    suits, normed, inner, table, gathered, shared, scratch = work
    width = suits.shape[1]
    normalise(block.suit_norm, suits, normed)
    _join(table, normed, 1 / 2, joined)
    for row in range(len(table)):
        trumps = joined[row, 2 * width :]
        for i in range(width):
            trumps[i] = normed[row, i]
    linear(block.gather, joined, gathered, scratch)
    for row in range(len(table)):
        for i in range(2 * width):
            gathered[row, i] = table[row, i] + relu(gathered[row, i])
    normalise(block.table_norm, gathered, table)
    linear(block.broadcast, table, shared, scratch)
    linear(block.expand, normed, inner, scratch)
    _mix(inner, shared)
    linear(block.project, inner, normed, scratch)
    for row in range(len(suits)):
        for i in range(width):
            suits[row, i] += normed[row, i]


@large_kernel
def _mix(suits: Matrix, shared: Matrix) -> None:
    """Add each table's shared vector to its four suits, and rectify."""
    for row in range(len(suits)):
        for i in range(suits.shape[1]):
            suits[row, i] = relu(suits[row, i] + shared[row % _CHUNK, i])


@large_kernel
def _join(table: Matrix, suits: Matrix, scale: float, out: Matrix) -> None:
    """Start each row of `out` with the table's vector, and end it with the scaled sum of the suits."""
    width = suits.shape[1]
    for row in range(_CHUNK):
        for i in range(2 * width):
            out[row, i] = table[row, i]
        end = out[row, out.shape[1] - width :]
        for i in range(width):
            total = suits[row, i] + suits[_CHUNK + row, i] + suits[2 * _CHUNK + row, i] + suits[3 * _CHUNK + row, i]
            end[i] = np.float32(scale) * total

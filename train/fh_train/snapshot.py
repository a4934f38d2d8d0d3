"""A network frozen for play. Rollouts spend most of their time here.

Torch makes a trip through memory for every operation, which costs a network this small more than its arithmetic.
So where the processor allows, kernels repeat `Specialist.trunk` and `.policy` on a few tables at a time.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from fh_env.core.bids import ACTION_COUNT
from fh_env.core.cards import SUITS
from fh_env.core.jit import large_kernel
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_env.threads import even_shares, share_out
from fh_train import matrices
from fh_train.features import SUIT_ACTIONS, Features, Wiring, encode, features_of
from fh_train.matrices import TILE_COLUMNS, Linear, Matrix, Norm, Rounded, linear, normalise, relu
from fh_train.network import Network
from fh_train.specialist import Specialist

_KERNEL_CHUNK = 16
_TORCH_CHUNK = 512  # Larger batches spill out of the processor's cache.
_WORTH_A_THREAD = 128  # tables


class _Ends(NamedTuple):
    """The layers outside the blocks. These and `_Block`'s have the names that they have in `Specialist`."""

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
    """One chunk's activations. A suit's rows are together: `suit * _KERNEL_CHUNK + table`."""

    suits: Matrix
    normed: Matrix
    inner: Matrix
    table: Matrix
    gathered: Matrix
    shared: Matrix
    scratch: Rounded


class Snapshot:
    """Take a new one whenever the weights change."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.is_compiled = (
            matrices.IS_SUPPORTED and network.device.type == "cpu" and network.shape.width % TILE_COLUMNS == 0
        )
        self._specialists = [
            _in_kernels(network[number]) if self.is_compiled else functools.partial(_in_torch, network[number])
            for number in range(network.shape.specialists)
        ]

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table. Only those of legal actions mean anything."""
        logits = np.empty((len(where), ACTION_COUNT), np.float32)
        for number, places in self._network.referrals(tables, where):
            logits[places] = self._specialists[number](tables, where[places])
        return logits


def _in_torch(specialist: Specialist, tables: Tables, where: Indices) -> Matrix:
    chunks, logits = len(where) // _TORCH_CHUNK + 1 if specialist.device.type == "cpu" else 1, []
    with torch.inference_mode(), specialist.fast_arithmetic():
        for chunk in np.array_split(where, chunks):
            features = features_of(specialist.wiring, tables, chunk)
            by_slot = specialist.policy(*specialist.read(features)).float().cpu().numpy()
            logits.append(np.take_along_axis(by_slot, features.slots, 1))
    return np.concatenate(logits)


def _in_kernels(specialist: Specialist) -> Callable[[Tables, Indices], Matrix]:
    ends = _Ends._make(_packed(specialist, name) for name in _Ends._fields)
    blocks = tuple(_Block._make(_packed(block, name) for name in _Block._fields) for block in specialist.blocks)

    def run(tables: Tables, where: Indices) -> Matrix:
        logits = np.empty((len(where), ACTION_COUNT), np.float32)
        forward = functools.partial(_forward, specialist.wiring, ends, blocks, tables)
        threads = max(min(torch.get_num_threads(), len(where) // _WORTH_A_THREAD), 1)
        share_out(lambda share: forward(where[share], logits[share]), even_shares(len(where), threads))
        return logits

    return run


def _packed(module: torch.nn.Module, name: str) -> Linear | Norm:
    layer = getattr(module, name)
    return Linear.of(layer) if isinstance(layer, torch.nn.Linear) else Norm.of(layer)


@large_kernel
def _blank(rows: int, columns: int) -> Matrix:
    return np.zeros((rows, columns), np.float32)


@large_kernel
def _forward(
    wiring: Wiring, ends: _Ends, blocks: tuple[_Block, ...], tables: Tables, where: Indices, logits: Matrix
) -> None:
    n, rows, width = _KERNEL_CHUNK, SUITS * _KERNEL_CHUNK, len(ends.norm.gain)
    suit_features, row_slots = wiring.suit_features, wiring.places + SUIT_ACTIONS
    by_suit, by_table = _blank(rows, suit_features), _blank(n, len(wiring.table_sources))
    features = Features(by_suit.reshape(SUITS, n, suit_features), by_table, np.empty((n, ACTION_COUNT), np.int64))
    widest = max(suit_features, by_table.shape[1], width) + 1
    scratch = Rounded(np.zeros(rows * widest, np.int16), np.empty(rows, np.float32))
    work = _Work(
        _blank(rows, width),
        _blank(rows, width),
        _blank(rows, width),
        _blank(n, 2 * width),
        _blank(n, 2 * width),
        _blank(n, width),
        scratch,
    )
    joined, summary = _blank(n, 4 * width), _blank(n, 3 * width)
    by_slot = np.empty(SUITS * row_slots + len(ends.table_policy.bias), np.float32)
    suit_logits, table_logits = _blank(rows, len(ends.suit_policy.bias)), _blank(n, len(ends.table_policy.bias))

    for start in range(0, len(where), n):
        chunk = where[start : start + n]
        by_suit.fill(0)
        encode(wiring, tables, chunk, features)
        _read(ends, by_suit, by_table, work)
        for block in blocks:
            _block(block, work, joined)
        normalise(ends.norm, work.suits, work.normed)
        _join(work.table, work.normed, 1 / SUITS, summary)
        linear(ends.suit_policy, work.normed, suit_logits, scratch)
        linear(ends.table_policy, summary, table_logits, scratch)
        for i in range(len(chunk)):
            for suit in range(SUITS):
                for slot in range(row_slots):
                    by_slot[suit * row_slots + slot] = suit_logits[suit * n + i, slot]
            for slot in range(table_logits.shape[1]):
                by_slot[SUITS * row_slots + slot] = table_logits[i, slot]
            for action in range(ACTION_COUNT):
                logits[start + i, action] = by_slot[features.slots[i, action]]


@large_kernel
def _read(ends: _Ends, by_suit: Matrix, by_table: Matrix, work: _Work) -> None:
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
            suits[row, i] = relu(suits[row, i] + shared[row % _KERNEL_CHUNK, i])


@large_kernel
def _join(table: Matrix, suits: Matrix, scale: float, out: Matrix) -> None:
    """Start each row of `out` with the table's vector, and end it with the scaled sum of the suits."""
    n, width = _KERNEL_CHUNK, suits.shape[1]
    for row in range(n):
        for i in range(2 * width):
            out[row, i] = table[row, i]
        end = out[row, out.shape[1] - width :]
        for i in range(width):
            total = suits[row, i] + suits[n + row, i] + suits[2 * n + row, i] + suits[3 * n + row, i]
            end[i] = np.float32(scale) * total

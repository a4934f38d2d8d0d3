"""A specialist's logits in half precision, with two Triton kernels to a block.

Its layers are so narrow that torch would spend nearly all its time in moving activations to memory and back. Between
kernels there is only each position's `state`, which is the table's vector and the four suits' after their norm, the
suits' own `residuals`, and the `context` that the table hands down to them.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor, nn

from fh_env.core.cards import SUITS
from fh_train.gpu.features import BITS, ROWS, Packed
from fh_train.models.specialist import Block, Specialist

TABLE_TILE = {"tile": 128, "num_warps": 8, "num_stages": 3}
SUIT_TILE = {"tile": 64, "num_warps": 4, "num_stages": 2}

_SUITS, _ROWS, _BITS, _STEP = map(tl.constexpr, (SUITS, ROWS, BITS, 64))
_STATE = tl.constexpr(2 + SUITS)  # widths
_Layers = list[tuple[Tensor | None, ...]]  # The weights for each run of a kernel.


class Fused:
    """Take a new one whenever the weights change."""

    @torch.no_grad()
    def __init__(self, specialist: Specialist) -> None:
        self._used = specialist.norm.weight.numel()
        self._width = width = max(triton.next_power_of_2(self._used), _STEP.value // 2)
        blocks = [block for block in specialist.blocks if isinstance(block, Block)]
        norms = [_norm(norm, width) for norm in (*(block.suit_norm for block in blocks), specialist.norm)]
        features = max(specialist.features.suit_size, specialist.features.table_size)
        features += -features % BITS

        read_table = _linear(specialist.read_table, features, 2 * width)
        self._table_layers: _Layers = [(*read_table, None, *_linear(specialist.context, 2 * width, width))]
        self._suit_layers: _Layers = [(_padded(specialist.read_suit.weight.T, features, width), None, norms[0])]
        for block, norm in zip(blocks, norms[1:], strict=True):
            table, trumps, every_suit = block.gather.weight.T.split([2 * self._used, self._used, self._used])
            gather = self._over_state(table, [trumps + every_suit / 2, *[every_suit / 2] * (SUITS - 1)], 2 * width)
            then = _norm(block.table_norm, 2 * width), *_linear(block.broadcast, 2 * width, width)
            self._table_layers.append((gather, _padded(block.gather.bias, 2 * width), *then))
            expand, project = (_padded(layer.weight.T, width, width) for layer in (block.expand, block.project))
            self._suit_layers.append((expand, project, norm))

        by_suit, by_table = specialist.suit_policy, specialist.table_policy
        table, every_suit = by_table.weight.T.split([2 * self._used, self._used])
        own_slots = torch.block_diag(*[by_suit.weight.T] * SUITS)
        suits = torch.cat([own_slots, every_suit.repeat(SUITS, 1) / SUITS], 1).chunk(SUITS)
        biases = torch.cat([by_suit.bias.repeat(SUITS), by_table.bias])
        slots = triton.next_power_of_2(len(biases))
        head = self._over_state(nn.functional.pad(table, (own_slots.shape[1], 0)), list(suits), slots)
        self._head = head.T, _padded(biases, slots)

    def _over_state(self, table: Tensor, suits: list[Tensor], outputs: int) -> Tensor:
        parts = _padded(table, 2 * self._width, outputs), *(_padded(suit, self._width, outputs) for suit in suits)
        return torch.cat(parts)

    def __call__(self, packed: Packed) -> Tensor:
        n, width, sizes = len(packed.words), self._width, (self._width, self._used, packed.words.shape[2])
        whole = n + -n % max(TABLE_TILE["tile"], SUIT_TILE["tile"])
        state, residuals, context = (self._head[1].new_empty(whole, each * width) for each in (2 + SUITS, SUITS, 1))
        for table_layer, suit_layer in zip(self._table_layers, self._suit_layers, strict=True):
            tiles = whole // TABLE_TILE["tile"], SUITS * whole // SUIT_TILE["tile"]
            _table[tiles[:1]](packed.words, n, state, context, *table_layer, *sizes, **TABLE_TILE)
            _suits[tiles[1:]](packed.words, n, state, context, residuals, *suit_layer, *sizes, **SUIT_TILE)
        return nn.functional.linear(state[:n], *self._head).gather(1, packed.slots.long())


def _padded(weight: Tensor, *shape: int) -> Tensor:
    padded = weight.new_zeros(shape, dtype=torch.float16)
    padded[tuple(map(slice, weight.shape))] = weight
    return padded


def _linear(layer: nn.Linear, inputs: int, outputs: int) -> tuple[Tensor, Tensor]:
    return _padded(layer.weight.T, inputs, outputs), _padded(layer.bias, outputs)


def _norm(norm: nn.LayerNorm, width: int) -> Tensor:
    return _padded(torch.stack([norm.weight, norm.bias]), 2, width)


@triton.jit(do_not_specialize=["words", "n"])
def _table(
    words: tl.tensor, n: tl.tensor, state: tl.tensor, context: tl.tensor,
    read: tl.tensor, bias: tl.tensor, norm: tl.tensor, hand_down: tl.tensor, hand_down_bias: tl.tensor,
    width: tl.constexpr, used: tl.constexpr, length: tl.constexpr, tile: tl.constexpr,
) -> None:  # fmt: skip
    """With no `norm`, it reads the features."""
    rows = tl.program_id(0).to(tl.int64) * tile + tl.arange(0, tile)
    units, own = tl.arange(0, 2 * width), state + rows[:, None] * (_STATE * width)
    if norm is None:
        table = _from_bits(words + (tl.minimum(rows, n - 1) * _ROWS + _SUITS) * length, read, length, 2 * width)
        table = tl.maximum(table + tl.load(bias + units), 0).to(tl.float16)
    else:
        total = tl.zeros((tile, 2 * width), tl.float32)
        for start in range(0, _STATE * width, _STEP):
            part = tl.load(own + start + tl.arange(0, _STEP))
            total = tl.dot(part, _matrix(read + start * 2 * width, _STEP, 2 * width), total)
        table = _normed(tl.load(own + units) + tl.maximum(total + tl.load(bias + units), 0), norm, 2 * used)
    tl.store(own + units, table)
    handed = tl.dot(table, _matrix(hand_down, 2 * width, width)) + tl.load(hand_down_bias + tl.arange(0, width))
    tl.store(context + rows[:, None] * width + tl.arange(0, width), handed)


@triton.jit(do_not_specialize=["words", "n"])
def _suits(
    words: tl.tensor, n: tl.tensor, state: tl.tensor, context: tl.tensor, residuals: tl.tensor,
    read: tl.tensor, project: tl.tensor, norm: tl.tensor,
    width: tl.constexpr, used: tl.constexpr, length: tl.constexpr, tile: tl.constexpr,
) -> None:  # fmt: skip
    """A row is one suit of one position. With no `project`, it reads the features."""
    rows, units = tl.program_id(0).to(tl.int64) * tile + tl.arange(0, tile), tl.arange(0, width)
    positions, suits = rows // _SUITS, rows % _SUITS
    own = state + (positions * _STATE + 2 + suits)[:, None] * width + units
    kept, handed = residuals + rows[:, None] * width + units, tl.load(context + positions[:, None] * width + units)
    if project is None:
        first = words + (tl.minimum(positions, n - 1) * _ROWS + suits) * length
        residual = tl.maximum(_from_bits(first, read, length, width) + handed, 0)
    else:
        hidden = tl.maximum(tl.dot(tl.load(own), _matrix(read, width, width)) + handed, 0)
        residual = tl.dot(hidden.to(tl.float16), _matrix(project, width, width)) + tl.load(kept)
    tl.store(kept, residual)
    tl.store(own, _normed(residual, norm, used))


@triton.jit
def _matrix(weights: tl.tensor, height: tl.constexpr, width: tl.constexpr) -> tl.tensor:
    return tl.load(weights + tl.arange(0, height)[:, None] * width + tl.arange(0, width))


@triton.jit
def _from_bits(first_words: tl.tensor, weights: tl.tensor, length: tl.constexpr, width: tl.constexpr) -> tl.tensor:
    total = tl.zeros((first_words.shape[0], width), tl.float32)
    for word in range(length):
        bits = tl.load(first_words + word)[:, None] >> tl.arange(0, _BITS) & 1
        total = tl.dot(bits.to(tl.float16), _matrix(weights + word * _BITS * width, _BITS, width), total)
    return total


@triton.jit
def _normed(rows: tl.tensor, norm: tl.tensor, used: tl.constexpr) -> tl.tensor:
    """Units past those `used` are padding, and stay 0."""
    width: tl.constexpr = rows.shape[1]
    units = tl.arange(0, width)
    centred = tl.where(units < used, rows - tl.sum(rows, 1, keep_dims=True) / used, 0)
    scaled = centred * tl.rsqrt(tl.sum(centred * centred, 1, keep_dims=True) / used + 1e-5)
    return (scaled * tl.load(norm + units) + tl.load(norm + width + units)).to(tl.float16)

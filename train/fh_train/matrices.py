"""Layers as kernels, for processors with AVX-512 BF16. Sums are float32 and products bfloat16, as under autocast."""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray
from torch import nn

from fh_env.core.jit import kernel, large_kernel

LANES = 16
TILE_ROWS, TILE_COLUMNS = 8, 2 * LANES  # Sixteen registers of sums.
IS_SUPPORTED = "+avx512bf16" in cpu_target.target_context.codegen().magic_tuple()[-1]

Matrix = NDArray[np.float32]
Halves = NDArray[np.uint16]  # Scratch space for bfloat16 numbers.


class Linear(NamedTuple):
    weights: NDArray[np.int16]  # [tile, pair of inputs, column, 2]: in the order that `_tile` reads them
    bias: NDArray[np.float32]

    @classmethod
    def of(cls, layer: nn.Linear) -> "Linear":
        """Outputs are padded to whole tiles."""
        spare = -layer.out_features % TILE_COLUMNS
        weights = nn.functional.pad(layer.weight.detach(), (0, layer.in_features % 2, 0, spare)).bfloat16()
        tiles = weights.view(len(weights) // TILE_COLUMNS, TILE_COLUMNS, -1, 2).transpose(1, 2).contiguous()
        bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach()
        return cls(tiles.view(torch.int16).numpy(), np.pad(bias.numpy(), (0, spare)))


class Norm(NamedTuple):
    gain: NDArray[np.float32]
    bias: NDArray[np.float32]
    epsilon: float

    @classmethod
    def of(cls, layer: nn.LayerNorm) -> "Norm":
        return cls(layer.weight.detach().numpy().copy(), layer.bias.detach().numpy().copy(), layer.eps)


@large_kernel
def linear(layer: Linear, inputs: Matrix, out: Matrix, scratch: Halves) -> None:
    """The number of rows must be a multiple of TILE_ROWS."""
    weights, bias = layer
    pairs, bits = weights.shape[1], inputs.view(np.uint32)
    for row in range(len(inputs)):
        rounded = scratch[2 * pairs * row : 2 * pairs * (row + 1)]
        rounded[-1] = 0  # An odd number of inputs leaves this one over.
        for i in range(bits.shape[1]):
            rounded[i] = np.uint32(bits[row, i] + np.uint32(0x8000)) >> np.uint32(16)
    for tile in range(len(weights)):
        column = tile * TILE_COLUMNS
        for row in range(0, len(inputs), TILE_ROWS):
            _tile(scratch[2 * pairs * row :], weights[tile], bias[column:], out[row, column:], pairs, out.shape[1])


@intrinsic
def _tile(typing: Any, inputs: Any, weights: Any, bias: Any, out: Any, pairs: Any, stride: Any) -> Any:
    """Write one tile of the product, keeping its sums in registers. `stride` is the length of a row of `out`."""
    sums, halves = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_BFloat(), 2 * LANES)
    pair, lanes = ir.IntType(32), ir.VectorType(ir.IntType(32), LANES)
    vectors = TILE_COLUMNS // LANES

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        inputs, weights, bias, out = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], args[:4], strict=True)
        )
        pairs, stride = args[4:]
        dot = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(sums, [sums, halves, halves]), "llvm.x86.avx512bf16.dpbf16ps.512"
        )

        def times(size: Any, n: int) -> Any:
            return builder.mul(size, size.type(n))

        def address(start: Any, kind: Any, *offsets: Any) -> Any:
            """Offsets count four bytes: one float, or one pair."""
            for offset in offsets:
                start = builder.gep(builder.bitcast(start, pair.as_pointer()), [offset], source_etype=pair)
            return builder.bitcast(start, kind.as_pointer())

        def load(start: Any, kind: Any, *offsets: Any) -> Any:
            return builder.load(address(start, kind, *offsets), align=2, typ=kind)

        starts = [pairs.type(vector * LANES) for vector in range(vectors)]
        totals = [
            [cgutils.alloca_once_value(builder, load(bias, sums, start)) for start in starts] for _ in range(TILE_ROWS)
        ]
        with cgutils.for_range(builder, pairs) as loop:
            columns = [load(weights, halves, times(loop.index, TILE_COLUMNS), start) for start in starts]
            for row in range(TILE_ROWS):
                first = builder.insert_element(lanes(None), load(inputs, pair, times(pairs, row), loop.index), pair(0))
                everywhere = builder.bitcast(builder.shuffle_vector(first, first, lanes(None)), halves)
                for total, column in zip(totals[row], columns, strict=True):
                    builder.store(builder.call(dot, [builder.load(total), column, everywhere]), total)
        for row in range(TILE_ROWS):
            for total, start in zip(totals[row], starts, strict=True):
                builder.store(builder.load(total), address(out, sums, times(stride, row), start), align=4)

    return types.void(inputs, weights, bias, out, types.int64, types.int64), emit


class _BFloat(ir.Type):
    """llvmlite has no name for this LLVM type."""

    def _to_string(self) -> str:
        return "bfloat"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _BFloat)

    def __hash__(self) -> int:
        return hash(_BFloat)


@intrinsic
def _plus(typing: Any, total: Any, term: Any) -> Any:
    """An addition that may be reordered, so that a running sum becomes vector code."""
    signature = types.float32(types.float32, types.float32)
    return signature, lambda context, builder, signature, args: builder.fadd(*args, flags=["reassoc", "nsz"])


@large_kernel
def normalise(layer: Norm, inputs: Matrix, out: Matrix) -> None:
    (gain, bias, epsilon), width = layer, inputs.shape[1]
    for row in range(len(inputs)):
        total = squares = np.float32(0)
        for i in range(width):
            total, squares = _plus(total, inputs[row, i]), _plus(squares, inputs[row, i] * inputs[row, i])
        mean = total / np.float32(width)
        scale = np.float32(1 / math.sqrt(max(squares / width - mean * mean, 0) + epsilon))
        for i in range(width):
            out[row, i] = (inputs[row, i] - mean) * scale * gain[i] + bias[i]


@kernel
def relu(value: np.float32) -> np.float32:
    return value if value > 0 else np.float32(0)

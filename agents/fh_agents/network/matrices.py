"""Layers as kernels, for processors with AVX2. They multiply 16-bit integers, which is twice as fast as floats."""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from fh_env.core.jit import kernel, large_kernel

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[-1].split(",")
IS_SUPPORTED = "+avx2" in _FEATURES
LANES = 16 if "+avx512bw" in _FEATURES else 8
TILE_ROWS, TILE_COLUMNS = LANES // 2, 2 * LANES  # The sums fill half of the vector registers.
_MULTIPLY_PAIRS = "llvm.x86.avx512.pmaddw.d.512" if LANES == 16 else "llvm.x86.avx2.pmadd.wd"
_LARGEST_INPUT = 2047
_WEIGHTS_TOTAL = 2**19  # So that no sum, even of the largest inputs, overflows 32 bits.
_EPSILON = 1e-5  # As in torch's LayerNorm.

Matrix = NDArray[np.float32]


class Linear(NamedTuple):
    weights: NDArray[np.int16]  # [tile, pair of inputs, column, 2]: in the order that `_tile` reads them
    units: NDArray[np.float32]  # [column]: what 1 stands for among its weights
    bias: NDArray[np.float32]

    @classmethod
    def of(cls, weight: Matrix, bias: NDArray[np.float32] | None = None) -> "Linear":
        """`weight` is `[output, input]`. Outputs are padded to whole tiles."""
        outputs, inputs = weight.shape
        spare = -outputs % TILE_COLUMNS
        weights = np.pad(weight, ((0, spare), (0, inputs % 2)))
        sizes = np.abs(weights)
        units = np.maximum(sizes.sum(1) / _WEIGHTS_TOTAL, sizes.max(1) / np.iinfo(np.int16).max).clip(min=1e-30)
        with np.errstate(invalid="ignore"):  # A NaN lives on in `units`, and is reported from the results.
            rounded = (weights / units[:, None]).round().astype(np.int16)
        tiles = rounded.reshape(len(weights) // TILE_COLUMNS, TILE_COLUMNS, -1, 2).swapaxes(1, 2).copy()
        return cls(tiles, units, np.pad(np.zeros(outputs, np.float32) if bias is None else bias, (0, spare)))


class Norm(NamedTuple):
    gain: NDArray[np.float32]
    bias: NDArray[np.float32]


class Rounded(NamedTuple):
    """Scratch space for a layer's inputs, as integers."""

    values: NDArray[np.int16]  # row after row
    units: NDArray[np.float32]  # [row]: what 1 stands for


@large_kernel
def linear(layer: Linear, inputs: Matrix, out: Matrix, scratch: Rounded) -> None:
    """The number of rows must be a multiple of TILE_ROWS."""
    (weights, column_units, bias), (values, row_units) = layer, scratch
    pairs, bits = weights.shape[1], inputs.view(np.uint32)
    for row in range(len(inputs)):
        largest = np.uint32(1 << 23)
        for i in range(bits.shape[1]):  # Without its sign, a float's bits sort as it does.
            largest = max(largest, np.uint32(bits[row, i] & np.uint32(0x7FFFFFFF)))
        size = max(np.uint32(largest).view(np.float32), np.float32(1e-30))
        row_units[row], scale = size / np.float32(_LARGEST_INPUT), np.float32(_LARGEST_INPUT) / size
        for i in range(bits.shape[1]):
            values[np.uint64(2 * pairs * row + i)] = np.int32(np.rint(inputs[row, i] * scale))
    for tile in range(len(weights)):
        for row in range(0, len(inputs), TILE_ROWS):
            _tile(values, row_units, weights, column_units, bias, out, row, tile, pairs, out.shape[1])


@intrinsic
def _tile(
    typing: Any, values: Any, row_units: Any, weights: Any, column_units: Any, bias: Any, out: Any,
    first_row: Any, tile: Any, pairs: Any, stride: Any,
) -> Any:  # fmt: skip
    """Write one tile of the product, keeping its sums in registers. `stride` is the length of a row of `out`."""
    pair, single = ir.IntType(32), ir.FloatType()
    sums, floats = ir.VectorType(pair, LANES), ir.VectorType(single, LANES)
    shorts = ir.VectorType(ir.IntType(16), 2 * LANES)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values, row_units, weights, column_units, bias, out = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:6], args[:6], strict=True)
        )
        first_row, tile, pairs, stride = args[6:]
        dot = cgutils.get_or_insert_function(builder.module, ir.FunctionType(sums, [shorts, shorts]), _MULTIPLY_PAIRS)

        def address(start: Any, kind: Any, *offsets: Any) -> Any:
            """Offsets count four bytes: one float, or one pair."""
            for offset in offsets:
                start = builder.gep(builder.bitcast(start, pair.as_pointer()), [offset], source_etype=pair)
            return builder.bitcast(start, kind.as_pointer())

        def load(start: Any, kind: Any, *offsets: Any) -> Any:
            return builder.load(address(start, kind, *offsets), align=2, typ=kind)

        def everywhere(value: Any, kind: Any) -> Any:
            first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, pair(0))
            return builder.bitcast(builder.shuffle_vector(first, first, sums(None)), kind)

        whole = pairs.type
        rows = [builder.add(first_row, whole(row)) for row in range(TILE_ROWS)]
        starts, column = [whole(0), whole(LANES)], builder.mul(tile, whole(TILE_COLUMNS))
        totals = [[cgutils.alloca_once_value(builder, sums(None)) for _ in starts] for _ in rows]
        with cgutils.for_range(builder, pairs) as loop:
            offsets = builder.mul(column, pairs), builder.mul(loop.index, whole(TILE_COLUMNS))
            factors = [load(weights, shorts, *offsets, start) for start in starts]
            for row, row_totals in zip(rows, totals, strict=True):
                inputs = everywhere(load(values, pair, builder.mul(pairs, row), loop.index), shorts)
                for total, factor in zip(row_totals, factors, strict=True):
                    builder.store(builder.add(builder.load(total), builder.call(dot, [factor, inputs])), total)
        for row, row_totals in zip(rows, totals, strict=True):
            row_unit = everywhere(load(row_units, single, row), floats)
            for total, start in zip(row_totals, starts, strict=True):
                unit = builder.fmul(row_unit, load(column_units, floats, column, start))
                product = builder.fmul(builder.sitofp(builder.load(total), floats), unit)
                result = builder.fadd(product, load(bias, floats, column, start))
                builder.store(result, address(out, floats, builder.mul(stride, row), column, start), align=4)

    return types.void(values, row_units, weights, column_units, bias, out, *[types.int64] * 4), emit


@intrinsic
def _plus(typing: Any, total: Any, term: Any) -> Any:
    """An addition that may be reordered, so that a running sum becomes vector code."""
    signature = types.float32(types.float32, types.float32)
    return signature, lambda context, builder, signature, args: builder.fadd(*args, flags=["reassoc", "nsz"])


@large_kernel
def normalise(layer: Norm, inputs: Matrix, out: Matrix) -> None:
    (gain, bias), width = layer, inputs.shape[1]
    for row in range(len(inputs)):
        total = squares = np.float32(0)
        for i in range(width):
            total, squares = _plus(total, inputs[row, i]), _plus(squares, inputs[row, i] * inputs[row, i])
        mean = total / np.float32(width)
        scale = np.float32(1 / math.sqrt(max(squares / width - mean * mean, 0) + _EPSILON))
        for i in range(width):
            out[row, i] = (inputs[row, i] - mean) * scale * gain[i] + bias[i]


@kernel
def relu(value: np.float32) -> np.float32:
    return value if value > 0 else np.float32(0)

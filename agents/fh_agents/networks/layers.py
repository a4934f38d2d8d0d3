"""Layers as kernels, for processors with AVX2. They multiply 16-bit integers, which is twice as fast as floats."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.native.simd import TILE_COLUMNS, TILE_ROWS, multiply_tile, unordered_sum

_CACHE_LINE = 64
_LARGEST_INPUT = 2047
_WEIGHTS_TOTAL = 2**19  # So that no sum, even of the largest inputs, overflows 32 bits.
_EPSILON = 1e-5  # As in torch's LayerNorm.

Matrix = NDArray[np.float32]


@large_kernel
def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Return a copy that starts on a cache line, so that no vector of it straddles two."""
    room = np.empty(array.size + _CACHE_LINE, array.dtype)
    start = -np.int64(room.ctypes.data) % _CACHE_LINE // array.itemsize
    copy = room[start : start + array.size]
    for i, item in enumerate(array.flat):
        copy[i] = item
    return copy.reshape(array.shape)


class Linear(NamedTuple):
    """A linear layer, with its weights rounded to 16 bits."""

    weights: NDArray[np.int16]  # [tile, pair of inputs, column, 2]: in the order that `multiply_tile` reads them
    units: NDArray[np.float32]  # [column]: what 1 stands for among its weights
    bias: NDArray[np.float32]

    @classmethod
    def of(cls, weight: Matrix, bias: NDArray[np.float32] | None = None) -> "Linear":
        """Round and arrange a layer whose `weight` is `[output, input]`. The outputs are padded to whole tiles."""
        outputs, inputs = weight.shape
        spare_outputs = -outputs % TILE_COLUMNS
        spare_inputs = -inputs % 2
        weights = np.pad(weight, ((0, spare_outputs), (0, spare_inputs)))

        sizes = np.abs(weights)
        units = np.maximum(sizes.sum(1) / _WEIGHTS_TOTAL, sizes.max(1) / np.iinfo(np.int16).max).clip(min=1e-30)
        units = units.astype(np.float32)  # NumPy 1 would widen them, and `multiply_tile` reads four bytes each.
        with np.errstate(invalid="ignore"):  # A NaN lives on in `units`, and is reported from the results.
            rounded = (weights / units[:, None]).round().astype(np.int16)

        tiles = rounded.reshape(len(weights) // TILE_COLUMNS, TILE_COLUMNS, -1, 2).swapaxes(1, 2).copy()
        if bias is None:
            bias = np.zeros(outputs, np.float32)
        return cls(aligned(tiles), units, np.pad(bias, (0, spare_outputs)))


class Norm(NamedTuple):
    """The weights of a layer normalisation."""

    gain: NDArray[np.float32]
    bias: NDArray[np.float32]


class Rounded(NamedTuple):
    """Scratch space for a layer's inputs, as integers."""

    values: NDArray[np.int16]  # row after row
    units: NDArray[np.float32]  # [row]: what 1 stands for


@large_kernel
def linear(layer: Linear, inputs: Matrix, out: Matrix, scratch: Rounded) -> None:
    """Apply a linear layer to each row of `inputs`. The number of rows must be a multiple of `TILE_ROWS`."""
    weights, column_units, bias = layer
    values, row_units = scratch

    # Scale each row so that its largest input is `_LARGEST_INPUT`, and round it.
    pairs = weights.shape[1]
    bits = inputs.view(np.uint32)
    for row in range(len(inputs)):
        largest = np.uint32(1 << 23)
        for i in range(bits.shape[1]):  # Without its sign, a float's bits sort as it does.
            largest = max(largest, np.uint32(bits[row, i] & np.uint32(0x7FFFFFFF)))
        size = max(np.uint32(largest).view(np.float32), np.float32(1e-30))
        row_units[row] = size / np.float32(_LARGEST_INPUT)
        scale = np.float32(_LARGEST_INPUT) / size
        for i in range(bits.shape[1]):
            values[np.uint64(2 * pairs * row + i)] = np.int32(np.rint(inputs[row, i] * scale))

    for tile in range(len(weights)):
        for row in range(0, len(inputs), TILE_ROWS):
            multiply_tile(values, row_units, weights, column_units, bias, out, row, tile, pairs, out.shape[1])


@large_kernel
def normalise(layer: Norm, inputs: Matrix, out: Matrix) -> None:
    """Apply a layer normalisation to each row of `inputs`."""
    gain, bias = layer
    width = inputs.shape[1]
    for row in range(len(inputs)):
        total = np.float32(0)
        squares = np.float32(0)
        for i in range(width):
            total = unordered_sum(total, inputs[row, i])
            squares = unordered_sum(squares, inputs[row, i] * inputs[row, i])
        mean = total / np.float32(width)
        scale = np.float32(1 / math.sqrt(max(squares / width - mean * mean, 0) + _EPSILON))
        for i in range(width):
            out[row, i] = (inputs[row, i] - mean) * scale * gain[i] + bias[i]


@kernel
def relu(value: np.float32) -> np.float32:
    """Return the value if it is positive, and otherwise 0."""
    return value if value > 0 else np.float32(0)

"""Intel's matrix unit, AMX, which multiplies bfloat16. Linux lets a process use it only once that has asked."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from fh_env.core.native.simd import FEATURES

IS_SUPPORTED = "+amx-bf16" in FEATURES
# One call's share of a product. Its sums fill two tile registers.
ROWS = 16
DEPTH = 32
COLUMNS = 32

_ROW_BYTES = 64

# The tile registers that we use.
_SUMS = (0, 1)
_INPUTS = 2
_FACTORS = (3, 4)

# Their shapes, as `ldtilecfg` reads them.
SHAPES = np.zeros(64, np.uint8)
SHAPES[0] = 1  # the palette
SHAPES[16:26:2] = _ROW_BYTES
SHAPES[48:53] = ROWS


def _call(builder: Any, instruction: str, *operands: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    if IS_SUPPORTED:  # Elsewhere LLVM would refuse even a branch that is never taken.
        builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{instruction}"), operands)


@intrinsic
def shape_tiles(typing: Any, shapes: Any) -> Any:
    """Configure the tile registers from `SHAPES`. A thread must do so before it multiplies."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _call(builder, "ldtilecfg", context.make_array(signature.args[0])(context, builder, args[0]).data)

    return types.void(shapes), emit


@intrinsic
def multiply_tiles(
    typing: Any, values: Any, weights: Any, bias: Any, out: Any, row: Any, tile: Any, depth: Any, stride: Any
) -> Any:
    """Write one tile of a product, as `simd.multiply_tile` does.

    `depth` is the length of a row of `values`, and `stride` that of a row of `out`.
    """
    byte = ir.IntType(8)
    whole = ir.IntType(64)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values, weights, bias, out = (
            builder.bitcast(context.make_array(kind)(context, builder, array).data, byte.as_pointer())
            for kind, array in zip(signature.args[:4], args[:4], strict=True)
        )
        row, tile, depth, stride = args[4:]

        def times(factor: Any, size: int) -> Any:
            return builder.mul(factor, whole(size))

        def move(instruction: str, register: int, start: Any, step: Any, *offsets: Any) -> None:
            """Load or store a register from rows that lie `step` apart. All is counted in bytes."""
            for offset in offsets:
                start = builder.gep(start, [offset], source_etype=byte)
            _call(builder, instruction, byte(register), start, step)

        column = times(tile, 4 * COLUMNS)
        halves = [whole(0), whole(_ROW_BYTES)]
        for total, half in zip(_SUMS, halves, strict=True):
            move("tileloadd64", total, bias, whole(0), column, half)
        with cgutils.for_range(builder, builder.udiv(depth, whole(DEPTH))) as loop:
            start = times(builder.mul(row, depth), 2), times(loop.index, _ROW_BYTES)
            move("tileloadd64", _INPUTS, values, times(depth, 2), *start)
            start = times(builder.mul(tile, depth), 2 * COLUMNS), times(loop.index, 2 * DEPTH * COLUMNS)
            for total, factor, half in zip(_SUMS, _FACTORS, halves, strict=True):
                move("tileloadd64", factor, weights, whole(4 * COLUMNS), *start, half)
                _call(builder, "tdpbf16ps", byte(total), byte(_INPUTS), byte(factor))
        for total, half in zip(_SUMS, halves, strict=True):
            move("tilestored64", total, out, times(stride, 4), times(builder.mul(row, stride), 4), column, half)

    return types.void(values, weights, bias, out, *[types.int64] * 4), emit

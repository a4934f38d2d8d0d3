"""Vector code for the compiled forward pass, on processors with AVX2."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[-1].split(",")
IS_SUPPORTED = "+avx2" in _FEATURES
LANES = 16 if "+avx512bw" in _FEATURES else 8
# The sums fill half of the vector registers.
TILE_ROWS = LANES // 2
TILE_COLUMNS = 2 * LANES
_MULTIPLY_PAIRS = "llvm.x86.avx512.pmaddw.d.512" if LANES == 16 else "llvm.x86.avx2.pmadd.wd"


@intrinsic
def multiply_tile(
    typing: Any, values: Any, row_units: Any, weights: Any, column_units: Any, bias: Any, out: Any,
    first_row: Any, tile: Any, pairs: Any, stride: Any,
) -> Any:  # fmt: skip
    """Write one tile of the product, keeping its sums in registers. `stride` is the length of a row of `out`."""
    pair = ir.IntType(32)
    single = ir.FloatType()
    sums = ir.VectorType(pair, LANES)
    floats = ir.VectorType(single, LANES)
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
        starts = [whole(0), whole(LANES)]
        column = builder.mul(tile, whole(TILE_COLUMNS))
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
def unordered_sum(typing: Any, total: Any, term: Any) -> Any:
    """Add two floats in a way that may be reordered, so that a running sum becomes vector code."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # A second optimisation settles the sum's order, and so its rounding, on which a search's near ties depend.
        context.active_code_library.is_optimised_alone = True
        return builder.fadd(*args, flags=["reassoc", "nsz"])

    return types.float32(types.float32, types.float32), emit

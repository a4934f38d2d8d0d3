"""What Numba has no words for: bit counts, spreading bits into bytes, stack space, copying and prefetching."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

WORD = 64
_CACHE_LINE = 64

_NO = ir.Constant(ir.IntType(1), 0)
_ON_A_WORD = {
    "count": lambda builder, bits: builder.ctpop(bits),
    "lowest": lambda builder, bits: builder.cttz(bits, _NO),
    "highest": lambda builder, bits: builder.sub(bits.type(WORD - 1), builder.ctlz(bits, _NO)),
}


def as_instruction(function: Callable[..., int]) -> Callable[..., int]:
    """Have kernels use a processor instruction in place of `count`, `lowest` or `highest`. Python calls it as it is."""
    build = _ON_A_WORD[function.__name__]

    @intrinsic
    def instruction(typing: Any, bits: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return build(builder, args[0])

        return types.int64(types.int64), emit

    @overload(function)
    def in_kernels(bits):  # type: ignore[no-untyped-def]  # Numba wants the same signature as the lambda's.
        return lambda bits: instruction(bits)

    return function


@intrinsic
def spread(typing: Any, out: Any, start: Any, bits: Any) -> Any:
    """Set `out[start + i]` to bit `i` of `bits` for a whole word, in a few vector instructions."""
    if out != types.Array(types.int8, 1, "C"):
        raise TypeError("spread writes to a contiguous int8 array")
    word = ir.VectorType(ir.IntType(8), 8)
    lanes = ir.VectorType(ir.IntType(8), WORD)
    byte_of_lane = ir.Constant(ir.VectorType(ir.IntType(32), WORD), [lane // 8 for lane in range(WORD)])
    bit_of_lane = ir.Constant(lanes, [1 << lane % 8 for lane in range(WORD)])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array, start, bits = args
        eight_bytes = builder.bitcast(bits, word)
        isolated = builder.and_(builder.shuffle_vector(eight_bytes, eight_bytes, byte_of_lane), bit_of_lane)
        flags = builder.zext(builder.icmp_unsigned("==", isolated, bit_of_lane), lanes)
        address = builder.gep(context.make_array(out)(context, builder, array).data, [start])
        builder.store(flags, builder.bitcast(address, lanes.as_pointer()), align=1)

    return types.void(out, types.int64, types.int64), emit


@intrinsic(prefer_literal=True)
def blank_words(typing: Any, n: Any) -> Any:
    """Return a constant number of zeroed words on the calling kernel's stack. They die when it returns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once_value(builder, ir.ArrayType(ir.IntType(WORD), n.literal_value)(None))
        return builder.bitcast(words, ir.IntType(WORD).as_pointer())

    return types.CPointer(types.int64)(n), emit


@intrinsic
def copy_record(typing: Any, source: Any, target: Any) -> Any:
    """Overwrite one record with the bytes of another."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        size = context.get_constant(types.intp, source.size)
        cgutils.raw_memcpy(builder, args[1], args[0], size, 1)

    return types.void(source, target), emit


@intrinsic
def prefetch_record(typing: Any, record: Any) -> Any:
    """Start bringing a record into the processor's cache, without waiting for it."""
    int32 = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
    hints = [int32(0), int32(3), int32(1)]  # It is to be read, to be kept in every cache, and is data.

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        start = builder.bitcast(args[0], cgutils.voidptr_t)
        for offset in range(0, record.size, _CACHE_LINE):
            builder.call(prefetch, [builder.gep(start, [int32(offset)]), *hints])

    return types.void(record), emit

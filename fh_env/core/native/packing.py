"""Packing the chosen bits of a word together, and spreading them out again: one instruction each with BMI2."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from fh_env.core.native.jit import kernel

_HAS_BMI2 = "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[-1].split(",")


def _instruction(name: str) -> Callable[[int, int], int]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type, [args[0].type] * 2)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.bmi.{name}.64"), args)

    return intrinsic(lambda typing, bits, chosen: (types.int64(types.int64, types.int64), emit))


@kernel
def extract_slowly(bits: int, chosen: int) -> int:
    """Pack the `chosen` bits of `bits` together at the low end of a word, as BMI2's `pext` does."""
    packed = 0
    place = 1
    while chosen:
        lowest_chosen = chosen & -chosen
        if bits & lowest_chosen:
            packed |= place
        chosen ^= lowest_chosen
        place <<= 1
    return packed


@kernel
def deposit_slowly(packed: int, chosen: int) -> int:
    """Spread the low bits of `packed` over the `chosen` places, as BMI2's `pdep` does."""
    bits = 0
    while chosen:
        lowest_chosen = chosen & -chosen
        if packed & 1:
            bits |= lowest_chosen
        chosen ^= lowest_chosen
        packed >>= 1
    return bits


extract = _instruction("pext") if _HAS_BMI2 else extract_slowly
deposit = _instruction("pdep") if _HAS_BMI2 else deposit_slowly

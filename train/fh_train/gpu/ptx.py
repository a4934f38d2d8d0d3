"""Compiling the game's own kernels for an NVIDIA GPU, so that there is no second copy of the rules."""

import dis
import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba import cuda
from numba.core.registry import CPUDispatcher
from numba.cuda import cgutils, types
from numba.cuda.extending import intrinsic

from fh_env.core import bits
from fh_env.core.native import instructions, packing
from fh_env.core.native.instructions import WORD, emit_blank_words
from fh_train.gpu import atomics


@intrinsic
def _blank_words(typing: Any, n: Any) -> Any:
    return (types.CPointer(types.int64)(n), emit_blank_words) if isinstance(n, types.Literal) else None


@intrinsic
def _copy_record(typing: Any, source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        word = context.get_value_type(types.int64)
        start, end = (builder.bitcast(record, word.as_pointer()) for record in args)
        cgutils.memcpy(builder, end, start, word(source.size // 8))

    return types.void(source, target), emit


_INSTRUCTIONS: dict[Any, Any] = {
    bits.count: cuda.jit(lambda word: numba.int64(cuda.popc(numba.int64(word))), device=True),
    bits.lowest: cuda.jit(lambda word: numba.int64(cuda.clz(cuda.brev(numba.int64(word)))), device=True),
    bits.highest: cuda.jit(lambda word: WORD - 1 - numba.int64(cuda.clz(numba.int64(word))), device=True),
    instructions.blank_words: _blank_words,
    instructions.copy_record: _copy_record,
    atomics.fetch_add: cuda.jit(lambda words, at, more: cuda.atomic.add(words, at, more), device=True),
    atomics.exchange: cuda.jit(lambda words, at, word: cuda.atomic.exch(words, at, word), device=True),
}
_IN_SOFTWARE: dict[Any, Any] = {packing.extract: packing.extract_slowly, packing.deposit: packing.deposit_slowly}


@functools.cache
def _for_gpu(called: Callable[..., Any]) -> Any:
    """The same source, calling the GPU's form of each kernel and instruction that it names."""
    if called in _INSTRUCTIONS:
        return _INSTRUCTIONS[called]
    kernel = _IN_SOFTWARE.get(called, called)
    if not isinstance(kernel, CPUDispatcher):
        return called
    code, known = kernel.py_func.__code__, kernel.py_func.__globals__
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    calls = {name: _for_gpu(known[name]) for name in names if callable(known.get(name))}
    return cuda.jit(FunctionType(code, known | calls), device=True)


def compile_ptx(kernel: Callable[..., None], example: tuple[Any, ...], capability: tuple[int, int]) -> str:
    """An entry that takes `size` and arguments like the example's, and gives each index below `size` a thread."""
    for_one = _for_gpu(kernel)

    def entry(size: int, arguments: tuple[Any, ...]) -> None:
        index = cuda.grid(1)
        if index < size:
            for_one(index, *arguments)

    signature = types.int64, numba.typeof(example)
    ptx: str = cuda.compile_ptx(entry, signature, device=False, cc=capability)[0]
    return ptx

"""Digests of all that goes into a kernel's machine code, and of nothing else.

Numba compiles a function's bytecode together with the kernels that it calls, and freezes the constants that it reads.
So an edit to any of those changes the kernel's fingerprint, wherever it is made, and an edit to the ordinary Python
around them does not. Hand-written LLVM cannot be followed in that way: it all lives in this folder, whose source is
part of `toolchain_fingerprint`.
"""

import dis
import functools
import hashlib
import importlib.machinery
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import types
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target

# Any other setting of Numba's is taken to change the code, so that a new one is safe by default.
_HARMLESS_SETTINGS = ("CACHE_DIR", "CUDA", "NUMBA_DEFAULT_NUM_THREADS", "NUMBA_NUM_THREADS", "THREADING_LAYER")


def digest(*parts: str) -> str:
    """Return a hash of some strings that is short enough for a file's name."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


# It is read on import, because the source may be edited before the first kernel is called.
_NATIVE_SOURCE = digest(*(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))))


def toolchain_fingerprint() -> str:
    """Return a digest of the processor, the interpreter, the compiler with its settings, and this folder."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    interpreter = importlib.machinery.EXTENSION_SUFFIXES[0]  # It names the ABI, so it tells 3.14 from 3.14t.
    versions = (numba.__version__, llvmlite.__version__, np.__version__)
    numba.config.reload_config()  # The compiler does the same, and so obeys a variable that was set after import.
    settings = [
        (name, value)
        for name, value in sorted(vars(numba.config).items())
        if name.isupper() and not name.startswith(_HARMLESS_SETTINGS)
    ]
    return digest(repr(processor), interpreter, *versions, repr(settings), _NATIVE_SOURCE)


@functools.cache
def function_fingerprint(function: Callable[..., Any]) -> str:
    """Return a digest of a function, of every function that it calls, directly or not, and of their constants."""
    reached = [function]
    digests = []
    for each in reached:  # The list grows as callees are found.
        own_digest, callees = _read_function(each)
        digests.append(own_digest)
        for callee in callees:
            if callee not in reached:
                reached.append(callee)
    return digest(*digests)


def signature_fingerprint(argument_types: tuple[types.Type, ...]) -> str:
    """Return a digest of the types of a call's arguments."""
    parts = []
    for kind in argument_types:
        parts.append(str(kind))
        if isinstance(kind, types.BaseNamedTuple):  # Its name leaves out which field is which.
            parts.append(_describe(kind.instance_class, []))
        if isinstance(kind, types.BaseTuple):
            parts.append(signature_fingerprint(kind.types))
        if isinstance(kind, types.Dispatcher):
            parts.append(function_fingerprint(kind.dispatcher.py_func))
    return digest(*parts)


@functools.cache
def _read_function(function: Any) -> tuple[str, list[Callable[..., Any]]]:
    """Return a digest of one function with its constants, and the functions that it refers to."""
    callees: list[Callable[..., Any]] = []
    parts = [f"{function.__module__}.{function.__qualname__}"]
    codes = list(_code_objects(function.__code__))
    for code in codes:
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        if constants and function.__doc__ is not None and constants[0] is function.__doc__:
            constants[0] = None
        arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        parts.append(repr((code.co_code, code.co_names, arguments, constants)))

    for name, value in _globals_read(codes, function.__globals__):
        parts.append(f"{name} = {_describe(value, callees)}")
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    parts.append(_describe((enclosed, function.__defaults__, function.__kwdefaults__), callees))
    return digest(*parts), callees


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _globals_read(codes: list[CodeType], namespace: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield each global that the code reads with its value, and each attribute of a module, as in `layout.HAND`."""
    for code in codes:
        value = None
        for instruction in dis.get_instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                value = namespace.get(instruction.argval)
                yield instruction.argval, value
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                value = getattr(value, instruction.argval, None)
                yield instruction.argval, value
            elif instruction.opname != "EXTENDED_ARG":
                value = None


def _describe(value: Any, callees: list[Callable[..., Any]]) -> str:
    """Spell out a value in full. A function is only named, and is added to `callees`."""
    if isinstance(value, Dispatcher):
        return f"{_describe(value.py_func, callees)} {sorted(value.targetoptions.items())}"
    if callable(value) and str(getattr(value, "__module__", "")).partition(".")[0] in ("numpy", "numba"):
        return str(getattr(value, "__name__", value))  # The library's version stands for its code.
    if inspect.isfunction(value):
        callees.append(value)
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.dtype} {value.shape} {value.strides} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        items = [_describe(item, callees) for item in value]
        return f"{_describe(type(value), callees)} {items}"
    if isinstance(value, type):  # A kernel may use a named tuple or an enumeration.
        contents = [getattr(value, name, None) for name in ("_fields", "_field_defaults", "__members__")]
        return f"{value.__module__}.{value.__qualname__} {contents}"
    return repr(value)

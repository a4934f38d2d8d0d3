"""The decorators that make a Python function a kernel."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types

from fh_env.core.native.cache import KernelCache
from fh_env.core.native.notice import ExplainTheWait
from fh_env.core.native.target import Dispatcher
from fh_env.errors import FhError

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy"}


class _Callee(Dispatcher):
    """A kernel as other kernels call it. It has no entry from Python, and so no machine code of its own."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        # Left alone, Numba compiles a callee again for each integer width and each constant.
        return super().get_call_template(tuple(map(_widen, args)), kws)


class _Kernel(Dispatcher):
    """A kernel as Python calls it."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, **_OPTIONS | options)
        self._cache = KernelCache(function, self.targetoptions)

    def compile(self, signature: Any) -> Any:
        if numba.config.DISABLE_JIT:
            raise FhError(
                "the game's kernels use processor instructions, and must be compiled: unset NUMBA_DISABLE_JIT"
            )
        return super().compile(signature)

    @functools.cached_property
    def _callee(self) -> _Callee:
        callee = _Callee(self.py_func, **self.targetoptions, no_cpython_wrapper=True)
        callee._cache = KernelCache(self.py_func, callee.targetoptions)
        return callee

    @property
    def _numba_type_(self) -> types.Type:
        return types.Dispatcher(self._callee)


def _widen(kind: types.Type) -> types.Type:
    """Return int64 for any signed integer type, and any other type without its literal value."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, and is inlined into the kernels that call it."""
    return cast(Function, _Kernel(function, forceinline=True))


def large_kernel(function: Function) -> Function:
    """Make a kernel that is called rather than inlined, which keeps compile times short."""
    return cast(Function, _Kernel(function, forceinline=False))


def brief_kernel(function: Function) -> Function:
    """Make a kernel for Python to call at every move. Keeping the GIL and making no array halves a call's cost."""
    return cast(Function, _Kernel(function, forceinline=True, nogil=False, _nrt=False))


def generic_kernel(function: Function) -> Function:
    """Make a kernel that takes another as an argument. It is pasted into each caller, which can then be cached."""
    return cast(Function, _Kernel(function, inline="always"))


def compile_for_callers(function: Callable[..., Any], *example: Any) -> None:
    """Put a kernel in the cache as other kernels would call it, with arguments like these."""
    cast(_Kernel, function)._callee.compile(tuple(map(numba.typeof, example)))


def before_compiling(then: Callable[[], None]) -> contextlib.AbstractContextManager[Any]:
    """Call a function once, when the block first finds something that is not in the cache."""
    listening: contextlib.AbstractContextManager[Any] = event.install_listener("numba:compile", _AtFirst(then))
    return listening


class _AtFirst(event.Listener):
    def __init__(self, then: Callable[[], None]) -> None:
        self._then = functools.cache(then)

    def on_start(self, compiling: event.Event) -> None:
        self._then()

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", ExplainTheWait())

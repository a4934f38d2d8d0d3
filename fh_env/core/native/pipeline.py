"""Numba's compiler, without the bookkeeping that takes a quarter of its time in Python. The code comes out the same."""

import contextlib
import functools
import gc
import inspect
from collections.abc import Iterator
from typing import Any

from numba.core import compiler, types, typing
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import AnnotateTypes

_GARBAGE_THRESHOLDS = (20_000, 1000)


class Compiler(compiler.Compiler):
    """The compiler of one function, for one signature."""

    def compile_extra(self, function: Any) -> Any:
        """Compile a function, and any callee that is not compiled yet."""
        with _collecting_seldom():
            return super().compile_extra(function)

    def define_pipelines(self) -> list[PassManager]:
        """Return Numba's passes, less the one that keeps a listing for `inspect_types`."""
        # Numba compiles a function such as `max` afresh for each set of flags that a caller has. So show it one set.
        shown = ConfigStack().top()
        shown.forceinline = False
        shown.release_gil = False
        shown.no_cpython_wrapper = True

        [usual] = super().define_pipelines()
        passes = _Passes(usual.pipeline_name)
        passes.passes = [(step, about) for step, about in usual.passes if step is not AnnotateTypes]
        passes.finalize()
        return [passes]


class _Passes(PassManager):
    def _runPass(self, index: int, step: Any, state: Any) -> None:  # noqa: N802
        """Just run it. Numba would also spell out every field of each argument, and check the whole function over."""
        step.analysis = self._analysis
        step.run_pass(state)


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Most of what the compiler makes lives until it finishes, so looking for garbage finds little."""
    usual = gc.get_threshold()
    gc.set_threshold(*_GARBAGE_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class TypingContext(typing.Context):
    """Numba's own typing context, with the same declarations, but remembering what each operator makes of numbers."""

    def __init__(self) -> None:
        self.__dict__.update(vars(cpu_target.typing_context))

    def resolve_value_type(self, value: Any) -> types.Type:
        """Return the type of a constant or a global."""
        if inspect.isbuiltin(value) and value.__module__ == "_operator":
            usual = self._lookup_global(value)
            if usual is not None:
                return _remembering(usual)
        return super().resolve_value_type(value)


class _Operator(types.Function):
    """An operator. Numba would try its meanings for arrays, dates and strings at every `+` between two integers."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws or not all(isinstance(kind, types.Number | types.Boolean) for kind in args):
            return super().get_call_type(context, args, kws)
        return self._on_numbers(context, tuple(args))

    @functools.cache  # noqa: B019  # An operator lives as long as the process anyway.
    def _on_numbers(self, context: Any, args: tuple[types.Type, ...]) -> Any:
        return super().get_call_type(context, args, {})


@functools.cache
def _remembering(operator: types.Function) -> _Operator:
    return _Operator(operator.templates)

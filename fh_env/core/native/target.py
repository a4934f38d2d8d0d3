"""The Numba target of kernels: the processor, but with our `pipeline` and `linking`.

Being a target of its own, it also compiles the parts of NumPy that kernels call, and leaves other Numba code alone.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba.core import target_extension
from numba.core.registry import CPUDispatcher, CPUTarget, cpu_target

from fh_env.core.native.linking import Codegen
from fh_env.core.native.pipeline import Compiler, TypingContext

_NAME = "fh_env"


class _Hardware(target_extension.CPU):
    """Whatever Numba implements for the processor serves this too."""


class _Target(CPUTarget):
    typing_context = TypingContext()
    target_context = cpu_target.target_context.subtarget(
        target=_Hardware, typing_context=typing_context, _internal_codegen=Codegen()
    )


class Dispatcher(CPUDispatcher):
    """A function that is compiled for this target, once for each signature that it is called with."""

    targetdescr = _Target(_NAME)

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        options |= {"nopython": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=Compiler)

    def compile(self, signature: Any) -> Any:
        """Load or compile the function for a signature."""
        with target_extension.target_override(_NAME):
            return super().compile(signature)


def _jit(**options: Any) -> Callable[[Callable[..., Any]], Dispatcher]:
    return functools.partial(Dispatcher, **options)


target_extension.target_registry[_NAME] = _Hardware
target_extension.dispatcher_registry[_Hardware] = Dispatcher
target_extension.jit_registry[_Hardware] = _jit

"""Turning a kernel into machine code only if Python calls it.

Numba optimises every function that it compiles and makes machine code of it. It then links the function into each
caller, and does both again there. Few kernels are ever called from Python, so the rest wait as bitcode until they are
linked into one that is.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target

_WRAPPER = "wrapper"  # Numba's name for the module that holds a function's entry from Python.


class Library(JITCodeLibrary):
    """The code of one function, and of all that it calls."""

    has_entry = False
    """Whether Python can call the function."""
    is_optimised_alone = False
    """Whether a function that has no entry is optimised as a whole before it is linked, as well as after."""

    def _optimize_functions(self, module: Any) -> None:
        if module.name == _WRAPPER:
            self.has_entry = True
        else:
            super()._optimize_functions(module)

    def _optimize_final_module(self) -> None:
        if self.has_entry or self.is_optimised_alone:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if not self.has_entry:
            self._finalize_dynamic_globals()
            self._finalized = True
            return
        super()._finalize_final_module()
        # A callee reaches Python through its environment, as when it prints. Only now is there a place to put that.
        for variable in self._final_module.global_variables:
            environment = lookup_environment(variable.name)
            if environment is not None:
                self.codegen.set_env(variable.name, environment)

    def serialize_using_object_code(self) -> Any:
        """Return what the cache is to keep: machine code if there is any, and otherwise bitcode."""
        return super().serialize_using_object_code() if self.has_entry else self.serialize_using_bitcode()


class Codegen(JITCPUCodegen):
    """Numba's own code generator, with the same engine, but making our kind of library."""

    _library_class = Library

    def __init__(self) -> None:
        self._usual = cpu_target.target_context.codegen()
        self.__dict__.update(vars(self._usual))

    def unserialize_library(self, serialized: Any) -> Any:
        """Return a library from what the cache kept of it."""
        _, kind, _ = serialized
        if kind == "bitcode":
            return super().unserialize_library(serialized)
        return self._usual.unserialize_library(serialized)

    def set_env(self, name: str, environment: Any) -> None:
        """Tell a function's machine code where its environment is, if it has machine code."""
        if self._engine.is_symbol_defined(name):
            super().set_env(name, environment)

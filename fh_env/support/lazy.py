"""Putting imports off until they are needed, so that a command starts quickly."""

import copy
import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def import_on_demand(package: str, names_in: Mapping[str, Iterable[str]]) -> None:
    """Let a package give the names that are listed for each module, and its own modules, importing each when asked."""
    namespace = vars(sys.modules[package])
    home_of = {name: module for module, names in names_in.items() for name in names}

    def find(name: str) -> Any:
        if name in home_of:
            namespace[name] = getattr(importlib.import_module(home_of[name]), name)
            return namespace[name]
        could_be_a_module = name.isidentifier() and not name.startswith("_")
        if could_be_a_module and importlib.util.find_spec(f"{package}.{name}"):
            return importlib.import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    namespace["__getattr__"] = find
    namespace["__dir__"] = lambda: sorted({*namespace, *home_of})


def once_imported(name: str, then: Callable[[ModuleType], None]) -> None:
    """Call a function with a module: now if it has been imported, and otherwise just after it is."""
    if sys.modules.get(name) is None:
        sys.meta_path.insert(0, _Watcher(name, then))
    else:
        then(importlib.import_module(name))  # This waits for another thread that is still importing it.


class _Watcher:
    """A finder that leaves the finding of one module to the others, and adds a step to its loading."""

    def __init__(self, name: str, then: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._then = then

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        later_finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
        for finder in later_finders:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                spec.loader = self._with_our_step(spec.loader)
                return spec
        return None

    def _with_our_step(self, usual: Any) -> Any:
        def exec_module(module: ModuleType) -> None:
            usual.exec_module(module)
            self._then(module)

        loader = copy.copy(usual)  # One loader may serve many modules.
        loader.exec_module = exec_module
        return loader

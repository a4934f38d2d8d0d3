"""The `kernel` decorator: Numba compilation with a disk cache that cannot go stale.

Numba's own cache watches only the file that defines a function, although the machine code also holds
whatever that function calls. Ours is filed under a digest of the module and all it imports from this
project, in the user's cache folder, so the install folder may be read-only.
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event, types
from numba.core.registry import CPUDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])
Dispatcher = TypeVar("Dispatcher", bound=CPUDispatcher)

_PROJECT_IMPORT = re.compile(r"^from (fh_\w+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class _Callee(CPUDispatcher):
    """A kernel as other kernels call it. Having no entry from Python, it compiles sooner."""

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        # Left alone, Numba compiles a callee again for each integer width and each constant.
        return super().get_call_template(tuple(map(_widen, args)), kws)


class _Kernel(CPUDispatcher):
    @functools.cached_property
    def _callee(self) -> _Callee:
        return _cached(_Callee(self.py_func, targetoptions=self.targetoptions | {"no_cpython_wrapper": True}), "callee")

    @property
    def _numba_type_(self) -> types.Type:
        return types.Dispatcher(self._callee)


def _widen(kind: types.Type) -> types.Type:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, and is inlined into the kernels that call it."""
    return _compiled(function, inline=True)


def large_kernel(function: Function) -> Function:
    """A kernel that is called rather than inlined, which keeps compile times short."""
    return _compiled(function, inline=False)


def _compiled(function: Function, inline: bool) -> Function:
    options = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": inline}
    return cast(Function, _cached(_Kernel(function, targetoptions=options), "entry"))


def _cached(dispatcher: Dispatcher, role: str) -> Dispatcher:
    if root := _cache_root():
        users_own = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(root / source_digest(Path(dispatcher.py_func.__code__.co_filename)) / role)
        try:
            dispatcher.enable_caching()
        except RuntimeError:
            pass  # No source file, as at the prompt: compile every time.
        finally:
            numba.config.CACHE_DIR = users_own
    return dispatcher


@functools.cache
def _cache_root() -> Path | None:
    root = Path(os.environ.get("FH_CACHE_DIR") or platformdirs.user_cache_dir("fh-env")) / "kernels"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


@functools.cache
def source_digest(path: Path) -> str:
    """A digest of a module and of every project module that it imports, directly or not."""
    sources, waiting = {}, [path]
    while waiting:
        file = waiting.pop()
        if file not in sources and file.is_file():
            sources[file], imported = _read_module(file)
            waiting += imported
    return hashlib.sha256("\0".join(sorted(sources.values())).encode()).hexdigest()[:16]


@functools.cache
def _read_module(path: Path) -> tuple[str, list[Path]]:
    source = path.read_text(encoding="utf-8")
    return source, list(_imported_files(source))


def _imported_files(source: str) -> Iterator[Path]:
    for package, dotted, names in _PROJECT_IMPORT.findall(source):
        if package in sys.modules:
            target = Path(sys.modules[package].__path__[0], *dotted.split("."))
            yield target.with_suffix(".py")
            yield target / "__init__.py"
            yield from (target / f"{name}.py" for name in re.findall(r"\w+", names))


class _ExplainTheWait(event.Listener):
    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and isinstance(compiling.data["dispatcher"], _Kernel):
            self.said = True
            kept = "once only" if _cache_root() else "set FH_CACHE_DIR to a writable folder to keep them"
            print(f"fh-env: compiling the game's kernels for this machine ({kept})...", file=sys.stderr)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _ExplainTheWait())

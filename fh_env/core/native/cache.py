"""A disk cache of compiled kernels that cannot go stale, and whose faults cost only time.

Numba's own cache watches only the file that defines a function, although the machine code also holds whatever that
function calls. Ours is filed under a digest of the module, all that it imports from this project, the processor and
the compiler. It lives in the user's cache folder, so the install folder may be read-only.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target

from fh_env.support.files import write_atomically

UNUSED_DAYS = 30  # Entries are then cleared out.

_PROJECT_IMPORT = re.compile(r"^from (fh_\w+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_CHECKSUM = hashlib.sha256().digest_size


class KernelCache(caching.NullCache):
    """A file for each signature, behind a checksum: damaged machine code would crash the process."""

    def __init__(self, function: Callable[..., Any], role: str) -> None:
        self._name = f"{function.__module__} {function.__qualname__} {function.__code__.co_firstlineno} {role}"
        # Read now, as the source may be edited before the first call. A function typed at the prompt has none.
        self._sources = sources_of(Path(function.__code__.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            content = self._path(signature).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(content[_CHECKSUM:]).digest() != content[:_CHECKSUM]:
            return None
        with contextlib.suppress(OSError):
            os.utime(self._path(signature).parent)
        return compiler.CompileResult._rebuild(context, *pickle.loads(content[_CHECKSUM:]))

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._sources and not result.library.has_dynamic_globals:
            content, path = serialize.dumps(result._reduce()), self._path(signature)
            with contextlib.suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, hashlib.sha256(content).digest() + content)
                _clear_out_unused()

    def _path(self, signature: Any) -> Path:
        return _root() / _digest(_machine(), *self._sources.values()) / _digest(self._name, str(signature))


def is_writable() -> bool:
    try:
        _root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_root()).close()
    except OSError:
        return False
    return True


@functools.cache
def sources_of(path: Path) -> dict[Path, str]:
    """A digest of a module, and of every project module that it imports, directly or not."""
    sources, waiting = {}, [path]
    while waiting:
        file = waiting.pop()
        if file not in sources and file.is_file():
            sources[file], imported = _read_module(file)
            waiting += imported
    return sources


@functools.cache
def _read_module(path: Path) -> tuple[str, list[Path]]:
    source = path.read_text(encoding="utf-8")
    return _digest(source), list(_imported_files(source))


def _imported_files(source: str) -> Iterator[Path]:
    for package, dotted, names in _PROJECT_IMPORT.findall(source):
        if package in sys.modules:
            target = Path(sys.modules[package].__path__[0], *dotted.split("."))
            yield target.with_suffix(".py")
            yield target / "__init__.py"
            yield from (target / f"{name}.py" for name in re.findall(r"\w+", names))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


@functools.cache
def _machine() -> str:
    processor = cpu_target.target_context.codegen().magic_tuple()
    return repr((processor, sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__))


@functools.cache
def _root() -> Path:
    return Path(os.environ.get("FH_CACHE_DIR") or platformdirs.user_cache_dir("fh-env")).absolute() / "kernels"


@functools.cache
def _clear_out_unused() -> None:
    for folder in _root().glob("[0-9a-f]" * 16):
        if time.time() - folder.stat().st_mtime > UNUSED_DAYS * 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)

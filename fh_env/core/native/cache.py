"""A disk cache of compiled kernels that cannot go stale, and whose faults cost only time.

Numba's own cache watches only the file that defines a function, although the machine code also holds whatever that
function calls. Ours files each kernel under the digests of `fingerprint`. It lives in the user's cache folder, so the
install folder may be read-only.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import bytecode, caching, compiler, serialize, sigutils

from fh_env.core.native.fingerprint import digest, function_fingerprint, signature_fingerprint, toolchain_fingerprint

UNUSED_DAYS = 30  # Entries are then cleared out.

_CHECKSUM_SIZE = hashlib.sha256().digest_size

# Numba tells apart functions of one name by numbers that every process counts from 1. Code from several processes is
# linked together here, where two with the same number would be taken for one. So the numbers are drawn at random.
bytecode.FunctionIdentity._unique_ids = iter(functools.partial(secrets.randbits, 63), None)


class KernelCache(caching.NullCache):
    """The cache of one kernel. Each signature has a file with a checksum, as damaged code would crash the process."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function = function
        self._options = repr(sorted(options.items()))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the compiled kernel for a signature, or None if there is no sound entry."""
        context.refresh()
        path = self._path(signature)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        checksum = content[:_CHECKSUM_SIZE]
        code = content[_CHECKSUM_SIZE:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        with contextlib.suppress(OSError):
            os.utime(path.parent)
        return compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store a kernel that has just been compiled, unless it holds addresses that only this process can use."""
        is_from_a_file = Path(self._function.__code__.co_filename).is_file()  # Loading it imports its module.
        if result.library.has_dynamic_globals or not is_from_a_file:
            return
        code = serialize.dumps(result._reduce())
        path = self._path(signature)
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hashlib.sha256(code).digest() + code)  # If it is read half written, that is a miss.
            _clear_out_unused()

    def _path(self, signature: Any) -> Path:
        argument_types, return_type = sigutils.normalize_signature(signature)
        folder = digest(toolchain_fingerprint(), function_fingerprint(self._function))
        name = digest(self._options, signature_fingerprint(argument_types), str(return_type))
        return cache_folder() / folder / name


def is_writable() -> bool:
    """Whether compiled kernels can be kept for the next process."""
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
    except OSError:
        return False
    return True


@functools.cache
def cache_folder() -> Path:
    """Return the folder that kernels are kept in. `FH_CACHE_DIR` moves it."""
    return Path(os.environ.get("FH_CACHE_DIR") or platformdirs.user_cache_dir("fh-env")).absolute() / "kernels"


@functools.cache
def _clear_out_unused() -> None:
    for folder in cache_folder().glob("[0-9a-f]" * 16):
        if time.time() - folder.stat().st_mtime > UNUSED_DAYS * 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)

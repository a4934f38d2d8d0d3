"""One process at a time in a folder or file that is being written."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from fh_env.errors import FhError


class BusyError(FhError):
    """Another process holds the lock."""


@contextlib.contextmanager
def locked(lock: Path, complaint: str, patience: float = 0) -> Iterator[None]:
    """Hold a lock file until the block ends, or raise `BusyError(complaint)` after `patience` seconds of waiting.

    The system releases the lock when its process ends, however it ends.
    """
    import filelock  # It is slow to import, and its audit hook slows the whole process.

    try:
        held = filelock.FileLock(lock).acquire(patience, poll_interval=0.005)
    except filelock.Timeout:
        raise BusyError(complaint) from None
    with held:
        yield

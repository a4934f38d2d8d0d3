"""Reading users' text files, and writing so that a crash leaves the old file or the new one, never a mixture."""

import contextlib
import errno
import io
import json
import os
import shutil
import sys
import time
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from fh_env.errors import FhError
from fh_env.support.locks import locked

if sys.platform != "win32":
    import fcntl

_READERS_BAR_REPLACING = sys.platform == "win32"
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)  # seconds
_DRAFT_SUFFIX = ".fh.part"  # No other program's unfinished files end in this.
_LONGEST_STEM = 40  # So much of a file's name is kept in those of its draft and its lock, which must not be too long.


class NotTextError(FhError, ValueError):
    """A file's bytes are not text in an encoding that we read."""


@contextlib.contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[io.TextIOWrapper]:
    """Open a UTF-8 or UTF-16 file with any line endings. Reading bytes that do not decode raises `NotTextError`."""
    with Path(path).open("rb") as file:
        try:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]))
        except UnicodeDecodeError as error:
            cause = f"{error.reason}, 0x{error.object[error.start]:02x}"
            raise NotTextError(f"{path} is not {error.encoding.upper()} text ({cause}): save it as UTF-8") from None


@contextlib.contextmanager
def claim_output(path: str | os.PathLike[str], force: bool = False) -> Iterator[None]:
    """Reserve the file that a command is to write, until the block ends. The file itself is not touched.

    A file that exists is refused unless `force` is set, and one that another process has claimed is always refused.
    Enter the block before the work begins, so that a bad path costs nothing. A pipe or a device needs no claim.
    """
    if Path(path).is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if _is_special(path):
        yield
        return
    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name[:_LONGEST_STEM]}.{zlib.crc32(os.fsencode(target.name)):08x}.lock")
    try:
        lock.touch()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    with locked(lock, f"another command is writing {path}: wait for it, or choose another file"):
        try:
            if target.exists() and not force:
                raise FhError(f"{path} already exists: give --force to replace it")
            yield
        finally:
            with contextlib.suppress(OSError):
                lock.unlink()


def replace(source: Path, target: Path) -> None:
    """Rename `source` over `target`. Windows refuses while a reader has either open, so wait a moment for it."""
    if _READERS_BAR_REPLACING:
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):
                source.replace(target)
                return
            time.sleep(pause)
    source.replace(target)


@contextlib.contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a binary draft that replaces `path` if the block ends normally, and vanishes if it does not.

    The draft of a writer that was killed outright is removed by the next writer in the same folder.
    """
    if _is_special(path):
        # A pipe or a device must not be replaced, and a folder is refused here, before any work is done.
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))  # Write through a link.
    clear_abandoned_drafts(target.parent)
    draft = target.with_name(f".{target.name[:_LONGEST_STEM]}.{uuid.uuid4().hex[:8]}{_DRAFT_SUFFIX}")
    try:
        with _live_draft(draft):
            with draft.open("wb") as file:
                with contextlib.suppress(OSError):
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
                os.utime(draft)  # On Windows, only its age protects a draft once it is closed.
            replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file's whole content, or leave it as it was. Text is written as UTF-8."""
    with atomic_writer(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def clear_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts in a folder whose writers have died. One that may still be in use is left alone."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
            with contextlib.suppress(OSError):
                _remove_if_abandoned(draft)


def _is_special(path: str | os.PathLike[str]) -> bool:
    return Path(path).exists() and not Path(path).is_file()


if sys.platform == "win32":
    _ABANDONED_AFTER = 60  # seconds

    @contextlib.contextmanager
    def _live_draft(draft: Path) -> Iterator[None]:
        """Windows needs no lock, because it refuses to remove a file that is open."""
        yield

    def _remove_if_abandoned(draft: Path) -> None:
        if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
            draft.unlink()

else:

    @contextlib.contextmanager
    def _live_draft(draft: Path) -> Iterator[None]:
        """Create a draft, and hold a lock on it that the system drops if this process dies."""
        while True:
            with draft.open("xb") as holder:
                with contextlib.suppress(OSError):  # Where nobody can lock a draft, nobody can clear it either.
                    fcntl.flock(holder, fcntl.LOCK_EX)
                if draft.exists():  # Otherwise it was cleared in the instant before it was locked.
                    yield
                    return

    def _remove_if_abandoned(draft: Path) -> None:
        with draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # This raises while the writer lives.
            if os.path.samestat(os.fstat(file.fileno()), draft.stat()):
                draft.unlink()

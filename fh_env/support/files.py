"""Reading users' text files, and writing so that a crash leaves the old file or the new one, never a mixture."""

import contextlib
import io
import json
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

NOT_TEXT = "\ufffd"  # What `open_text` reads in place of bytes that it cannot decode.
_READERS_BAR_REPLACING = sys.platform == "win32"
_PAUSES = 0.01, 0.05, 0.2, 0.5, 1.0  # seconds


@contextlib.contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[io.TextIOWrapper]:
    """UTF-8, or UTF-16 with a byte-order mark, with any line endings."""
    with Path(path).open("rb") as file:
        yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "replace")


def replace(source: Path, target: Path) -> None:
    """Rename `source` over `target`. Windows refuses while a reader has either open, so wait a moment for it."""
    for pause in _PAUSES if _READERS_BAR_REPLACING else ():
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextlib.contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` if the block ends normally, and vanishes if it does not."""
    if Path(path).exists() and not Path(path).is_file():
        # A pipe or a device must not be replaced, and a folder is refused here, before any work is done.
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))  # Write through a link.
    draft = target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.part")
    try:
        with draft.open("xb") as file:
            with contextlib.suppress(OSError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    with atomic_writer(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)

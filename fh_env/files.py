"""Writing files so that a crash leaves the old one or the new one, never a mixture."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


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
        draft.replace(target)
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

"""Helper processes, whose work is welcome but never needed."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def helper_process(module: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module in a silent process, which is stopped when the block ends."""
    command = [sys.executable, "-P", "-m", module, *arguments]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as helper:
        try:
            yield helper
        finally:
            helper.terminate()

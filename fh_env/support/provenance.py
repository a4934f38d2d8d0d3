"""Which commit of fh-env is running, for results and tiers to record."""

import functools
import subprocess
from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]
_STAMP = Path(__file__).with_name("commit.txt")  # The build writes it into a wheel or a source archive.


@functools.cache
def commit() -> str | None:
    """The commit's hash, followed by "-dirty" if tracked files have been edited since. None if it is not known."""
    if _STAMP.exists():
        return _STAMP.read_text(encoding="ascii")
    if not (_CHECKOUT / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=_CHECKOUT, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None

"""Telling the user why the first call is slow, and how it is getting on."""

import sys
import time

from numba.core import event

from fh_env.core.native.cache import KernelCache, is_writable

SECONDS_BETWEEN_LINES = 3


class ExplainTheWait(event.Listener):
    """Says on standard error that kernels are being compiled, and every few seconds how many have been.

    It writes whole lines, which suit a log or a notebook, and can appear above a command's own progress bar.
    """

    def __init__(self) -> None:
        self._compiled = 0
        self._last_said: float | None = None

    def on_start(self, compiling: event.Event) -> None:
        """Say something if it is time to, as Numba starts on a function."""
        if not _is_a_kernel(compiling):
            return
        if self._last_said is None:
            kept = "once only" if is_writable() else "set FH_CACHE_DIR to a writable folder to keep them"
            self._say(f"compiling the game's kernels for this machine ({kept})...")
        elif time.monotonic() - self._last_said >= SECONDS_BETWEEN_LINES:
            module = compiling.data["dispatcher"].py_func.__module__
            self._say(f"{self._compiled} compiled so far, and now at {module}...")

    def on_end(self, compiling: event.Event) -> None:
        """Count a kernel that is finished."""
        if _is_a_kernel(compiling):
            self._compiled += 1

    def _say(self, words: str) -> None:
        self._last_said = time.monotonic()
        print(f"fh-env: {words}", file=sys.stderr)


def _is_a_kernel(compiling: event.Event) -> bool:
    return isinstance(getattr(compiling.data["dispatcher"], "_cache", None), KernelCache)

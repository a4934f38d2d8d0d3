"""Stopping cleanly on Ctrl-C, on `kill`, and when the terminal closes. No other module handles a signal."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

INTERRUPTED = 130  # The shell's status for Ctrl-C.

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextlib.contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, Any], Any]) -> Iterator[None]:
    """Handle some signals until the block ends. Only the main thread hears signals, so in others it does nothing."""
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, usual in earlier.items():
            signal.signal(number, usual)


def stops_as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """Let `kill`, a scheduler or a closed terminal stop the work as Ctrl-C does. `nohup` is respected."""
    unhandled = [number for number in _STOPS if signal.getsignal(number) is signal.SIG_DFL]
    return _handled(unhandled, signal.default_int_handler)


class CtrlC:
    """A block that Ctrl-C, or a signal that has been made to act like it, ends quietly, leaving `pressed` set.

    Numba, or an agent's own code, may turn the KeyboardInterrupt into some other error. That must not pass
    for the agent's fault, so the signal itself is noted.
    """

    def __init__(self) -> None:
        self.pressed = False
        self._holding = False
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        heard = [number for number in _STOPS if signal.getsignal(number) is signal.default_int_handler]
        self._stack.enter_context(_handled(heard, self._hear))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self._stack.close()
        self.pressed |= isinstance(error, KeyboardInterrupt)
        return self.pressed

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """Put off Ctrl-C until the block ends, for steps that must all be taken once they are begun."""
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
        if self.pressed:
            raise KeyboardInterrupt

    def _hear(self, number: int, frame: object) -> None:
        self.pressed = True
        if not self._holding:
            raise KeyboardInterrupt


@contextlib.contextmanager
def polite_stop() -> Iterator[threading.Event]:
    """Give an event that the first request to stop sets, so that work can be saved. A second Ctrl-C stops at once."""
    asked = threading.Event()

    def hear(number: int, frame: object) -> None:
        # A closing terminal may hang up twice, once itself and once through the shell.
        if asked.is_set() and number in (signal.SIGINT, signal.SIGTERM):
            raise KeyboardInterrupt
        asked.set()

    not_ignored = [number for number in _STOPS if signal.getsignal(number) is not signal.SIG_IGN]
    with _handled(not_ignored, hear):
        yield asked


@contextlib.contextmanager
def deaf_children() -> Iterator[None]:
    """Start processes in this block deaf to the terminal, whose signals are their parent's to handle."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def ignore_ctrl_c() -> None:
    """Make this process deaf to Ctrl-C. A child calls it because Windows cannot block a signal before it starts."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

"""Stopping cleanly on Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class CtrlC:
    """A block that Ctrl-C ends quietly, leaving `pressed` set.

    Numba, or an agent's own code, may turn the KeyboardInterrupt into some other error. That must not pass
    for the agent's fault, so the signal itself is noted.
    """

    def __init__(self) -> None:
        self.pressed = self._holding = self._listening = False

    def __enter__(self) -> "CtrlC":
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._listening = True
            signal.signal(signal.SIGINT, self._hear)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if self._listening:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        self.pressed |= isinstance(error, KeyboardInterrupt)
        return self.pressed

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """Steps that must all be taken once they are begun."""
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

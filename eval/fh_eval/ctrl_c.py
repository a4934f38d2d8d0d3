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
        self.pressed = self._holding = False
        self._heard: list[signal.Signals] = []

    def __enter__(self) -> "CtrlC":
        if threading.current_thread() is threading.main_thread():
            stops = signal.SIGINT, signal.SIGTERM  # The second only where it has been made to act as the first.
            self._heard = [number for number in stops if signal.getsignal(number) is signal.default_int_handler]
        for number in self._heard:
            signal.signal(number, self._hear)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        for number in self._heard:
            signal.signal(number, signal.default_int_handler)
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

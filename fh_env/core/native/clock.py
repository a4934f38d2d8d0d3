"""Clocks that stand still while kernels are compiled or loaded."""

import time

import numpy as np
from numba.core import event
from numpy.typing import NDArray


def _both_clocks() -> NDArray[np.float64]:
    return np.array([time.perf_counter(), time.process_time()])


class _Compiling(event.Listener):
    """Adds up the time for which the compiler's lock is held. On a busy machine the two clocks differ widely."""

    def __init__(self) -> None:
        self.spent = np.zeros(2)
        self._began = np.zeros(2)
        self._depth = 0

    def on_start(self, locking: event.Event) -> None:
        if self._depth == 0:
            self._began = _both_clocks()
        self._depth += 1

    def on_end(self, locking: event.Event) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.spent += _both_clocks() - self._began


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def working_times() -> NDArray[np.float64]:
    """Return the seconds since some fixed moment, by the clock and by the processor, less those spent on kernels."""
    return _both_clocks() - _COMPILING.spent


def working_seconds() -> float:
    """Return the seconds since some fixed moment, by the clock, less those spent on kernels."""
    return float(working_times()[0])

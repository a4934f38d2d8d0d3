"""A clock that stands still while kernels are compiled or loaded."""

import time

from numba.core import event

_COMPILING = event.TimingListener()
event.register("numba:compiler_lock", _COMPILING)


def working_seconds() -> float:
    """Return the seconds since some fixed moment, less those spent on compiling and loading kernels."""
    return time.perf_counter() - (_COMPILING.duration if _COMPILING.done else 0.0)

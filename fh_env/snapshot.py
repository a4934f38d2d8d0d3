"""An agent's own state at one moment: to tell whether a decision changed it, and to copy the agent as it was.

A snapshot is a pickle in which most things are held by reference. It looks into the agent, into containers and small
arrays, and into objects of the user's own classes. It does not look into a function or a library's object, so a network
costs nothing to watch, a random generator is no part of the state, and copies share both. They share `counts` too.
"""

import collections
import functools
import io
import pickle
import sys
import types
from pathlib import Path
from typing import Any

import numpy as np

MOST_ITEMS = 256
"""A quick snapshot notes only the length of a larger container."""

MOST_BYTES = 16_384
"""A larger array is taken for weights, and is held by reference."""

_PROTOCOL = 4  # A later one would share an array's buffer with its copies.
_NUMBERS = frozenset([type(None), bool, int, float])
_CONTAINERS = (dict, list, tuple, set, frozenset, collections.deque, bytearray)
_OUR_PACKAGES = ("fh_env", "fh_agents", "fh_eval", "fh_train", "fh_play")


class Snapshot:
    """A snapshot of an agent equals another if nothing that it looks into has changed in between.

    Only a `whole` one can make a copy. An agent that refuses to be pickled has an empty snapshot, which never changes.
    """

    def __init__(self, agent: object, whole: bool = False) -> None:
        file = io.BytesIO()
        pickler = _Pickler(file, agent, whole)
        try:
            pickler.dump(agent)
        except Exception:  # Its own `__getstate__` or `__reduce__` may raise anything.
            self._pickle = b""
            self._held = []
        else:
            self._pickle = file.getvalue()
            self._held = pickler.held

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshot) or self._pickle != other._pickle:
            return False
        return all(ours is theirs for ours, theirs in zip(self._held, other._held, strict=True))

    @property
    def is_usable(self) -> bool:
        """A snapshot is usable unless the agent refused to be pickled."""
        return bool(self._pickle)

    def restored(self) -> Any:
        """Make a copy of the agent as it was, which shares with it whatever the snapshot does not look into."""
        return _Unpickler(io.BytesIO(self._pickle), self._held).load()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, agent: object, whole: bool) -> None:
        super().__init__(file, _PROTOCOL)
        self.held: list[object] = []
        self._agent = agent
        self._whole = whole
        self._counts = getattr(agent, "counts", None)

    def persistent_id(self, value: object) -> str | None:
        """Return None for a value that is to be looked into. Hold any other, and return its place and its length."""
        if type(value) in _NUMBERS or value is self._agent:
            return None
        length = 0
        if isinstance(value, str | bytes):
            is_opened = len(value) <= MOST_BYTES
        elif value is self._counts and isinstance(value, collections.Counter):
            is_opened = False
        elif isinstance(value, _CONTAINERS):
            length = len(value)
            is_opened = self._whole or length <= MOST_ITEMS
        elif isinstance(value, np.ndarray):
            is_opened = value.nbytes <= MOST_BYTES
        else:
            is_opened = _holds_state(type(value))  # type: ignore[arg-type]
        if is_opened:
            return None
        self.held.append(value)
        return f"{len(self.held) - 1} {length}"


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, held: list[object]) -> None:
        super().__init__(file)
        self._held = held

    def persistent_load(self, reference: str) -> object:
        """Return the very object that the pickler held."""
        place, _ = reference.split()
        return self._held[int(place)]


@functools.lru_cache(maxsize=1024)
def _holds_state(kind: type) -> bool:
    """Tell whether objects of a class are looked into: agents that may change, and whatever the user has written."""
    if kind in (types.MethodType, types.SimpleNamespace):
        return True
    if issubclass(kind, type):
        return False
    if hasattr(kind, "act"):
        return getattr(kind, "stateless", False) is not True
    package = kind.__module__.partition(".")[0]
    if package in sys.stdlib_module_names or package in _OUR_PACKAGES:
        return False
    source = getattr(sys.modules.get(package), "__file__", None) or ""
    return {"site-packages", "dist-packages"}.isdisjoint(Path(source).parts)

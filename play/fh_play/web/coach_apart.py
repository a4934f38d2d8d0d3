"""The coach in a process of its own. In a thread, its Python would take the interpreter from every move's."""

import contextlib
import functools
import multiprocessing
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from fh_env import FhError
from fh_env.support.signals import deaf_children, ignore_ctrl_c
from fh_play.coach.coach import Coach
from fh_play.errors import Busy

_LINES = 4  # So many calls may be under way at once.
_NICENESS = 10
_POLL_INTERVAL = 0.1  # Seconds between looks at whether a call is still wanted.


class CoachApart:
    """A stand-in for a `Coach`, whose methods run in another process, at a low priority. Any thread may call them.

    That process ends when this one does, however it ends, and is started again if it dies. An argument that is an
    `Event` is the method's `abandoned`, and is passed on as such.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        """Return a function that calls one of the coach's methods, with arguments by position."""
        return functools.partial(self._call, method)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = zip(*(context.Pipe() for _ in range(_LINES)), strict=True)
        self._process = context.Process(target=_answer_on, args=[theirs], daemon=True)
        with deaf_children():
            self._process.start()
        for line in theirs:
            line.close()
        self._free_lines = queue.SimpleQueue[Connection]()
        for line in ours:
            self._free_lines.put(line)

    def _call(self, method: str, *arguments: object) -> Any:
        with self._lock:
            if not self._process.is_alive():
                self._start()
            free_lines = self._free_lines
        abandoned = next((each for each in arguments if isinstance(each, threading.Event)), threading.Event())
        line = free_lines.get()
        try:
            line.send((method, [_Abandoned if each is abandoned else each for each in arguments]))
            while not line.poll(_POLL_INTERVAL):
                if abandoned.is_set():
                    line.send(None)
                    break
            result = line.recv()
        except (EOFError, OSError) as error:
            raise Busy("the coach has stopped, and will start again: try again shortly") from error
        finally:
            free_lines.put(line)
        if isinstance(result, FhError):
            raise result
        return result


class _Abandoned(threading.Event):
    """An event that is set once anything more comes down a call's line, or the line closes."""

    def __init__(self, line: Connection) -> None:
        super().__init__()
        self._line = line

    def is_set(self) -> bool:
        """Say whether the caller has stopped waiting."""
        return self._line.poll()


def _answer_on(lines: tuple[Connection, ...]) -> None:
    ignore_ctrl_c()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    coach = Coach()
    for line in lines:
        threading.Thread(target=_answer, args=[coach, line]).start()


def _answer(coach: Coach, line: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):  # The server has gone.
        while True:
            call = line.recv()
            if call is not None:  # That only said that the last call was abandoned.
                line.send(_result_of(coach, line, *call))


def _result_of(coach: Coach, line: Connection, method: str, arguments: list[object]) -> object:
    try:
        return getattr(coach, method)(*[_Abandoned(line) if each is _Abandoned else each for each in arguments])
    except FhError as error:
        return error
    except Exception:
        traceback.print_exc()
        return Busy("the coach could not answer that")

"""A second process for slow work. In a thread, that work would take the interpreter and a core from the moves."""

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

SWITCH_INTERVAL = 0.001  # seconds. At Python's usual 0.005, a thread can wait that long at each of its steps.

_LINES = 5  # So many calls may be under way at once: one from each queue that sends work here, and one to spare.
_NICENESS = 19  # The lowest priority, since several threads here may share a core with the server's one.
_POLL_INTERVAL = 0.1  # Seconds between looks at whether a call is still wanted.


class Worker:
    """Another process, in which any thread may call a function at a low priority.

    That process ends when this one does, however it ends, and is started again if it dies.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start()

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Return what a function makes of some arguments, all of which must pickle.

        An argument that is an `Event` tells the function when its work is abandoned, and is passed on as such.
        """
        with self._lock:
            if not self._process.is_alive():
                self._start()
            free_lines = self._free_lines
        abandoned = next((each for each in arguments if isinstance(each, threading.Event)), threading.Event())
        line = free_lines.get()
        try:
            line.send((function, [_Abandoned if each is abandoned else each for each in arguments]))
            while not line.poll(_POLL_INTERVAL):
                if abandoned.is_set():
                    line.send(None)
                    break
            result = line.recv()
        except (EOFError, OSError) as error:
            raise Busy("the server's worker has stopped, and will start again: try again shortly") from error
        finally:
            free_lines.put(line)
        if isinstance(result, FhError):
            raise result
        return result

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


class CoachApart:
    """A stand-in for a `Coach`, whose methods run in a worker."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def __getattr__(self, method: str) -> Callable[..., Any]:
        """Return a function that calls one of the coach's methods, with arguments by position."""
        return functools.partial(self._worker.call, _ask_the_coach, method)


@functools.cache
def _the_coach() -> Coach:
    return Coach()


def _ask_the_coach(method: str, *arguments: object) -> object:
    return getattr(_the_coach(), method)(*arguments)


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
    sys.setswitchinterval(SWITCH_INTERVAL)
    for line in lines:
        threading.Thread(target=_answer, args=[line], daemon=True).start()
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)  # An agent may be stuck, and Python's own ending would abort inside ONNX Runtime.


def _answer(line: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):  # The server has gone.
        while True:
            call = line.recv()
            if call is not None:  # That only said that the last call was abandoned.
                line.send(_result_of(line, *call))


def _result_of(line: Connection, function: Callable[..., object], arguments: list[object]) -> object:
    try:
        return function(*[_Abandoned(line) if each is _Abandoned else each for each in arguments])
    except FhError as error:
        return error
    except Exception:
        traceback.print_exc()
        return Busy("the server could not work that out")

"""Doing a request's work in a thread that nothing has to wait for: an agent may be slow, or stuck for good.

Starlette's own pool of threads will not do, since a request cannot leave its thread there, and stuck ones fill it.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar, TypeVarTuple

from starlette.requests import Request

from fh_play.errors import Busy

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

CLOSING = "fh_play.closing"
"""The key, in a request's scope, of an `asyncio.Event` that is set when the server will wait no longer."""


async def in_thread(request: Request, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Call `work` in a thread of its own, and return its result. Read the request's body first.

    If the client leaves or the table closes, this raises `Busy` at once, and the thread is left to itself.
    """
    outcome = Future[Result]()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(*arguments))
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    result = asyncio.wrap_future(outcome)
    endings: list[asyncio.Future[Any]] = [
        result,
        asyncio.create_task(_disconnection(request)),
        asyncio.create_task(closing_of(request).wait()),
    ]
    try:
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise Busy("the table is closing")
        return result.result()
    finally:
        for ending in endings:
            ending.cancel()


def closing_of(request: Request) -> asyncio.Event:
    """Return an event that is set once the server that took a request will wait no longer."""
    return request.scope.get(CLOSING) or asyncio.Event()


@contextlib.contextmanager
def abandonment() -> Iterator[threading.Event]:
    """Give an event that is set on leaving the block, so that long work begun in it can tell when to stop."""
    abandoned = threading.Event()
    try:
        yield abandoned
    finally:
        abandoned.set()


async def _disconnection(request: Request) -> None:
    message = await request.receive()
    while message["type"] != "http.disconnect":
        message = await request.receive()

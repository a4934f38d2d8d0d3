"""Starting the browser table."""

import asyncio
import contextlib
import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterator

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from fh_env.support.signals import stops_as_ctrl_c
from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from fh_play.web.background import CLOSING
from fh_play.web.listening import LOOPBACK, addresses, listen
from fh_play.web.warm_up import searchers_warming, warm_up

_TIME_TO_FINISH = 0.5  # seconds


def serve(
    roster: Roster, setup: Setup | None, *, seed: int | None, host: str | None, port: int, open_browser: bool
) -> None:
    """Print the table's link, and serve it until Ctrl-C. With a `setup`, the link goes straight to that match.

    With a `host`, others may be able to reach the table, so the link holds a token that every request needs.
    """
    room = CardRoom(Saves(), roster)
    token = None if host is None else secrets.token_urlsafe(12)
    with listen(host or LOOPBACK, port) as listener, contextlib.suppress(KeyboardInterrupt):
        page = "/" if token is None else f"/?token={token}"
        if setup is not None:
            match, notices = room.sit_down(setup, seed)
            page += f"#/match/{match.id}"
            for notice in notices:
                print(notice)
        print("Warming up the bots. The first time, compiling them takes up to a minute...", flush=True)
        warm_up()

        actual_port = listener.getsockname()[1]
        if port not in (0, actual_port):
            print(f"Port {port} is busy, so the table is on {actual_port}.")
        links = [f"http://{address}:{actual_port}{page}" for address in addresses(host or LOOPBACK)]
        print(f"The table is open at {' and '.join(links)}")
        print("Ctrl-C closes it. Every move is saved.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[links[0]], daemon=True).start()
        with stops_as_ctrl_c(), searchers_warming():
            _Server(create_app(room, Coach(), host, token)).run([listener])


@contextlib.contextmanager
def in_background(app: ASGIApp) -> Iterator[str]:
    """Serve an application from a thread, on any free loopback port, and give its address."""
    with listen(LOOPBACK, 0) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        server = _Server(app)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


class _Server(uvicorn.Server):
    """A server that, when it closes, gives requests a moment to finish and then answers them without their work."""

    def __init__(self, app: ASGIApp) -> None:
        self._closing = asyncio.Event()

        async def told_of_closing(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, CLOSING: self._closing}, receive, send)

        config = uvicorn.Config(
            told_of_closing, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=3
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Close the server, without waiting long for any agent that is thinking."""
        asyncio.get_running_loop().call_later(_TIME_TO_FINISH, self._closing.set)
        await super().shutdown(sockets)

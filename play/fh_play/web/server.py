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
from fh_play.coach.hints import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web import network
from fh_play.web.app import create_app
from fh_play.web.background import CLOSING
from fh_play.web.warm_up import searchers_warming, warm_up


def serve(
    roster: Roster, setup: Setup | None, *, seed: int | None, host: str | None, port: int, open_browser: bool
) -> None:
    """Run until interrupted. With a `setup`, the link goes straight to that match."""
    room = CardRoom(Saves(), roster)
    token = None if host is None else secrets.token_urlsafe(12)
    with network.listen(host or network.LOOPBACK, port) as listener, contextlib.suppress(KeyboardInterrupt):
        page = ""
        if setup is not None:
            match, notices = room.sit_down(setup, seed)
            page = f"#/match/{match.id}"
            for notice in notices:
                print(notice)
        print("Warming up the bots. The first time, compiling them takes up to a minute...", flush=True)
        warm_up()

        bound, query = listener.getsockname()[1], f"?token={token}" if token else ""
        links = [f"http://{address}:{bound}/{query}{page}" for address in network.addresses(host or network.LOOPBACK)]
        if port not in (0, bound):
            print(f"Port {port} is busy, so the table is on {bound}.")
        print(f"The table is open at {' and '.join(links)}\nCtrl-C closes it. Every move is saved.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=links[:1], daemon=True).start()
        with stops_as_ctrl_c(), searchers_warming():
            _Server(create_app(room, Coach(), host, token)).run([listener])


@contextlib.contextmanager
def in_background(app: ASGIApp) -> Iterator[str]:
    """Serve from a thread on any free loopback port, and give the address."""
    with network.listen(network.LOOPBACK, 0) as listener:
        address, server = f"http://{network.LOOPBACK}:{listener.getsockname()[1]}", _Server(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


class _Server(uvicorn.Server):
    """When it closes, requests have a moment to finish, and are then answered without their work."""

    def __init__(self, app: ASGIApp) -> None:
        self._closing = asyncio.Event()

        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, CLOSING: self._closing}, receive, send)

        super().__init__(
            uvicorn.Config(watched, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=3)
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(0.5, self._closing.set)
        await super().shutdown(sockets)

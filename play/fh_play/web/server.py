"""Starting the browser table, for one person or for many."""

import asyncio
import contextlib
import gc
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from typing import cast

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from fh_agents.bots.club.second_core import compiling_on_a_second_core
from fh_env.support.signals import stops_as_ctrl_c
from fh_play.coach.coach import Coach
from fh_play.room.bots import Bots
from fh_play.room.card_room import CardRoom
from fh_play.room.hall import Hall
from fh_play.room.json_folder import import_once
from fh_play.room.match import OWNER, Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.study.conduct import Study
from fh_play.web.access import Access
from fh_play.web.app import create_app
from fh_play.web.background import CLOSING
from fh_play.web.listening import LOOPBACK, addresses, listen
from fh_play.web.warm_up import searchers_warming, try_out, warm_up, warm_up_everything
from fh_play.web.worker import SWITCH_INTERVAL, CoachApart, Worker

_TIME_TO_FINISH = 0.5  # seconds
_HOW_TO_CLOSE = "Ctrl-C closes it. Every move is saved."


def serve_owner(
    roster: Roster, setup: Setup | None, *, seed: int | None, host: str | None, port: int, open_browser: bool
) -> None:
    """Print the link to one person's table, and serve it until Ctrl-C. With a `setup`, it leads to that match.

    With a `host`, others may be able to reach the table, so the link holds a token that every request needs.
    """
    saves = Saves()
    import_once(saves)
    hall = Hall(saves, roster)
    access = Access(host, token=None if host is None else secrets.token_urlsafe(12))
    with listen(host or LOOPBACK, port) as listener, contextlib.suppress(KeyboardInterrupt):
        page = "/" if access.token is None else f"/?token={access.token}"
        if setup is not None:
            match, notices = CardRoom(hall, OWNER).sit_down(setup, seed)
            page += f"#/match/{match.id}"
            for notice in notices:
                print(notice)
        print("Warming up the bots. The first time, compiling them takes about twenty seconds...", flush=True)
        with compiling_on_a_second_core(whole=True):
            warm_up()

        actual_port = listener.getsockname()[1]
        if port not in (0, actual_port):
            print(f"Port {port} is busy, so the table is on {actual_port}.")
        links = [f"http://{address}:{actual_port}{page}" for address in addresses(host or LOOPBACK)]
        print(f"The table is open at {' and '.join(links)}")
        print(_HOW_TO_CLOSE, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[links[0]], daemon=True).start()
        with searchers_warming():
            _run(create_app(hall, Coach(), access), listener, hall)
    _leave_any_thinkers()


def serve_visitors(hall: Hall, access: Access, port: int, study: Study | None) -> None:
    """Print the link to a table for many, or to a study, and serve it until Ctrl-C."""
    host = access.host or LOOPBACK
    with listen(host, port, exactly=True) as listener, contextlib.suppress(KeyboardInterrupt):
        print("Warming up the bots. The first time, compiling them takes a minute or two...", flush=True)
        coach = Coach()  # A study never asks it anything.
        if study is None:
            worker = Worker()
            coach = cast(Coach, CoachApart(worker))
            hall.call_apart = worker.call
            warm_up_everything()  # Now, since compiling later would hold up everybody's moves.
        else:
            warm_up(agents=())
            for name in study.agents:
                rules = study.design.table_rules
                try_out(hall.roster.seat([name], rules, seed=0)[0], rules)

        links = " and ".join(f"http://{address}:{listener.getsockname()[1]}/" for address in addresses(host))
        what = "table" if study is None else "study"
        if access.public_origin is None:
            print(f"The {what} is open at {links}")
        else:
            print(f"The {what} is listening at {links} for the proxy at {access.public_origin}/")
        print(f"Its database is {hall.saves.database.path}")
        print(_HOW_TO_CLOSE, flush=True)
        _run(create_app(hall, coach, access, study), listener, hall, is_compiled=True)
    _leave_any_thinkers()


def _leave_any_thinkers() -> None:
    """End the process now if a thread is still at work. Python's own ending would abort inside ONNX Runtime."""
    if any(thread.daemon for thread in threading.enumerate()):
        sys.stdout.flush()
        os._exit(0)


def _run(app: ASGIApp, listener: socket.socket, hall: Hall, is_compiled: bool = False) -> None:
    """Serve until Ctrl-C. Once every agent `is_compiled`, the quick ones can move on the event loop."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()  # What is loaded by now stays, and sweeping it again and again would stall every table.
    with stops_as_ctrl_c(), contextlib.closing(hall.saves.database):
        _Server(app, hall.bots if is_compiled else None).run([listener])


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

    def __init__(self, app: ASGIApp, bots: Bots | None = None) -> None:
        self._bots = bots
        self._closing = asyncio.Event()

        async def told_of_closing(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, CLOSING: self._closing}, receive, send)

        config = uvicorn.Config(
            told_of_closing, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=3
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Start the server, and lend its event loop to any bots."""
        if self._bots is not None:
            self._bots.call_soon = asyncio.get_running_loop().call_soon_threadsafe
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Close the server, without waiting long for any agent that is thinking."""
        asyncio.get_running_loop().call_later(_TIME_TO_FINISH, self._closing.set)
        await super().shutdown(sockets)

"""How long the server takes to answer the person's move, its save included: `python -m tools.latency`."""

import contextlib
import http.client
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from fh_env import Rules
from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from fh_play.web.frames import Json
from fh_play.web.server import in_background
from fh_play.web.warm_up import warm_up

_AGAINST_CLUB = Setup(Rules(), (None, "club", "club", "club"))


def latency(moves: Annotated[int, typer.Option(min=1, help="How many of the person's moves to time.")] = 500) -> None:
    """Play matches over HTTP, always making the last legal move, and time each of South's."""
    warm_up()
    timings: list[float] = []
    with tempfile.TemporaryDirectory(dir=Saves().folder) as folder:  # On the disk that real saves go to.
        room = CardRoom(Saves(Path(folder)), Roster())
        with in_background(create_app(room, Coach())) as address:
            connection = http.client.HTTPConnection(address.removeprefix("http://"))
            with contextlib.closing(connection):
                while len(timings) < moves:
                    match, _ = room.sit_down(_AGAINST_CLUB, seed=len(timings))
                    timings.extend(_time_a_match(connection, match.id))
    median, slow, slowest = np.percentile(timings[:moves], [50, 99, 100])
    print(f"{moves:,} moves: median {median:.1f} ms, 99th percentile {slow:.1f} ms, slowest {slowest:.1f} ms")


def _time_a_match(connection: http.client.HTTPConnection, match_id: str) -> Iterator[float]:
    """Play a match to its end, and yield the milliseconds that each of the person's moves takes."""

    def ask(method: str, action: str = "", body: Json | None = None) -> Json:
        content = None if body is None else json.dumps(body)
        connection.request(method, f"/api/matches/{match_id}{action}", content, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())

    state = ask("GET")
    while state["awaits"] != "nothing":
        if state["awaits"] == "you":
            moves_due = state["choices"]["discards"] or 1
            moves = state["choices"]["moves"][-moves_due:]
            began = time.perf_counter()
            state = ask("POST", "/play", {"turn": state["turn"], "moves": moves})
            yield 1000 * (time.perf_counter() - began)
        else:
            action = "/advance" if state["awaits"] == "bot" else "/deal"
            state = ask("POST", action, {"turn": state["turn"]})


if __name__ == "__main__":
    typer.run(latency)

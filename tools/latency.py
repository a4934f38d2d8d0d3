"""How long the server takes to answer the person's move, its save included: `python -m tools.latency`."""

import http.client
import json
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from fh_env import Rules
from fh_play.coach.hints import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from fh_play.web.frames import Json
from fh_play.web.server import in_background
from fh_play.web.warm_up import warm_up


def latency(
    moves: Annotated[int, typer.Option(min=1)] = 500,
) -> None:
    """Play matches over HTTP, always making the last legal move, and time each of South's."""
    with tempfile.TemporaryDirectory(dir=Saves().folder) as folder:  # On the disk that real saves go to.
        room = CardRoom(Saves(Path(folder)), Roster())
        setup = Setup(Rules(), (None, "club", "club", "club"))
        warm_up()
        with in_background(create_app(room, Coach())) as address:
            connection = http.client.HTTPConnection(address.removeprefix("http://"))

            def ask(path: str, body: Json | None = None) -> Json:
                method, content = ("POST", json.dumps(body)) if body else ("GET", None)
                connection.request(method, f"/api/matches/{path}", content, {"Content-Type": "application/json"})
                return json.load(connection.getresponse())

            taken: list[float] = []
            while len(taken) < moves:
                state = ask(room.sit_down(setup, seed=len(taken))[0].id)
                while state["awaits"] != "nothing" and len(taken) < moves:
                    choices, began = state["choices"], time.perf_counter()
                    action = {"you": "play", "bot": "advance", "deal": "deal"}[state["awaits"]]
                    chosen = choices["moves"][-(choices["discards"] or 1) :] if choices else None
                    state = ask(f"{state['id']}/{action}", {"turn": state["turn"], "moves": chosen})
                    if choices:
                        taken.append(1000 * (time.perf_counter() - began))
    median, slow, slowest = np.percentile(taken, [50, 99, 100])
    print(f"{moves:,} moves: median {median:.1f} ms, 99th percentile {slow:.1f} ms, slowest {slowest:.1f} ms")


if __name__ == "__main__":
    typer.run(latency)

"""How quickly `fh serve` answers many visitors: `python -m tools.latency`. It starts its own server, on loopback."""

import asyncio
import collections
import contextlib
import dataclasses
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer

import fh_agents
from fh_env.support.paths import data_folder
from fh_play.room import ladder
from fh_play.room.match import Match, Setup
from fh_play.room.saves import Saves
from fh_play.room.scorebook import Entry, Page
from fh_play.web.frames import Json
from fh_play.web.listening import LOOPBACK
from fh_play.web.visitors import new_key, visitor_of

TABLES = range(1, 8)
MATCHES_EACH = 10
HINT_CHANCE = 0.02  # For each move.
REVIEW_CHANCE = 0.1  # For each hand.


@dataclasses.dataclass
class Tally:
    """The seconds that each kind of request took, and how many were asked and refused."""

    seconds: dict[str, list[float]] = dataclasses.field(default_factory=lambda: collections.defaultdict(list))
    asked: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    refused: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)

    def show(self) -> None:
        """Print a line for each kind. Those that were still waiting at the end are counted, but have no time."""
        for kind, seconds in sorted(self.seconds.items()):
            median, slow, slowest = 1000 * np.percentile(seconds, [50, 99, 100])
            figures = f"median {median:,.0f} ms, 99th percentile {slow:,.0f} ms, slowest {slowest:,.0f} ms"
            waiting = self.asked[kind] - self.refused[kind] - len(seconds)
            counts = f"{len(seconds):>6,} answered, {self.refused[kind]:,} refused, {waiting:,} waiting"
            print(f"  {kind:<14}{counts}: {figures}")


class Visitor:
    """A scripted visitor, who asks for what the page would. It speaks bare HTTP, so as to leave the cores free."""

    def __init__(self, port: int, key: str, venue: int, pace: float, tally: Tally) -> None:
        self._port = port
        self._key = key
        self._venue = venue
        self._pace = pace
        self._tally = tally
        self._random = random.Random(key)
        self._errands: set[asyncio.Task[Json | None]] = set()

    async def play_on(self) -> None:
        """Play match after match, always making the last legal move, until cancelled."""
        await asyncio.sleep(self._random.uniform(0, 3 * self._pace))
        while True:
            await self._ask("lobby", "GET", "lobby")
            seat = await self._ask("sitting down", "POST", "matches", {"table": self._venue})
            if seat is None:
                await self._think()
            else:
                await self._play_match(f"matches/{seat['id']}")

    async def _play_match(self, path: str) -> None:
        moved_at = None
        async for state in self._follow(path):
            if state["awaits"] == "bot":
                continue
            if moved_at is not None:
                self._tally.seconds["bots' replies"].append(time.perf_counter() - moved_at)
            if state["result"] is not None:
                self._look_back(f"{path}/hands/{state['frame']['number']}")
            elif self._random.random() < HINT_CHANCE:
                self._send_off("hint", f"{path}/hint")
            await self._think()
            if state["awaits"] == "nothing":
                return
            moved_at = time.perf_counter()
            self._tally.asked["bots' replies"] += 1
            if state["awaits"] == "deal":
                await self._ask("move", "POST", f"{path}/deal", {"turn": state["turn"]})
            else:
                moves = state["choices"]["moves"][-(state["choices"]["discards"] or 1) :]
                await self._ask("move", "POST", f"{path}/play", {"turn": state["turn"], "moves": moves})

    def _look_back(self, hand: str) -> None:
        self._send_off("comparison", f"{hand}/comparison")
        if self._random.random() < REVIEW_CHANCE:
            self._send_off("review", f"{hand}/remarks")
            self._send_off("hindsight", f"{hand}/hindsight")

    def _send_off(self, kind: str, path: str) -> None:
        """Ask for something, and play on meanwhile, so that the coach's pace does not lighten the load."""
        errand = asyncio.create_task(self._ask(kind, "GET", path))
        self._errands.add(errand)
        errand.add_done_callback(self._errands.discard)

    async def _think(self) -> None:
        await asyncio.sleep(self._pace * self._random.uniform(0.5, 1.5))

    async def _ask(self, kind: str, method: str, path: str, body: Json | None = None) -> Json | None:
        began = time.perf_counter()
        self._tally.asked[kind] += 1
        async with self._request(method, path, body) as reader:
            head, _, content = (await reader.read()).partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            self._tally.refused[kind] += 1
            return None
        self._tally.seconds[kind].append(time.perf_counter() - began)
        return json.loads(content)

    async def _follow(self, path: str) -> AsyncIterator[Json]:
        async with self._request("GET", f"{path}/events") as reader:
            async for line in reader:
                if line.startswith(b'data: {"id"'):
                    yield json.loads(line.removeprefix(b"data: "))

    @contextlib.asynccontextmanager
    async def _request(self, method: str, path: str, body: Json | None = None) -> AsyncIterator[asyncio.StreamReader]:
        content = "" if body is None else json.dumps(body)
        lines = [
            f"{method} /api/{path} HTTP/1.1",
            f"Host: {LOOPBACK}:{self._port}",
            f"Cookie: fh-visitor={self._key}",
            "Connection: close",
            "Content-Type: application/json",
            f"Content-Length: {len(content)}",
            "",
            content,
        ]
        reader, writer = await asyncio.open_connection(LOOPBACK, self._port)
        with contextlib.closing(writer):
            writer.write("\r\n".join(lines).encode())
            yield reader


def fill(folder: Path, keys: list[str], stored: int) -> None:
    """Open every table to some visitors, and store copies of a finished match, for them first and then for others."""
    club = fh_agents.load("club", seed=0)
    match = Match.begin(Setup.at(ladder.venue(1)), seed=0)
    while not match.is_over:
        match = match.deal() if match.game.is_over else match.after([club.act(match.game.view())])
    entries = {}
    for hand in match.hands:
        yours = Entry.of(hand, match.setup.players).yours
        entries[hand.record.hand] = Entry(yours, yours)

    saves = Saves(folder)
    with saves.database.transaction():
        for key in keys:
            for venue in TABLES:
                saves.award(visitor_of(key), venue, 1)
        for number in range(stored):
            place = number // MATCHES_EACH
            owner = visitor_of(keys[place] if place < len(keys) else str(place))
            copy = dataclasses.replace(match, id=f"{number:012x}", owner=owner)
            saves.keep(copy)
            saves.keep_page(owner, Page(copy.id, {}, entries))
    print(f"{stored:,} matches of {len(match.hands)} hands are stored, in {saves.database.size() / 1e6:,.0f} MB.")
    saves.database.close()


@contextlib.contextmanager
def server_on(folder: Path) -> Iterator[tuple[psutil.Process, int]]:
    """Run `fh serve`, and give its process and its port once it is ready."""
    command = [sys.executable, "-m", "fh_env", "serve", "--port", "0", "--folder", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stdout or ():
                link = re.search(r"http://[\d.]+:(\d+)", line)
                if link:
                    yield psutil.Process(process.pid), int(link[1])
                    return
            raise RuntimeError("fh serve did not start")
        finally:
            process.kill()


async def measure(server: psutil.Process, visitors: list[Visitor], seconds: int) -> None:
    """Let some visitors play for a time, and print what that cost the server."""
    workers = server.children()
    script = psutil.Process()
    psutil.cpu_percent()
    for process in (server, script, *workers):
        process.cpu_percent()
    playing = [asyncio.create_task(visitor.play_on()) for visitor in visitors]
    memory = 0
    for _ in range(seconds):
        await asyncio.sleep(1)
        memory = max(memory, sum(process.memory_info().rss for process in (server, *workers)))
    servers_cores = server.cpu_percent() / 100
    workers_cores = sum(process.cpu_percent() for process in workers) / 100
    scripts_cores = script.cpu_percent() / 100
    other_cores = psutil.cpu_percent() / 100 * (psutil.cpu_count() or 1) - servers_cores - workers_cores - scripts_cores
    print(f"The server used {servers_cores:.2f} cores and its worker {workers_cores:.2f}, in {memory / 1e6:,.0f} MB.")
    print(f"The visitors used {scripts_cores:.2f} cores, and the rest of the machine {max(other_cores, 0):.2f}.")
    for task in playing:
        if task.done():
            task.result()  # A visitor that has failed must not pass for a light load.
        task.cancel()


def latency(
    visitors: Annotated[int, typer.Option(min=1, max=800, help="How many play at once, at tables 1 to 7.")] = 200,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="How long they play for.")] = 120,
    pace: Annotated[float, typer.Option(min=0.1, help="The mean seconds between a visitor's moves.")] = 4.0,
    stored: Annotated[int, typer.Option(min=0, max=90_000, help="The finished matches stored beforehand.")] = 2000,
) -> None:
    """Time a server's answers while scripted visitors play, and now and then ask for hints and reviews."""
    keys = [new_key() for _ in range(visitors)]
    tally = Tally()
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data_folder()) as folder:  # On the disk that real saves go to.
        fill(Path(folder), keys, stored)
        with server_on(Path(folder)) as (server, port):
            crowd = [Visitor(port, key, TABLES[n % len(TABLES)], pace, tally) for n, key in enumerate(keys)]
            asyncio.run(measure(server, crowd, seconds))
    tally.show()


if __name__ == "__main__":
    typer.run(latency)

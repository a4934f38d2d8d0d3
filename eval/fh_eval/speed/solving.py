"""The double-dummy solver's time beside DDS's, for every lead of the same whole hands."""

import collections
import functools
import importlib.util
import itertools
import time
from collections.abc import Callable, Iterator

import fh_agents
from fh_env import Game, Phase
from fh_eval.speed.dds import BridgeEnding

OURS = "fh_agents.solve"
DDS = "DDS"


def opening_leads() -> Iterator[Game]:
    """Yield, without end, the suit contracts that `club` bids, each just after its discard."""
    club = fh_agents.load("club")
    for seed in itertools.count():
        game = Game(seed=seed, episode="hand")
        while game.phase < Phase.PLAY:
            game.step(club.act(game.view()))
        if game.trumps:
            yield game


def measure(seconds: float) -> dict[str, float]:
    """Return each solver's mean milliseconds a hand. They take turns, and translating a hand for DDS is not timed."""
    with_dds = importlib.util.find_spec("endplay") is not None
    games = opening_leads()
    for solve in _solvers_of(next(games), with_dds).values():
        solve()  # Load the code before the clock starts.
    totals: dict[str, float] = collections.defaultdict(float)
    hands = 0
    while totals[OURS] < seconds:
        for name, solve in _solvers_of(next(games), with_dds).items():
            began = time.perf_counter()
            solve()
            totals[name] += time.perf_counter() - began
        hands += 1
    return {name: 1000 * total / hands for name, total in totals.items()}


def _solvers_of(game: Game, with_dds: bool) -> dict[str, Callable[[], object]]:
    solvers: dict[str, Callable[[], object]] = {OURS: functools.partial(fh_agents.solve, game)}
    if with_dds:
        solvers[DDS] = BridgeEnding(game).by_dds
    return solvers

"""Random legal play in each environment and each peer, with an observation built at every decision.

A loop is a generator that plays a little and yields how many decisions that was. Dealing and resetting
take time but count for nothing. A move is drawn as `legal[int(chance() * len(legal))]`, since `random.choice`
would be a fair part of what is timed.
"""

import functools
import importlib
import itertools
import multiprocessing
import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import gymnasium
import pettingzoo

import fh_agents
import fh_env
from fh_env.support.signals import ignore_ctrl_c

Loop = Iterator[int]

_STEPS_TO_DRIFT_APART = 200
_STEPS_IN_EACH_PROCESS = 500


def rate(loop: Loop, seconds: float) -> float:
    """Run a loop for at least so many seconds by the wall clock, and return its decisions a second."""
    decisions = 0
    start = time.perf_counter()
    while True:
        decisions += next(loop)
        elapsed = time.perf_counter() - start
        if elapsed >= seconds:
            return decisions / elapsed


def batch(size: int, threads: int = 1, packed: bool = False) -> Loop:
    """Step a `Batch` of so many tables, once they have drifted apart. While all are in one phase, they go faster."""
    tables = fh_env.Batch(size, seed=0, threads=threads, packed=packed)
    for _ in range(_STEPS_TO_DRIFT_APART):
        tables.step(tables.random_actions())
    while True:
        tables.step(tables.random_actions())
        yield size


def two_processes(size: int) -> Loop:
    """Step a packed `Batch` here and another in a second process, which shows what two cores have to give."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), ignore_ctrl_c) as other:
        while True:
            theirs = other.submit(_some_steps, size)
            yield _some_steps(size) + theirs.result()


def _some_steps(size: int) -> int:
    return sum(itertools.islice(_own_batch(size), _STEPS_IN_EACH_PROCESS))


@functools.cache
def _own_batch(size: int) -> Loop:
    return batch(size, packed=True)


def filling(size: int) -> Loop:
    """Fill the arrays of a `Batch` and play no game at all, which is the most that memory allows."""
    tables = fh_env.Batch(size)
    while True:
        for array in (tables.observation, tables.action_mask, tables.reward, tables.seat):
            array.fill(1)
        yield size


def playouts_in_a_batch(size: int) -> Loop:
    """Let `club` play out so many hands at once from a view of the first call. Each whole hand counts as one."""
    view = fh_env.Game(seed=0).view()
    club = fh_agents.load("club")
    for seed in itertools.count():
        fh_env.Batch.from_view(view, size, seed=seed, packed=True).play_out(club)
        yield size


def playouts_through_game() -> Loop:
    """Let `club` play out one hand at a time from a view of the first call. Each whole hand counts as one."""
    view = fh_env.Game(seed=0).view()
    club = fh_agents.load("club")
    for seed in itertools.count():
        game = view.sample(seed, "hand")
        while not game.is_over:
            game.step(club.act(game.view()))
        yield 1


def aec(env: Any) -> Loop:
    """Play whole episodes of any PettingZoo AEC environment whose observations have an action mask."""
    chance = random.Random(0).random
    env.reset(seed=0)
    while True:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[int(chance() * len(legal))])
                decisions += 1
        env.reset()
        yield decisions


def texas_holdem() -> Loop:
    """Play PettingZoo's `texas_holdem` by the same code as our own AEC environment."""
    if hasattr(pettingzoo, "make"):
        from pettingzoo.env_registry.exceptions import FailedToImport

        try:
            env = pettingzoo.make("aec", "classic/texas_holdem-v4")
        except FailedToImport as error:
            raise ImportError(str(error)) from error
    else:
        from pettingzoo.classic import texas_holdem_v4

        env = texas_holdem_v4.env()
    yield from aec(env)


def single() -> Loop:
    """Play one seat of the Gymnasium environment, with `club` in the others."""
    env = gymnasium.make("fh_env:FiveHundred-v0", partner="club", opponents="club")
    chance = random.Random(0).random
    observation, _ = env.reset(seed=0)
    while True:
        decisions = 0
        terminated = truncated = False
        while not (terminated or truncated):
            legal = observation["action_mask"].nonzero()[0]
            observation, _, terminated, truncated, _ = env.step(legal[int(chance() * len(legal))])
            decisions += 1
        observation, _ = env.reset()
        yield decisions


def vector(size: int) -> Loop:
    """Play one seat at each table of the vector environment, with `club` in the others."""
    envs: Any = gymnasium.make_vec("fh_env:FiveHundred-v0", size, partner="club", opponents="club")
    envs.reset(seed=0)
    while True:
        envs.step(envs.batch.random_actions())
        yield size


def open_spiel(name: str, in_place: bool = False) -> Loop:
    """Play one of OpenSpiel's games, with the list of legal actions standing in for a mask.

    With `in_place`, each observation fills one array instead of making a list.
    """
    import pyspiel

    game = pyspiel.load_game(name)
    if game.get_type().provides_observation_tensor:
        observe = pyspiel.State.observation_tensor
        kind = None
    else:  # Euchre has only an information state.
        observe = pyspiel.State.information_state_tensor
        kind = pyspiel.IIGObservationType(perfect_recall=True)
    if in_place:
        observations = importlib.import_module("open_spiel.python.observation")
        observe = observations.make_observation(game, kind).set_from
    chance = random.Random(0).random
    terminal = int(pyspiel.PlayerId.TERMINAL)
    while True:
        decisions = 0
        state = game.new_initial_state()
        while (player := state.current_player()) != terminal:
            if player >= 0:
                observe(state, player)
                decisions += 1
            legal = state.legal_actions()  # Both games' chance outcomes are equally likely.
            state.apply_action(legal[int(chance() * len(legal))])
        yield decisions

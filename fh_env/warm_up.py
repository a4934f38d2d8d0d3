"""Running the kernels behind `Game`, `Batch` and the environments, for `fh compile`."""

import tempfile
from pathlib import Path
from typing import Any

import gymnasium

import fh_env
from fh_env import Batch, Game, View, dataset
from fh_env.records import Record


def warm_up() -> None:
    """Play a little through each interface."""
    _play_a_game()
    _step_batches()
    _step_environments()


def _play_a_game() -> None:
    game = Game(seed=0, episode="hand")
    while not game.is_over:
        game.step("PASS")
    game = game.next_hand()
    View.of(hand=game.hands[0], dealer=0, moves="7s p p p")
    while not game.is_over:
        view = game.view()
        view.sample(0)
        _ = view.observation, view.history, view.unseen, view.exposed, view.is_last_raise, game.tricks_needed
        game.step(view.legal_actions[0])
    with tempfile.TemporaryDirectory() as folder:
        dataset.from_records(Path(folder, "recorded"), [Record.of(game)], history=True, hidden=True)
        dataset.write(Path(folder, "played"), ["random"], 1, history=True, hidden=True, packed=True)


def _step_batches() -> None:
    view = Game(seed=0).view()
    for packed in (False, True):
        batch = Batch(2, seed=0, packed=packed)
        batch.step(batch.random_actions())
        _ = batch.history, batch.state
        views = batch.views()
        _ = views.observation, views.action_mask, views.history
        Batch.from_view(view, 2, packed=packed).play_out("random")


def _step_environments() -> None:
    env: Any = fh_env.env(episode="hand")
    env.reset(seed=0)
    env.state()
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else observation["action_mask"].argmax())

    single = gymnasium.make("FiveHundred-v0", episode="hand")
    observation, _ = single.reset(seed=0)
    terminated = False
    while not terminated:
        observation, _, terminated, _, _ = single.step(observation["action_mask"].argmax())

    vector: Any = gymnasium.make_vec("FiveHundred-v0", 2, episode="hand")
    vector.reset(seed=0)
    for _ in range(20):
        vector.step(vector.batch.random_actions())

import re
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

import fh_env
from fh_env import Game, Phase
from fh_env.notation.names import pretty
from fh_env.render import picture, to_array, to_svg, to_text


def one_of_each_phase(preset):
    game = Game(preset, seed=0, episode="hand")
    rng = np.random.default_rng(0)
    found = {}
    while not game.is_over:
        game.step(rng.choice(game.legal_actions))
        found[game.phase] = game.copy()
    return list(found.values())


def cards_in(text):
    rows = [line for line in text.splitlines() if line[2:].startswith(("South", "West", "North", "East", "Kitty"))]
    return set(re.findall(r"\w+[♠♣♦♥]|Joker", " ".join(rows)))


def test_every_phase_draws_within_the_frame(preset):
    games = one_of_each_phase(preset)
    assert [game.phase for game in games] == list(Phase)
    for game in games:
        for position in game, game.view(1):
            assert ElementTree.fromstring(to_svg(position))[0].text == to_text(position)
            assert all(
                0 <= shape.x < picture.WIDTH and 0 <= shape.y < picture.HEIGHT for shape in picture.shapes(position)
            )
    frames = [to_array(game) for game in games]
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((picture.HEIGHT, picture.WIDTH, 3), "uint8")}
    assert len(set(map(bytes, frames))) == len(Phase)


def test_a_seat_sees_its_own_cards_and_all_shows_all():
    shown = {}
    for seat in "acting", 2, "all":
        env = fh_env.env(render_mode="ansi", render_seat=seat)
        env.reset(seed=0)
        shown[seat] = cards_in(env.render())
    assert shown["acting"] == set(map(pretty, env.game.view().hand))
    assert shown[2] == set(map(pretty, env.game.hands[2]))
    assert len(shown["all"]) == 43


def test_an_open_misere_is_face_up():
    game = Game(seed=0)
    for move in "OMIS", "PASS", "PASS", "PASS":
        game.step(move)
    for _ in range(3):
        game.step(game.legal_moves[0])
    view = game.view((game.declarer + 1) % 4)
    assert cards_in(to_text(view)) == set(map(pretty, view.hand + game.hands[game.declarer]))


def test_hidden_cards_change_no_pixel():
    env = fh_env.env(render_mode="rgb_array")
    env.reset(seed=0)
    frame = env.render()
    everything = to_array(env.game)
    env.game = env.game.view().sample(0)
    assert np.array_equal(frame, env.render())
    assert not np.array_equal(everything, to_array(env.game))


def test_human_mode_prints_at_each_step(capsys):
    env = gymnasium.make("fh_env:FiveHundred-v0", render_mode="human")
    env.reset(seed=0)
    env.step(env.unwrapped.game.legal_actions[-1])
    assert capsys.readouterr().out.count("> South") == 2


def test_no_mode_is_a_warning():
    with pytest.warns(UserWarning, match="render_mode"):
        assert fh_env.env().render() is None

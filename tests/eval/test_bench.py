import json
import sys
import types

import pytest

import fh_env
from fh_env.commands.main import main
from fh_eval.speed import footprint, loops, throughput


@pytest.fixture
def bench(capsys, monkeypatch):
    monkeypatch.setattr(throughput, "MANY_TABLES", 64)

    def run(*arguments):
        with pytest.raises(SystemExit) as leaving:
            main(["bench", "--seconds", "0.001", *arguments])
        return leaving.value.code or capsys.readouterr().out

    return run


def test_the_aec_loop_counts_moves_and_nothing_else():
    env = fh_env.env(episode="hand")
    env.reset(seed=0)
    loop, games = loops.aec(env), []
    env.reset = lambda seed=None, reset=env.reset: (games.append(env.game), reset(seed))
    assert next(loop) == len(games[-1].moves)


def test_a_peers_two_loops_play_the_same_games():
    for name in "skat", "euchre":
        assert 0 < next(loops.open_spiel(name)) == next(loops.open_spiel(name, in_place=True))


def test_it_runs_without_the_peers(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    report = json.loads(bench("--json"))
    assert set(throughput.ours()) <= set(report["decisions_per_second"])
    assert throughput.SKAT in report["not_installed"]
    assert list(report["ratios"][throughput.TWO_THREADS]) == [throughput.ONE_THREAD]
    assert ".[bench]" in bench()


def test_the_trainer_is_compared_with_its_peer(bench, monkeypatch):
    benchmark = types.SimpleNamespace(measure=lambda seconds: {"forks": 1.0, "ours": 900.0, "theirs": 200.0})
    monkeypatch.setitem(sys.modules, "fh_train.benchmark", benchmark)
    assert "4.50×" in bench("--trainer")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert ".[train" in bench("--trainer")


@pytest.mark.parametrize("seconds", ["0", "nan", "inf"])
def test_an_impossible_time_is_refused(bench, seconds):
    assert "--seconds must be" in bench("--seconds", seconds)


@pytest.mark.parametrize("script", footprint.FIRST_STEPS.values())
def test_the_start_up_scripts_take_a_step(script):
    exec(script, names := {})
    tables = names["batch"].tables if "batch" in names else names["env"].unwrapped.game.table
    assert ((tables["move_count"] > 0) | (tables["hand_number"] > 1)).all()

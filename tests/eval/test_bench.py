import json
import sys

import pytest

import fh_env
from fh_eval.commands.bench import run_benchmarks
from fh_eval.speed import footprint, loops, solving, throughput, waits
from fh_eval.speed.comparison import Speeds

INSTANT = 0.001  # seconds


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(throughput, "MANY_TABLES", 64)
    monkeypatch.setenv("COLUMNS", "200")


def test_the_aec_loop_counts_moves_and_nothing_else():
    env = fh_env.env(episode="hand")
    env.reset(seed=0)
    games = []
    reset = env.reset

    def keep_the_game_and_reset(seed=None):
        games.append(env.game)
        reset(seed)

    env.reset = keep_the_game_and_reset
    assert next(loops.aec(env)) == len(games[-1].moves)


@pytest.mark.integration
@pytest.mark.parametrize("name", ["skat", "euchre"])
def test_a_peers_two_loops_play_the_same_games(name):
    assert 0 < next(loops.open_spiel(name)) == next(loops.open_spiel(name, in_place=True))


@pytest.mark.integration
def test_every_loop_is_timed_and_compared_with_its_peers(capsys):
    run_benchmarks(INSTANT, as_json=True)
    report = json.loads(capsys.readouterr().out)
    rates = report["decisions_per_second"]
    assert all(rates[name] > 0 for name in [*throughput.ours(), throughput.SKAT, throughput.EUCHRE])
    assert report["ratios"][throughput.AEC][throughput.EUCHRE] == rates[throughput.AEC] / rates[throughput.EUCHRE]
    assert set(report["solver_milliseconds"]) == {solving.OURS, solving.DDS}


@pytest.mark.integration
def test_it_prints_further_loops_and_runs_without_the_peers(capsys, monkeypatch):
    def extra():
        return Speeds({"theirs": 200.0, "unrelated": 1.0, "ours": 900.0}, {"ours": ("theirs",)})

    monkeypatch.setitem(sys.modules, "pyspiel", None)
    run_benchmarks(INSTANT, extra=extra)
    printed = capsys.readouterr().out
    assert ["against", "theirs", "4.50×"] in [line.split() for line in printed.splitlines()]
    assert throughput.TWO_THREADS in printed
    assert throughput.SKAT not in printed
    assert ".[bench]" in printed


@pytest.mark.parametrize("seconds", ["0", "nan", "inf"])
def test_an_impossible_time_is_refused(fh, seconds):
    assert "--seconds must be" in fh(f"bench --seconds {seconds}").status


@pytest.mark.parametrize("script", footprint.FIRST_STEPS.values())
def test_the_start_up_scripts_take_a_step(script):
    names = {}
    exec(script, names)
    tables = names["batch"].tables if "batch" in names else names["env"].unwrapped.game.table
    assert ((tables["move_count"] > 0) | (tables["hand_number"] > 1)).all()


def test_another_install_must_be_a_virtual_environments_fh(fh, tmp_path):
    assert "is not the fh of a virtual environment" in fh(f"bench --beside {tmp_path / 'fh'}").status


@pytest.mark.integration
def test_a_command_is_timed_only_if_it_ends_as_it_should(tmp_path):
    install = waits.Install(sys.executable, [sys.executable, "-m", "fh_env"], tmp_path / "ours")
    assert install.command("eval club nobody", status=1).clock > 0
    with pytest.raises(fh_env.FhError, match=r"ended with status 1: .*nobody"):
        install.command("eval club nobody")

"""What the `fh` command does for all of its subcommands."""

import io
import os
import subprocess
import sys

import pytest

from fh_env.commands.main import explaining_errors, main


def test_suit_symbols_survive_a_pipe_with_a_legacy_encoding(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252"))
    with explaining_errors():
        print("7♥ and misère", end="", flush=True)
    assert pipe.getvalue().decode("utf-8") == "7♥ and misère"


@pytest.mark.integration
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--help", "Measure team A against team B"),
        ("train --help", "--recipe"),
        ("eval club nobody", "nobody"),
        ("eval club club --rules bridge", "bridge"),
        ("advise ah kh", "not 2"),
        ("play --opponents nobody", "nobody"),
        ("replay absent.jsonl", "absent.jsonl"),
    ],
)
def test_help_and_refusals_import_no_large_library(arguments, words):
    blocked = "sys.modules.update(numba=None, gymnasium=None, pettingzoo=None, onnxruntime=None, torch=None)"
    script = f"import sys; {blocked}; from fh_env.commands.main import main; main()"
    command = [sys.executable, "-c", script, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"COLUMNS": "200"})
    assert words in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.integration
@pytest.mark.parametrize("imports", ["fh_env, gymnasium, pettingzoo", "gymnasium, pettingzoo, fh_env"])
def test_the_environments_are_registered_whichever_is_imported_first(imports):
    making = "gymnasium.make('FiveHundred-v0'); pettingzoo.make('aec', 'fh_env/five_hundred-v0')"
    subprocess.run([sys.executable, "-c", f"import {imports}; {making}"], check=True)


def test_compile_refuses_a_cache_that_cannot_be_written(monkeypatch):
    monkeypatch.setattr("fh_env.core.native.cache.is_writable", lambda: False)
    with pytest.raises(SystemExit, match="set FH_CACHE_DIR"):
        main(["compile"])


@pytest.mark.slow
def test_after_compile_no_command_compiles_anything(tmp_path):
    def errors_of(arguments):
        command = [sys.executable, "-m", "fh_env", *arguments.split()]
        variables = os.environ | {"FH_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.run(command, capture_output=True, text=True, env=variables, cwd=tmp_path, check=True).stderr

    assert "compiling the game's kernels" in errors_of("compile")
    commands = [
        "eval expert counter --deals 2 --rules three_player --record hands.jsonl",
        "eval master@4 sociable-club --matches 2 --max-hands 2",
        "advise joker jh jd ah kh 10h as 5c 6d 7s",
        "review hands.jsonl --hand 1",
        "solve hands.jsonl",
        "dataset data club --hands 5",
        "puzzles expert",
        "train --iterations 2 --tables 16 --evaluation-deals 10 --run run",
    ]
    assert [each for each in commands if "compiling the game's kernels" in errors_of(each)] == []

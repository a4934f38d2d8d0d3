"""The tutorial and the pages on training and research work as they are written, at a scale of seconds."""

import re
import shlex
import sys

import pytest

from fh_env.commands.main import main
from fh_train.recipes import read_recipe
from fh_train.stages import plan
from helpers import examples

pytestmark = pytest.mark.integration

# Added after a command's own flags, which they override.
SMALLER = {
    "train": "--tables 16 --width 32 --blocks 1 --evaluations 2 --evaluation-deals 10",
    "exploit": "--hands 32 --deals 10 --set tables=16 --set evaluations=0 --set export=off",
    **dict.fromkeys(["eval", "diagnose", "compare", "crossplay"], "--deals 10"),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("mine", None)


def commands_in(block):
    """The lines of a shell block, with a `for` loop written out."""
    block = block.replace("\\\n", "")
    loop = re.fullmatch(r"for (\w+) in (.*?); do\n(.*)done\n", block, re.DOTALL)
    if loop:
        block = "".join(loop[3].replace(f"${loop[1]}", value) for value in loop[2].split())
    return [shlex.split(line, comments=True) for line in block.splitlines()]


def run(*blocks):
    for program, command, *arguments in (each for block in blocks for each in commands_in(block)):
        assert program == "fh"
        if command == "train":
            arguments = [*re.sub(r"--hands \d+", "", shlex.join(arguments)).split(), "--iterations", "4"]
        with pytest.raises(SystemExit) as leaving:
            main([command, *arguments, *SMALLER.get(command, "").split()])
        assert leaving.value.code == 0, arguments


def test_the_tutorial(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(examples("docs/tutorial.md", "python")[0])
    run(*examples("docs/tutorial.md", "sh"))
    assert "runs/first/tier.onnx against club-v1" in capsys.readouterr().out


def test_the_whole_study(tmp_path, capsys):
    run(*examples("docs/research.md", "sh"))
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("pruned (3 seeds)", "free (3 seeds)", "gain, paired"))
    assert all((tmp_path / name).stat().st_size for name in ("curves.svg", "pruned.html", "free.html"))


def test_an_algorithm_of_ones_own(tmp_path):
    (tmp_path / "reinforce.py").write_text(examples("docs/algorithms.md", "python")[0])
    run(examples("docs/algorithms.md", "sh")[0].strip() + " --no-export\n")
    assert "loss/entropy" in (tmp_path / "runs/reinforce/metrics.csv").read_text()


def test_the_recipes_and_the_python_on_the_training_page(tmp_path, capsys):
    for recipe in examples("docs/training.md", "toml"):
        (tmp_path / "recipe.toml").write_text(recipe)
        assert plan(read_recipe("recipe.toml"))
    exec(examples("docs/training.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("64 ")

"""The pages on benchmarking do what they say."""

import collections
import shlex
import sys

import pytest

import fh_agents
from fh_env.commands.main import main
from fh_eval.puzzles import SUITES
from fh_eval.puzzles.suite import puzzles
from helpers import ROOT, examples, fh


@pytest.fixture
def documented_agents(tmp_path, monkeypatch):
    """A working folder whose mine.py holds the agents that the docs show."""
    (tmp_path / "mine.py").write_text("\n".join(examples("docs/own-agent.md", "python")), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.integration
@pytest.mark.parametrize("page", ["own-agent", "benchmarking", "analysis"])
def test_the_commands_run_on_the_agents_shown(page, documented_agents):
    for block in examples(f"docs/{page}.md", "sh"):
        for command in block.splitlines():
            program, *arguments = shlex.split(command, comments=True)
            assert program == "fh"
            with pytest.raises(SystemExit) as leaving:
                main(arguments)
            assert leaving.value.code == 0, command


def test_an_installed_package_can_name_its_agent(documented_agents, monkeypatch, capsys):
    installed = documented_agents / "mine-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[fh_env.agents]\ntimid = mine:Timid\n")
    monkeypatch.syspath_prepend(documented_agents)
    assert "timid" in fh_agents.names()
    assert "timid against club-v1" in fh(capsys, "eval", "timid", "club", "--deals", 5)


@pytest.mark.parametrize(
    "page", ["benchmarking", "analysis", pytest.param("open-spiel", marks=pytest.mark.integration)]
)
def test_the_python_examples_run(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(f"docs/{page}.md", "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("suite", SUITES)
def test_the_table_of_puzzles_is_current(suite):
    page = (ROOT / "docs/benchmarking.md").read_text("utf-8")
    assert f"`{suite}` has {len(puzzles(suite))}" in page
    groups = collections.Counter((puzzle.name.rpartition("-")[0], puzzle.complaint) for puzzle in puzzles(suite))
    for (name, complaint), count in groups.items():
        assert f"| `{name}` | {complaint} | {count} |" in page

"""The pages on benchmarking do what they say."""

import collections
import re
import shlex

import pytest

import fh_agents
from fh_eval.puzzles.suite import SUITES, puzzles
from helpers import ROOT

OWN_AGENT, BENCHMARKING, ANALYSIS, OPEN_SPIEL = (
    (ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("own-agent", "benchmarking", "analysis", "open-spiel")
)


def examples(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert found
    return "\n".join(found)


def test_the_commands_run_on_the_agents_shown(fh, mine):
    (mine / "mine.py").write_text(examples(OWN_AGENT, "python"))
    for command in filter(None, examples(OWN_AGENT + BENCHMARKING + ANALYSIS, "sh").splitlines()):
        assert fh(*shlex.split(command, comments=True)[1:])[0] == 0, command


def test_an_installed_package_can_name_its_agent(fh, mine, monkeypatch):
    (mine / "mine.py").write_text(examples(OWN_AGENT, "python"))
    (installed := mine / "mine-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[fh_env.agents]\ntimid = mine:Timid\n")
    monkeypatch.syspath_prepend(mine)
    assert "timid" in fh_agents.names()
    assert "timid against club-v1" in fh("eval", "timid", "club", "--deals", "5")[1]


@pytest.mark.parametrize("page", [BENCHMARKING, ANALYSIS, OPEN_SPIEL], ids=["benchmarking", "analysis", "open-spiel"])
def test_the_python_examples_run(page, capsys):
    exec(examples(page, "python"), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("suite", SUITES)
def test_the_table_of_puzzles_is_current(suite):
    assert f"`{suite}` has {len(puzzles(suite))}" in BENCHMARKING
    groups = collections.Counter((puzzle.name.rpartition("-")[0], puzzle.complaint) for puzzle in puzzles(suite))
    for (name, complaint), count in groups.items():
        assert f"| `{name}` | {complaint} | {count} |" in BENCHMARKING

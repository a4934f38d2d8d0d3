"""The example scripts run, and so does the code on the pages about environments and records."""

import re
import runpy

import pytest

from fh_env import records
from helpers import ROOT, examples

pytestmark = pytest.mark.integration


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("custom_agent.py", r"Match to .*reward [+-]1"),
        ("adaptive_partner.py club --sittings 2 --hands 3", r"With club, adapting gains [+-]\d"),
        ("torchrl_rollout.py", r"hand 3: \d+ moves"),
        ("maskable_ppo.py --hands 50 --decisions 1 --tables 8 --deals 10", r"after PPO: [+-]\d+"),
        ("nfsp.py 15 2", r"against random"),
        ("selfplay_ppo.py --tables 16 --imitation-steps 5 --updates 2 --deals 10", r"self-play gained [+-]\d+"),
    ],
)
def test_example(command, ending, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", command.split())
    runpy.run_path(str(ROOT / "examples" / command.split()[0]), run_name="__main__")
    assert re.search(ending, capsys.readouterr().out, re.DOTALL)


def test_tianshou_learns_through_the_wrapper(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["tianshou_dqn.py", "5000"])
    runpy.run_path(str(ROOT / "examples" / "tianshou_dqn.py"), run_name="__main__")
    before, after = re.findall(r"([+-]\d+) ± (\d+)", capsys.readouterr().out)
    highest_before = int(before[0]) + int(before[1])
    lowest_after = int(after[0]) - int(after[1])
    assert lowest_after > highest_before


@pytest.mark.parametrize("page", ["environments.md", "records.md", "open-spiel.md"])
def test_the_code_in_the_docs_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(f"docs/{page}", "python")), {})
    assert capsys.readouterr().out


def test_the_record_in_the_docs_reads_as_it_is_shown():
    (record,) = records.loads(examples("docs/records.md", "json")[0])
    assert record.replay().tricks_won == (1, 0)

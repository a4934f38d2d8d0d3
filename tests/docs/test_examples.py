import re
import runpy
from pathlib import Path

import pytest

from fh_env import records

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("custom_agent.py", r"Match to .*reward [+-]1"),
        ("torchrl_rollout.py", r"hand 3: \d+ moves"),
        ("maskable_ppo.py --hands 50 --decisions 1 --tables 8 --deals 10", r"after PPO: [+-]\d+"),
        ("nfsp.py 15 2", r"against random"),
        ("selfplay_ppo.py --tables 16 --imitation-steps 5 --updates 2 --deals 10", r"after self-play: [+-]\d+"),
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
    (before, its_error), (after, error) = (
        map(int, row) for row in re.findall(r"([+-]\d+) ± (\d+)", capsys.readouterr().out)
    )
    assert after - error > before + its_error


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["environments.md", "records.md"])
def test_the_code_in_the_docs_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


def test_the_record_in_the_docs_reads():
    (record,) = records.loads(blocks("records.md", "json")[0].replace("\n", ""))
    assert record.replay().tricks_won == (1, 0)

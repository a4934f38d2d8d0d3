import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("custom_agent.py", r"Match to .*reward [+-]1"),
        ("torchrl_rollout.py", r"hand 3: \d+ moves"),
        ("maskable_ppo.py 1 50", r"learned bids and cards +[+-]\d+"),
    ],
)
def test_example(command, ending, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", command.split())
    runpy.run_path(str(ROOT / "examples" / command.split()[0]), run_name="__main__")
    assert re.search(ending, capsys.readouterr().out, re.DOTALL)

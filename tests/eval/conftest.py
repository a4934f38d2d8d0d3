import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from fh_env.commands.main import main


class Ran(NamedTuple):
    status: int | str
    """The exit status, or the message that the command ended with."""
    out: str
    errors: str


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A working folder that holds a user's agents in `mine.py`."""
    shutil.copy(Path(__file__).with_name("users_agents.py"), tmp_path / "mine.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def fh(capsys, mine, monkeypatch):
    """A function that runs `fh` in that folder, with the words of a string as its arguments, and then any others."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(command, *arguments):
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *arguments])
        return Ran(stop.value.code, *capsys.readouterr())

    return run

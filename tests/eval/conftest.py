import sys

import pytest

from fh_env.commands.main import main

USERS_AGENTS = """
import os, random, subprocess, sys, time
from pathlib import Path
import numpy as np

class Chancy:
    def act(self, view):
        return random.choice(view.legal_actions[:3]) if np.random.random() < 0.3 else view.legal_actions[-1]

class Chatty:
    def act(self, view):
        print("thinking")
        return view.legal_actions[-1]

class Crashes:
    def act(self, view):
        return 1 // 0 if len(view.tricks) == 4 and "JK" in view.hand else view.legal_actions[-1]

class Revokes:
    def act(self, view):
        wrong = [card for card in view.hand if card not in view.legal_moves]
        return wrong[0] if view.trick and wrong else view.legal_actions[-1]

class Tires:
    made = 0

    def __init__(self):
        Tires.made += 1

    def act(self, view):
        if Tires.made > 4:
            Path("tired").touch()
            time.sleep(60)
        return view.legal_actions[-1]

class Quits:
    def act(self, view):
        raise SystemExit

class Wary(Chancy):
    def notice(self, rules):
        return None if rules.slam else "Wary expects slams."

class Shouts:
    def act(self, view):
        if not view.calls:
            subprocess.run([sys.executable, "-S", "-c", "print('thinking')"])
        return view.legal_actions[-1]

class Leaves:
    def __init__(self):
        sys.exit(0)

class Sulks(Chatty):
    def notice(self, rules):
        sys.exit(0)

class Choosy(Chatty):
    def notice(self, rules):
        from fh_env import AgentError
        raise AgentError("it wants another game")

class Seeded:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def act(self, view):
        return self.rng.choice(view.legal_actions[-3:])

class Counts:
    "It remembers, but only once it has met a rare hand."
    met = 0

    def act(self, view):
        if view.phase == 0 and {"JK", "SA", "HA"} <= {*view.hand}:
            self.met += 1
        return view.legal_actions[-1 - (self.met % 2 and len(view.legal_actions) > 1)]

class Fades:
    "Its worker dies, if a file says so, at the first hand in which it holds these cards."
    def act(self, view):
        if {"JK", "SA", "HA", "CA"} <= {*view.hand} and Path("fatal").exists():
            os._exit(1)
        return view.legal_actions[-1]

class Dies:
    def act(self, view):
        import multiprocessing
        return os._exit(1) if multiprocessing.parent_process() else view.legal_actions[-1]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A working folder that holds a user's agents in `mine.py`."""
    (tmp_path / "mine.py").write_text(USERS_AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.fixture
def fh(capsys, mine, monkeypatch):
    """Run `fh`, and return its exit status or message, and its standard output."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        return stop.value.code, capsys.readouterr().out

    return run

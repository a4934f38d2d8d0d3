"""Agents as users write them, well and badly. The fixture `mine` copies this file to the working folder as mine.py."""

import collections
import contextlib
import multiprocessing
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import fh_agents
from fh_env import AgentError, Phase


class Plain:
    """It always makes the last legal move, and says that nothing outside this file bears on that."""

    fingerprint = "plain"

    def act(self, view):
        return view.legal_actions[-1]


class Chancy:
    def act(self, view):
        if np.random.random() < 0.3:
            return random.choice(view.legal_actions[:3])
        return view.legal_actions[-1]


class Seeded:
    fingerprint = "seeded"

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def act(self, view):
        return self.rng.choice(view.legal_actions[-3:])


class Remembers:
    """It remembers, but only once it has met a rare hand."""

    met = 0

    def act(self, view):
        if view.phase is Phase.AUCTION and {"JK", "SA", "HA"} <= set(view.hand):
            self.met += 1
        if self.met % 2 and len(view.legal_actions) > 1:
            return view.legal_actions[-2]
        return view.legal_actions[-1]


class Learned:
    """It plays as the bot that the file `weights` names."""

    def __init__(self):
        self.weights = Path("weights").read_text()
        self.act = fh_agents.load(self.weights).act


class Fingerprinted(Learned):
    @property
    def fingerprint(self):
        return self.weights


class BoldWithOneHand:
    """It bids as high as it can with the cards that the file `weights` names, and otherwise passes."""

    def __init__(self):
        self.cards = set(Path("weights").read_text().split())

    def act(self, view):
        if view.phase is Phase.AUCTION and set(view.hand) == self.cards and "10NT" in view.legal_moves:
            return view.parse("10NT")
        return view.legal_actions[-1]


class Chatty(Plain):
    def act(self, view):
        print("thinking")
        return super().act(view)


class Shouts(Plain):
    def act(self, view):
        if not view.calls:
            subprocess.run([sys.executable, "-S", "-c", "print('thinking')"])
        return super().act(view)


class Crashes(Plain):
    def act(self, view):
        if len(view.tricks) == 4 and "JK" in view.hand:
            return 1 // 0
        return super().act(view)


class Revokes(Plain):
    def act(self, view):
        illegal = [card for card in view.hand if card not in view.legal_moves]
        if view.trick and illegal:
            return illegal[0]
        return super().act(view)


class Tires(Plain):
    """After its first few blocks, it leaves a file to say so and hangs."""

    made = 0

    def __init__(self):
        Tires.made += 1

    def act(self, view):
        if Tires.made > 5:
            Path("tired").touch()
            time.sleep(60)
        return super().act(view)


class Quits:
    def act(self, view):
        raise SystemExit


class Leaves:
    def __init__(self):
        sys.exit(0)


class Wary(Plain):
    def notice(self, rules):
        return None if rules.slam else "Wary expects slams."


class Sulks(Plain):
    def notice(self, rules):
        sys.exit(0)


class Choosy(Plain):
    def notice(self, rules):
        raise AgentError("it wants another game")


class Fades(Plain):
    """Its process dies, if a file says so, at the first hand in which it holds these cards."""

    def act(self, view):
        if {"JK", "SA", "HA", "CA"} <= set(view.hand) and Path("fatal").exists():
            os._exit(1)
        return super().act(view)


class DiesInAWorker(Plain):
    def act(self, view):
        if multiprocessing.parent_process():
            os._exit(1)
        return super().act(view)


class Interrupts(Plain):
    """It presses Ctrl-C, if a file says so, at the first hand in which it holds these cards."""

    def act(self, view):
        if {"JK", "SA", "HA"} <= set(view.hand) and Path("impatient").exists():
            raise KeyboardInterrupt
        return super().act(view)


class InterruptsAnonymously(Interrupts):
    fingerprint = None


class Located(Plain):
    """It counts its decisions by the process that makes them."""

    def __init__(self):
        self.counts = collections.Counter()

    def act(self, view):
        self.counts[str(os.getpid())] += 1
        return super().act(view)


class FadesOnce(Plain):
    """The first process to find a certain file, when it holds these cards, dies."""

    def act(self, view):
        if {"JK", "SA", "HA", "CA"} <= set(view.hand):
            with contextlib.suppress(FileNotFoundError):
                Path("fatal once").unlink()
                os._exit(1)
        return super().act(view)

"""`fh bench --trainer`."""

import importlib.util

from fh_train import benchmark
from helpers import fh


def test_our_ppo_is_timed_beside_maskable_ppo():
    speeds = benchmark.measure(0.01)
    assert speeds.rates.keys() == {benchmark.DEFAULT, benchmark.PPO, benchmark.MASKABLE_PPO}
    assert min(speeds.rates.values()) > 0
    assert speeds.compared_with == {benchmark.PPO: (benchmark.MASKABLE_PPO,)}


def test_without_torch_it_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert 'pip install ".[train]"' in fh(capsys, "bench", "--trainer")

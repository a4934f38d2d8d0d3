import subprocess
import sys
from unittest import mock

import pytest

import fh_agents
from fh_agents.bots.club import second_core
from fh_env import Batch, Game
from fh_env.core.native.jit import kernel


@pytest.mark.integration
def test_the_helper_compiles_just_the_kernels_that_club_calls():
    fh_agents.load("club").act(Game(seed=0).view())
    Batch(2, seed=0).play_out("club")
    command = [sys.executable, "-m", second_core.__name__, "whole"]
    helper = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "compiling" not in helper.stderr


@pytest.mark.parametrize(("cores", "kernels", "helpers"), [(2, 2, 1), (2, 0, 0), (1, 2, 0)])
def test_one_helper_starts_if_there_is_work_and_a_core_and_ends_with_the_block(cores, kernels, helpers, monkeypatch):
    popen = mock.MagicMock()
    monkeypatch.setattr(second_core, "cores", lambda: cores)
    monkeypatch.setattr(subprocess, "Popen", popen)
    monkeypatch.setattr("fh_env.core.native.cache.KernelCache.load_overload", lambda *_: None)
    with second_core.compiling_on_a_second_core():
        for _ in range(kernels):
            kernel(lambda: 1)()
    assert popen.call_count == popen.return_value.__enter__.return_value.terminate.call_count == helpers

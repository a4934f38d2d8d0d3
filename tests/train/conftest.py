import numpy as np
import pytest
from rich.console import Console

from fh_agents.registry import pin
from fh_train import run as runs
from fh_train.collectors.iteration import Iteration
from fh_train.config import Config, read_recipe
from fh_train.export.tiers import export_run
from fh_train.models.learner import Learner


@pytest.fixture(scope="session")
def quiet():
    return Console(quiet=True)


@pytest.fixture(scope="session")
def smoke():
    return read_recipe("smoke").updated({"threads": 1, "evaluations": 0})


@pytest.fixture(scope="session")
def finished(tmp_path_factory, smoke, quiet):
    """A finished run's folder and its trainer."""
    folder = tmp_path_factory.mktemp("runs") / "finished"
    return folder, runs.start(folder, smoke.updated({"evaluations": 1}), quiet)


@pytest.fixture(scope="session")
def tier_path(tmp_path_factory, finished):
    path = tmp_path_factory.mktemp("tiers") / "smoke.onnx"
    export_run(finished[0], path, deals=20)
    return path


@pytest.fixture
def iteration_of():
    """Makes an algorithm's iteration, half way through a run and past its coaching."""

    def make(network, critic=None, companion=None, **settings):
        config = Config(imitation=0, **{"coaching": 0, **settings})
        agents = {name: pin(name) for name in config.agents}
        learner = Learner(network, critic, companion)
        return Iteration(config, learner, [network], agents, 0.5, np.random.default_rng(0))

    return make

import numpy as np
import pytest
from rich.console import Console

from fh_agents.registry import pin
from fh_env import Rules
from fh_train import run as runs
from fh_train.algorithms.registry import settings_of
from fh_train.models.learner import Learner
from fh_train.recipes import read_recipe
from fh_train.rollouts.iteration import Iteration
from fh_train.rollouts.seating import Players


@pytest.fixture(scope="session")
def quiet():
    return Console(quiet=True)


@pytest.fixture(scope="session")
def smoke():
    return read_recipe("smoke").updated({"threads": 1, "evaluations": 0, "export": False})


@pytest.fixture(scope="session")
def finished(tmp_path_factory, smoke, quiet):
    """A finished run's folder and its trainer."""
    folder = tmp_path_factory.mktemp("runs") / "finished"
    return folder, runs.start(folder, smoke.updated({"evaluations": 1, "export": True}), quiet)


@pytest.fixture(scope="session")
def tier_path(finished):
    return finished[0] / runs.TIER


@pytest.fixture
def iteration_of():
    """Makes an iteration of pure self-play, half way through a stage and past its coaching."""

    def make(network, critic=None, auxiliary=None, algorithm="forks", restrictions=(), **changes):
        rules = Rules.of(network.shape.preset)
        settings = settings_of(algorithm)(
            **{"imitation": 0, "coaching": 0, "partner": "self", "opponents": "self"} | changes
        )
        rng = np.random.default_rng(0)
        learner = Learner(network, critic, auxiliary, restrictions)
        players = Players(rules, {name: pin(name) for name in settings.agents}, [learner], None, rng)
        return Iteration(rules, settings, learner, players, 0.5, 10**6, rng)

    return make

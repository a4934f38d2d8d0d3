"""With no other option, training on from a tier keeps its strength."""

import pytest

import fh_eval
from fh_train import Config
from fh_train import run as runs

pytestmark = pytest.mark.strength


def test_twelve_iterations_from_expert_leave_it_as_strong(tmp_path, quiet):
    config = Config(init="expert", iterations=12, evaluations=0, export=False, processes=1)
    trainer = runs.start(tmp_path, config, quiet)
    continued = trainer.learner.policy()
    assert fh_eval.duplicate(continued, "expert", deals=4000, seed=1).margin.low > -5

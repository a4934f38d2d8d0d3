"""The fitter of the table of match equity."""

import numpy as np
import pytest

from fh_agents.search.equity import STEPS, equity_table
from fh_env import FhError
from tools.fit_equity import fit, main, standings


def test_it_recovers_known_chances():
    def truth(ours, theirs):
        return 1 / (1 + np.exp(theirs - ours + theirs**3 - ours**3))

    rng = np.random.default_rng(0)
    scores = rng.uniform(-1, 1, (50_000, 2))
    won = rng.random(len(scores)) < truth(*scores.T)
    grid = np.linspace(-1, 1, 2 * STEPS + 1)
    assert np.abs(fit(scores, won.astype(float)) - truth(grid[:, None], grid)).max() < 0.04


def test_in_real_matches_the_leader_wins_more_often():
    scores, won = standings("club", 300, seed=0)
    assert (np.abs(scores) < 1).all()
    assert won[scores[:, 0] > scores[:, 1] + 0.5].mean() > 0.6


def test_the_command_writes_a_table_like_the_one_that_ships_and_replaces_no_file(tmp_path):
    path = tmp_path / "equity.csv"
    main("club", path, matches=100)
    assert np.loadtxt(path, delimiter=",").shape == equity_table().shape
    with pytest.raises(FhError, match="already exists"):
        main("club", path, matches=100)

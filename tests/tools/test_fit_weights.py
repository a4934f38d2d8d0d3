"""The fitter of the bots' weights."""

import runpy

import numpy as np
import pytest

from fh_agents.bots.club import Club
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.bots.counter.weights import COUNTER_V1
from fh_agents.bots.weights import Weights
from fh_env import FhError, Rules
from fh_eval import duplicate
from tools.fit_weights import fit_club, fit_counter
from tools.fit_weights.__main__ import main, zeroed


def club_with(weights):
    club = Club()
    club.weights = weights
    return club


@pytest.mark.parametrize("weights", [CLUB_V1, COUNTER_V1], ids=["club", "counter"])
def test_weights_are_written_as_source_that_reads_back(weights):
    again = eval(repr(weights), {"Weights": Weights})
    assert (again.cells(), again.values.tolist()) == (weights.cells(), weights.values.tolist())


def test_leads_fitted_from_nothing_beat_nothing_and_other_tables_stay():
    blank = zeroed(CLUB_V1, ["suit_lead", "trump_lead"])
    fitted = fit_club(blank, Rules(), 1500, ["suit_lead", "trump_lead"])
    assert duplicate(club_with(fitted), club_with(blank), deals=4000, seed=1).margin.low > 0
    assert (zeroed(fitted, ["suit_lead", "trump_lead"]).values == blank.values).all()


def test_fitting_one_preset_leaves_the_others_columns_alone():
    blank = zeroed(CLUB_V1, ["tricks"])
    fitted = fit_club(blank, Rules.of("three_player"), 300, ["tricks"])
    cells = blank.cells()
    moved = {cells[number].column for number in np.flatnonzero(fitted.values != blank.values)}
    assert moved
    assert moved <= {"three", "three_nt"}


def test_clues_fitted_from_nothing_point_the_way_that_the_shipped_ones_do():
    fitted = fit_counter(CLUB_V1, zeroed(COUNTER_V1, ["discard_clues"]), Rules(), 500, ["discard_clues"])
    assert fitted.record["discard_clues"][0]["trump"] < -100
    assert np.count_nonzero(fitted.values != COUNTER_V1.values) <= 15


def test_the_command_writes_a_module_of_agents_and_replaces_none(tmp_path):
    path = tmp_path / "fitted.py"
    main(path, table=["throw"], from_zero=True, hands=100, rounds=1)
    module = runpy.run_path(str(path))
    assert duplicate(module["Counter"](samples=2), module["Club"](), deals=3).tally.decided
    assert (module["WEIGHTS"].values != CLUB_V1.values).any()
    for arguments, complaint in [({"out": path}, "new module"), ({"out": tmp_path / "a.py", "table": ["x"]}, "'x'")]:
        with pytest.raises(FhError, match=complaint):
            main(**arguments)

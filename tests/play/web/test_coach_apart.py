import threading

import pytest

from fh_play.coach.coach import EFFORT, Coach
from fh_play.errors import Busy
from fh_play.web.coach_apart import CoachApart
from play.rigging import KITTY, PASSES, THROWN_IN, rigged


@pytest.mark.integration
def test_the_coach_answers_alike_from_its_own_process_and_is_started_again_if_that_dies(monkeypatch):
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", EFFORT)  # The other process is not made hasty.
    apart = CoachApart()
    apart._process.kill()
    apart._process.join()
    view = rigged(["7H", *PASSES, *KITTY]).game.view(0)
    assert apart.advice(view, threading.Event()).to_dict() == Coach().advice(view).to_dict()

    abandoned = threading.Event()
    abandoned.set()
    with pytest.raises(Busy, match="nobody is waiting"):
        apart.remarks(rigged(["7H", *PASSES, *KITTY, "JK", "HT", "H7", "H4", "HJ"]).hands[0].record, abandoned)
    for _ in range(4):  # Every line is still in step.
        assert apart.remarks(rigged(THROWN_IN).hands[0].record, threading.Event(), 1) is not None
    apart._process.kill()

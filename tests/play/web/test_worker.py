import shutil
import threading

import pytest

from fh_agents.catalogue import NEWEST, files_of
from fh_env import AgentError
from fh_play.coach.coach import EFFORT, Coach
from fh_play.coach.hindsight import hindsight
from fh_play.errors import Busy
from fh_play.room.scorebook import played_again
from fh_play.web.worker import CoachApart, Worker
from play.rigging import KITTY, PASSES, SQUANDERED, THROWN_IN, american, played_out, rigged

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def worker():
    """A worker whose first process has died, so that its first call has to start another."""
    worker = Worker()
    worker._process.kill()
    worker._process.join()
    yield worker
    worker._process.kill()


def test_the_coach_answers_alike_from_a_worker(worker, monkeypatch):
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", EFFORT)  # The other process is not made hasty.
    apart = CoachApart(worker)
    view = rigged(["7H", *PASSES, *KITTY]).game.view(0)
    assert apart.advice(view, threading.Event()).to_dict() == Coach().advice(view).to_dict()

    abandoned = threading.Event()
    abandoned.set()
    with pytest.raises(Busy, match="nobody is waiting"):
        apart.remarks(rigged(["7H", *PASSES, *KITTY, "JK", "HT", "H7", "H4", "HJ"]).hands[0].record, abandoned)
    for _ in range(5):  # Every line is still in step.
        assert apart.remarks(rigged(THROWN_IN).hands[0].record, threading.Event(), 1) is not None


def test_the_solver_answers_alike_from_a_worker(worker):
    assert worker.call(hindsight, SQUANDERED, tuple("SWNE")) == hindsight(SQUANDERED, tuple("SWNE"))


def test_a_deal_is_played_again_alike_in_a_worker_even_among_guests(worker, room, tmp_path):
    roster = room.hall.roster
    path = shutil.copy(files_of(NEWEST["adept"])["australian"], tmp_path / "net.onnx")
    players = ["expert", roster.invite(str(path)), "club", roster.invite("fh_agents.bots.chance:Random")]
    pins = roster.pins(players, roster.digests(players))
    path.unlink()
    record = played_out(rigged(["PASS"], strong=2)).hands[0].record
    assert worker.call(played_again, record, pins) == played_again(record, pins)
    with pytest.raises(AgentError, match="american"):
        worker.call(played_again, american().hands[0].record, pins)

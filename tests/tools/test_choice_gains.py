import pytest

import fh_agents
from fh_env import FhError, Rules
from tools import choice_gains
from tools.journal import Journal

EXPERT = fh_agents.load("expert")


@pytest.mark.parametrize("against_club", [False, True])
def test_the_network_gains_nothing_over_itself(against_club):
    entry = choice_gains.Hand(EXPERT, against_club, Rules(), seed=0, number=0).measure(EXPERT)
    assert sum(entry["choices"].values()) > 5
    assert set(entry["gains"].values()) == {0}


def test_random_moves_lose():
    hand = choice_gains.Hand(EXPERT, False, Rules(), seed=0, number=0)
    del hand.choices[6:]
    assert sum(hand.measure(fh_agents.load("random", seed=0))["gains"].values()) < -100


def test_a_run_is_added_to_without_repeating_a_hand(tmp_path, capsys):
    path = tmp_path / "gains.jsonl"
    choice_gains.main(["expert"], hands=2, journal=path)
    first_run = path.read_text()
    choice_gains.main(["expert"], hands=3, journal=path)
    assert path.read_text().startswith(first_run)
    assert len(path.read_text().splitlines()) == 3
    assert "in 3 hands" in capsys.readouterr().out


def test_another_file_is_not_taken_for_a_journal(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Dear diary\n")
    with pytest.raises(FhError, match="line 1"):
        Journal(path)
    assert path.read_text() == "Dear diary\n"

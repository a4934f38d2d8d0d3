"""Scoring a contract without playing it."""

import numpy as np
import pytest

import fh_agents
from fh_agents.search.settling import settle
from fh_env import Batch, Phase, Rules
from fh_env.playout import play_on, play_out
from helpers import contract


@pytest.mark.parametrize("preset", ["australian", "american", "full_deck"])
def test_it_scores_a_hand_as_playing_it_does(preset):
    rules = Rules.of(preset)
    club = fh_agents.load("club")
    tables = Batch(500, rules, seed=0).tables.copy()
    each_seat = [np.full(len(tables), 1 << seat) for seat in range(rules.seats)]
    play_on([club] * rules.seats, rules, tables, each_seat, Phase.DISCARD)
    settled = tables[tables["phase"] != Phase.OVER]
    played = settled.copy()
    play_out(club, rules, played)

    bidders = played["declarer"] % rules.sides
    settle(settled, played["tricks"][np.arange(len(played)), bidders].astype(np.int64))
    assert len(played) > 400
    for field in ("phase", "made", "points", "scores", "winner"):
        assert (settled[field] == played[field]).all()


def test_two_lone_defenders_share_the_other_tricks():
    tables = np.array([contract("7H", "three_player").table] * 2)
    settle(tables, np.array([7, 6]))
    assert tables["points"][:, :3].tolist() == [[200, 10, 20], [-200, 20, 20]]

"""What holds for every restriction."""

import numpy as np
import pytest

from fh_agents import restrictions
from fh_agents.restrictions import NAMES, barred_moves
from fh_env import ACTIONS, AgentError, Batch, Phase
from helpers import TABLES, auction


def calls_left(names, game):
    barred = barred_moves(names, np.array([game.table]))[0]
    return [move for move in game.legal_moves if not barred[ACTIONS.index(move)]]


@pytest.mark.parametrize("house", TABLES)
def test_they_leave_a_move_and_see_no_hidden_hand(house):
    batch = Batch(200, TABLES[house], seed=0, episode="hand")
    barred_some = False
    for _ in range(60):
        barred = barred_moves(NAMES, batch.tables)
        assert (batch.action_mask.astype(bool) & ~barred).any(1).all()
        assert not barred_moves(set(NAMES) - {"careful"}, batch.tables)[batch.tables["phase"] != Phase.AUCTION].any()
        assert (barred == barred_moves(NAMES, batch.views().tables)).all()
        barred_some |= barred.any()
        batch.step(batch.random_actions())
    assert barred_some


def test_of_two_that_would_leave_no_call_the_later_gives_way():
    game = auction("PASS PASS PASS", east="JK SA SK DA DK HA HK CA CK C5")
    assert calls_left(["certain-tricks", "no-notrumps"], game) == ["9NT", "10NT"]
    assert calls_left(["no-notrumps", "certain-tricks"], game) == calls_left(["no-notrumps"], game)


def test_a_seat_without_a_partner_misleads_nobody():
    assert "7H" not in calls_left(["natural"], auction(south="H7 -H"))
    assert "7H" in calls_left(["natural"], auction(rules="three_player", south="H7 -H"))


@pytest.mark.parametrize(("names", "complaint"), [(["polite"], "'polite'.*no-misere"), ("natural", "a list of names")])
def test_what_is_no_list_of_restrictions_is_refused(names, complaint):
    with pytest.raises(AgentError, match=complaint):
        calls_left(names, auction())


def test_the_catalogue_lists_every_restriction():
    assert {*restrictions._ON_CALLS, "careful"} == set(NAMES)

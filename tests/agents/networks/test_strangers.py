import numpy as np
import pytest

import fh_agents
from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.networks.strangers import Mixture, Stranger
from fh_agents.search.determinization.resampling import resample_among
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.match_equity import hand_points
from fh_agents.search.sampled import branches
from fh_env import ACTIONS, Game
from fh_env.core.table import AUCTION
from fh_env.playout import play_on, play_out
from helpers import auction, play

EXPERT, CLUB = fh_agents.load("expert"), fh_agents.load("club")


def imagine(view, *strangers):
    mixture, rng = Mixture(view, EXPERT.file(view.rules), strangers), np.random.default_rng(0)
    return mixture, mixture.imagine(uniform_deals(view, 320, rng), 20, rng, rng)


def test_a_move_weighs_the_models_of_its_own_side_alone():
    view, rng = play(auction(), "7H").view(), np.random.default_rng(0)

    def models(tables, where):
        return [np.tile(np.where(np.array(ACTIONS) == call, 0, -9), (len(where), 1)) for call in ("PASS", "7H")]

    _, posteriors = resample_among(uniform_deals(view, 8, rng), 2, view, models, np.array([[0.8, 0.2]] * 2), rng)
    assert posteriors[:, view.side] == pytest.approx(np.array([[0.8, 0.2]] * 2))
    assert posteriors[:, 1 - view.side] == pytest.approx(np.array([[1 / 6, 5 / 6]] * 2))  # 0.8 * 0.05 against 0.2


def test_opponents_are_recognised_by_their_moves():
    def taken_for_club(opponents):
        shares = []
        for game in (Game(seed=seed) for seed in range(12)):
            while not game.is_over and (game.table["tricks_played"] < 6 or game.to_act % 2):
                game.step((opponents if game.to_act % 2 else EXPERT).act(game.view()))
            if not game.is_over:
                shares.append(imagine(game.view(), Stranger(CLUB, 0, 0.5))[1].models[:, 1].mean())
        return np.mean(shares)

    assert taken_for_club(EXPERT) < 0.3 < 0.6 < taken_for_club(CLUB)


@pytest.mark.parametrize(("as_partner", "as_opponents", "seats"), [(1, 0, 0b0100), (0, 1, 0b1010), (0, 0, 0)])
def test_a_stranger_plays_out_the_seats_that_it_is_imagined_in(as_partner, as_opponents, seats):
    view = auction().view()
    mixture, imagined = imagine(view, Stranger(CLUB, as_partner, as_opponents))
    tables = branches(imagined.deals, moves := np.array(view.legal_actions[:3]))
    sitting = [np.full(len(tables), each) for each in (0b1111 ^ seats, seats)]
    play_on([rollout_policy(EXPERT.file(view.rules)), CLUB], view.rules, tables, sitting)
    assert view.seat == 0
    assert (mixture.playouts(imagined, moves, hand_points).ravel() == hand_points(tables, np.zeros(60, int))).all()


def test_an_imagined_tier_bids_but_leaves_the_discard_and_the_lead_to_the_search():
    view, old = auction().view(), fh_agents.load("expert-v1")
    mixture, imagined = imagine(view, Stranger(old, 1, 1))
    tables = branches(imagined.deals, moves := np.array([ACTIONS.index("PASS")]))
    while rollout_policy(old.file(view.rules)).step(tables, 0b1111 * (tables["phase"] == AUCTION)):
        pass
    play_out(rollout_policy(EXPERT.file(view.rules)), view.rules, tables)
    assert (mixture.playouts(imagined, moves, hand_points).ravel() == hand_points(tables, np.zeros(20, int))).all()


def test_a_tier_with_no_network_for_the_preset_is_never_imagined():
    stranger = Stranger(fh_agents.load("expert-v1"), 1, 1)
    assert imagine(Game("australian", seed=0).view(), stranger)[1].models.any()
    assert not imagine(Game("american", seed=0).view(), stranger)[1].models.any()

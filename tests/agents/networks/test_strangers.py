"""A search's models of the other players."""

import numpy as np
import pytest

import fh_agents
from fh_agents.networks.strangers import Mixture, Stranger
from fh_agents.networks.tier import quickest_policy
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.playouts import branches
from fh_env import Game
from fh_env.core.table import AUCTION
from fh_env.playout import play_on, play_out
from helpers import SOUTH, WEST, auction

EXPERT = fh_agents.load("expert")
OLD_EXPERT = fh_agents.load("expert-v1")
CLUB = fh_agents.load("club")
ALL_SEATS = 0b1111


def imagine(view, stranger):
    mixture = Mixture(view, EXPERT.file(view.rules), [stranger])
    rng = np.random.default_rng(0)
    return mixture, mixture.imagine(uniform_deals(view, 320, rng), 20, rng, rng)


def moves_as_imagined(mixture, imagined, view, lines):
    tables = branches(imagined.deals, lines)
    mixture.players(imagined)(view.rules, tables)
    return tables["moves"]


def test_opponents_are_recognised_by_their_moves():
    def taken_for_club(opponents):
        shares = []
        for seed in range(12):
            game = Game(seed=seed)
            while not game.is_over and (game.table["tricks_played"] < 6 or game.to_act % 2):
                agent = opponents if game.to_act % 2 else EXPERT
                game.step(agent.act(game.view()))
            if not game.is_over:
                _, imagined = imagine(game.view(), Stranger(CLUB, as_partner=0, as_opponents=0.5))
                shares.append(imagined.models[:, WEST].mean())
        return np.mean(shares)

    assert taken_for_club(EXPERT) < 0.3
    assert taken_for_club(CLUB) > 0.6


@pytest.mark.parametrize(("as_partner", "as_opponents", "seats"), [(1, 0, 0b0100), (0, 1, 0b1010), (0, 0, 0)])
def test_a_stranger_plays_out_the_seats_that_it_is_imagined_in(as_partner, as_opponents, seats):
    view = auction().view()
    assert view.seat == SOUTH
    mixture, imagined = imagine(view, Stranger(CLUB, as_partner, as_opponents))
    lines = view.legal_actions[:3]

    tables = branches(imagined.deals, lines)
    sitting = [np.full(len(tables), ALL_SEATS ^ seats), np.full(len(tables), seats)]
    play_on([quickest_policy(EXPERT.file(view.rules)), CLUB], view.rules, tables, sitting)
    assert (moves_as_imagined(mixture, imagined, view, lines) == tables["moves"]).all()


def test_an_imagined_tier_bids_but_leaves_the_discard_and_the_lead_to_the_search():
    view = auction().view()
    mixture, imagined = imagine(view, Stranger(OLD_EXPERT, as_partner=1, as_opponents=1))

    tables = branches(imagined.deals, ["PASS"])
    while (tables["phase"] == AUCTION).any():
        OLD_EXPERT.policy(view.rules).take_turns(tables, np.where(tables["phase"] == AUCTION, ALL_SEATS, 0))
    play_out(quickest_policy(EXPERT.file(view.rules)), view.rules, tables)
    assert (moves_as_imagined(mixture, imagined, view, ["PASS"]) == tables["moves"]).all()


@pytest.mark.parametrize(("preset", "is_imagined"), [("australian", True), ("american", False)])
def test_a_tier_is_imagined_only_in_the_presets_that_it_has_a_network_for(preset, is_imagined):
    _, imagined = imagine(Game(preset, seed=0).view(), Stranger(OLD_EXPERT, as_partner=1, as_opponents=1))
    assert imagined.models.any() == is_imagined

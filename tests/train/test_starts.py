"""Training on starts that self-play never reaches, and for natural bids."""

import numpy as np
import pytest
import torch

from fh_agents.networks.router import Shape
from fh_agents.restrictions.natural import unnatural_bids
from fh_env import Game, Rules
from fh_env.records import Record
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.models.network import Network
from fh_train.starts.openings import openings
from fh_train.trainer import Trainer
from helpers import TABLES


@pytest.mark.parametrize("table", TABLES)
def test_unusual_starts_are_legal_and_leave_the_auction_open(table):
    rules = TABLES[table]
    games = [Game.from_table(rules, each, "hand") for each in openings(rules, 300, 0.0, np.random.default_rng(0), 1.0)]
    for game in games:
        assert Record.of(game).replay().view() == game.view()
        assert "PASS" in game.legal_moves
    calls = [[name for _, name in game.calls] for game in games]
    assert calls.count(["PASS"] * (rules.seats - 1)) > 30
    assert sum(set(each) > {"PASS"} for each in calls) > 10
    assert sum(max(sum(card[0] == suit for card in game.view().hand) for suit in "SCDH") >= 7 for game in games) > 5


@pytest.mark.parametrize("algorithm", ["forks", "ppo"])
def test_the_loss_drives_out_unnatural_bids(algorithm):
    def share_after_training(weight):
        torch.manual_seed(0)
        settings = {"imitation": 0, "coaching": 0, "tables": 32, "learning_rate": 5e-3, "unusual": 0.3}
        config = Config(algorithm=algorithm, natural_weight=weight, **settings)
        trainer = Trainer(config, Network(Shape("australian", 32, 1)), Group())
        for _ in range(5):
            trainer.iterate()
        return (trainer.learner(starts).log_probs.exp().detach().numpy() * unnatural_bids(starts)).sum(1).mean()

    starts = openings(Rules(), 200, 0.0, np.random.default_rng(1))
    assert share_after_training(5.0) < share_after_training(0.0) / 2

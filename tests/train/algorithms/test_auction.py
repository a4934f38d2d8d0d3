"""The auction's own algorithm, and gathering specialists that were trained apart."""

import numpy as np
import pytest
import torch

from fh_agents.networks.router import BIDDING, TRICKS, Shape
from fh_agents.restrictions import barred_moves
from fh_env import ACTIONS, Game, Rules
from fh_env.core.arrays import as_tables
from fh_env.core.bids import NO_BID
from fh_env.core.table import AUCTION
from fh_train import run as runs
from fh_train.algorithms.auction.algorithm import Auction
from fh_train.algorithms.auction.outcome_model import OutcomeModel
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.init import first_network
from fh_train.models.network import Network
from fh_train.starts.openings import openings
from fh_train.storage import checkpoint
from fh_train.trainer import Trainer
from tools.laydowns import declared, laydowns

NATURAL = "natural", "certain-tricks"


def small_network(preset="australian"):
    torch.manual_seed(0)
    return Network(Shape(preset, 16, 1, 2))


def collected(iteration_of, preset="australian", tricks=7, **settings):
    """With a model that is sure of so many tricks."""
    model = OutcomeModel(Rules.of(preset))
    model.head.bias.data[tricks] = 50
    iteration = iteration_of(small_network(preset), auxiliary=model, algorithm="auction", match_weight=0, **settings)
    algorithm, tables = Auction(iteration), openings(iteration.rules, 24, 0.0, iteration.rng)
    tables["scores"] = 0
    algorithm.collect(tables)
    return algorithm


@pytest.mark.parametrize("preset", ["australian", "three_player"])
def test_a_call_returns_the_score_of_the_tricks_that_the_model_expects(iteration_of, preset):
    algorithm, rules = collected(iteration_of, preset, tricks=8, opponents="club"), Rules.of(preset)
    calls, seen = algorithm.calls, set()
    for row, action, line in zip(*calls.tried.nonzero(), calls.lines, strict=True):
        position, expected = calls.positions[row], 0
        assert line["moves"][position["move_count"]] == action
        if line["contract"] != NO_BID:
            contract = Game.from_table(rules, line).contract
            is_made = contract[0] in "678"
            lead = rules.bid_values[contract] * (1 if is_made else -1) - 20 // (rules.sides - 1) * (
                "MIS" not in contract
            )
            is_ours = line["declarer"] % rules.sides == position["to_act"] % rules.sides
            expected = lead if is_ours else -lead / (rules.sides - 1)
            seen.add((is_made, bool(is_ours)))
        assert algorithm.returns[row, action] == pytest.approx(expected, abs=0.01)
    assert len(seen) > 2


def test_a_laydown_ten_is_made_whatever_the_model_expects(iteration_of):
    algorithm = collected(iteration_of, tricks=7)
    tables, tens = laydowns(Rules(), 20, seed=0)
    lines = declared(tables, tens)
    gains = algorithm._expected_gains(lines, np.zeros((20, 4), bool), lines["declarer"].astype(np.int64) % 2)
    assert gains == pytest.approx([Rules().bid_values[ACTIONS[ten]] for ten in tens])


def test_a_gradient_step_favours_the_calls_that_did_better(iteration_of):
    algorithm = collected(iteration_of, temperature=0, final_temperature=0)
    calls = algorithm.calls

    def worth():
        odds = algorithm.learner(calls.positions).log_probs.detach().exp().numpy() * calls.tried
        return ((odds * algorithm.returns).sum(1) / odds.sum(1)).mean()

    before = worth()
    algorithm.losses(len(algorithm.played) + np.arange(len(calls.positions))).trained["policy"].backward()
    torch.optim.SGD(algorithm.learner.parameters(), 0.01).step()
    assert worth() > before


def test_a_natural_bidder_tries_no_barred_call(iteration_of):
    free, natural = (collected(iteration_of, restrictions=names).calls for names in ((), NATURAL))
    assert (free.tried & barred_moves(NATURAL, free.positions)).any()
    assert not (natural.tried & barred_moves(NATURAL, natural.positions)).any()
    assert set(natural.positions["phase"]) == {AUCTION}


@pytest.mark.parametrize("coaching", [{"coaching": 0.75, "warm_up": 0}, {"coaching": 0, "warm_up": 12 * 24}])
def test_coaching_teaches_only_the_model_and_the_rest_leaves_card_play_alone(coaching):
    config = Config(algorithm="auction", iterations=16, imitation=0, tables=24, opponents="club", epochs=6, **coaching)
    trainer, first = Trainer(config, network := small_network(), Group()), small_network()

    def has_changed(field):
        return not torch.equal(network[field].read_suit.weight, first[field].read_suit.weight)

    held_out = Auction(trainer._next_iteration())
    lines = np.arange(held_out.collect(openings(Rules(), 60, 0.0, np.random.default_rng(1))))

    def outcome_loss():
        return held_out.losses(lines).trained["outcomes"]

    untaught = outcome_loss()
    for _ in range(12):
        trainer.iterate()
    assert outcome_loss() < untaught - 0.2
    assert not has_changed(BIDDING)
    trainer.iterate()
    assert has_changed(BIDDING)
    assert not has_changed(TRICKS)


def test_the_model_is_saved_with_a_run_and_inherited_from_it(tmp_path, smoke, quiet):
    config = smoke.updated({"algorithm": "auction", "iterations": 2, "imitation": 0, "coaching": 1, "tables": 8})
    taught = runs.start(tmp_path / "first", config, quiet).learner.auxiliary.head.weight
    assert torch.equal(runs.resume(tmp_path / "first", console=quiet).learner.auxiliary.head.weight, taught)
    frozen = config.updated({"init": str(tmp_path / "first"), "imitation_rate": 0, "seed": 9})
    assert torch.equal(runs.start(tmp_path / "second", frozen, quiet).learner.auxiliary.head.weight, taught)
    assert checkpoint.load(tmp_path / "second")["auxiliary"]


def test_a_specialist_can_come_from_another_tier():
    older, newer, mixed = (
        first_network(Config(**settings))[1]
        for settings in (
            {"init": "expert-v1"},
            {"init": "expert-v2"},
            {"init": "expert-v1", "init_tricks": "expert-v2"},
        )
    )
    for number, source in enumerate([older, newer, older]):
        assert torch.equal(mixed[number].read_suit.weight, source[number].read_suit.weight)
    assert not torch.equal(older[TRICKS].read_suit.weight, newer[TRICKS].read_suit.weight)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"init": "expert-v1", "init_tricks": "adept-v1"}, "of the same size"),
        ({"init": "adept-v1", "init_miseres": "adept-v1"}, "needs a network with 3 specialists"),
        ({"init": "expert-v1", "init_miseres": "club"}, "init_miseres must be a run, a checkpoint or a tier"),
    ],
)
def test_a_specialist_that_does_not_fit_is_refused(settings, words):
    with pytest.raises(ConfigError, match=words):
        first_network(Config(**settings))


def test_the_outcome_model_sees_the_tricks_that_a_contract_needs():
    def chances(bid, **options):
        game = Game(Rules(**options), seed=0)
        for call in (bid, "PASS", "PASS", "PASS"):
            game.step(call)
        return model(as_tables(game.table), np.zeros((1, 4), bool))

    model = OutcomeModel(Rules())
    assert torch.equal(chances("9H", discard_credit=2), chances("7H"))
    assert not torch.equal(chances("9H"), chances("7H"))

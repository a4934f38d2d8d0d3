import numpy as np
import pytest
import torch

import fh_agents
from fh_agents.networks.router import BIDDING, MISERES, TRICKS, Shape
from fh_agents.restrictions import barred_moves
from fh_agents.search.equity import fitted_equity
from fh_env import Game, Rules
from fh_env.core.bids import MISERE, OPEN_MISERE
from fh_env.core.table import AUCTION, OVER
from fh_env.position import copy_table
from fh_train.algorithms.dmc.algorithm import DeepMonteCarlo
from fh_train.algorithms.forks.algorithm import ForkedHands
from fh_train.algorithms.ppo.algorithm import PPO
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.errors import TrainingError
from fh_train.models.backends import policy_of
from fh_train.models.critic import Critic
from fh_train.models.network import Network
from fh_train.rollouts.advantages import LAST, generalised_advantages
from fh_train.starts.openings import openings
from fh_train.trainer import Trainer

RULES = Rules()
NO_BONUS = {"trick_bonus": 0, "temperature": 0, "final_temperature": 0}


def small_network(preset="australian", specialists=1):
    torch.manual_seed(0)
    return Network(Shape(preset, 16, 1, specialists))


def collected(kind, iteration):
    algorithm, tables = kind(iteration), openings(iteration.rules, 32, 0.2, iteration.rng)
    algorithm.collect(tables)
    assert (tables["phase"] == OVER).all()
    return algorithm


def log_probs_of(algorithm, positions, actions):
    return np.take_along_axis(algorithm.learner(positions).log_probs.detach().numpy(), actions, 1)


def descend(algorithm, loss, rows):
    algorithm.losses(rows).trained[loss].backward()
    torch.optim.SGD(algorithm.learner.parameters(), 0.01).step()


def test_forks_compare_two_moves_at_the_learners_own_probabilities(iteration_of):
    algorithm = collected(ForkedHands, iteration_of(small_network(specialists=3), opponents="club"))
    forks = algorithm.forks
    assert set(forks.positions["to_act"]) == {0, 2}
    assert (forks.actions[:, 0] != forks.actions[:, 1]).all()
    assert log_probs_of(algorithm, forks.positions, forks.actions) == pytest.approx(forks.log_probs, abs=0.03)


def test_a_coached_return_is_what_the_teacher_gains_after_that_move(iteration_of):
    forks = collected(ForkedHands, iteration_of(small_network(), coaching=1, **NO_BONUS)).forks
    club = fh_agents.load("club")

    def equity(game, side):
        return fitted_equity(np.array([game.table]), np.array([side]), Config().match_weight)[0]

    for n in np.flatnonzero(forks.positions["phase"] != AUCTION)[::20]:
        for action, result in zip(forks.actions[n], forks.returns[n], strict=True):
            game = Game.from_table(RULES, copy_table(forks.positions[n]), "hand")
            before = equity(game, side := game.to_act % 2)
            game.step(action)
            while not game.is_over:
                game.step(club.act(game.view()))
            assert equity(game, side) - before == result


def test_a_gradient_step_favours_the_move_that_did_better(iteration_of):
    algorithm = collected(ForkedHands, iteration_of(small_network(), **NO_BONUS))
    better = algorithm.forks.returns @ [1, -1]
    fork = algorithm.forks.only(chosen := np.array([np.abs(better).argmax()]))
    before = log_probs_of(algorithm, fork.positions, fork.actions) @ [1, -1]
    descend(algorithm, "policy", chosen)
    assert (log_probs_of(algorithm, fork.positions, fork.actions) @ [1, -1] - before) * better[chosen] > 0


@pytest.mark.parametrize("preset", ["australian", "three_player"])
def test_a_trajectory_follows_one_side_through_the_others_turns(iteration_of, preset):
    rules = Rules.of(preset)
    played = collected(PPO, iteration_of(small_network(preset), Critic(rules), algorithm="ppo", **NO_BONUS)).played
    lines = {}
    for row, at in enumerate(played.positions):
        lines.setdefault((at["rng"][0], at["to_act"] % rules.sides, at["phase"] == AUCTION), []).append(row)
    assert {side for _, side, _ in lines} == set(range(rules.sides))
    for rows in lines.values():
        assert played.following[rows].tolist() == [*rows[1:], LAST]
        assert len(set(played.returns[rows])) == 1


def test_advantages_run_from_one_step_ahead_to_the_whole_return():
    returns, values = np.float32([10, -3, 7, 4]), np.float32([1, 5, 2, 8])
    following = np.array([2, LAST, 3, LAST])
    assert generalised_advantages(returns, values, following, 1.0).tolist() == [9, -8, 5, -4]
    assert generalised_advantages(returns, values, following, 0.0).tolist() == [3 + 2 - 1, -8, 3 + 8 - 2, -4]


@pytest.mark.parametrize(
    ("kind", "loss", "settings"),
    [(PPO, "policy", {"algorithm": "ppo", "gae_lambda": 1}), (DeepMonteCarlo, "q", {"algorithm": "dmc", "epsilon": 1})],
)
@pytest.mark.parametrize("luck", [1, -1])
def test_a_move_grows_likelier_only_if_it_beat_the_critics_expectation(iteration_of, kind, loss, settings, luck):
    algorithm = collected(kind, iteration_of(small_network(), Critic(RULES), **settings, **NO_BONUS))
    played = algorithm.played
    chosen = np.array([(luck * (played.returns - algorithm.learner.values(played.positions))).argmax()])
    move = played.positions[chosen], played.actions[chosen, None]
    before = log_probs_of(algorithm, *move)
    descend(algorithm, loss, chosen)
    assert luck * (log_probs_of(algorithm, *move) - before) > 0


def test_only_the_critic_sees_the_hidden_cards(iteration_of):
    learner, game = iteration_of(small_network(), Critic(RULES)).learner, Game(seed=0)
    real, imagined = (learner(np.array([each.table])) for each in (game, game.view().sample(1)))
    assert torch.equal(real.log_probs, imagined.log_probs)
    assert not torch.equal(real.values, imagined.values)


def test_each_specialist_learns_only_from_its_own_field(iteration_of):
    algorithm = collected(ForkedHands, iteration_of(network := small_network(specialists=3)))
    positions = algorithm.forks.positions
    bidding, misere = positions["phase"] == AUCTION, np.isin(positions["contract"], [MISERE, OPEN_MISERE])
    for field, chosen in {BIDDING: bidding, TRICKS: ~bidding & ~misere, MISERES: ~bidding & misere}.items():
        network.zero_grad()
        algorithm.losses(np.flatnonzero(chosen)).trained["policy"].backward()
        assert [number for number in range(3) if network[number].read_suit.weight.grad is not None] == [field]


@pytest.mark.parametrize(("focus", "is_misere"), [("tricks", False), ("miseres", True)])
def test_a_focus_forks_only_in_the_card_play_of_its_contracts(iteration_of, focus, is_misere):
    algorithm = ForkedHands(iteration := iteration_of(small_network(), focus=focus))
    algorithm.collect(openings(RULES, 64, 0.7, iteration.rng))
    assert AUCTION not in algorithm.forks.positions["phase"]
    assert set(np.isin(algorithm.forks.positions["contract"], [MISERE, OPEN_MISERE])) == {is_misere}


def test_the_ties_that_are_kept_stand_for_them_all(iteration_of, monkeypatch):
    def gradient():
        algorithm = ForkedHands(iteration := iteration_of(network := small_network(), temperature=500))
        samples = algorithm.collect(openings(RULES, 128, 0.2, iteration.rng))
        algorithm.losses(np.arange(samples)).trained["policy"].backward()
        return samples, network[0].suit_policy.weight.grad

    fewer, sampled = gradient()
    monkeypatch.setattr("fh_train.algorithms.forks.algorithm.KEPT_TIES", 1.0)
    samples, whole = gradient()
    assert fewer < 0.7 * samples
    assert (sampled - whole).norm() < 0.2 * whole.norm()


def test_a_network_split_into_specialists_plays_the_same(iteration_of):
    tables = collected(ForkedHands, iteration_of(network := small_network(specialists=2))).forks.positions
    whole, split = (
        policy_of(each).backend.logits(tables, np.arange(len(tables))) for each in (network, network.split(3))
    )
    assert split == pytest.approx(whole, abs=0.03)
    assert network.split(1).shape.specialists == 2


@pytest.mark.parametrize("preset", ["three_player", "full_deck"])
def test_imitation_learns_the_teachers_moves(preset):
    config = Config(rules=preset, iterations=20, imitation=1.0, coaching=0.0, tables=64)
    trainer = Trainer(config, small_network(preset), Group())
    agreement = [trainer.iterate().figures["policy/agreement_with_teacher"] for _ in range(20)]
    assert agreement[-1] > max(agreement[0] + 0.2, 0.55)


@pytest.mark.parametrize("kind", [ForkedHands, PPO])
def test_a_restricted_learner_neither_makes_nor_learns_from_a_barred_call(iteration_of, kind):
    name = "forks" if kind is ForkedHands else "ppo"
    iteration = iteration_of(small_network(), Critic(RULES), algorithm=name, restrictions=("natural",))
    algorithm = collected(kind, iteration)
    samples = algorithm.forks if kind is ForkedHands else algorithm.played
    actions = samples.actions.reshape(len(samples), -1)
    barred = barred_moves(["natural"], samples.positions)
    assert barred.any()
    assert not np.take_along_axis(barred, actions, 1).any()
    learned = log_probs_of(algorithm, samples.positions, actions)
    assert learned.ravel() == pytest.approx(samples.log_probs.ravel(), abs=0.03)


def test_transpositions_can_be_switched_off(iteration_of):
    joining, apart = (iteration_of(small_network(), transpositions=wanted) for wanted in (True, False))
    collected(ForkedHands, joining)
    collected(ForkedHands, apart)
    assert joining.decisions < 0.9 * apart.decisions


def test_forced_contracts_are_reached_by_legal_calls():
    tables = openings(RULES, 60, 1.0, np.random.default_rng(0))
    assert {MISERE, OPEN_MISERE} < set(tables["contract"])
    assert not (tables["phase"] == AUCTION).any()
    for table in tables:
        game = Game.from_table(RULES, table)
        replay = Game(deal=game.deal)
        for call in game.calls:
            replay.step(call.name)
        assert (replay.contract, replay.hands, replay.trumps) == (game.contract, game.hands, None)


def test_a_nan_stops_training_before_it_reaches_the_other_weights():
    network = small_network()
    network[0].suit_belief.bias.data[:] = torch.nan
    with pytest.raises(TrainingError, match="NaN"):
        Trainer(Config(tables=8), network, Group()).iterate()
    assert network[0].read_suit.weight.isfinite().all()

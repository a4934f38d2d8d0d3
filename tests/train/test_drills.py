import numpy as np
import pytest
import torch

from fh_agents.networks.features import SUITLESS_ACTIONS
from fh_agents.networks.router import BIDDING, MISERES, Shape
from fh_agents.solver.misere import SET, new_workspace, solve
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.bits import count
from fh_env.core.table import AUCTION
from fh_train.algorithms.forks import ForkedHands
from fh_train.cluster import Cluster
from fh_train.collectors.defending import settable_miseres
from fh_train.collectors.openings import openings
from fh_train.config import Config
from fh_train.models.network import Network
from fh_train.trainer import Trainer


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(Shape("australian", 16, 1, 3))
    network[BIDDING].table_policy.bias.data[len(SUITLESS_ACTIONS) - 1] = 50  # It passes, so club's bids stand.
    return network


def drilled(iteration):
    """The algorithm, and the rows of its drills."""
    algorithm = ForkedHands(iteration)
    samples = algorithm.collect(openings(iteration.rules, 50, 0.0, iteration.rng))
    return algorithm, np.arange(algorithm.first_drill, samples)


def test_drills_are_the_learners_forks_that_decide_an_open_misere(network, iteration_of):
    algorithm, rows = drilled(iteration_of(network, opponents="club", drills=20))
    drills = algorithm.forks.only(rows)
    assert set(drills.positions["to_act"]) == {0, 2}
    assert set(drills.positions["contract"]) == {OPEN_MISERE}
    assert AUCTION not in drills.positions["phase"]
    assert np.abs(drills.returns @ [1, -1]).min() > 100


def test_drills_favour_the_moves_that_did_better_and_teach_no_beliefs(network, iteration_of):
    algorithm, rows = drilled(iteration_of(network, opponents="club", drills=20))
    drills = algorithm.forks.only(rows)

    def preference():
        log_probs = np.take_along_axis(
            algorithm.learner(drills.positions).log_probs.detach().numpy(), drills.actions, 1
        )
        return (np.sign(drills.returns @ [1, -1]) * (log_probs @ [1, -1])).mean()

    before = preference()
    sum(algorithm.losses(rows).trained.values()).backward()
    torch.optim.SGD(network.parameters(), 0.1).step()
    assert preference() > before
    assert not network[MISERES].suit_belief.weight.grad.any()


def test_there_is_no_drill_without_an_open_misere_for_the_learner_to_play(network, iteration_of):
    assert len(drilled(iteration_of(network, drills=2))[1]) == 0


@pytest.mark.parametrize("rules", ["australian", "american"])
def test_defences_start_after_the_lead_to_an_open_misere_that_can_be_set(rules, iteration_of):
    tables = settable_miseres(iteration_of(Network(Shape(rules, 16, 1, 3)), rules=rules), 500)
    assert set(tables["contract"]) == {OPEN_MISERE}
    assert {count(trick) for trick in tables["trick"]} == {1}
    assert {solve(table, new_workspace(16), 10**9) for table in tables} == {SET}


def test_defences_are_the_defenders_forks_that_decide_the_contract(network, iteration_of):
    algorithm, rows = drilled(iteration_of(network, defences=20))
    defences = algorithm.forks.only(rows)
    assert set((defences.positions["to_act"] - defences.positions["declarer"]) % 4) == {1, 3}
    assert np.abs(defences.returns @ [1, -1]).min() > 100


def test_defences_need_a_teacher_that_bids_open_misere(network, iteration_of):
    teacher = "fh_agents.bots.handicapped:ClubWithoutMisere"
    assert len(drilled(iteration_of(network, teacher=teacher, defences=4))[1]) == 0


def test_an_iteration_learns_from_its_drills_and_leaves_an_idle_specialist_alone(network):
    trainer = Trainer(
        Config(imitation=0, coaching=0, forced=0, tables=128, drills=20, opponents="club"), network, Cluster()
    )
    assert "loss/drills" in trainer.iterate().figures
    before = [specialist.read_suit.weight.clone() for specialist in network]
    trainer.config = trainer.config.updated({"opponents": "self", "forced": 1, "drills": 0})
    trainer.iterate()
    assert torch.equal(network[BIDDING].read_suit.weight, before[BIDDING])
    assert not torch.equal(network[MISERES].read_suit.weight, before[MISERES])

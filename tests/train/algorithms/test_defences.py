import numpy as np
import pytest
import torch

import fh_agents
from fh_agents.networks.features import SUITLESS_ACTIONS
from fh_agents.networks.router import BIDDING, MISERES, Shape
from fh_agents.solver.misere import SET, new_workspace, solve
from fh_agents.solver.settable import settable_among
from fh_env import Rules
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.bits import count
from fh_train.algorithms.forks.algorithm import MAX_DEFENCE_SEARCH, ForkedHands
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.models.network import Network
from fh_train.starts.openings import openings
from fh_train.trainer import Trainer


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(Shape("australian", 16, 1, 3))
    network[BIDDING].table_policy.bias.data[len(SUITLESS_ACTIONS) - 1] = 50  # It passes, so club's bids stand.
    return network


def defended(iteration):
    """The algorithm, and the rows of its defences."""
    algorithm = ForkedHands(iteration)
    samples = algorithm.collect(openings(iteration.rules, 50, 0.0, iteration.rng))
    return algorithm, np.arange(algorithm.first_defence, samples)


def test_defences_favour_the_moves_that_did_better_and_teach_no_beliefs(network, iteration_of):
    algorithm, rows = defended(iteration_of(network, defences=20))
    defences = algorithm.forks.only(rows)

    def preference():
        log_probs = np.take_along_axis(
            algorithm.learner(defences.positions).log_probs.detach().numpy(), defences.actions, 1
        )
        return (np.sign(defences.returns @ [1, -1]) * (log_probs @ [1, -1])).mean()

    before = preference()
    sum(algorithm.losses(rows).trained.values()).backward()
    torch.optim.SGD(network.parameters(), 0.1).step()
    assert preference() > before
    assert not network[MISERES].suit_belief.weight.grad.any()


@pytest.mark.parametrize("rules", ["australian", "american"])
def test_defences_start_after_the_lead_to_an_open_misere_that_can_be_set(rules):
    dealt = openings(Rules.of(rules), 500, 0.0, np.random.default_rng(0))
    tables = settable_among(dealt, fh_agents.load("club"), Rules.of(rules), MAX_DEFENCE_SEARCH)
    assert set(tables["contract"]) == {OPEN_MISERE}
    assert {count(trick) for trick in tables["trick"]} == {1}
    assert {solve(table, new_workspace(16), 10**9) for table in tables} == {SET}


def test_defences_are_the_defenders_forks_that_decide_the_contract(network, iteration_of):
    algorithm, rows = defended(iteration_of(network, defences=20))
    defences = algorithm.forks.only(rows)
    assert set((defences.positions["to_act"] - defences.positions["declarer"]) % 4) == {1, 3}
    assert np.abs(defences.returns @ [1, -1]).min() > 100


def test_defences_need_a_teacher_that_bids_open_misere(network, iteration_of):
    teacher = "no-misere-club"
    assert len(defended(iteration_of(network, teacher=teacher, defences=4))[1]) == 0


def test_an_iteration_learns_from_its_defences_and_leaves_an_idle_specialist_alone(network):
    stages = [
        {"name": "defending", "hands": 128, "forced": 0, "defences": 20},
        {"name": "forced", "hands": 128, "forced": 1, "partner": "self", "opponents": "self"},
    ]
    trainer = Trainer(Config(imitation=0, coaching=0, tables=128, unusual=0, stages=stages), network, Group())
    assert "loss/defences" in trainer.iterate().figures
    before = [specialist.read_suit.weight.clone() for specialist in network]
    trainer.iterate()
    assert torch.equal(network[BIDDING].read_suit.weight, before[BIDDING])
    assert not torch.equal(network[MISERES].read_suit.weight, before[MISERES])

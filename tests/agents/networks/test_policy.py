"""The one policy, and its back ends."""

import json

import numpy as np
import onnx
import pytest

import fh_agents
from fh_agents.catalogue import WEIGHTS
from fh_agents.networks.compiled import KernelBackend
from fh_agents.networks.graph import OnnxBackend
from fh_agents.networks.policy import Policy
from fh_agents.networks.tier import quickest_policy
from fh_agents.networks.tier_file import open_tier
from fh_agents.search.equals import next_choices
from fh_env import ACTIONS, PRESETS, AgentWarning, Batch, Game, Rules
from fh_env.core.native import simd
from fh_env.core.options import options_of
from fh_env.playout import play_out
from helpers import auction, contract, positions

needs_kernels = pytest.mark.skipif(not simd.IS_SUPPORTED, reason="needs AVX2")


class Prefers:
    """A back end that likes some moves, in order, and rules out all the others."""

    def __init__(self, *moves):
        self.row = np.full(len(ACTIONS), -np.inf, np.float32)
        for place, move in enumerate(moves):
            self.row[ACTIONS.index(move)] = -place

    def logits(self, tables, where):
        return np.tile(self.row, (len(where), 1))


def tables_with_a_choice(rules, hands=12):
    tables = np.array([game.table.copy() for game in positions(rules, hands=hands)])
    return tables[next_choices(tables, np.full(len(tables), 0b1111))]


def test_it_makes_the_best_move_that_is_legal_and_not_barred():
    backend = Prefers("SA", "OMIS", "7NT", "7H")
    view = auction().view()
    assert ACTIONS[Policy(backend).act(view)] == "OMIS"
    assert ACTIONS[Policy(backend, ["no-misere"]).act(view)] == "7NT"
    assert ACTIONS[Policy(backend, ["no-misere", "no-notrumps"]).act(view)] == "7H"


def test_it_makes_a_legal_call_even_if_its_network_rules_out_all_that_are_left():
    view = auction().view()
    call = ACTIONS[Policy(Prefers("OMIS"), ["no-misere"]).act(view)]
    assert call in view.legal_moves
    assert call != "OMIS"


def test_a_network_that_knows_only_the_lowest_of_equals_is_not_asked_about_the_others():
    backend = Prefers("SA", "DA", "SK")
    view = contract("7H", south="SA SK DA").view()
    assert ACTIONS[Policy(backend).act(view)] == "SA"
    assert ACTIONS[Policy(backend, lowest_of_equals=True).act(view)] == "DA"


def test_it_plays_a_hand_alike_as_an_agent_and_straight_on_the_tables():
    policy = fh_agents.load("no-misere-expert").policy(Rules())
    games = [Game(seed=seed, episode="hand") for seed in range(10)]
    tables = np.array([game.table.copy() for game in games])
    play_out(policy, Rules(), tables)
    for game, table in zip(games, tables, strict=True):
        while not game.is_over:
            game.step(policy.act(game.view()))
        assert Game.from_table(Rules(), table).moves == game.moves


def test_a_tiers_quickest_policy_keeps_its_restrictions_and_all_but_its_near_ties():
    expert = fh_agents.load("expert")
    policy = expert.policy(Rules())
    views = Batch(1000, seed=0).views()
    assert policy.restrictions == ("natural", "certain-tricks", "careful")
    assert np.mean(policy.act_batch(views) == expert.act_batch(views)) > 0.99


def test_it_ignores_the_hidden_cards():
    """Unlike an agent it is given whole tables, so it could peek. Each is shown alone, to share no answer."""
    policy = fh_agents.load("expert").policy(Rules())
    rng = np.random.default_rng(0)
    shuffled = 0
    for game in positions("australian", hands=6):
        if not game.is_over:
            other = game.view().sample(rng)
            shuffled += other.hands != game.hands
            real = policy.logits(np.array([game.table]), np.arange(1))
            imagined = policy.logits(np.array([other.table]), np.arange(1))
            assert (real == imagined).all()
    assert shuffled > 100


@needs_kernels
@pytest.mark.parametrize("preset", PRESETS)
def test_the_kernels_agree_with_the_graph_run_on_each_seats_own_view(preset):
    file = fh_agents.load("expert").file(PRESETS[preset])
    tables = tables_with_a_choice(preset)
    views = [Game.from_table(file.rules, table).view() for table in tables]
    observations = np.array([view.observation for view in views])
    masks = np.array([view.action_mask for view in views])
    expected = file.logits({"observation": observations, "action_mask": masks, "rules": options_of(tables)})
    considered = expected > -1000  # The graph itself rules out the higher of equal cards.

    policy = quickest_policy(file)
    logits = policy.logits(tables, np.arange(len(tables)))
    assert isinstance(policy.backend, KernelBackend)
    assert (np.isfinite(logits) == considered).all()
    assert logits[considered] == pytest.approx(expected[considered], abs=0.2)


def test_tables_that_look_alike_share_an_answer_and_others_keep_their_own(foreign_tier):
    backend = OnnxBackend(open_tier(foreign_tier()))
    tables = tables_with_a_choice("australian", hands=3)
    where = np.random.default_rng(0).integers(len(tables), size=200)
    shared = Policy(backend, share_answers=True).logits(tables, where)
    assert shared == pytest.approx(Policy(backend).logits(tables, where), abs=1e-4)


@pytest.mark.parametrize(
    "network",
    ["big", None, {}, {"width": 32, "blocks": 3}, {"width": 64, "blocks": 0}, {"width": 64, "blocks": 10**9}],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::fh_env.AgentWarning")
def test_a_file_that_misdescribes_its_network_searches_through_its_graph(network, tmp_path):
    source = WEIGHTS / "adept-v1-australian.onnx"
    path = tmp_path / "edited.onnx"
    model = onnx.load(source)
    metadata = open_tier(source).metadata | {"network": network}
    onnx.helper.set_model_props(model, {"fh_env": json.dumps(metadata)})
    onnx.save(model, path)

    view = auction().view()
    assert isinstance(quickest_policy(open_tier(path)).backend, OnnxBackend)
    assert fh_agents.load(f"{path}@4", seed=0).act(view) in view.legal_actions


@needs_kernels
def test_an_edited_graph_with_the_same_weights_is_not_run_in_the_kernels(tmp_path):
    model = onnx.load(WEIGHTS / "adept-v1-australian.onnx")
    rectifiers = [node for node in model.graph.node if node.op_type == "Relu"]
    rectifiers[-1].op_type = "Tanh"
    onnx.save(model, tmp_path / "edited.onnx")
    with pytest.warns(AgentWarning, match="not the network that its metadata describes"):
        policy = quickest_policy(open_tier(tmp_path / "edited.onnx"))
    assert isinstance(policy.backend, OnnxBackend)

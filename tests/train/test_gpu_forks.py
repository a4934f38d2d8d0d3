"""`gpu_forks` against the processor's own code. It runs on the processor, and also on a GPU where there is one."""

import importlib.util
import os
import types

import numpy as np
import pytest
import torch

import fh_agents
from fh_agents.networks.compiled import probes
from fh_agents.networks.features import features_of, wiring_for
from fh_agents.networks.router import Shape
from fh_agents.networks.shipped import misleading_calls
from fh_agents.search.equals import distinct_masks
from fh_env import Rules
from fh_env.agent import move_at
from fh_env.arrays import observations_of, take
from fh_env.core.holders import holders_of
from fh_env.core.many import apply_at
from fh_env.core.table import OVER, TABLE
from fh_env.rules import PRESETS
from fh_train.algorithms.forks import ForkedHands
from fh_train.algorithms.gpu_forks import GpuForks
from fh_train.cluster import Cluster
from fh_train.collectors.iteration import AUCTION_STAKE, LEARNER
from fh_train.collectors.openings import openings
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.export.tiers import network_in_tier
from fh_train.gpu import features, launch, playing, samples
from fh_train.gpu.features import packed_features
from fh_train.gpu.launch import as_bytes
from fh_train.gpu.playing import play_lines
from fh_train.gpu.samples import Stakes, labels_of, results_of
from fh_train.models import contract
from fh_train.models.features import SuitFeatures
from fh_train.models.network import Network
from fh_train.trainer import Trainer

HAS_GPU = torch.cuda.is_available()
HANDS = 1500 if HAS_GPU else 48


@pytest.fixture(params=["cuda" if HAS_GPU else "cpu"])
def device(request):
    return torch.device(request.param)


def expert_for(preset):
    return network_in_tier(fh_agents.load("expert").file(Rules.of(preset)).path)


def tables_in(rows):
    return rows.cpu().numpy().view(TABLE)[:, 0]


def everywhere(tables):
    return np.arange(len(tables))


def features_at(preset, tables, device):
    return packed_features(preset, as_bytes(tables).to(device), torch.arange(len(tables), device=device))


def played(iteration_of, device, preset="australian", **settings):
    iteration = iteration_of(expert_for(preset).to(device), rules=preset, **settings)
    starts = openings(iteration.rules, HANDS, 0.2, iteration.rng, 0.3)
    seating, tables = iteration.seating(HANDS), starts.copy()
    lines, size = play_lines(iteration, tables, seating)
    branches = torch.arange(HANDS, size, device=device)
    return types.SimpleNamespace(
        **locals(),
        positions=tables_in(lines.positions[branches]),
        hands=lines.hands[branches].cpu().numpy(),
        actions=lines.actions[branches].cpu().numpy(),
        ends=tables_in(lines.tables[lines.joined[branches]]),
        is_joined=(lines.joined[branches] != branches).cpu().numpy(),
    )


def replay(starts, ends):
    """Each step's tables, before their moves. The rules on the processor must come to the same ends."""
    tables = starts.copy()
    while len(where := np.flatnonzero(tables["phase"] != OVER)):
        moves = ends["moves"][where, tables["move_count"][where]].astype(np.int64)
        yield where, take(tables, where), moves
        assert apply_at(tables, where, moves) == -1
    assert (tables == ends).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_packed_features_are_the_networks_own(preset, device):
    tables = probes(preset)
    wanted = features_of(wiring_for(preset), *observations_of(tables, tables["to_act"]))
    suits, table, slots = features_at(preset, tables, device).aligned(SuitFeatures(preset))
    for ours, theirs in zip((suits.transpose(0, 1), table, slots), wanted, strict=True):
        np.testing.assert_array_equal(ours.cpu(), theirs)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_line_is_a_legal_hand_and_each_seat_plays_as_itself(preset, iteration_of, device):
    run = played(iteration_of, device, preset, opponents="self,club,expert")
    agreed = {name: [] for name in run.iteration.others()}
    for where, before, moves in replay(run.starts, run.tables):
        for number, (name, agent) in enumerate(run.iteration.others().items(), 1):
            own = np.flatnonzero(run.seating[where, before["to_act"]] == number)
            if len(own):
                move_at(agent, run.iteration.rules, after := take(before, own), everywhere(own))
                agreed[name] += list(after["moves"][everywhere(own), after["move_count"] - 1] == moves[own])
    assert np.mean(agreed["club"]) == 1
    assert np.mean(agreed["expert"]) > 0.995  # Rounding can turn a near tie.

    rows, turns = everywhere(run.hands), run.positions["move_count"]
    assert (run.seating[run.hands, run.positions["to_act"]] == LEARNER).all()
    assert (run.tables["moves"][run.hands, turns] == run.actions[:, 0]).all()
    assert (run.ends["moves"][rows, turns] == run.actions[:, 1])[~run.is_joined].all()
    assert list(replay(run.positions[~run.is_joined], run.ends[~run.is_joined]))

    assert 0.2 < run.is_joined.mean() < 0.8
    assert (run.ends["phase"] == OVER).all()
    assert (run.ends["dealt"] == run.positions["dealt"]).all()


@pytest.mark.parametrize("equity", ["curve", "table"])
def test_results_and_labels_are_those_that_forks_learns_from(equity, iteration_of, device):
    run = played(iteration_of, device, equity=equity, natural_weight=0.1, exploration=10, branching=10)
    iteration, positions = run.iteration, run.positions
    stakes = Stakes(float(AUCTION_STAKE), iteration.trick_bonus, iteration.config.match_weight, int(equity == "table"))
    returns, stakes, _ = (each.cpu().numpy() for each in results_of(run.lines, run.branches, stakes))
    made, rival = (iteration.returns(positions, ends) for ends in (run.tables[run.hands], run.ends))
    np.testing.assert_allclose(returns[:, 0] - returns[:, 1], made - rival, atol=0.01)
    np.testing.assert_allclose(stakes, iteration.stakes(positions))

    considered, allowed, holders = (each.cpu().numpy() for each in labels_of(run.lines, run.branches))
    assert (considered == distinct_masks(positions, everywhere(positions))).all()
    assert (allowed == considered & ~misleading_calls(positions)).all()
    assert np.take_along_axis(allowed, run.actions, 1).all()
    assert (holders == holders_of(positions)).all()


def test_its_losses_start_where_those_of_forks_do(iteration_of, device):
    found = []
    for algorithm in GpuForks, ForkedHands:
        learning = algorithm(iteration := iteration_of(expert_for("australian").to(device), exploration=3))
        size = learning.collect(openings(iteration.rules, max(HANDS, 200), 0, iteration.rng))
        trained, watched = learning.losses(np.random.default_rng(0).permutation(size))
        found.append([size, trained["belief"].item()])
        assert watched["policy/kl"] < 1e-3
    np.testing.assert_allclose(*found, rtol=0.15)


def test_forks_past_the_room_for_them_are_not_made(iteration_of, device, monkeypatch):
    monkeypatch.setattr(playing, "MOST_LINES", 2)
    run = played(iteration_of, device)
    assert run.size == 2 * HANDS
    assert (run.tables["phase"] == OVER).all()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"coaching": 0.1}, "coaching must be 0"),
        ({"model": "mine:Net"}, "only the built-in network, and not mine:Net"),
        ({"opponents": "self,counter"}, "without search, so not counter"),
        ({"partner": "master"}, "without search, so not master"),
    ],
)
def test_what_it_cannot_run_is_refused_before_it_starts(settings, words):
    config = Config(algorithm="gpu_forks", coaching=0).updated(settings)
    with pytest.raises(ConfigError, match=words):
        Trainer(config, Network(Shape("australian", 8, 1)), Cluster())


@pytest.mark.skipif(
    not HAS_GPU and not os.environ.get("TRITON_INTERPRET"), reason="needs a GPU, or Triton's interpreter"
)
@pytest.mark.parametrize("preset", PRESETS)
def test_the_fused_kernels_compute_what_the_network_does(preset, device):
    from fh_train.gpu.fused import Fused

    network, tables = expert_for(preset), probes(preset)
    considered = distinct_masks(tables, everywhere(tables))
    for specialist in network.specialists:
        wanted = contract.run(specialist.cpu(), tables).logits.detach().numpy()
        logits = Fused(specialist.to(device))(features_at(preset, tables, device)).float().cpu().numpy()
        assert np.abs(logits - wanted)[considered].max() < 0.005 * np.abs(wanted[considered]).max()


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="needs the gpu extra, but no GPU")
def test_the_kernels_compile_for_a_gpu_and_take_the_parameters_that_they_are_given(iteration_of, monkeypatch):
    from numba.cuda import dispatcher

    def compile_and_run(size, kernel, *arguments):
        assert launch.ptx_for(kernel, arguments, (9, 0)).count(b"\t.param .") == 1 + len(
            [*launch.parameters(arguments)]
        )
        compiled.add(kernel)
        launch.for_each(size, kernel, *arguments)

    compiled = set()
    monkeypatch.setattr(dispatcher, "get_current_device", lambda: types.SimpleNamespace(compute_capability=(9, 0)))
    for module in features, playing, samples:
        monkeypatch.setattr(module, "for_each", compile_and_run)
    iteration = iteration_of(Network(Shape("australian", 8, 1)))
    GpuForks(iteration).collect(openings(iteration.rules, 8, 0, iteration.rng))
    assert len(compiled) == 5

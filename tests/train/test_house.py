"""Training under a mix of house options, with a network that is told which."""

import dataclasses

import numpy as np
import pytest
import torch

import fh_agents
from fh_agents.networks.compiled import KernelBackend
from fh_agents.networks.graph import OnnxBackend
from fh_agents.networks.router import Shape
from fh_env import PRESETS, Batch, Game, Rules
from fh_env.core.native import simd
from fh_env.core.options import RULES_FEATURES, options_of
from fh_env.deals import new_tables
from fh_env.records import Record
from fh_train import run as runs
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.init import first_network
from fh_train.models.backends import TorchBackend
from fh_train.models.network import Network
from fh_train.models.transplant import transplant
from fh_train.starts.house import house_mix, options_in
from fh_train.starts.openings import openings

TRICKSTER = Rules(one_round=True, inkles=True, misere_any_time=True, stop=False, must_bid_to_win=False)


def test_the_mix_is_mostly_the_preset_favours_well_known_tables_and_has_every_option():
    mix = house_mix("australian", 0.4)
    assert sum(mix.values()) == pytest.approx(1)
    assert sorted(mix, key=mix.get)[-2:] == [TRICKSTER, Rules()]
    assert mix[Rules()] == pytest.approx(0.6)
    assert options_in(mix).keys() == {field.name for field in dataclasses.fields(Rules)} - {
        "seats",
        "pack",
        "kitty_size",
    }


def test_each_table_of_the_mix_has_its_own_input_and_legal_starts(preset):
    inputs = set()
    for rules in house_mix(preset, 0.5):
        (bits,) = options_of(new_tables(rules, np.zeros(1, np.uint64)))
        assert bits.tolist() == [eval(condition, dataclasses.asdict(rules)) for condition in RULES_FEATURES]
        inputs.add(bits.tobytes())
        for table in openings(rules, 16, 0.7, np.random.default_rng(0), unusual=0.3):
            game = Game.from_table(rules, table, "hand")
            assert Record.of(game).replay().view() == game.view()
    assert len(inputs) == len(house_mix(preset, 0.5)) > 10


def test_a_network_that_begins_to_read_the_rules_plays_as_before():
    torch.manual_seed(0)
    deaf = Network(Shape("australian", 16, 1, 2))
    told = transplant(deaf, PRESETS["australian"], reads_rules=True)
    tables = Batch(8, TRICKSTER, seed=0).tables
    before, after = (TorchBackend(network).logits(tables, np.arange(8)) for network in (deaf, told))
    assert told.reads_rules
    assert after == pytest.approx(before, abs=1e-5)


def test_the_tier_is_told_the_rules_and_gives_no_notice_of_those_that_it_trained_under(tmp_path, smoke, quiet):
    trainer = runs.start(tmp_path / "run", smoke.updated({"house_share": 0.5, "export": True}), quiet)
    tier = fh_agents.load(tmp_path / "run" / runs.TIER)
    assert tier.notice(TRICKSTER) is tier.notice(Rules(discard_credit=3)) is None
    assert "target=5000" in tier.notice(Rules(target=5000))

    logits = []
    for rules in Rules(), Rules(discard_credit=3, slam=False):
        tables, everywhere = Batch(8, rules, seed=0).tables, np.arange(8)
        in_graph = OnnxBackend(tier.file(rules)).logits(tables, everywhere)
        legal = np.isfinite(in_graph)
        for backend in TorchBackend(trainer.network), tier.policy(rules).backend:
            assert backend.logits(tables, everywhere)[legal] == pytest.approx(in_graph[legal], abs=0.03)
        logits.append(in_graph[legal])
    assert np.abs(logits[0] - logits[1]).max() > 0.03
    assert isinstance(tier.policy(Rules()).backend, KernelBackend) == simd.IS_SUPPORTED

    continued = smoke.updated({"init": str(tmp_path / "run" / runs.TIER), "iterations": 1})
    assert runs.start(tmp_path / "more", continued, quiet).config.house_share > 0


def test_an_agent_that_would_be_shown_the_wrong_rules_is_refused(tmp_path, smoke):
    with pytest.raises(ConfigError, match="only tiers and plain bots"):
        runs.start(tmp_path / "run", smoke.updated({"house_share": 0.1, "opponents": "sociable-club"}))


@pytest.mark.parametrize(("opponents", "has_house_options"), [("club", True), ("sociable-club", False)])
def test_init_brings_its_house_options_only_to_players_who_can_follow_them(opponents, has_house_options):
    config, _ = first_network(Config(init="adept", opponents=opponents))
    assert (config.house_share > 0) == has_house_options

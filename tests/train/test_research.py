"""Room for conventions, a best response, learning curves, and an algorithm of one's own."""

import ast
import json
import shutil

import numpy as np
import pytest

import fh_agents
from fh_agents.search.equals import distinct_masks
from fh_env import Batch, Rules
from fh_eval.stats import mean_of
from fh_train import run as runs
from fh_train.algorithms.forks.algorithm import ForkedHands
from fh_train.curves import learning_curves
from fh_train.errors import RunError
from helpers import ROOT, fh


def is_a_higher_equal(tables, actions):
    return ~distinct_masks(tables, np.arange(len(tables)))[np.arange(len(tables)), actions]


def test_a_network_may_learn_and_play_the_higher_of_equal_cards(tmp_path, smoke, quiet, monkeypatch):
    tried, collect = [], ForkedHands.collect

    def watched(algorithm, tables):
        samples = collect(algorithm, tables)
        tried.append(is_a_higher_equal(algorithm.forks.positions, algorithm.forks.actions[:, 0]).mean())
        return samples

    monkeypatch.setattr(ForkedHands, "collect", watched)
    runs.start(tmp_path / "pruned", smoke, quiet)
    assert max(tried) == 0
    free = smoke.updated({"prune_equals": False, "transpositions": False, "imitation": 0, "export": True})
    trainer = runs.start(tmp_path / "free", free, quiet)
    assert tried[-1] > 0.05

    tier, batch, higher = fh_agents.load(tmp_path / "free" / runs.TIER), Batch(64, seed=0), []
    for _ in range(40):
        moves = tier.act_batch(batch.views())
        for quicker in tier.policy(Rules()), trainer.learner.policy():
            assert (quicker.act_batch(batch.views()) == moves).mean() > 0.8
        higher.append(is_a_higher_equal(batch.tables, moves).mean())
        batch.step(batch.random_actions())
    assert max(higher) > 0.05


def test_the_pool_keeps_so_many_selves_so_far_apart(tmp_path, smoke, quiet):
    config = smoke.updated({"imitation": 0, "tables": 8, "pool_period": 2})
    assert len(runs.start(tmp_path / "roomy", config, quiet).pool) == 3
    assert len(runs.start(tmp_path / "small", config.updated({"pool_size": 2}), quiet).pool) == 2


def test_an_attack_reports_its_gain_and_not_the_strength_that_it_began_with(tmp_path, capsys):
    brief = ["--hands", 64, "--deals", 300, "--set", "tables=32", "--set", "evaluations=0", "--set", "export=off"]
    command = ["exploit", "beginner", "--init", "adept", "--run", tmp_path, *brief]
    attack = json.loads(fh(capsys, *command, "--json"))
    assert attack["before"]["low"] > 60
    assert attack["gain"]["mean"] == pytest.approx(attack["after"]["mean"] - attack["before"]["mean"])
    assert abs(attack["gain"]["mean"]) < 20
    assert attack["gain"]["error"] < attack["after"]["error"]
    assert f"gain, paired     {attack['gain']['mean']:+.1f}" in fh(capsys, *command, "--resume")
    assert "attacks beginner" in fh(capsys, "exploit", "club", "--run", tmp_path, "--resume")


def test_curves_gather_the_seeds_of_each_method(tmp_path, smoke, quiet, capsys):
    brief = smoke.updated({"iterations": 2, "tables": 8, "evaluations": 2, "evaluation_deals": 10})
    last_margins = []
    for name, changes in {"a-0": {}, "a-1": {"seed": 1}, "$b$": {"clip": 0.1}}.items():
        heard = []
        runs.start(tmp_path / name, brief.updated(changes), quiet, heard.append)
        last_margins.append(heard[-1]["evaluation/margin"])
    folders = [tmp_path / name for name in ("a-0", "$b$", "a-1")]
    (a, b), yardstick = learning_curves(folders)
    assert (a.name, a.runs, a.budgets, b.name, b.runs, yardstick) == ("a", 2, [8, 16], "$b$", 1, "club")
    assert a.margins[-1] == pytest.approx(mean_of(last_margins[:2]), rel=1e-3)

    picture = tmp_path / "curves.svg"
    assert "a (2 seeds) ends at" in fh(capsys, "curves", *folders, "--out", picture)
    assert "$b$ (1 seed)" in picture.read_text()
    assert "--force" in fh(capsys, "curves", *folders, "--out", picture)
    with pytest.raises(RunError, match="the same seed"):
        learning_curves([folders[0], shutil.copytree(folders[0], tmp_path / "copy")])


def test_mirror_descent_uses_only_public_names_and_obeys_its_own_setting(tmp_path, smoke, quiet, monkeypatch):
    source = ast.parse((ROOT / "examples/mirror_descent.py").read_text("utf-8"))
    imported = {alias.name for node in ast.walk(source) if isinstance(node, ast.Import) for alias in node.names}
    assert imported == {"numpy", "torch", "fh_train"}
    assert not any(isinstance(node, ast.ImportFrom) for node in ast.walk(source))

    def last_entropy(magnet):
        heard = []
        changes = {"algorithm": "examples.mirror_descent:MagneticMirrorDescent", "magnet": magnet, "iterations": 10}
        runs.start(tmp_path / str(magnet), smoke.updated(changes | {"learning_rate": 0.01}), quiet, heard.append)
        return -heard[-1]["loss/magnet"] / magnet

    monkeypatch.chdir(ROOT)
    assert last_entropy(5.0) > 1.1 * last_entropy(0.001)

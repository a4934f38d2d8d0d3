"""Datasets of agents' decisions."""

import dataclasses
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fh_agents
import fh_env
from fh_env import ACTIONS, dataset, records
from fh_env.agent import AgentFault
from fh_env.commands.main import main
from fh_env.records import Record
from helpers import fh


def load(folder):
    return {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}


class Witness:
    """Plays at random, and keeps what it was shown."""

    forgetful = True

    def __init__(self):
        self.rng = np.random.default_rng(0)
        self.seen = []

    def act(self, view):
        action = self.rng.choice(view.legal_actions)
        self.seen.append((view, action))
        return action


def test_rows_are_what_the_agent_saw_and_did(tmp_path, preset, episode, monkeypatch):
    monkeypatch.setattr(dataset, "_AT_ONCE", 2)
    witness = Witness()
    about = dataset.write(tmp_path / "out", witness, 5, fh_env.Rules.of(preset, target=1000), episode=episode, seed=0)
    arrays = load(tmp_path / "out")
    rows = zip(*(arrays[name] for name in ("observations", "action_masks", "seats", "actions")), strict=True)
    assert sorted((bytes(seen), bytes(mask), seat, action) for seen, mask, seat, action in rows) == sorted(
        (bytes(view.observation), bytes(view.action_mask), view.seat, action) for view, action in witness.seen
    )
    assert {len(array) for array in arrays.values()} == {about["decisions"]}
    assert set(np.diff(arrays["episodes"])) == {0, 1}
    assert arrays["episodes"][-1] == 4


@pytest.mark.parametrize("kind", [{"episode": "hand"}, {"episode": "match"}, {"episode": "match", "reward": "points"}])
def test_returns_are_the_rewards_still_to_come(tmp_path, preset, kind, monkeypatch):
    tables = []

    def new_tables(rules, rngs):
        made = fh_env.deals.new_tables(rules, rngs)
        tables.extend(made.copy())
        return made

    monkeypatch.setattr(dataset, "new_tables", new_tables)
    dataset.write(tmp_path / "out", "club", 3, preset, seed=0, **kind)
    arrays = load(tmp_path / "out")
    for number, table in enumerate(tables):
        rows = arrays["episodes"] == number
        paid = []
        env = fh_env.env(preset, **kind)
        env.reset()
        env.game.table = table
        for action in arrays["actions"][rows]:
            env.step(action)
            paid.append(list(env.rewards.values()))
        assert env.game.is_over
        to_come = np.cumsum(paid[::-1], 0)[::-1]
        assert arrays["returns"][rows] == pytest.approx(to_come[np.arange(len(paid)), arrays["seats"][rows]], abs=1e-5)


def test_agents_sit_by_side(tmp_path):
    witness = Witness()
    dataset.write(tmp_path / "out", ["club", witness], 3, seed=0)
    assert {view.seat for view, _ in witness.seen} == {1, 3}


def test_a_failure_leaves_nothing(tmp_path):
    class Cheat:
        def act(self, view):
            return ACTIONS.index("JK")

    with pytest.raises(AgentFault, match=r"Cheat, as (West|East), chose JK"):
        dataset.write(tmp_path / "out", ["club", Cheat()], 3)
    assert not list(tmp_path.iterdir())


class Terminated:
    def act(self, view):
        assert signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL  # Which would end the tests.
        signal.raise_signal(signal.SIGTERM)


def test_being_terminated_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "maker_of", lambda spec: lambda seed: Terminated())
    with pytest.raises(SystemExit, match="130"):
        main(["dataset", str(tmp_path / "out"), "club"])
    assert not list(tmp_path.iterdir())


def test_the_command(tmp_path):
    def run(name, *arguments):
        with pytest.raises(SystemExit) as leaving:
            main(["dataset", str(tmp_path / name), *arguments])
        return leaving.value.code

    assert not run("a", "club", "random", "--hands", "300")
    seed = json.loads((tmp_path / "a/about.json").read_text())["seed"]
    assert not run("b", "club", "random", "--hands", "300", "--seed", str(seed))
    assert np.array_equal(load(tmp_path / "a")["observations"], load(tmp_path / "b")["observations"])
    assert "already exists" in run("a", "club")
    assert "not 3" in run("c", "club", "club", "club")
    assert "not both" in run("c", "club", "--hands", "1", "--matches", "1")


@pytest.mark.integration
def test_a_killed_writers_draft_is_in_sight_and_goes_with_the_next_but_a_live_ones_stays(tmp_path):
    killed = "dataset.write('first', 'club', 999, progress=lambda done: os._exit(1))"
    subprocess.run([sys.executable, "-c", f"import os; from fh_env import dataset; {killed}"], cwd=tmp_path)
    (draft,) = tmp_path.iterdir()
    assert (draft.name[:6], draft.suffix) == ("first.", ".unfinished")
    dataset.write(tmp_path / "second", "club", 1, progress=lambda done: dataset.write(tmp_path / "third", "club", 1))
    assert {path.name for path in tmp_path.iterdir()} == {"second", "third"}


def recorded(rules, players, hands, seed=0):
    """Records of `club`'s play, with these names on the seats."""
    club = fh_agents.load("club")
    games = [fh_env.Game(rules, seed=seed + number, episode="hand") for number in range(hands)]
    for game in games:
        while not game.is_over:
            game.step(club.act(game.view()))
    return [Record.of(game, players) for game in games]


def test_rows_from_records_are_what_the_chosen_players_saw_and_did(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "_AT_ONCE", 2)
    hands = recorded("australian", ["person-1", "bot", "person-2", "bot"], 3)
    hands += recorded("full_deck", "bot", 1)
    hands += recorded("three_player", ["bot", "bot", "person-1"], 2)
    unfinished = dataclasses.replace(hands[0], moves=hands[0].moves[:2])
    about = dataset.from_records(tmp_path / "out", [unfinished, *hands], "person-*", hidden=True, history=True)

    expected = []
    for record in hands:
        points = record.replay().points
        for number, move in enumerate(record.moves):
            view = record.replay(number).view()
            net = points[view.side] - (sum(points) - points[view.side]) / (len(points) - 1)
            if record.players[view.seat] != "bot":
                expected.append((bytes(view.observation), move, record.players[view.seat], round(net)))
    arrays = load(tmp_path / "out")
    rows = zip(*(arrays[name] for name in ("observations", "actions", "players", "returns")), strict=True)
    found = [(bytes(seen), ACTIONS[move], about["agents"][who], round(100 * paid)) for seen, move, who, paid in rows]
    assert found == expected
    assert {len(array) for array in arrays.values()} == {about["decisions"]}
    assert sorted(set(arrays["episodes"])) == list(range(5))
    assert about["unfinished"] == 1
    assert [rules["preset"] for rules in about["all_rules"]] == ["australian", "three_player"]


def test_the_command_reads_records_in_either_format(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hands = recorded("australian", ["Ann", "Bo", "Cy", "Di"], 3)
    records.write("some.ptn", hands[:2])
    records.write("more.jsonl", [dataclasses.replace(hands[2], players=None)])
    Path("empty.jsonl").touch()
    Path("bad.jsonl").write_text('{"version": 1}\n')
    decisions = sum(len(record.moves) for record in hands)
    assert f"{decisions} decisions from 3 hands" in fh(capsys, "dataset", "all", "--records", "some.ptn", "more.jsonl")
    refusals = {
        "They have Ann, Bo, Cy, Di": ["some.ptn", "--player", "Ann", "--player", "Ed"],
        "no finished hand": ["empty.jsonl"],
        "bad.jsonl, line 1": ["some.ptn", "bad.jsonl"],
        "missing.jsonl": ["missing.jsonl"],
        "their own hands": ["some.ptn", "--hands", 5],
    }
    for reason, arguments in refusals.items():
        assert reason in fh(capsys, "dataset", "refused", "--records", *arguments)
    assert not list(tmp_path.glob("refused*"))

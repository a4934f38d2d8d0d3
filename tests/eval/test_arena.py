import collections
import hashlib
import json
import multiprocessing
import multiprocessing.connection
import os
import shutil
import threading

import numpy as np
import pytest

import fh_agents
from fh_agents.catalogue import WEIGHTS
from fh_env import PRESETS, AgentError, Game, records
from fh_env.support.provenance import commit
from fh_eval import ArenaError, Fault, Interrupted, duplicate, duplicate_matches
from fh_eval.arena import blocks
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.workers import ready_pipes


def figures(result):
    return {name: value for name, value in result.to_dict().items() if name != "timing"}


def net(points, side):
    others = sum(points) - points[side]
    return points[side] - others / (len(points) - 1)


class Passer:
    def act(self, view):
        return view.legal_actions[-1]


@pytest.mark.parametrize("rules", PRESETS)
def test_the_figures_are_those_of_the_recorded_hands(rules, tmp_path):
    result = duplicate("club", "beginner", rules=rules, deals=60, seed=1, record=tmp_path / "hands.jsonl")
    points_by_deal = collections.defaultdict(list)
    tables_by_deal = collections.defaultdict(list)
    made_by_contract = collections.defaultdict(list)
    points_by_declarer = collections.defaultdict(list)
    for record in records.read(tmp_path / "hands.jsonl"):
        game = record.replay()
        deal = record.match[:-1]
        side = record.players.index("club-v1")
        points_by_deal[deal].append(net(game.points, side))
        tables_by_deal[deal].append((side, record.deal))
        if game.contract:
            declarer = record.players[game.declarer]
            made_by_contract[declarer, game.contract].append(game.made)
            points_by_declarer[declarer].append(net(game.points, game.rules.side_of(game.declarer)))

    for tables in tables_by_deal.values():
        _, cards = tables[0]
        assert tables == [(side, cards) for side in range(PRESETS[rules].sides)]
    margins = np.mean(list(points_by_deal.values()), axis=1)
    assert result.margin.mean == pytest.approx(margins.mean())
    assert result.margin.error == pytest.approx(2.001 * margins.std(ddof=1) / 60**0.5, rel=1e-3)
    assert result.tally == ((margins > 0).sum(), (margins == 0).sum(), (margins < 0).sum())
    counted = {(team.name, name): counts for team in result.teams for name, counts in team.contracts.items()}
    assert counted == {key: (len(made), sum(made)) for key, made in made_by_contract.items()}
    first, second = result.teams
    for team, other in [(first, second), (second, first)]:
        assert team.declaring.net_points.mean == pytest.approx(np.mean(points_by_declarer[team.name]))
        assert team.defending.hands == other.declaring.hands
        assert team.defending.success.mean == pytest.approx(1 - other.declaring.success.mean)
    total_of_the_roles = sum(role.hands * role.net_points.mean for role in (first.declaring, first.defending))
    assert total_of_the_roles == pytest.approx(result.margin.mean * len(result.hands))


@pytest.mark.parametrize("rules", PRESETS)
def test_matches_are_those_that_a_plain_loop_would_play(rules):
    club = fh_agents.load("club")
    beginner = fh_agents.load("beginner")
    wins = 0
    hands = 0
    for side in range(PRESETS[rules].sides):
        game = Game(rules, seed=5)
        while not game.is_over:
            agent = club if game.view().side == side else beginner
            game.step(agent.act(game.view()))
        if game.winner == side:
            wins += 1
        hands += game.hand_number
    result = duplicate_matches("club", "beginner", rules=rules, pairs=1, seed=5)
    assert result.win_rate.mean == pytest.approx(wins / PRESETS[rules].sides)
    assert len(result.hands) == hands


def test_every_share_prints_as_a_percentage_with_its_interval():
    result = duplicate_matches("club", "beginner", pairs=20)
    team = result.teams[0]
    shares = [result.win_rate, result.thrown_in, result.tally.share_ahead, team.declaring.success]
    shares += [team.defending.success, result.win_rate.taken_from(1)]
    for share in shares:
        assert f"{share}" == f"{100 * share.mean:.1f}% ({100 * share.low:.1f} to {100 * share.high:.1f})"
    assert f"wins {result.win_rate}" in repr(result)


def test_a_result_names_the_commit_and_every_network(tmp_path):
    shipped = WEIGHTS / "adept-v1-australian.onnx"
    digest = hashlib.sha256(shipped.read_bytes()).hexdigest()
    own = str(shutil.copy(shipped, tmp_path / "adept-v1-australian.onnx"))
    result = duplicate("adept-v1+club", own, deals=1).to_dict()
    assert result["digests"] == {shipped.name: digest, own: digest}
    assert result["commit"] == commit()


@pytest.mark.parametrize(
    ("team", "rules"), [("club", "australian"), ("club", "three_player"), ("club+beginner", "full_deck")]
)
def test_a_team_is_level_with_itself_on_every_deal(team, rules):
    for result in duplicate(team, team, rules=rules, deals=40), duplicate_matches(team, team, rules=rules, pairs=10):
        assert result.tally == (0, result.deals, 0)
        assert not result.significant


def test_each_member_of_a_mixed_team_holds_each_hand_beside_each_opponent(tmp_path):
    duplicate(["club", Passer()], "beginner+random", deals=20, seed=0, record=tmp_path / "hands.jsonl")
    hands = list(records.read(tmp_path / "hands.jsonl"))
    seatings = {record.players for record in hands}
    assert len(seatings) == 8
    for players in seatings:
        assert {players[0], players[2]} in ({"club-v1", "Passer"}, {"beginner-v1", "random"})
        assert len(set(players)) == 4
    bidders = {record.players[seat] for record in hands for seat, call in record.replay().calls if call != "PASS"}
    assert bidders == {"club-v1", "beginner-v1", "random"}


def test_a_match_that_nobody_bids_in_is_cut_off_and_drawn():
    result = duplicate_matches(Passer(), Passer(), pairs=3, max_hands=4)
    assert result.truncated == 6
    assert len(result.hands) == 24
    assert result.thrown_in.mean == 1
    assert result.win_rate.mean == 0.5
    assert "NaN" not in json.dumps(result.to_dict())


@pytest.mark.integration
def test_workers_change_nothing_even_for_agents_that_use_chance(mine):
    alone = duplicate_matches("mine:Chancy+club", "random+beginner", pairs=25, record="1.jsonl")
    shared = duplicate_matches("mine:Chancy+club", "random+beginner", pairs=25, record="2.jsonl", workers=2)
    assert figures(alone) == figures(shared)
    assert (mine / "1.jsonl").read_bytes() == (mine / "2.jsonl").read_bytes()
    assert figures(alone) != figures(duplicate_matches("mine:Chancy+club", "random+beginner", pairs=25, seed=0))


@pytest.mark.parametrize("bot", ["club", "beginner", "counter@4"])
def test_the_clock_changes_nothing(bot, monkeypatch):
    usual = duplicate(bot, "club", deals=14, seed=2)
    monkeypatch.setattr(blocks, "_LONGEST_WAIT", 0)
    done = []
    assert figures(duplicate(bot, "club", deals=14, seed=2, progress=done.append)) == figures(usual)
    assert done == sorted(done)
    assert done[-1] == 14
    assert len(set(done)) > 50


def test_a_network_is_given_large_batches():
    class Network(Passer):
        forgetful = True
        largest = 0

        def act_batch(self, views):
            self.largest = max(self.largest, len(views))
            return views.action_mask.argmax(axis=1)

    network = Network()
    duplicate(network, "club", deals=4000)
    assert network.largest > 1000


def test_the_standard_deals_never_change(tmp_path):
    duplicate(Passer(), Passer(), deals=100, record=tmp_path / "hands.jsonl")
    deals = json.dumps([record.deal for record in records.read(tmp_path / "hands.jsonl")])
    assert hashlib.sha256(deals.encode()).hexdigest()[:16] == "2a709deb935522f6"


def test_no_seed_deals_the_standard_set():
    standard = Deals.of().states(10_000)
    assert (Deals.of("Standard-v1").states(10) == standard[:10]).all()
    for seed in (0, 1, 500, 2**64 - 1):
        assert not np.isin(Deals.of(seed=seed).states(10_000), standard).any()
    with pytest.raises(ArenaError, match="the seed must be"):
        Deals.of(seed=500 << 64 | 1)


def test_a_few_lucky_deals_are_not_called_significant():
    result = duplicate("club", "random", deals=12)
    assert result.margin.excludes(0)
    assert not result.significant
    assert duplicate("club", "random", deals=40).significant


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.integration)])
def test_an_agent_that_raises_is_named_with_a_record_that_reproduces_it(mine, workers):
    (mine / "kept.jsonl").write_text("earlier")
    with pytest.raises(Fault, match=r"mine:Crashes, as \w+, raised ZeroDivisionError") as caught:
        duplicate("club", "beginner+mine:Crashes", deals=300, seed=0, workers=workers, record="kept.jsonl")
    assert not caught.value.record.match.startswith("1a")
    assert "mine.py" in caught.value.trace
    (record,) = records.loads(str(caught.value).splitlines()[-1])
    view = record.replay().view()
    assert record.players[view.seat] == "mine:Crashes"
    with pytest.raises(ZeroDivisionError):
        fh_agents.load("mine:Crashes").act(view)
    finished = caught.value.result
    assert finished.margin == duplicate("club", "beginner+mine:Plain", deals=finished.deals, seed=0).margin
    assert len(list(records.read("kept.jsonl"))) == 4 * finished.deals


def test_an_illegal_move_is_reported_with_its_reason(mine):
    with pytest.raises(Fault, match=r"mine:Revokes, as \w+, chose \w+, but you must follow"):
        duplicate("mine:Revokes", "club", deals=10)


def test_a_fault_has_a_traceback_only_if_the_agent_raised():
    class Forgets:
        def act(self, view):
            view.sample(0)

    class Stumbles:
        def act(self, view):
            view.sample(0).step("JK")

    with pytest.raises(Fault, match=r"made no move: .* not a NoneType") as caught:
        duplicate(Forgets(), "club")
    assert not caught.value.trace
    with pytest.raises(Fault, match="raised IllegalMoveError") as caught:
        duplicate(Stumbles(), "club")
    assert 'step("JK")' in caught.value.trace


def test_an_agent_that_refuses_the_rules_is_named():
    class Choosy:
        def act(self, view):
            raise AgentError("it needs a partner")

    with pytest.raises(AgentError, match="Choosy cannot play: it needs a partner"):
        duplicate(Choosy(), "club", rules="three_player")


@pytest.mark.integration
def test_stopping_leaves_no_worker_or_thread_to_wait_for():
    threads_before = threading.active_count()
    threads_seen = []
    progress_seen = []

    def stop(done):
        threads_seen.append(threading.active_count())
        progress_seen.append(done)
        if done > 3000:  # Blocks are then large, and a recorded one takes many writes to send.
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        duplicate("club", "beginner", deals=20_000, workers=2, record=os.devnull, progress=stop)
    assert 1 < stopped.value.result.deals <= progress_seen[-1]
    assert max(threads_seen) <= threads_before
    assert not multiprocessing.active_children()


def test_more_workers_can_be_awaited_than_windows_can_wait_on(monkeypatch):
    wait = multiprocessing.connection.wait

    def wait_as_on_windows(pipes, timeout=None):
        if len(pipes) > 63:
            raise ValueError(f"need at most 63 handles, got a sequence of length {len(pipes)}")
        return wait(pipes, timeout)

    monkeypatch.setattr(multiprocessing.connection, "wait", wait_as_on_windows)
    pipes = [multiprocessing.Pipe() for _ in range(70)]
    our_ends = [ours for ours, _ in pipes]
    _, last_workers_end = pipes[-1]
    threading.Timer(0.05, last_workers_end.send, ["done"]).start()
    assert ready_pipes(our_ends) == [our_ends[-1]]


@pytest.mark.integration
def test_a_worker_that_dies_is_reported(mine):
    with pytest.raises(ArenaError, match="a worker process died"):
        duplicate("mine:DiesInAWorker", "club", deals=10, workers=2)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"a": "club+club+club"}, "one agent or two"),
        ({"a": "club+"}, "one agent or two"),
        ({"a": Passer}, "objects with act"),
        ({"a": "club+beginner", "rules": "three_player"}, "playing alone"),
        ({"a": Passer(), "workers": 2}, "by name"),
        ({"deals": 0}, "number of deals"),
        ({"deals": 2.5}, "number of deals"),
        ({"deals": 10**12}, "number of deals"),
        ({"workers": 0}, "number of workers"),
        ({"seed": -1}, "the seed"),
        ({"seed": 1, "deal_set": "standard-v1"}, "not both"),
        ({"deal_set": "lucky"}, "no deal set"),
    ],
)
def test_bad_arguments_are_refused(arguments, reason):
    with pytest.raises(ArenaError, match=reason):
        duplicate(**{"a": "club", "b": "club", **arguments})

"""Scripted visitors take part in a study. Nothing here says anything about people."""

import csv
import json
import math
import statistics

import numpy as np
import pytest

import fh_agents
from fh_env import records
from fh_play.coach.coach import Coach
from fh_play.room.hall import Hall
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.study.conduct import Study
from fh_play.study.design import Design, StudyError
from fh_play.study.results import stratified_mean
from fh_play.web.app import create_app
from helpers import fh
from play.serving import SHARED, following, take_step

STUDY = """
version = 1
name = "trial"
title = "A trial"
consent = "Do you agree?"
rating = "How was North?"
hands = 2
seed = 7
arms.alpha = { partner = "club", opponents = "beginner" }
arms.omega = { partner = "beginner", opponents = "club" }
"""
SECRETS = ("alpha", "omega", "club-", '"club', "beginner", "Faulty")


@pytest.fixture
def start(newcomer, server, tmp_path):
    """Give a function that starts the server on a study's text, as `fh serve --study` does, and returns the file."""

    def start(text=STUDY):
        path = tmp_path / "study.toml"
        path.write_text(text)
        design = Design.read(path)
        hall = Hall(Saves(design.folder), Roster(is_public=True))
        server.app = create_app(hall, Coach(), SHARED, Study(design, hall))
        return path

    return start


def begin(visitor):
    match_id = visitor.post("study/sitting", json={}).raise_for_status().json()["id"]
    return visitor.get(f"matches/{match_id}").json()


def play_sitting(visitor):
    state = begin(visitor)
    while state["awaits"] != "nothing":
        state = take_step(visitor, state)
    return state


def take_part(visitor, ratings):
    """Consent, and play and rate a sitting for each rating. Return the last state of each."""
    visitor.post("study/consent", json={}).raise_for_status()
    endings = []
    for number, rating in enumerate(ratings, 1):
        endings.append(play_sitting(visitor))
        visitor.post("study/rating", json={"sitting": number, "rating": rating}).raise_for_status()
    return endings


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_from_consent_to_report_and_export(start, newcomer, capsys, tmp_path):
    path = start()
    endings = [take_part(newcomer(), ratings) for ratings in ([5, 1], [2, 4])]
    start()  # A restart changes neither the deals nor whose turn it is for each order.
    endings += [take_part(newcomer(), ratings) for ratings in ([3, None], [1, 5])]
    dropout = newcomer()
    dropout.post("study/consent", json={})
    begin(dropout)

    report = json.loads(fh(capsys, "study", path, "--json", "--export", tmp_path / "out"))
    assert [report["consented"], report["completed"]] == [5, 4]
    alpha = report["arms"]["alpha"]
    in_alpha = [endings[0][0], endings[1][1], endings[2][0], endings[3][1]]
    in_omega = [endings[0][1], endings[1][0], endings[2][1], endings[3][0]]

    def mean_net(states):
        return statistics.fmean((state["frame"]["scores"][0] - state["frame"]["scores"][1]) / 2 for state in states)

    assert [alpha["participants"], alpha["unfinished"]] == [4, 1]
    assert alpha["net_points"]["mean"] == pytest.approx(mean_net(in_alpha))
    assert alpha["rating"]["mean"] == pytest.approx(statistics.fmean([5, 4, 3, 5]))
    assert alpha["seconds"]["mean"] == 1.5
    assert report["arms"]["omega"]["ratings"] == 3
    [difference] = report["differences"]
    assert difference["net_points"]["mean"] == pytest.approx(mean_net(in_alpha) - mean_net(in_omega))
    assert difference["rating"]["mean"] == pytest.approx(statistics.fmean([4, 2, 4]))
    assert "alpha less omega" in fh(capsys, "study", path)

    hands = list(records.read(tmp_path / "out" / "hands.jsonl"))
    by_participant = [hands[first : first + 4] for first in range(0, 16, 4)]
    assert all([hand.deal for hand in own] == [hand.deal for hand in hands[:4]] for own in by_participant)
    assert len({json.dumps(hand.deal) for hand in hands}) == 4
    assert [own[0].players[2] for own in by_participant] == ["club-v1", "beginner-v1"] * 2
    assert [row["arm"] for row in rows_of(tmp_path / "out" / "sittings.csv")[:4]] == [
        "alpha",
        "omega",
        "omega",
        "alpha",
    ]
    timed = {(row["match"], int(row["hand"]), int(row["move"])) for row in rows_of(tmp_path / "out" / "decisions.csv")}
    own_moves = {
        (hand.match, hand.hand, index)
        for hand in hands
        for index, move in enumerate(hand.replay().moves)
        if move.seat == 0
    }
    assert timed == own_moves  # These visitors always pass, so they never discard.
    assert "exists already" in fh(capsys, "study", path, "--export", tmp_path / "out")

    made = fh(
        capsys, "dataset", tmp_path / "people", "--records", tmp_path / "out" / "hands.jsonl", "--player", "person"
    )
    assert f"{len(own_moves)} decisions" in made


def test_each_step_waits_for_the_one_before_and_withdrawing_deletes_all(start, newcomer, capsys):
    path = start()
    visitor = newcomer()

    def stage():
        return visitor.get("lobby").json()["study"]["stage"]

    assert stage() == "consent"
    assert visitor.post("study/sitting", json={}).status_code == 409
    visitor.post("study/consent", json={})
    assert stage() == "ready"
    assert begin(visitor)["id"] == begin(visitor)["id"]
    assert visitor.post("study/rating", json={"sitting": 1, "rating": 3}).status_code == 409
    play_sitting(visitor)
    assert stage() == "rating"
    assert visitor.post("study/sitting", json={}).status_code == 409
    assert visitor.post("study/rating", json={"sitting": 1, "rating": 6}).status_code == 400
    assert "has no points until" in fh(capsys, "study", path)

    visitor.delete("visitor").raise_for_status()
    assert stage() == "consent"
    database = Saves(Design.read(path).folder).database
    for table in ("visitors", "participants", "sittings", "matches", "decisions"):
        assert database.run(f"SELECT * FROM {table}") == []


class Faulty:
    def act(self, view):
        raise RuntimeError("Faulty has failed")


@pytest.mark.parametrize("partner", ["club", "fh_agents:faulty"])
def test_no_reply_or_push_names_an_arm_or_an_agent(start, newcomer, server, monkeypatch, partner):
    every_route = list(server.app.routes[0].routes)
    monkeypatch.setattr(fh_agents, "faulty", Faulty, raising=False)
    start(STUDY.replace('partner = "club"', f'partner = "{partner}"'))
    visitor = newcomer()
    visitor.post("study/consent", json={})
    state = begin(visitor)
    told = []
    while state.get("awaits") not in ("deal", None):
        action = "play" if state["awaits"] == "you" else "advance"
        moves = state["choices"] and state["choices"]["moves"][-1:]
        state = visitor.post(f"matches/{state['id']}/{action}", json={"turn": state["turn"], "moves": moves}).json()
        told.append(json.dumps(state))
    assert ("error" in state) == (partner != "club")

    match_id = begin(visitor)["id"]
    with following(visitor, match_id) as pushes:
        told.append(json.dumps(next(pushes)))
        if partner != "club":
            told.append(next(pushes)["error"])
    answered = set()
    for route in [*every_route, *server.app.routes[0].routes]:
        [method] = route.methods - {"HEAD"}
        if not route.path.endswith("/events") and route.path != "/visitor":
            reply = visitor.request(method, route.path_format.format(match_id=match_id, number=1), json={"turn": 0})
            told.append(reply.text)
            if reply.status_code not in (404, 405):
                answered.add(route.path.rpartition("/")[2])
    assert [secret for secret in (*SECRETS, "faulty") if secret in "".join(told)] == []
    assert answered.isdisjoint({"hint", "advice", "remarks", "comparison", "practice", "take-back", "claim", "matches"})
    assert "download" in answered


def test_the_design_is_fixed_once_anyone_has_consented(start, newcomer):
    start(STUDY.replace("hands = 2", "hands = 3"))
    start()
    newcomer().post("study/consent", json={}).raise_for_status()
    with pytest.raises(StudyError, match="other settings for hands"):
        start(STUDY.replace("hands = 2", "hands = 3"))


def test_the_interval_covers_the_truth_however_the_deals_differ():
    rng = np.random.default_rng(0)
    luck = [-200, 0, 200]
    sizes = [2, 4, 3]
    estimates = [
        stratified_mean([rng.normal(30 + shift, 80, size).tolist() for shift, size in zip(luck, sizes, strict=True)])
        for _ in range(2000)
    ]
    assert 0.935 < np.mean([not estimate.excludes(30) for estimate in estimates]) < 0.965
    assert math.isnan(stratified_mean([[1, 2], []]).mean)
    assert stratified_mean([[1], [3]]).error == math.inf

import dataclasses
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import fh_agents
from fh_env import PRESETS, Game, Rules, records
from fh_play.room import card_room as room_module
from fh_play.room.match import Hand, Match, Setup
from fh_play.web import replies
from play.rigging import KITTY, PASSES, played_out, rigged, saved

CLUBS = ["club"] * 3


def take_step(client, state):
    """Whatever the match awaits; South makes its last legal move, which in the auction is a pass."""
    action, body = {"bot": "advance", "deal": "deal", "you": "play"}[state["awaits"]], {"turn": state["turn"]}
    if choices := state["choices"]:
        body["moves"] = choices["moves"][-(choices["discards"] or 1) :]
    return client.post(f"matches/{state['id']}/{action}", json=body).raise_for_status().json()


@pytest.mark.parametrize(("preset", "south"), [("australian", None), ("three_player", None), ("full_deck", "beginner")])
def test_a_whole_match_and_its_record(client, room, preset, south):
    rules = Rules.of(preset, target=300)
    match, _ = room.sit_down(Setup(rules, (south, *CLUBS)[: rules.seats]), seed=987_654_321)
    state = client.get(f"matches/{match.id}").json()
    while state["awaits"] != "nothing":
        state = take_step(client, state)
        assert "987654321" not in json.dumps(state)

    # The same seed deals the same match to the plain `Game`.
    game, hands = Game(rules, seed=987_654_321), list(records.loads(client.get(f"matches/{match.id}/record").text))
    for hand in hands:
        assert hand.deal == game.deal
        for move in hand.moves:
            game.step(move)
    assert (game.winner, list(game.scores)) == (state["ending"]["winner"], state["frame"]["scores"])
    assert len(hands) == len(state["sheet"])


@pytest.mark.parametrize("opening", [[], ["7H", *PASSES], ["PASS", "7S", "MIS", "PASS", "PASS"], [*PASSES, "OMIS"]])
def test_no_reply_depends_on_hidden_cards(opening):
    match, club, differed = rigged(opening), fh_agents.load("club", seed=0), 0
    while not match.game.is_over:
        other = match.game.view(0).sample(match.turn, episode="hand")
        differed += other.hands != match.game.hands
        assert replies.match(dataclasses.replace(match, seed=1, hands=(Hand.of(other),))) == replies.match(match)
        match = match.after([club.act(match.game.view())])
    assert differed > 5


def test_the_hand_in_play_cannot_be_reviewed_or_downloaded(client):
    match = saved(played_out(rigged(["7H", *PASSES])).deal())
    assert [hand.hand for hand in records.loads(client.get(f"matches/{match.id}/record").text)] == [1]
    for path, status in [
        ("1", 200),
        ("2", 409),
        ("2/remarks", 409),
        ("2/hindsight", 409),
        ("2/comparison", 409),
        ("3", 404),
        ("0", 404),
    ]:
        assert client.get(f"matches/{match.id}/hands/{path}").status_code == status
    assert client.post(f"matches/{match.id}/hands/2/practice", json={"move": 0}).status_code == 409
    first = client.get(f"matches/{match.id}/hands/1").json()["steps"][0]["frame"]
    assert [len(seat["cards"]) for seat in first["seats"]] == [10] * 4
    assert set(first["kitty"]) == set(KITTY)


def test_the_hand_is_sorted_with_joker_and_left_bower_among_the_trumps(client):
    cards = client.get(f"matches/{saved(rigged(['7H', *PASSES])).id}").json()["frame"]["seats"][0]["cards"]
    assert " ".join(card["name"] for card in cards) == "JK HJ DJ HA HK HQ H6 SA SK DA D7 CA C8"
    assert [card["role"] for card in cards[:4]] == ["trump", "right bower", "left bower", "trump"]
    assert {card["name"] for card in cards if card["from_kitty"]} == set(KITTY)


@pytest.mark.parametrize(
    ("action", "body", "status", "reason"),
    [
        ("play", {"turn": 5, "moves": ["H6", "D7", "D7"]}, 400, "already discarded"),
        ("play", {"turn": 5, "moves": ["H6", "D7", "S5"]}, 400, "do not hold"),
        ("play", {"turn": 5, "moves": ["H6", "D7", "\ud800"]}, 400, "not a move"),
        ("play", {"turn": 5, "moves": ["H6", "D7"]}, 400, "takes 3 moves"),
        ("play", {"turn": 5, "moves": [1, 2, 3]}, 400, "must be names"),
        ("play", {"turn": 5}, 400, "needs 'moves'"),
        ("play", {"turn": True, "moves": KITTY}, 400, "needs 'turn'"),
        ("play", {"turn": 4, "moves": KITTY}, 409, "moved on"),
        ("play", [], 400, "JSON object"),
        ("play", "{", 400, "not JSON"),
        pytest.param("play", "[" * 4000, 400, "not JSON", id="deep"),
        pytest.param("play", " " * 5000, 413, "4,096 bytes", id="long"),
        ("advance", {"turn": 5}, 409, "no bot"),
        ("deal", {"turn": 5}, 409, "still being played"),
        ("claim", {"turn": 5}, 409, "when you are on lead"),
        ("skip", {"turn": 5}, 409, "that you sit out"),
        ("take-back", {"turn": 4}, 409, "moved on"),
        ("resign", {"turn": 5}, 404, "Not Found"),
    ],
)
def test_a_bad_request_gets_its_reason_and_changes_nothing(client, action, body, status, reason):
    path = f"matches/{saved(rigged(['7H', *PASSES])).id}"
    before, content = client.get(path).json(), body if isinstance(body, str) else json.dumps(body)
    reply = client.post(f"{path}/{action}", content=content, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert reason in reply.json()["error"]
    assert client.get(path).json() == before


def test_the_person_cannot_move_for_a_bot(client):
    for match in (rigged(["7H"]), Match.begin(Setup(Rules(), ("club", *CLUBS)))):
        reply = client.post(f"matches/{saved(match).id}/play", json={"turn": match.turn, "moves": ["PASS"]})
        assert (reply.status_code, reply.json()["error"]) == (409, "it is not your turn")


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({"table": 2}, 409, "win at table 1"),
        ({"table": 9}, 404, "no table 9"),
        ({"table": "1"}, 400, "whole number"),
        ({"rules": {"stop": True, "must_bid_to_win": False}, "players": [None, *CLUBS]}, 400, "short” needs “Win only"),
        ({"rules": {"target": None}, "players": [None, *CLUBS]}, 400, "“Points to win” must be a whole number"),
        ({"rules": {}, "players": [None, "club", "club"]}, 400, "4 agents' names"),
        ({"rules": {}, "players": [None, None, "club", "club"]}, 400, "4 agents' names"),
        ({"rules": {}, "players": [None, "fh_agents.bots.chance:Random", "club", "club"]}, 400, "not on offer"),
        ({"rules": {}, "players": [None, "./my.onnx", "club", "club"]}, 400, "not on offer"),
        ({"rules": {}, "players": [None, "counter@999999", "club", "club"]}, 400, "not on offer"),
    ],
)
def test_a_match_that_cannot_begin(client, body, status, reason):
    reply = client.post("matches", json=body)
    assert reply.status_code == status
    assert reason in reply.json()["error"]
    assert client.get("lobby").json()["matches"] == []


def test_sitting_down_again_resumes_and_open_matches_are_limited(client):
    def sit(target):
        return client.post("matches", json={"rules": {"target": target}, "players": [None, *CLUBS]})

    ids = [sit(10 * n).json()["id"] for n in range(1, room_module.MAX_OPEN_MATCHES + 1)]
    assert sit(10).json()["id"] == ids[0]
    assert sit(1000).status_code == 409
    client.delete(f"matches/{ids[0]}").raise_for_status()
    assert client.get(f"matches/{ids[0]}").status_code == 404
    assert sit(1000).status_code == 200


def test_simultaneous_requests_move_once(client):
    path = f"matches/{saved(rigged()).id}"
    with ThreadPoolExecutor(6) as pool:
        plays = pool.map(lambda _: client.post(f"{path}/play", json={"turn": 1, "moves": ["PASS"]}), range(6))
        assert sorted(reply.status_code for reply in plays) == [200] + [409] * 5
        advances = pool.map(lambda _: client.post(f"{path}/advance", json={"turn": 2}).json()["turn"], range(6))
        assert list(advances) == [3] * 6


class Ponderer:
    began, may_answer = threading.Event(), threading.Event()

    def act(self, view):
        self.began.set()
        assert self.may_answer.wait(30), "another request was waiting for this bot"
        return view.legal_actions[-1]


class Cheat:
    def act(self, view):
        return 0


def invite(room, monkeypatch, agent):
    monkeypatch.setattr(fh_agents, "guest", agent, raising=False)
    return room.roster.invite("fh_agents:guest")


def test_a_thinking_bot_blocks_no_other_request(client, room, monkeypatch):
    slow, other = saved(rigged(["PASS"], agent=invite(room, monkeypatch, Ponderer))), saved(rigged(["PASS"]))
    with ThreadPoolExecutor() as pool:
        thinking = pool.submit(client.post, f"matches/{slow.id}/advance", json={"turn": 2})
        assert Ponderer.began.wait(30)
        assert client.get(f"matches/{slow.id}").json()["turn"] == 2
        assert client.post(f"matches/{other.id}/advance", json={"turn": 2}).json()["turn"] == 3
        assert len(client.get("lobby").json()["matches"]) == 2
        Ponderer.may_answer.set()
        assert thinking.result().json()["turn"] == 3


def test_a_faulty_agent_is_named_and_the_match_kept(client, room, monkeypatch):
    match = saved(rigged(["PASS"], agent=invite(room, monkeypatch, Cheat)))
    assert "sitting West chose S2" in client.post(f"matches/{match.id}/advance", json={"turn": 2}).json()["error"]
    assert room.match(match.id).turn == 2


@pytest.mark.parametrize(("lead", "stars"), [(-10, 1), (0, 2), (500, 3)])
def test_a_win_earns_stars_by_its_margin_and_opens_the_next_table(client, lead, stars):
    two_stars = client.get("lobby").json()["tables"][0]["margins"][0]
    margin = min(two_stars + lead, 1100)
    match = saved(played_out(rigged(["10H", *PASSES], table=1, scores=(200, 700 - margin)), short_by=1))
    state = take_step(client, client.get(f"matches/{match.id}").json())
    assert (state["ending"]["margin"], state["ending"]["stars"]) == (margin, stars)
    tables = client.get("lobby").json()["tables"]
    assert [(table["stars"], table["open"]) for table in tables[:3]] == [(stars, True), (0, True), (0, False)]


def test_a_loss_earns_nothing(client, room):
    match = saved(played_out(rigged(["PASS", "10H", "PASS", "PASS"], table=1, strong=1), short_by=1))
    assert take_step(client, client.get(f"matches/{match.id}").json())["ending"]["winner"] == 1
    assert room.stars() == {}


def test_free_play_offers_every_preset_and_house_option(client):
    lobby = client.get("lobby").json()
    assert [preset["name"] for preset in lobby["presets"]] == list(PRESETS)
    assert lobby["house_options"].keys() == dataclasses.asdict(Rules()).keys() - {"seats", "pack", "kitty_size"}

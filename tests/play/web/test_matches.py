"""The routes for playing a match."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import fh_agents
from fh_env import Game, Rules, records
from fh_play.room.card_room import MAX_OPEN_MATCHES
from fh_play.room.match import Match, Setup
from play.rigging import KITTY, PASSES, played_out, rigged, saved
from play.serving import following, owners_room, take_step

CLUBS = ["club"] * 3


@pytest.mark.parametrize(("preset", "south"), [("australian", None), ("three_player", None), ("full_deck", "beginner")])
def test_a_whole_match_and_its_record(client, room, preset, south):
    rules = Rules.of(preset, target=300)
    match, _ = room.sit_down(Setup(rules, (south, *CLUBS)[: rules.seats]), seed=987_654_321)
    state = client.get(f"matches/{match.id}").json()
    while state["awaits"] != "nothing":
        state = take_step(client, state)
        assert "987654321" not in json.dumps(state)

    # The same seed deals the same match to the plain `Game`.
    game = Game(rules, seed=987_654_321)
    hands = list(records.loads(client.get(f"matches/{match.id}/record").text))
    for hand in hands:
        assert hand.deal == game.deal
        for move in hand.moves:
            game.step(move)
    assert state["ending"]["winner"] == game.winner
    assert state["frame"]["scores"] == list(game.scores)
    assert len(state["sheet"]) == len(hands)


@pytest.mark.parametrize(
    ("action", "body", "status", "reason"),
    [
        ("play", {"turn": 5, "moves": ["H6", "D7", "D7"]}, 400, "already discarded"),
        ("play", {"turn": 5, "moves": ["H6", "D7", "S5"]}, 400, "do not hold"),
        ("play", {"turn": 5, "moves": ["H6", "D7", "\ud800"]}, 400, "not a move"),
        ("play", {"turn": 5, "moves": ["H6", "D7"]}, 400, "takes 3 moves"),
        ("play", {"turn": 5, "moves": [1, 2, 3]}, 400, "'moves' must be a list of names, such as 'HT'"),
        ("play", {"turn": 5, "moves": "H6"}, 400, "'moves' must be a list of names"),
        ("play", {"turn": 5}, 400, "the request needs 'moves', as a list of names"),
        ("play", {"turn": True, "moves": KITTY}, 400, "'turn' must be a whole number"),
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
        ("hint", {"turn": 5}, 405, "Method Not Allowed"),
    ],
)
def test_a_bad_request_gets_its_reason_and_changes_nothing(client, action, body, status, reason):
    match = saved(rigged(["7H", *PASSES]))
    path = f"matches/{match.id}"
    before = client.get(path).json()
    content = body if isinstance(body, str) else json.dumps(body)
    reply = client.post(f"{path}/{action}", content=content, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert reason in reply.json()["error"]
    assert client.get(path).json() == before


@pytest.mark.parametrize(
    ("query", "status", "is_kept"),
    [("", 200, False), ("?turn=1", 200, False), ("?turn=2", 409, True), ("?turn=x", 400, True)],
)
def test_giving_up_checks_the_turn_if_it_is_given(client, room, query, status, is_kept):
    match = saved(rigged())
    assert client.delete(f"matches/{match.id}{query}").status_code == status
    assert bool(room.open_matches()) == is_kept


def test_the_person_cannot_move_for_a_bot(client):
    on_wests_turn = saved(rigged(["7H"]))
    watched = saved(Match.begin(Setup(Rules(), ("club", *CLUBS))))
    for match in (on_wests_turn, watched):
        reply = client.post(f"matches/{match.id}/play", json={"turn": match.turn, "moves": ["PASS"]})
        assert reply.status_code == 409
        assert reply.json()["error"] == "it is not your turn"


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({"table": 2}, 409, "win at table 1"),
        ({"table": 9}, 404, "no table 9"),
        ({"table": "1"}, 400, "'table' must be a whole number"),
        ({"rules": {}}, 400, "needs 'table', or else 'rules' and 'players'"),
        ({"rules": "american", "players": [None, *CLUBS]}, 400, "'rules' must be an object"),
        ({"rules": {"stop": True, "must_bid_to_win": False}, "players": [None, *CLUBS]}, 400, "short” needs “Win only"),
        ({"rules": {"target": None}, "players": [None, *CLUBS]}, 400, "“Points to win” must be a whole number"),
        ({"rules": {}, "players": [None, 1, 2, 3]}, 400, "'players' must be a list of agents' names"),
        ({"rules": {}, "players": [None, "club", "club"]}, 400, "4 agents' names"),
        ({"rules": {}, "players": [None, None, "club", "club"]}, 400, "4 agents' names"),
        ({"rules": {}, "players": [None, "fh_agents.bots.chance:Random", "club", "club"]}, 400, "not on offer"),
        ({"rules": {}, "players": [None, "./my.onnx", "club", "club"]}, 400, "not on offer"),
        ({"rules": {}, "players": [None, "counter@999999", "club", "club"]}, 400, "not on offer"),
        ({"rules": {}, "players": [None, "master-v1@99999", "club", "club"]}, 400, "not on offer"),
    ],
)
def test_a_match_that_cannot_begin(client, body, status, reason):
    reply = client.post("matches", json=body)
    assert reply.status_code == status
    assert reason in reply.json()["error"]
    assert client.get("lobby").json()["matches"] == []


@pytest.mark.parametrize(
    ("rules", "agent", "words"),
    [
        ({"target": None}, "club", "“Points to win” must be a whole number"),
        ({"preset": "three_player"}, "adept", "trained for the Australian game, and cannot play the Three-handed game"),
        ({"discard_credit": 1}, "expert-v2", "for “Tricks that the discards count for: 1”, and may play worse."),
        ({"slam": False}, "expert-v2", "not trained for “A slam scores at least 250: no”, and may play worse."),
    ],
)
def test_no_message_shows_code(client, rules, agent, words):
    bots = 2 if rules.get("preset") == "three_player" else 3
    reply = client.post("matches", json={"rules": rules, "players": [None, *[agent] * bots]}).json()
    message = reply["error"] if "error" in reply else reply["notices"][0]
    assert message.endswith(words)


def test_sitting_down_again_resumes_and_open_matches_are_limited(client, room, monkeypatch):
    def sit(target):
        return client.post("matches", json={"rules": {"target": target}, "players": [None, *CLUBS]})

    ids = [sit(10 * n).json()["id"] for n in range(1, MAX_OPEN_MATCHES + 1)]
    assert sit(10).json()["id"] == ids[0]
    with monkeypatch.context() as patch:
        patch.delattr(type(room.hall.bots), "load")  # The refusal comes before any agent is loaded.
        assert sit(1000).status_code == 409
    client.delete(f"matches/{ids[0]}").raise_for_status()
    assert client.get(f"matches/{ids[0]}").status_code == 404
    assert sit(1000).status_code == 200


def test_simultaneous_requests_move_once(client):
    match = saved(rigged())
    path = f"matches/{match.id}"
    with ThreadPoolExecutor(6) as pool:
        plays = [pool.submit(client.post, f"{path}/play", json={"turn": 1, "moves": ["PASS"]}) for _ in range(6)]
        assert sorted(play.result().status_code for play in plays) == [200] + [409] * 5
        advances = [pool.submit(client.post, f"{path}/advance", json={"turn": 2}) for _ in range(6)]
        states = [advance.result().json() for advance in advances]
    assert states == [states[0]] * 6
    assert states[0]["awaits"] != "bot"


def test_the_bots_move_unasked_and_each_turn_is_pushed(client):
    match = saved(rigged(["7H", *PASSES, *KITTY]))
    with following(client, match.id) as pushes:
        assert next(pushes)["turn"] == match.turn
        client.post(f"matches/{match.id}/play", json={"turn": match.turn, "moves": ["JK"]})
        states = [next(pushes) for _ in range(4)]
        assert [state["turn"] - match.turn for state in states] == [1, 2, 3, 4]
        assert [state["awaits"] for state in states] == ["bot", "bot", "bot", "you"]
        assert states[-1] == client.get(f"matches/{match.id}").json()
        client.delete(f"matches/{match.id}")
        assert list(pushes) == [{"status": 404, "error": "that match is no longer here"}]


def test_a_stream_begins_with_the_bots_turns_that_its_page_has_missed(client, room):
    match = saved(rigged(["PASS", "7S", "PASS", "PASS"]))  # West is to discard and lead.
    room.advance(match.id, match.turn)
    with following(client, match.id, turn=match.turn) as pushes:
        assert [next(pushes)["turn"] - match.turn for _ in range(4)] == [3, 4, 5, 6]


def test_a_match_left_on_a_bots_turn_goes_on_once_it_is_opened(client):
    match = saved(rigged(["PASS", "7S", "PASS", "PASS"]))
    with following(client, match.id) as pushes:
        assert any(state["awaits"] == "you" for state in pushes)


class Ponderer:
    began = threading.Event()
    may_answer = threading.Event()

    def act(self, view):
        self.began.set()
        assert self.may_answer.wait(30), "another request was waiting for this bot"
        return view.legal_actions[-1]


class Cheat:
    def act(self, view):
        return 0


def invite(room, monkeypatch, agent):
    monkeypatch.setattr(fh_agents, "guest", agent, raising=False)
    return room.hall.roster.invite("fh_agents:guest")


def test_a_thinking_bot_blocks_no_other_request(client, room, monkeypatch):
    slow = saved(rigged(["PASS"], agent=invite(room, monkeypatch, Ponderer)))
    other = saved(rigged(["PASS"]))
    with ThreadPoolExecutor() as pool:
        thinking = pool.submit(client.post, f"matches/{slow.id}/advance", json={"turn": 2})
        assert Ponderer.began.wait(30)
        assert client.get(f"matches/{slow.id}").json()["turn"] == 2
        assert client.post(f"matches/{other.id}/advance", json={"turn": 2}).json()["turn"] > 2
        assert len(client.get("lobby").json()["matches"]) == 2
        Ponderer.may_answer.set()
        assert thinking.result().json()["result"]["contract"] is None


def test_a_faulty_agent_is_named_and_the_match_kept(client, room, monkeypatch):
    match = saved(rigged(["PASS"], agent=invite(room, monkeypatch, Cheat)))
    reply = client.post(f"matches/{match.id}/advance", json={"turn": 2})
    assert "sitting West chose S2" in reply.json()["error"]
    assert room.match(match.id).turn == 2
    with following(client, match.id) as pushes:
        assert "sitting West chose S2" in list(pushes)[-1]["error"]


class Diarist:
    """An agent that always passes, and notes the seats that it has served and the finished hands that it has seen."""

    def __init__(self):
        self.shown = []
        self.seats = set()

    def act(self, view):
        self.seats.add(view.seat)
        return view.legal_actions[-1]

    def end_hand(self, view):
        self.seats.add(view.seat)
        self.shown.append(view)
        DIARIES[view.seat] = self


DIARIES = {}


@pytest.mark.parametrize("agent", [Diarist, Diarist()], ids=["class", "object"])
def test_an_agent_that_remembers_has_a_seat_to_itself_and_sees_each_hand_even_after_a_restart(monkeypatch, agent):
    room = owners_room()
    name = invite(room, monkeypatch, agent)
    match = saved(rigged(agent=name))
    for restarts in (False, False, True):
        if restarts:
            room = owners_room()
            invite(room, monkeypatch, agent)
        while not match.game.is_over:
            if match.awaits_person:
                match = room.play(match.id, match.turn, ["PASS"])
            else:
                match = room.advance(match.id, match.turn)
        room.hall.bots.wake(match).result()
        for seat in (1, 2, 3):
            assert DIARIES[seat].seats == {seat}
            seen = [(view.hand_number, view.visible_hands) for view in DIARIES[seat].shown]
            assert seen == [(hand.record.hand, hand.game.view(seat).visible_hands) for hand in match.hands]
        match = room.deal(match.id, match.turn)
        room.hall.bots.wake(match).result()
        match = room.match(match.id)


@pytest.mark.parametrize(("lead", "stars"), [(-10, 1), (0, 2), (500, 3)])
def test_a_win_earns_stars_by_its_margin_and_opens_the_next_table(client, lead, stars):
    margin_for_two_stars = client.get("lobby").json()["tables"][0]["margins"][0]
    margin = min(margin_for_two_stars + lead, 1100)
    match = saved(played_out(rigged(["10H", *PASSES], table=1, scores=(200, 700 - margin)), short_by=1))
    ending = take_step(client, client.get(f"matches/{match.id}").json())["ending"]
    assert ending["margin"] == margin
    assert ending["stars"] == stars
    assert ending["opens"] == "Railway Hotel"
    tables = client.get("lobby").json()["tables"]
    assert [(table["stars"], table["open"]) for table in tables[:3]] == [(stars, True), (0, True), (0, False)]


def test_a_later_win_does_not_announce_the_next_table_again(client):
    announced = []
    for _ in range(2):
        match = saved(rigged(["10H", *PASSES, *KITTY], table=1))
        client.post(f"matches/{match.id}/claim", json={"turn": match.turn})
        announced.append(client.get(f"matches/{match.id}").json()["ending"]["opens"])
    assert announced == ["Railway Hotel", None]


def test_a_loss_earns_nothing(client, room):
    match = saved(played_out(rigged(["PASS", "10H", "PASS", "PASS"], table=1, strong=1), short_by=1))
    ending = take_step(client, client.get(f"matches/{match.id}").json())["ending"]
    assert ending["winner"] == 1
    assert ending["opens"] is None
    assert room.stars() == {}


def test_no_hint_on_a_bots_turn(client):
    match = saved(rigged(["7H"]))
    assert client.get(f"matches/{match.id}/hint").status_code == 409

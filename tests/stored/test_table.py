"""The stars, matches and scorebook that each release saved open whole. Its `table` folder is as it left it."""

import json
import shutil
import threading
from pathlib import Path

import pytest

from fh_agents.registry import full_name
from fh_play.room import scorebook
from fh_play.room.formats import SavedMatch
from fh_play.room.json_folder import import_once
from fh_play.room.match import OWNER
from fh_play.room.roster import present_name
from fh_play.room.saves import Saves
from play.serving import owners_room

AT_TABLE_3 = "26a17e9c5424"
IN_FREE_PLAY = "8f20c6a390b3"
SOUTHS = ("person", "expert-v2")


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(Path(__file__).parent / release / "table", tmp_path / "table")


def opened(folder):
    """The room that `fh play` has when it is started on a folder."""
    room = owners_room(folder)
    import_once(room.hall.saves)
    assert room.notices() == []
    return room


@pytest.fixture
def room(folder):
    return opened(folder)


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def seated(*agents):
    """The players of a match with these agents, or with the successor of any that has been retired."""
    return None, *map(present_name, agents)


def let_a_bot_move(room, match_id):
    """Play on until a bot has made a move, and return the match."""
    match = room.match(match_id)
    while match.awaits_person:
        match = room.play(match_id, match.turn, match.game.legal_moves[: match.moves_due])
    advanced = room.advance(match_id, match.turn)
    assert advanced.turn > match.turn
    return advanced


@pytest.mark.parametrize("release", ["0.1.0"])
def test_the_first_releases_stars_and_unfinished_match_carry_on(room):
    assert room.stars() == {1: 3, 2: 1}
    [match] = room.open_matches()
    assert match.setup.table == 3
    assert match.setup.players == (None, "club-v1", "counter-v1@4", "club-v1")
    assert match.turn == 75
    assert match.game.scores == (0, 300)
    assert match.game.legal_moves == ["CK", "DK", "DA", "H6", "H9", "HT"]
    let_a_bot_move(room, match.id)


@pytest.mark.parametrize("release", ["0.1.1"])
class TestSecondRelease:
    def test_the_stars_and_both_matches_carry_on(self, room):
        assert room.stars() == {1: 3, 2: 1}
        assert {match.id for match in room.open_matches()} == {AT_TABLE_3, IN_FREE_PLAY}

        at_table_3 = room.match(AT_TABLE_3)
        assert at_table_3.setup.players == seated("sociable-adept-v1", "steady-counter-v1", "sociable-club-v1")
        assert at_table_3.turn == 75
        assert at_table_3.game.scores == (50, -220)
        let_a_bot_move(room, AT_TABLE_3)

        in_free_play = room.match(IN_FREE_PLAY)
        assert in_free_play.setup.rules.preset == "american"
        assert in_free_play.setup.players == seated("master-v3", "club-v1", "expert-v2")
        assert in_free_play.turn == 11
        let_a_bot_move(room, IN_FREE_PLAY)

    def test_the_files_are_imported_whole_and_left_in_place(self, folder):
        as_released = {path: path.read_bytes() for path in folder.rglob("*.json")}
        room = opened(folder)
        saves = Saves(folder)
        for match_id in (AT_TABLE_3, IN_FREE_PLAY):
            match = saves.match(match_id)
            released = json.loads(as_released[folder / "matches" / f"{match_id}.json"])
            assert json.loads(SavedMatch.of(match).to_json()) == released | {"players": list(match.setup.players)}
        [pair] = json.loads(as_released[folder / "scorebook" / f"{AT_TABLE_3}.json"])["hands"]
        others = ["sociable-adept-v1", "steady-counter-v1", "sociable-club-v1"]
        named = [fields | {"players": [south, *others]} for fields, south in zip(pair, SOUTHS, strict=True)]
        assert [hand.fields for hand in saves.page(OWNER, AT_TABLE_3).entries[1]] == named
        let_a_bot_move(room, AT_TABLE_3)
        assert {path: path.read_bytes() for path in folder.rglob("*.json")} == as_released

    def test_the_scorebook_keeps_its_hand_and_the_experts(self, room):
        [page] = room.scorebook(threading.Event())
        assert [record.replay().points for record in page.records()] == [(50, -220), (50, -220)]
        summary = scorebook.summary([page])
        [standing] = summary.standings
        assert standing.agent == "expert-v2"
        assert summary.hands == standing.compared == 1
        assert standing.lead.mean == 0

    @pytest.mark.parametrize(
        ("retired", "successor"),
        [("master-v1", "master"), ("sociable-master-v1", "sociable-master"), ("master-v1@8", "master@8")],
    )
    def test_a_retired_agents_seat_goes_to_its_successor(self, folder, retired, successor):
        edit(folder / "matches" / f"{IN_FREE_PLAY}.json", players=[None, retired, "club", "expert"])
        assert let_a_bot_move(opened(folder), IN_FREE_PLAY).setup.players == seated(successor, "club-v1", "expert-v2")
        assert Saves(folder).match(IN_FREE_PLAY).setup.players[1] == full_name(successor)

    def test_a_match_at_the_last_table_goes_on_against_the_present_search(self, folder):
        edit(folder / "progress.json", stars={"7": 1})
        players = [None, "sociable-master-v1", "steady-expert-v1", "sociable-master-v1"]
        edit(folder / "matches" / f"{AT_TABLE_3}.json", table=8, players=players)
        match = let_a_bot_move(opened(folder), AT_TABLE_3)
        assert match.setup.players == seated("sociable-master", "steady-expert-v1", "sociable-master")

    def test_a_page_that_names_a_retired_agent_is_still_compared(self, folder):
        path = folder / "scorebook" / f"{AT_TABLE_3}.json"
        [[yours, _]] = json.loads(path.read_text())["hands"]
        players = (None, "sociable-master-v1@8", "club-v1", "master-v1@8")
        edit(path, players=players, hands=[[yours]])
        [page] = opened(folder).scorebook(threading.Event())
        entry = page.entries[1]
        assert entry.experts.game.is_over
        assert entry.others == players[1:]  # They are who the person really played.
        assert entry.experts.record.players == seated("expert", "sociable-master@8", "club-v1", "master@8")[1:]

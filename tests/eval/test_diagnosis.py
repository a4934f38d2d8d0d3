"""`fh diagnose` and `fh solve`."""

import json

import pytest

import fh_agents
import fh_eval
from fh_env import Phase, records
from fh_env.records import Record
from fh_eval.diagnosis.phases import PHASES
from helpers import auction, contract, play


class Flawed:
    """`club`, but for one phase, in which it takes the first or the last legal move."""

    def __init__(self, phase):
        self.phase = phase
        self.club = fh_agents.load("club")

    def act(self, view):
        if view.phase is Phase.AUCTION:
            phase = "auction"
        elif "MIS" in view.contract:
            phase = "misère"
        elif view.phase is Phase.DISCARD:
            phase = "discard"
        else:
            phase = "declarer play" if view.side == view.declarer % 2 else "defence"
        if phase != self.phase:
            return self.club.act(view)
        return view.legal_actions[0] if phase == "auction" else view.legal_actions[-1]


@pytest.mark.parametrize("phase", PHASES)
def test_the_whole_cost_is_laid_on_the_phase_at_fault(phase):
    found = fh_eval.diagnose(Flawed(phase), deals=60, seed=1, solved=0, mistakes=4)
    assert found.costs[phase].low > 0
    assert found.costs["all of them"] == found.costs[phase]
    assert [found.costs[other].mean for other in PHASES if other != phase] == [0] * 4
    mistake = found.mistakes[0]
    view = mistake.record.replay().view()
    assert mistake.phase == phase
    assert view.parse(mistake.move) == Flawed(phase).act(view) != view.parse(mistake.better)


def test_the_total_is_the_arenas_margin_and_bad_cards_give_tricks_away():
    found = fh_eval.diagnose("beginner", deals=40, seed=2, solved=25, mistakes=0)
    margin = fh_eval.duplicate("beginner", "club", deals=40, seed=2).margin
    assert found.costs["all of them"].mean == pytest.approx(-margin.mean)
    assert found.given_away["declarer play"].agent.mean > found.given_away["declarer play"].reference.mean > 0


def test_the_command_prints_json_and_keeps_the_decisions(fh):
    options = "--deals 20 --solved 2 --mistakes 2 --rules three_player --record worst.jsonl --json"
    ran = fh(f"diagnose random {options}")
    assert ran.status == 0
    found = json.loads(ran.out)
    assert found["deals"] == 20
    assert list(found["costs"]) == ["auction", "discard", "declarer play", "defence", "all of them"]
    kept = [record.to_dict() for record in records.read("worst.jsonl")]
    assert kept
    assert kept == [mistake["record"] for mistake in found["mistakes"]]


def test_a_fault_names_the_agent_and_gives_its_record(fh):
    message = fh("diagnose mine:Revokes --deals 5").status
    assert "mine:Revokes, as " in message
    assert not next(records.loads(message.splitlines()[-1])).replay().is_over


def test_an_agent_that_remembers_is_refused():
    class Diarist(Flawed):
        def end_hand(self, view):
            pass

    with pytest.raises(fh_eval.ArenaError, match="remembers"):
        fh_eval.diagnose(Diarist("auction"), deals=2)


def test_a_bad_path_is_refused_before_any_play(fh):
    assert "nowhere" in fh("diagnose mine:Revokes --record nowhere/worst.jsonl").status


def test_ctrl_c_keeps_the_finished_phases():
    def progress(done):
        if done > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(fh_eval.Interrupted) as stopped:
        fh_eval.diagnose("beginner", deals=5, progress=progress)
    assert list(stopped.value.result.costs) == ["auction", "discard"]


def test_fh_solve_finds_the_card_that_gave_a_trick_away(fh):
    game = contract("9H", south="JK HJ DJ HA HK HQ HT H9 H6 H4", west="H5 H7 H8")
    play(game, "H4 H7")
    records.write("hands.jsonl", [Record.of(game), Record.of(auction("7H"))])
    solved = json.loads(fh("solve hands.jsonl --json").out)
    lead = solved["plays"][0]
    assert (lead["move"], lead["card"], lead["cost"], lead["tricks"]["H4"]) == (len(game.moves) - 2, "H4", 1, 9)
    assert solved["next"] == fh_agents.solve(game)
    assert "9♥ by South needs 9" in fh("solve hands.jsonl").out
    assert "the auction is open" in fh("solve hands.jsonl --hand 2").status
    assert "has no hand 3" in fh("solve hands.jsonl --hand 3").status

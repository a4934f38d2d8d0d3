import json
import os
import signal
import subprocess
import sys
import time

import pytest

from fh_env import records
from fh_env.commands.main import main
from fh_env.support.signals import CtrlC
from fh_env.support.words import quoted
from fh_eval import duplicate


def test_eval_reports_in_words(fh):
    status, out = fh("eval", "beginner", "club", "--deals", "300")
    assert status == 0
    assert "300 deals (600 hands), deal set standard-v1, australian rules" in out
    assert str(duplicate("beginner", "club", deals=300).margin) in out
    assert "club-v1 is stronger than beginner-v1" in out
    assert "Contracts made/bid by club-v1" in out


def test_eval_says_when_a_difference_is_not_significant(fh):
    status, out = fh("eval", "club", "club", "--matches", "5", "--rules", "three_player", "--house", "target=200")
    assert status == 0
    assert "5 match triples" in out
    assert "(target=200)" in out
    assert "The difference is not significant" in out


def test_json_is_all_that_goes_to_standard_output(fh):
    status, out = fh("eval", "mine:Chatty", "club", "--deals", "1", "--seed", "3", "--json")
    result = json.loads(out)
    assert (status, result["version"], result["seed"], result["deal_set"]) == (0, 1, 3, None)
    assert result["margin"]["error"] is None


def test_league_writes_its_report(fh, mine):
    status, out = fh("league", "beginner", "club", "club+beginner", "--deals", "500")
    assert status == 0
    assert out.index("1 club-v1") < out.index("2 club-v1+beginner-v1") < out.index("3 beginner-v1")
    assert "Cross-table" in (mine / "league.html").read_text("utf-8")
    status, out = fh("league", "beginner", "club", "--matches", "20", "--json", "--out", "other.html")
    assert (status, json.loads(out)["unit"]) == (0, "Elo")


@pytest.mark.parametrize(
    "command",
    ["eval mine:Wary mine:Wary --deals 2", "league club mine:Wary --deals 2", "dataset out mine:Wary --hands 2"],
)
def test_an_agents_notice_of_the_rules_is_shown_once(mine, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--house", "slam=off"])
    assert capsys.readouterr().err.count("fh: Wary expects slams.\n") == 1


def test_puzzles_shows_what_went_wrong(fh):
    status, out = fh("puzzles", "mine:Chatty")
    assert status == 0
    assert "tame-pass-1: mine:Chatty chose pass" in out
    assert "Score: ours 300, theirs 460" in out
    score = json.loads(fh("puzzles", "mine:Chatty", "--json")[1])
    assert f"passes {score['passed']} of {score['total']}" in out
    assert "of 12 puzzles in blunders-v1" in fh("puzzles", "mine:Chatty", "--suite", "blunders-v1")[1]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("eval clob club", "Did you mean club?"),
        ("puzzles club --suite blunders", "choose table-sense-v1 or blunders-v1"),
        ("eval club club --deals 5 --matches 5", "not both"),
        ("eval club club --matches 5 --max-hands 0", "the most hands in a match"),
        ("eval club club --record nowhere/hands.jsonl", "nowhere/hands.jsonl: No such file"),
        ("eval mine:Leaves club", "cannot make the agent mine:Leaves: SystemExit"),
        ("eval mine:Sulks club", "notice of the rules raised SystemExit"),
        ("puzzles mine:Choosy", "mine:Choosy cannot play: it wants another game"),
        ("train --opponents mine:Choosy", "it wants another game"),
        ("eval mine:Quits club --record hands.jsonl", "raised SystemExit"),
        ("league club beginner clob", "Did you mean club?"),
        ("league club beginner --out .", "directory"),
        ("puzzles", "name an agent"),
        ("puzzles club --verify", "takes no agent"),
    ],
)
def test_mistakes_are_explained_and_leave_no_file(fh, mine, command, reason):
    message, out = fh(*command.split())
    assert reason in message
    assert not out
    assert {path.name for path in mine.iterdir()} <= {"mine.py", "__pycache__"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
@pytest.mark.parametrize(("stop", "workers"), [("SIGINT", "1"), ("SIGINT", "2"), ("SIGTERM", "2"), ("SIGHUP", "2")])
def test_ctrl_c_prints_and_records_what_is_finished(mine, stop, workers):
    command = ["eval", "mine:Tires", "club", "--json", "--record", "hands.jsonl", "--workers", workers]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "fh_env", *command], start_new_session=True, **pipes) as process:
        try:
            while process.poll() is None and not (mine / "tired").exists():
                time.sleep(0.05)
            os.killpg(process.pid, signal.Signals[stop])  # As a terminal does: the workers get it too.
            out, errors = process.communicate(timeout=50)
        finally:
            process.kill()
    result = json.loads(out)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert 0 < result["deals"] < result["requested"]
    assert len(list(records.read("hands.jsonl"))) == result["hands"] == 2 * result["deals"]
    assert result["margin"] == duplicate("mine:Chatty", "club", deals=result["deals"]).margin.to_dict()


def test_ctrl_c_waits_for_a_held_step_and_is_known_in_any_disguise():
    steps = []
    with CtrlC() as ctrl_c:
        try:
            with ctrl_c.held_back():
                signal.raise_signal(signal.SIGINT)
                steps.append("held")
            steps.append("later")
        except KeyboardInterrupt as interrupt:
            raise SystemError from interrupt
    assert ctrl_c.pressed
    assert steps == ["held"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_module_that_exits_as_it_is_imported_is_no_success(fh, mine):
    (mine / "leaving.py").write_text("raise SystemExit(0)")
    assert "cannot import leaving:Agent: SystemExit" in fh("eval", "leaving:Agent", "club")[0]


def test_an_agents_subprocess_cannot_corrupt_the_json(mine, capfd):
    with pytest.raises(SystemExit, match="0"):
        main(["eval", "mine:Shouts", "club", "--deals", "1", "--json"])
    out, errors = capfd.readouterr()
    assert (json.loads(out)["deals"], "thinking" in errors) == (1, True)


def test_a_fault_is_reported_beside_what_was_finished(fh):
    message, out = fh("eval", "club", "beginner+mine:Crashes", "--seed", "0", "--json")
    assert "fh: mine:Crashes, as" in message
    assert 0 < json.loads(out)["deals"] < 2000


def test_a_league_goes_on_without_a_faulty_entrant(fh, mine):
    message, out = fh("league", "club", "mine:Revokes", "beginner", "mine:Quits", "random", "--deals", "20", "--json")
    assert "fh: mine:Revokes, as" in message
    assert "fh: mine:Quits, as" in message
    assert [each["name"] for each in json.loads(out)["standings"]] == ["club-v1", "beginner-v1", "random"]
    assert (mine / "league.html").exists()


def test_a_printed_command_is_quoted_for_the_systems_own_shell(monkeypatch):
    assert quoted("my runs/first") == ("'my runs/first'" if sys.platform != "win32" else '"my runs/first"')
    monkeypatch.setattr(sys, "platform", "win32")
    assert [quoted(r"runs\first"), quoted(r"my runs\first")] == [r"runs\first", r'"my runs\first"']
